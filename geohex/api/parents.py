"""Keeping a close-up or a plan from telling what its atlas has since hidden, renamed or removed.

Each notes how it was made, and which of its atlas's names it holds. Once one of those has changed,
it is made afresh in memory, with its own marks. Its file stays as it is.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import geohex
from geohex.api.atlas import Atlas, file_of, is_in_memory, open, value_of
from geohex.core.aliases import Aliases, disguised
from geohex.errors import GeohexError
from geohex.geo.sphere import LONLAT
from geohex.model import atlas as model
from geohex.model.edits import ticked
from geohex.model.excerpts import select
from geohex.model.record import Record
from geohex.model.terms import CTV_KINDS
from geohex.outputs.plan_parts import is_dungeon
from geohex.store.file import AtlasFile

_Name = tuple[str, str, bool]
"""A name, its `hex_id` if it is a place's, and whether it is a secret."""
_WORD = re.compile(r"\w+")
_SAME_SPOT_DEG = 1e-5


class OutdatedError(GeohexError):
    """A close-up or a plan has a name that the players may no longer read, and cannot be remade."""


def with_parent(made: model.Atlas, parent: Atlas, **call: Any) -> model.Atlas:
    """Return a new close-up or plan, knowing of its atlas. `call` has its `where` and `options`."""
    value, made_from = value_of(parent), {}
    if parent.path:
        words = _words_in(made)
        names = sorted(x for x in _names_of(value) if words.issuperset(_WORD.findall(x[0])))
        made_from = {"path": str(parent.path), "world": _world_of(value.record), **call}
        made_from = json.loads(json.dumps(made_from | {"names": names, "sum": _sum_of(made)}))
    # A town beyond its edge may have given its name to a province or a lake.
    places = select(value, "settlements", ["name", "kind", "is_secret"]).dropna(subset="name")
    hidden = places["name"][ticked(places["is_secret"]) & places["kind"].isin(CTV_KINDS)]
    renamed = [*value.record.renamed, *([-1, name, None] for name in hidden)]
    return replace(made, record=replace(made.record, made_from=made_from, renamed=renamed))


def parent_of(atlas: Atlas) -> Atlas | None:
    """Return the atlas that a close-up or a plan is of, if it can be found.

    They may have been moved or copied together. The app names each after its atlas. Failing those,
    it has been renamed, and is the last written beside it of that world and year.
    """
    if not (made_from := atlas.record.made_from):
        return None
    paths = [was := Path(made_from["path"])]
    if own := atlas.path:
        named = own.name.rpartition("-hex-")[0] + ".gpkg"
        paths = [own.with_name(named), own.with_name(was.name), was]
    for path in (x for x in chain(paths, _atlases_beside(own)) if x.is_file() and x != own):
        with suppress(GeohexError):  # It is no atlas.
            record = (parent := open(path)).record
            fits = path in paths or (record.year == atlas.record.year and not record.for_players)
            if fits and _world_of(record) == made_from["world"]:
                return parent
    return None


def _atlases_beside(path: Path | None) -> Iterator[Path]:
    """Yield the GeoPackages in a file's folder, less the backups, the last written first."""
    if path:
        files = (x for x in path.parent.glob("*.gpkg") if x.is_file() and ".backup-" not in x.name)
        yield from sorted(files, key=os.path.getmtime, reverse=True)


def lineage(atlas: Atlas) -> list[AtlasFile]:
    """Return the file of an atlas, and those of the atlases above it."""
    parent = parent_of(atlas)
    return [file_of(atlas), *(lineage(parent) if parent else ())]


def stamp_of(files: list[AtlasFile]) -> tuple[object, ...]:
    """Return what differs once anything is written to any of them."""
    return tuple(part for file in files for part in file.stamp())


def up_to_date(atlas: Atlas) -> model.Atlas:
    """Return an atlas as it is or, if its parent's names have changed, as it would be made now."""
    value, parent = value_of(atlas), parent_of(atlas)
    if not parent:
        return value
    try:
        fresh = _remade(parent.path, stamp_of(lineage(parent)), _as_text(value.record))
    except GeohexError as error:
        raise _outdated(value, parent, str(error)) from None
    if not fresh:
        return value
    if is_dungeon(value) and fresh.record.title != value.record.title:
        return _retitled(value, fresh.record.title, _names_of(up_to_date(parent)))
    if _sum_of(value) != value.record.made_from.get("sum") or (
        atlas.path and not is_in_memory(atlas) and not AtlasFile(atlas.path).is_as_written()
    ):
        raise _outdated(value, parent, "Its own layers were changed by hand. Make it again.")
    marks = {name: value[name] for name in value.layers if name.startswith("my_")}
    return replace(fresh, layers=fresh.layers | marks)


def _retitled(plan: model.Atlas, title: str, now: set[_Name]) -> model.Atlas:
    """A dungeon's name shapes its rooms, so one made afresh would show the players unseen ones."""
    record, rooms = plan.record, plan["rooms"]
    aliases: Aliases = {x[0]: None for x in record.made_from["names"] if tuple(x) not in now}
    told = partial(disguised, aliases=aliases | {record.title: title})
    rooms = rooms.assign(**{x: rooms[x].map(told, na_action="ignore") for x in ("name", "text")})
    about = record.plan | {"text": [*filter(None, map(told, record.plan["text"]))]}
    record = replace(record, title=title, plan=about)
    return replace(plan, layers=plan.layers | {"rooms": rooms}, record=record)


def _outdated(value: model.Atlas, parent: Atlas, cause: str) -> OutdatedError:
    return OutdatedError(
        f"{value.record.title} names a place that has since changed in "
        f"{file_of(parent).path.name}, so the players cannot be shown it. {cause}"
    )


def _as_text(record: Record) -> str:
    return json.dumps([record.made_from, record.title, record.plan.get("kind"), record.grid])


@lru_cache(4)
def _remade(path: Path, _stamp: object, text: str) -> model.Atlas | None:
    """Return None if there is no need. A plan's place is known by its name, or else by its spot."""
    made_from, title, kind, grid = json.loads(text)
    parent, options = up_to_date(open(path)), made_from["options"]
    then, now = {*map(tuple, made_from["names"])}, _names_of(parent)
    if then <= now:
        return None
    if not kind:
        return value_of(geohex.zoom(parent, made_from["where"], **options))
    for where in (made_from["where"], *_places_at(parent, *grid["origin"])):
        try:
            plan = value_of(geohex.plan(parent, where, **options))
        except GeohexError:
            continue
        made = plan.record
        if made.plan["kind"] == kind and (
            made.title == title or made.grid["origin"] == grid["origin"]
        ):
            was_open = any(name == title and not is_secret for name, _, is_secret in then)
            if was_open and any(
                name == made.title and is_secret for name, _, is_secret in now - then
            ):
                raise GeohexError("Its place is now a secret. To show it even so, make it again.")
            return plan
    raise GeohexError("Its place is no longer there.")


def _places_at(atlas: model.Atlas, lat: float, lon: float) -> list[str]:
    places = pd.concat([atlas[x].to_crs(LONLAT) for x in ("settlements", "sites")])
    is_here = np.hypot(places.geometry.x - lon, places.geometry.y - lat) < _SAME_SPOT_DEG
    here = places[is_here].dropna(subset="name")
    labels = atlas["hexes"].set_index("hex_id")["label"]
    return [f"{x.name}, {labels[x.hex_id]}" for x in here.itertuples()]


def _world_of(record: Record) -> list[Any]:
    """Return what tells an atlas from another that has taken its file's name."""
    return [record.seed, record.zoom, record.hex_miles, record.grid.get("origin")]


def _names_of(atlas: model.Atlas) -> set[_Name]:
    names = {(name, "", False) for name in select(atlas, "realms", ["name"])["name"].dropna()}
    for layer in ("settlements", "sites"):
        rows = select(atlas, layer, ["name", "hex_id", "is_secret"]).dropna(subset="name")
        names.update(
            zip(rows["name"], rows["hex_id"], ticked(rows["is_secret"]).tolist(), strict=True)
        )
    return names | {(old, "", True) for _, old, _ in atlas.record.renamed}


def _sum_of(atlas: model.Atlas) -> int:
    """Return a checksum of the values that were generated. A file cannot tell what Python changed."""
    # A plan's hexes are never drawn, and their climate is estimated on reading.
    made = {
        x: ours for x, ours in atlas.record.made.items() if x != "hexes" or not atlas.record.plan
    }
    tables = (select(atlas, name, ours).filter(ours) for name, ours in made.items())
    cells = (table[x].dropna() for table in tables for x in table)
    return sum(int(pd.util.hash_pandas_object(x, index=False).sum()) for x in cells) % 2**53


def _words_in(atlas: model.Atlas) -> set[str]:
    record = atlas.record
    texts = [json.dumps([record.title, record.plan, record.origin], ensure_ascii=False)]
    for table in atlas.layers.values():
        told = table.drop(columns=["hex_id", "label"], errors="ignore").select_dtypes(
            ["object", "string"]
        )
        texts += [str(text) for column in told for text in told[column].unique()]
    return set(_WORD.findall(" ".join(texts).replace("\\n", " ")))
