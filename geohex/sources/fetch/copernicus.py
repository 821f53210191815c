"""Copernicus GLO-90, from its open bucket: one GeoTIFF for each square degree that has land."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import numpy as np
import shapely

from geohex.core.drafts import draft_of
from geohex.core.progress import Progress, silent
from geohex.errors import GeohexError
from geohex.sources.dem.files import CREDIT_FILE
from geohex.sources.fetch.http import Remote, download, look_up, partial
from geohex.sources.fetch.overviews import HEAD_BYTES, bytes_needed, save_overview

BUCKET = "https://copernicus-dem-90m.s3.amazonaws.com"
MIRROR_VARIABLE = "GEOHEX_COPERNICUS_URL"
CREDIT = (
    "Produced using Copernicus WorldDEM-90 © DLR e.V. 2010-2014 and © Airbus Defence and Space "
    "GmbH 2014-2018 provided under COPERNICUS by the European Union and ESA; all rights reserved. "
    "The organisations in charge of the Copernicus programme by law or by delegation do not incur "
    "any liability for any use of the Copernicus WorldDEM-90."
)
_MARGIN_DEGREES = 0.3
"""A hex on the region's edge reaches this far beyond it."""
_CONNECTIONS = 6
_SEA_FILE = "open-sea.txt"
"""Lists the squares that have no tile, so that a folder that is complete needs no network."""


def tile_name(south: int, west: int) -> str:
    """Return the name of the tile with this corner. The 30 is its pixel in tenths of a second."""
    lat = f"{'S' if south < 0 else 'N'}{abs(south):02}"
    lon = f"{'W' if west < 0 else 'E'}{abs(west):03}"
    return f"Copernicus_DSM_COG_30_{lat}_00_{lon}_00_DEM"


def tile_names(area: shapely.Geometry) -> list[str]:
    """Return the tiles under the hexes of an area in degrees, whether or not they are all sea."""
    _, low, _, high = area.bounds
    rows = np.arange(max(np.floor(low) - 1, -90), min(np.ceil(high) + 1, 90), dtype=int)
    west, south = (grid.ravel() for grid in np.meshgrid(np.arange(-180, 180), rows))
    across = np.minimum(_MARGIN_DEGREES / np.cos(np.radians(south + 0.5)), 5)
    shapely.prepare(area)
    wanted = np.zeros(len(west), dtype=bool)
    for x in (west, west - 360, west + 360):
        reach = shapely.box(
            x - across, south - _MARGIN_DEGREES, x + 1 + across, south + 1 + _MARGIN_DEGREES
        )
        wanted |= shapely.intersects(area, reach)
    return [tile_name(int(s), int(w)) for s, w in zip(south[wanted], west[wanted], strict=True)]


@dataclass(frozen=True)
class Order:
    """What is needed to complete a folder of tiles."""

    folder: Path
    missing: dict[Path, Remote]
    present: int
    sea: list[str]
    """The squares that are known to have no tile."""
    factor: int = 1
    """How many times as large as the tiles' own the pixels are to be."""

    @property
    def missing_bytes(self) -> int:
        return sum((remote.size or 0) - _held(path) for path, remote in self.missing.items())


def _download_path(path: Path) -> Path:
    """Return where a tile arrives, before it gets its name."""
    return path.with_suffix(".download")


def _held(path: Path) -> int:
    part = partial(_download_path(path))
    return part.stat().st_size if part.exists() else 0


def plan(names: list[str], folder: Path, progress: Progress = silent, factor: int = 1) -> Order:
    """Ask the bucket which of some tiles exist, and how much of each its overview by `factor` needs."""
    home = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    if not home.is_dir() or not os.access(home, os.W_OK):
        raise GeohexError(f"{folder} is not a folder that may be written. Choose another.")
    bucket = os.environ.get(MIRROR_VARIABLE, BUCKET).rstrip("/")
    paths = [folder / f"{name}.tif" for name in names]
    listed = folder / _SEA_FILE
    sea = set(listed.read_text("utf-8").split()) if listed.exists() else set()
    absent = [path for path in paths if not path.exists() and path.stem not in sea]

    def ask(path: Path) -> Remote | None:
        remote = look_up(f"{bucket}/{path.stem}/{path.name}", HEAD_BYTES if factor > 1 else 1)
        if remote and remote.size and factor > 1:
            return remote._replace(
                size=min(bytes_needed(remote.head, factor) or remote.size, remote.size)
            )
        return remote

    missing: dict[Path, Remote] = {}
    with ThreadPoolExecutor(2 * _CONNECTIONS) as pool:
        for asked, (path, remote) in enumerate(zip(absent, pool.map(ask, absent), strict=True), 1):
            missing |= {path: remote} if remote else {}
            progress("Asking for sizes", asked / len(absent))
    present = sum(path.exists() for path in paths)
    sea |= {path.stem for path in absent if path not in missing}
    order = Order(folder, missing, present, sorted(sea), factor)
    if not (order.missing or order.present):
        raise GeohexError(f"{bucket} has no tiles there: it is all open sea. Name a place on land.")
    free = shutil.disk_usage(home).free
    if order.missing_bytes > free:
        raise GeohexError(
            f"{folder}: the tiles need {order.missing_bytes / 1e6:,.0f} MB, and "
            f"{free / 1e6:,.0f} MB are free. Choose another disk or a smaller place."
        )
    return order


def fetch(order: Order, progress: Progress = silent) -> None:
    """Download the missing tiles. A tile gets its name only when it is whole."""
    order.folder.mkdir(parents=True, exist_ok=True)
    for name, lines in ((CREDIT_FILE, [CREDIT]), (_SEA_FILE, order.sea)):
        with draft_of(order.folder / name) as draft:
            draft.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
            draft.replace(order.folder / name)
    total = sum(remote.size or 0 for remote in order.missing.values()) or 1
    held = {path: _held(path) for path in order.missing}
    stopped = Event()

    def get(path: Path) -> None:
        def received(size: int) -> None:
            if stopped.is_set():
                raise KeyboardInterrupt
            held[path] = size
            so_far = sum(held.values())
            progress(f"{so_far / 1e6:,.0f} of {total / 1e6:,.0f} MB", min(so_far / total, 1))

        download(order.missing[path], arrived := _download_path(path), received)
        save_overview(arrived, order.factor, path) if order.factor > 1 else arrived.replace(path)

    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        try:
            list(pool.map(get, order.missing))
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)
