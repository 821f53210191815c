"""The players' view: what `export --to web --revealed` holds, made once for all their phones.

It is made in another process, so that the game master never waits for it.
"""

import gzip
import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np
import segno

import geohex
from geohex.api.parents import OutdatedError, lineage, stamp_of, up_to_date
from geohex.app.jobs import PROCESSES, Json, follow_the_server
from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.players import marked_revealed, version_for
from geohex.outputs.targets import ExportOptions
from geohex.outputs.web.atlas import contents
from geohex.play.campaign.calendar import in_words

_DAYS_SHOWN = 30


def players_view(path: Path) -> bytes:
    """Return all that the players are sent, as gzipped JSON. It is empty until a hex is revealed."""
    view = Json()
    with suppress(OutdatedError):
        if marked_revealed(atlas := up_to_date(geohex.open(path))):
            seen = version_for(atlas, players=True, revealed=True, listing=None)
            view = contents(seen, ExportOptions(master=atlas))
            view["parties"] = [*_parties(path, seen)]
    return gzip.compress(json.dumps(view, separators=(",", ":")).encode(), 5, mtime=0)


def _parties(path: Path, seen: Atlas) -> Iterator[Json]:
    """Yield the `name`, the `flag` on their map and the latest `days` of each, the last played first."""
    chart = chart_of(seen)
    for track in (x for x in reversed(seen.tracks) if x.kind == "party"):
        days = []
        with suppress(GeohexError):  # They have played no day.
            days = geohex.journal(path, party=track.name, players=True)["days"][-_DAYS_SHOWN:]
        yield {
            "name": track.name,
            "flag": chart.from_lonlat(*np.transpose(track.at))[0].round(3).tolist(),
            "days": [day | {"date": in_words(day["date"])} for day in days],
        }


def _begin_worker() -> None:
    follow_the_server()
    if hasattr(os, "nice"):
        os.nice(5)


class Share:
    """One atlas's link, and the latest `view` with its `digest`. Only the event loop uses it."""

    def __init__(self, path: Path) -> None:
        self.path, self.token = path, secrets.token_urlsafe(16)
        self.view, self.digest = b"", ""
        self._files = lineage(geohex.open(path))
        self._stamp: object = None
        self._making: Future[bytes] | None = None

    def keep_up(self, shares: "Shares") -> None:
        """Take the view that was being made, and begin another if the file has changed.

        One of an older file is dropped, since it may show what has been hidden meanwhile.
        """
        if self._making and self._making.done():
            making, self._making = self._making, None
            try:
                self.view = making.result()
                self.digest = hashlib.sha256(self.view).hexdigest()[:16]
            except (GeohexError, BrokenExecutor):  # It was being written, or the worker was ended.
                self._stamp = None
        if (stamp := stamp_of(self._files)) != self._stamp:
            self.view = b""
            if not self._making:
                self._stamp, self._making = stamp, shares.make(self.path)


class Shares:
    """The atlases that are shared at an `address`. With none, nothing can be."""

    def __init__(self, address: str | None) -> None:
        self.address = address
        self._shares: dict[Path, Share] = {}
        self._worker: ProcessPoolExecutor | None = None

    def make(self, path: Path) -> Future[bytes]:
        with suppress(BrokenExecutor):
            if self._worker:
                return self._worker.submit(players_view, path)
        self._worker = ProcessPoolExecutor(1, PROCESSES, _begin_worker)
        return self._worker.submit(players_view, path)

    def with_token(self, token: str) -> Share | None:
        for share in self._shares.values():
            if secrets.compare_digest(token.encode(), share.token.encode()):
                return share
        return None

    def renew(self, path: Path) -> None:
        """Give an atlas a new link. Any older one stops working."""
        if not self.address:
            raise GeohexError("Nothing is shared unless geohex app is started with --share.")
        self._shares[path] = Share(path)
        self._shares[path].keep_up(self)

    def stop(self, path: Path) -> None:
        self._shares.pop(path, None)

    def about(self, path: Path) -> Json:
        """Return whether sharing is `allowed`, and any `link` with its `qr` code."""
        if path not in self._shares:
            return {"allowed": bool(self.address)}
        link = f"{self.address}/{self._shares[path].token}/"
        return {"allowed": True, "link": link, "qr": segno.make(link).svg_data_uri(light="white")}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._worker:
            self._worker.shutdown(cancel_futures=True)
