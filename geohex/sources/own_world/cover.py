"""The user's own land cover: a raster of classes, or polygons."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Floats, Ints
from geohex.errors import GeohexError
from geohex.geo.grids.grid import Grid, blank_raster
from geohex.geo.planets import Planet
from geohex.geo.raster import Raster
from geohex.model.rules.cover import COVER_WORDS, CoverRules
from geohex.model.terms import VEGETATIONS
from geohex.model.world import FARMED_STEP
from geohex.sources.dem.mosaic import Job, Mosaic
from geohex.sources.dem.reading import in_threads
from geohex.sources.dem.thematic import open_thematic
from geohex.sources.dem.tile import Box
from geohex.sources.files.features import Features, are_vectors, read_shapes
from geohex.sources.own_world.legends import Told, class_name, meanings, told_by

_MAX_PIXELS = 64e6
_FIELDS = "vegetation cover class code code_18 code_12 biome type dn value"
_CODE = {name: code for code, name in enumerate(VEGETATIONS)}
_WOODS = ("deciduous_forest", "evergreen_forest", "rainforest", "jungle")


def own_cover(
    names: Sequence[str],
    beneath: Raster,
    grid: Grid,
    planet: Planet | None,
    rules: CoverRules,
    notes: list[str],
) -> Raster:
    """Return a world's cover from the files, and from `beneath` wherever they have none."""
    label = f"`cover` {', '.join(names)}"
    fine = blank_raster(grid.tiling, grid.centres, 1, _MAX_PIXELS)
    frame = replace(fine, values=fine.values[::2, ::2], pixel=2 * fine.pixel)
    lon, lat = frame.centres()
    if are_vectors(names, "cover"):
        polygons = read_shapes(names, "cover", 2, planet)
        index, classes = _drawn(polygons, frame, grid)
        told = Told({}, " ".join([*(Path(name).name for name in names), *polygons.table]))
    else:
        rasters = open_thematic(names, "cover", planet)
        index, classes = _sampled(rasters.mosaics, lon, lat)
        told = told_by(rasters.mosaics[0].tiles[0].tile)
    if (index < 0).all():
        raise GeohexError(f"{label} has nothing on this map. Check its area and its CRS.")
    words = meanings(classes, told, rules, label, notes)
    cover = beneath.nearest(lon, lat).astype(np.uint8)
    word = np.array([*map(COVER_WORDS.index, words), -1])[index]
    for number in np.unique(word[word >= 0]):
        here = word == number
        cover[here] = _cover_for(COVER_WORDS[number], cover[here], np.abs(lat[here]))
    return replace(frame, values=cover)


def _drawn(polygons: Features, frame: Raster, grid: Grid) -> tuple[Ints, list[str]]:
    """Return the classes, and each pixel's index into them or -1. Small polygons lie on large ones."""
    if not (field := polygons.first_of(*_FIELDS.split())):
        raise GeohexError(f"{polygons.label} has no field of classes. Add one named vegetation.")
    codes, classes = pd.factorize(polygons.field(field).replace(r"^\s*$", None, regex=True))
    shapes, index = polygons.on_grid(grid)
    order = np.argsort(-shapely.area(polygons.shapes[index]), kind="stable")
    shapes, ink = shapes[order], codes[polygons.row[index[order]]] + 1
    return frame.burn_on_globe(shapes, ink) - 1, [*map(class_name, classes)]


def _sampled(mosaics: list[Mosaic], lon: Floats, lat: Floats) -> tuple[Ints, list[str]]:
    """As `_drawn`, for rasters."""
    values = np.full(lon.size, np.nan)
    for mosaic in mosaics:
        np.copyto(values, _pixels_at(mosaic, lon.ravel(), lat.ravel()), where=np.isnan(values))
    codes, classes = pd.factorize(values)
    return codes.reshape(lon.shape), [*map(class_name, classes)]


def _pixels_at(mosaic: Mosaic, lon: Floats, lat: Floats) -> Floats:
    """Return the pixel at each position, reading a window at a time."""
    x, y = mosaic.to_pixels(lon, lat)
    x = x % mosaic.period if mosaic.period else x
    points = np.flatnonzero((x >= 0) & (x < mosaic.box.right) & (y >= 0) & (y < mosaic.box.bottom))
    points = points[np.argsort(y[points])]
    column, row = x[points].astype(np.intp), y[points].astype(np.intp)
    values = np.full(len(lon), np.nan)
    if not len(points):
        return values

    def pick(job: Job) -> list[tuple[Ints, Floats]]:
        picked: list[tuple[Ints, Floats]] = []
        for window, pixels in job.read():
            band = np.arange(*np.searchsorted(row, [window.top, window.bottom]))
            band = band[(column[band] >= window.left) & (column[band] < window.right)]
            picked.append(
                (points[band], pixels[row[band] - window.top, column[band] - window.left])
            )
        return picked

    needed = Box(int(row[0]), int(column.min()), int(row[-1]) + 1, int(column.max()) + 1)
    with closing(in_threads(pick, mosaic.jobs(needed))) as results:
        for at, found in (pair for picked in results for pair in picked):
            values[at] = np.where(np.isnan(found), values[at], found)
    return values


def _cover_for(word: str, beneath: Ints, lat: Floats) -> Ints:
    """Return pixels of cover. A broad word, such as forest, takes its kind from the world beneath."""
    kind = beneath % FARMED_STEP

    def own_or(kinds: Sequence[str], otherwise: Ints | int) -> Ints:
        return np.where(np.isin(kind, [_CODE[name] for name in kinds]), kind, otherwise)

    match word:
        case "water":
            return beneath
        case "farmland":
            return np.full_like(kind, _CODE["grassland"] + 2 * FARMED_STEP)
        case "part_farmland":
            return np.full_like(kind, _CODE["deciduous_forest"] + FARMED_STEP)
        case "forest":
            belts = [_CODE["jungle"], _CODE["deciduous_forest"], _CODE["evergreen_forest"]]
            return own_or(_WOODS, np.take(belts, np.digitize(lat, [23.5, 58])))
        case "broadleaf_evergreen":
            belts = [_CODE["rainforest"], _CODE["jungle"], _CODE["evergreen_forest"]]
            return own_or(_WOODS[2:], np.take(belts, np.digitize(lat, [15, 30])))
        case "open":
            return own_or(("tundra", "semi_desert"), _CODE["grassland"])
        case "scrub":
            return own_or(("tundra",), _CODE["semi_desert"])
        case "bare":
            return own_or(("erg", "semi_desert", "tundra"), _CODE["barren_rock"])
        case "wetland":
            return np.where(lat > 45, _CODE["bog"], _CODE["swamp"])
    return np.full_like(kind, _CODE[word])
