"""The compact forms of the bundled points and polygons. Both can be read in part."""

import json
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geohex.core.arrays import count_off
from geohex.core.units import Floats, Ints, Shapes
from geohex.geo.window import Box, Window

_TILE_DEG = 5
_TILE_ROW = 1000
"""Tiles are numbered from the south-west, with this step from one row to the next."""
_PER_DEGREE = 10_000
_PAGE = 4096

Columns = dict[str, NDArray[Any]]


def write_zip(path: Path, members: Mapping[str, bytes]) -> None:
    """Write a zip whose bytes depend only on its contents."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)
    _opened.cache_clear()
    _json_in.cache_clear()


@cache
def _opened(path: Path) -> zipfile.ZipFile:
    """Listing a zip takes longer than reading a region from it."""
    return zipfile.ZipFile(BytesIO(path.read_bytes()))


@cache
def _json_in(path: Path, member: str) -> Any:
    return json.loads(_opened(path).read(member))


def _pack(values: Ints) -> bytes:
    """Store steps, not values, and like bytes together: both make deflate far more effective."""
    steps = np.diff(values, prepend=0, axis=-1).astype(np.int32)
    zigzag = ((steps << 1) ^ (steps >> 31)).astype("<i4")
    return zigzag[..., None].view(np.uint8).swapaxes(-1, -2).tobytes()


def _unpack(data: bytes, rows: int) -> Ints:
    planes = np.frombuffer(data, np.uint8).reshape(rows, 4, -1)
    zigzag = np.stack([planes[:, byte] for byte in range(4)], axis=-1).view("<u4")[..., 0]
    steps = (zigzag >> 1).astype(np.int32) ^ -(zigzag & 1).astype(np.int32)
    return np.cumsum(steps, axis=-1, dtype=np.int32)


def tile_of(lon: Floats | Ints, lat: Floats | Ints) -> Ints:
    """Return the number of the tile that holds each position."""
    row = np.minimum((lat + 90) // _TILE_DEG, 180 // _TILE_DEG - 1)
    return (row * _TILE_ROW + (lon + 180) % 360 // _TILE_DEG).astype(np.intp)


def write_points(
    path: Path, tile: Ints, numbers: Columns, names: Sequence[str] | None = None, **extra: Any
) -> None:
    """Write rows that are sorted by tile: whole numbers, and maybe a name each."""
    tiles, starts = np.unique(tile, return_index=True)
    index: dict[str, Any] = {
        "columns": list(numbers),
        "tiles": tiles.tolist(),
        "starts": starts.tolist(),
    }
    table, spans = np.round(np.stack(list(numbers.values()))), []
    bands: dict[str, bytes] = defaultdict(bytes)
    # A zip of a thousand members is slow to open, so each member holds a row of packed tiles.
    for number, start, end in zip(tiles, starts, [*starts[1:], len(tile)], strict=True):
        text = b"" if names is None else "\n".join(names[start:end]).encode()
        data, band = zlib.compress(_pack(table[:, start:end]) + text, 9), str(number // _TILE_ROW)
        spans.append((len(bands[band]), len(bands[band]) + len(data)))
        bands[band] += data
    index |= extra | {"rows": len(tile), "spans": spans}
    write_zip(path, {"index": json.dumps(index).encode()} | bands)


def read_index(path: Path) -> dict[str, Any]:
    """Return the list of a file's tiles, with the extras that were written beside them."""
    return _json_in(path, "index")


def read_points(path: Path, window: Window) -> tuple[Columns, dict[str, Any]]:
    """Return the rows of the tiles in a window, with `row` and any `name`, and the extras."""
    read_band, index = cache(_opened(path).read), read_index(path)
    lon, lat = np.meshgrid(
        np.arange(window.west, window.east), np.arange(window.south, window.north)
    )
    wanted = np.flatnonzero(np.isin(index["tiles"], tile_of(lon, lat)))
    starts = np.array(index["starts"])
    counts = np.diff(starts, append=index["rows"])[wanted]
    width = len(index["columns"])
    tables: list[Ints] = [np.empty((width, 0), np.int32)]
    names: list[str] = []
    for tile, count in zip(wanted, counts, strict=True):
        data = zlib.decompress(
            read_band(str(index["tiles"][tile] // _TILE_ROW))[slice(*index["spans"][tile])]
        )
        tables.append(_unpack(data[: 4 * width * count], width))
        names += text.decode().split("\n") if (text := data[4 * width * count :]) else []
    owner, place = count_off(counts)
    columns = dict(zip(index["columns"], np.concatenate(tables, axis=1), strict=True))
    return columns | {"row": starts[wanted][owner] + place, "name": np.array(names, object)}, index


def write_polygons(path: Path, shapes: Shapes, **columns: Sequence[Any]) -> None:
    """Write polygons or multipolygons in degrees, to 11 m, with a value of each column for each."""
    parts, owner = shapely.get_parts(
        shapely.set_precision(shapes, 1 / _PER_DEGREE), return_index=True
    )
    rings, part = shapely.get_rings(parts, return_index=True)
    xy = np.round(shapely.get_coordinates(rings) * _PER_DEGREE)
    bounds = np.round(shapely.bounds(parts)[part].T * _PER_DEGREE)
    table = np.vstack([owner[part], part, shapely.get_num_coordinates(rings), bounds])
    members = {"rings": _pack(table), "columns": json.dumps(columns).encode()}
    for page, first in enumerate(range(0, len(xy), _PAGE)):
        members[str(page)] = _pack(xy[first : first + _PAGE].T)
    write_zip(path, members)


class Polygons:
    """A file of polygons, of which only the ones asked for are read."""

    def __init__(self, path: Path) -> None:
        self._zip = _opened(path)
        self._owner, self._part, self._count, *bounds = _unpack(self._zip.read("rings"), 7)
        self.columns: dict[str, list[Any]] = _json_in(path, "columns")
        self._bounds = np.array(bounds) / _PER_DEGREE

    def touching(self, box: Box) -> Ints:
        """Return the numbers of the shapes whose bounds meet a box."""
        west, south, east, north = self._bounds
        meets = (west <= box[2]) & (east >= box[0]) & (south <= box[3]) & (north >= box[1])
        return np.unique(self._owner[meets])

    def shapes(self, numbers: Ints) -> Shapes:
        """Return the shapes with these sorted numbers, as multipolygons."""
        wanted = np.flatnonzero(np.isin(self._owner, numbers))
        if not len(wanted):
            return np.empty(0, object)
        ring, place = count_off(self._count[wanted])
        vertex = (np.cumsum(self._count) - self._count)[wanted][ring] + place
        is_read = np.bincount(vertex // _PAGE) > 0
        xy = np.hstack([_unpack(self._zip.read(str(page)), 2) for page in np.flatnonzero(is_read)])
        vertex -= _PAGE * np.cumsum(~is_read)[vertex // _PAGE]
        rings = shapely.linearrings(xy.T[vertex] / _PER_DEGREE, indices=ring)
        _, first, part = np.unique(self._part[wanted], return_index=True, return_inverse=True)
        owner = np.searchsorted(numbers, self._owner[wanted][first])
        return shapely.multipolygons(shapely.polygons(rings, indices=part), indices=owner)
