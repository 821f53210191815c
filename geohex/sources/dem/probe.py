"""A thin sample of a mosaic, enough to judge it without decoding it."""

from typing import NamedTuple

import numpy as np

from geohex.core.units import Floats
from geohex.sources.dem.mosaic import Mosaic, Placed
from geohex.sources.dem.tile import Box, Heights, Tile

_POINTS = 4000
_TILES = 6
_DECODED_PIXELS = 2_500_000


class Probe(NamedTuple):
    """Pixels from all over a mosaic, row by row. Heights are NaN where it has none."""

    lon: Floats
    lat: Floats
    heights_m: Floats


def probe(mosaic: Mosaic) -> Probe:
    """Return a few thousand pixels. They hold some data, unless the mosaic has none at all."""
    chosen = [mosaic.tiles[index] for index in _spread(len(mosaic.tiles), _TILES)]
    parts = [_sample(placed, 1 / len(chosen)) for placed in chosen]
    if all(np.isnan(part[2]).all() for part in parts):
        parts += _first_data(mosaic)
    column, row, heights_m = np.concatenate(parts, axis=1)
    lon, lat = mosaic.to_lonlat(column, row)
    on_globe = np.isfinite(lon) & (np.abs(lat) <= 90)
    return Probe((lon[on_globe] + 180) % 360 - 180, lat[on_globe], heights_m[on_globe])


def lattice(mosaic: Mosaic) -> tuple[Floats, Floats]:
    """Return longitudes and latitudes about 10 km apart all over a mosaic, without reading it."""
    rows, columns = np.clip(np.multiply(mosaic.box.shape, mosaic.pixel_km) / 10, 10, 200)
    row = np.linspace(0.5, mosaic.box.bottom - 0.5, int(rows))
    column = np.linspace(0.5, mosaic.box.right - 0.5, int(columns))
    lon, lat = mosaic.to_lonlat(*(at.ravel() for at in np.meshgrid(column, row)))
    on_globe = np.isfinite(lon) & (np.abs(lat) <= 90)
    return (lon[on_globe] + 180) % 360 - 180, lat[on_globe]


def thumbnail(tile: Tile, side: int) -> Heights:
    """Return at most `side` by `side` evenly spaced pixels of a whole tile."""
    rows, columns = tile.box.shape
    with tile.opened() as dataset:
        return tile.read(dataset, tile.box, (min(rows, side), min(columns, side)))


def _spread(count: int, most: int) -> list[int]:
    return np.unique(
        np.linspace(0, count - 1, max(1, min(most, count))).round().astype(int)
    ).tolist()


def _sample(placed: Placed, share: float) -> Floats:
    """Return columns, rows and heights from some blocks of a tile, its corners among them."""
    tile = placed.tile
    boxes = [tile.box]
    if tile.box.size > _DECODED_PIXELS * share:
        rows, columns = (128, 128) if tile.block == (512, 8192) else tile.block
        blocks = int(np.clip(_DECODED_PIXELS * share / (rows * columns), 4, 64))
        down, across = -(-tile.box.bottom // rows), -(-tile.box.right // columns)
        lefts = _spread(across, int(blocks**0.5) if down > 1 else blocks)
        boxes = [
            Box(0, 0, rows, columns).moved(top * rows, left * columns).meet(tile.box)
            for top in _spread(down, blocks // len(lefts))
            for left in lefts
        ]
    points = _POINTS * share / len(boxes)
    parts = []
    with tile.opened() as dataset:
        for box in boxes[::-1] if tile.is_south_up else boxes:
            rows = int(np.clip((points * box.shape[0] / box.shape[1]) ** 0.5, 1, box.shape[0]))
            shape = (rows, int(np.clip(points / rows, 1, box.shape[1])))
            parts.append(_located(tile.read(dataset, box, shape), box.moved(*placed.box[:2])))
    return np.concatenate(parts, axis=1)


def _located(heights: Heights, box: Box) -> Floats:
    row, column = (np.indices(heights.shape) + 0.5).reshape(2, -1)
    rows, columns = np.divide(box.shape, heights.shape)
    return np.stack([box.left + column * columns, box.top + row * rows, heights.ravel()])


def _first_data(mosaic: Mosaic) -> list[Floats]:
    for job in mosaic.jobs(mosaic.box):
        for window, heights in job.read():
            row, column = np.nonzero(~np.isnan(heights))
            if len(row):
                found = [window.left + column + 0.5, window.top + row + 0.5, heights[row, column]]
                return [np.stack(found)[:, _spread(len(row), _POINTS // 4)]]
    return []
