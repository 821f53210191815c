"""An atlas that a page has open. What was read from it is kept until its file changes."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np

import geohex
from geohex.api.atlas import value_of
from geohex.api.parents import lineage, stamp_of, up_to_date
from geohex.app import kept_map
from geohex.app.jobs import Json
from geohex.app.keys import for_page, key_at
from geohex.app.live_map import LiveMap
from geohex.app.shelf import parent_of
from geohex.core.progress import silent
from geohex.errors import GeohexError
from geohex.model.atlas import Track
from geohex.model.schema import LAYERS
from geohex.model.terms import OVERLAND, PLACE_KINDS, SUBKINDS
from geohex.outputs.cartography.chart import Chart, chart_of
from geohex.outputs.plan_parts import is_dungeon
from geohex.outputs.players import marked_revealed
from geohex.outputs.qgis.styled_atlas import save_map
from geohex.outputs.traveller import trails
from geohex.outputs.web.places import Place, places_of
from geohex.pipeline.applied import awaits_rebuild
from geohex.pipeline.pieces.workers import Workers
from geohex.pipeline.request import rebuild_file
from geohex.play.campaign.calendar import in_words
from geohex.play.keys.key import key_in
from geohex.play.lookup import Found, find_place
from geohex.play.plans import rows_at
from geohex.play.session import Session
from geohex.store.file import AtlasFile

_DAYS_SHOWN = 60
_QUIET_S = 3


class OpenAtlas:
    """Use it only within `current`, which lets one request in at a time."""

    def __init__(self, path: Path) -> None:
        self._file, self._lock = AtlasFile(path), RLock()
        self._stamp: object = None
        self._own_stamp: object = None
        self._stamp_above: object = ()
        self._session: Session | None = None
        self._map: LiveMap | None = None
        self._is_drawn = False
        self._state: Json = {}
        self._keep_at = math.inf
        """When the map is to be kept on disk, if nothing has changed it by then."""

    @contextmanager
    def current(self) -> Iterator["OpenAtlas"]:
        """Catch up with the file, and build in any edits that QGIS has saved there meanwhile."""
        with self._lock:
            stamp, above = self._file.stamp(), stamp_of(self._files_above)
            if (stamp, above) != (self._stamp, self._stamp_above):
                fault = None
                self._session, is_by_another = None, stamp != self._own_stamp
                try:
                    if is_by_another and self._stamp and awaits_rebuild(self._file.read()):
                        save_map(self._file, rebuild_file(self._file, 0, None, silent, Workers()))
                        stamp = self._file.stamp()
                except GeohexError as error:
                    fault = f"Changes made elsewhere are not on the map yet. {error}"
                self._stamp, self._is_drawn, self._state = stamp, False, {"fault": fault}
                self._stamp_above = above
            yield self

    def has_written(self) -> None:
        """Note a change of the app's own."""
        self._stamp, self._own_stamp = None, self._file.stamp()

    def get_ready(self) -> None:
        """Index the layers that keys use, before one is asked for."""
        with suppress(GeohexError), self.current():
            is_land = (self.session.atlas["hexes"]["surface"] == "land").to_numpy(bool)
            key_in(self.session, Found(int(is_land.argmax())))
        with self._lock:
            if self._map:
                self._map.get_ready()

    def keep_map(self) -> None:
        """Keep a large map for the next opening, once it has been left alone for a while."""
        with self._lock:
            if self._map and self._is_drawn and time.monotonic() > self._keep_at:
                self._keep_at = math.inf
                is_large = len(self._map.chart.cells) >= kept_map.LEAST_HEXES
                if is_large and self._stamp and not self._files_above:
                    kept_map.write(self._file.path, "map", self._stamp, self._map.data)
                    kept_map.sketch_of(self._file.path)

    @cached_property
    def atlas(self) -> geohex.Atlas:
        """For the public functions. It shares the layers that have been read."""
        return geohex.Atlas(self._file)

    @property
    def session(self) -> Session:
        """The game master sees a close-up as the players do: without names that have changed."""
        if not self._session:
            try:
                self._session = Session.of(up_to_date(self.atlas))
            except GeohexError as error:
                self._session, self._state["fault"] = Session.of(value_of(self.atlas)), str(error)
        return self._session

    @cached_property
    def _files_above(self) -> list[AtlasFile]:
        return lineage(self.atlas)[1:]

    @property
    def map(self) -> LiveMap:
        if not self._is_drawn:
            parties = self._parties()
            chart = self._chart(parties)
            kept = None if self._map else kept_map.read(self._file.path, "map", self._stamp)
            if self._map:
                self._map.update(chart)
            self._map = self._map or LiveMap(chart, kept)
            self._keep_at = math.inf if kept else time.monotonic() + _QUIET_S
            self._state |= self._play(parties)
            self._is_drawn = True
        assert self._map
        return self._map

    def news(self, version: int) -> Json:
        """Return what a page that has this version lacks: changes to the map, and the `state`."""
        if version == self.map.version:
            return {"version": version}
        return self.map.since(version) | {"state": self._state}

    def key(self, label: str, party: str | None = None) -> Json:
        key = key_at(self.session, label, party)
        return for_page(self.session, key) | self._inside(key)

    def _inside(self, key: Any) -> Json:
        """Return the places of a hex that have `plans` or, in a plan, its `title` and `room`."""
        from geohex.closeup.plan import places_with_plans

        if not (record := self.session.atlas.record).plan:
            held = [] if record.is_close_up else places_with_plans(key)
            return {"plans": [*dict.fromkeys(x["name"] for _, x, _ in held if x.get("name"))]}
        rooms = [x["number"] for x in key["entries"] if x["layer"] == "rooms"]
        title = next((x["name"] for x in key["entries"] if x["name"]), record.title)
        return {"title": title, "room": rooms[0] if rooms else None}

    def _seen_rooms(self) -> list[Json]:
        """Return each revealed hex's `label`, with the `number` of its room and that room's `row`."""
        if not is_dungeon(atlas := self.session.atlas):
            return []
        hexes = np.array(marked_revealed(atlas), int)
        labels, numbers = atlas["hexes"]["label"].tolist(), atlas["rooms"]["number"].tolist()
        return [
            {"label": labels[hex_row], "row": row, "number": numbers[row]}
            for hex_row, row in zip(hexes, rows_at(atlas, "rooms", hexes).tolist(), strict=True)
            if row >= 0
        ]

    def places(self) -> list[Place]:
        return self.session.once(_places)

    def position(self, spot: tuple[str, float, float]) -> str:
        """Return as LAT,LON a point that lies some hexes right of and below a hex's middle.

        That stays the same point when the map grows.
        """
        chart, (label, *offset) = self.map.chart, spot
        xy = chart.centres[find_place(self.session.atlas, label).row] + offset
        lon, lat = chart.to_lonlat(*xy[:, None])
        return f"{lat[0]:.6f},{lon[0]:.6f}"

    def _parties(self) -> list[Json]:
        try:
            parties = geohex.party(self.atlas)["parties"]
        except GeohexError as error:  # A row was spoilt by hand, which must not hide the map.
            parties, self._state["fault"] = [], str(error)
        return [{**party, "today": in_words(party["date"])} for party in parties]

    def _chart(self, parties: list[Json]) -> Chart:
        """The game master sees where the parties truly are and have been."""
        marks = [Track("party", x["name"], [[x["lon"], x["lat"]]]) for x in parties]
        atlas = self.session.atlas
        return chart_of(replace(atlas, tracks=trails(atlas, truly=True) + marks))

    def _play(self, parties: list[Json]) -> Json:
        for party in parties:
            party["days"] = []
            with suppress(GeohexError):  # They have played no day.
                days = geohex.journal(self.atlas, party=party["name"])["days"][-_DAYS_SHOWN:]
                party["days"] = [{**x, "date": in_words(x["date"])} for x in days]
        painted = LAYERS["my_hexes"].columns.items()
        return {
            "parties": parties,
            "revealed": marked_revealed(self.session.atlas),
            "history": {name: steps[:1] for name, steps in geohex.history(self.atlas).items()},  # type: ignore[index]
            "isOld": self.atlas.record.geohex_version != geohex.__version__,
            "closeUp": self.atlas.record.is_close_up,
            "plan": self.atlas.record.plan.get("kind"),
            "seenRooms": self._seen_rooms(),
            "parent": parent_of(self._file.path) if self.atlas.record.is_close_up else None,
            "realms": sorted(self.session.atlas["hexes"]["realm"].dropna().unique()),
            "means": ["any", *OVERLAND, *self.session.rules.travel.boats],
            "kinds": [*(x.replace("authority", "hamlet") for x in PLACE_KINDS), *SUBKINDS],
            "paints": {name: c.choices for name, c in painted if c.overridable and c.choices},
        }


def _places(session: Session) -> list[Place]:
    return places_of(session.atlas)
