"""The user's own land cover: a raster of classes, or polygons."""

import tomllib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Floats, Ints
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.grids.grid import Grid, blank_raster
from geohex.geo.planets import Planet
from geohex.geo.raster import Raster
from geohex.model.rules.cover import COVER_WORDS, CoverRules
from geohex.model.terms import VEGETATIONS
from geohex.model.world import FARMED_STEP
from geohex.sources.dem.mosaic import Job, Mosaic
from geohex.sources.dem.probe import probe
from geohex.sources.dem.reading import in_threads
from geohex.sources.dem.thematic import open_thematic
from geohex.sources.dem.tile import Box
from geohex.sources.files.features import Features, are_vectors, read_shapes

_MAX_PIXELS = 64e6
_FIELDS = (
    "vegetation",
    "cover",
    "class",
    "code",
    "code_18",
    "code_12",
    "type",
    "biome",
    "dn",
    "value",
)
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
        index, classes = _drawn(read_shapes(names, "cover", 2, planet), frame, grid)
    else:
        index, classes = _sampled(open_thematic(names, "cover", planet).mosaics, lon, lat)
    if (index < 0).all():
        raise GeohexError(f"{label} has nothing on this map. Check its area and its CRS.")
    words = _meanings(classes, rules, label, notes)
    cover = beneath.nearest(lon, lat).astype(np.uint8)
    word = np.array([*map(COVER_WORDS.index, words), -1])[index]
    for number in np.unique(word[word >= 0]):
        here = word == number
        cover[here] = _cover_for(COVER_WORDS[number], cover[here], np.abs(lat[here]))
    return replace(frame, values=cover)


def _drawn(polygons: Features, frame: Raster, grid: Grid) -> tuple[Ints, list[str]]:
    """Return the classes, and each pixel's index into them or -1. Small polygons lie on large ones."""
    if not (field := polygons.first_of(*_FIELDS)):
        raise GeohexError(f"{polygons.label} has no field of classes. Add one named vegetation.")
    codes, classes = pd.factorize(polygons.field(field).replace(r"^\s*$", None, regex=True))
    shapes, index = polygons.on_grid(grid)
    order = np.argsort(-shapely.area(polygons.shapes[index]), kind="stable")
    shapes, ink = shapes[order], codes[polygons.row[index[order]]] + 1
    return frame.burn_on_globe(shapes, ink) - 1, [_class_name(value) for value in classes]


def _sampled(mosaics: list[Mosaic], lon: Floats, lat: Floats) -> tuple[Ints, list[str]]:
    """As `_drawn`. The classes include some from beyond the map, which help to tell the legend."""
    values = np.full(lon.size, np.nan, np.float32)
    for mosaic in mosaics:
        np.copyto(values, _pixels_at(mosaic, lon.ravel(), lat.ravel()), where=np.isnan(values))
    elsewhere = [probe(mosaic).heights_m.astype(np.float32) for mosaic in mosaics]
    codes, classes = pd.factorize(np.concatenate([values, *elsewhere]))
    return codes[: lon.size].reshape(lon.shape), [_class_name(value) for value in classes]


def _pixels_at(mosaic: Mosaic, lon: Floats, lat: Floats) -> Floats:
    """Return the pixel at each position, reading a window at a time."""
    x, y = mosaic.to_pixels(lon, lat)
    x = x % mosaic.period if mosaic.period else x
    points = np.flatnonzero((x >= 0) & (x < mosaic.box.right) & (y >= 0) & (y < mosaic.box.bottom))
    points = points[np.argsort(y[points])]
    column, row = x[points].astype(np.intp), y[points].astype(np.intp)
    values = np.full(len(lon), np.nan, np.float32)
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


def _class_name(value: object) -> str:
    """Return 12, 12.0 and "12" as 12, and "Semi-desert" as semi_desert."""
    name = str(value).strip().lower().removesuffix(".0")
    return (
        name.replace(" ", "_") if name.startswith("-") else name.replace(" ", "_").replace("-", "_")
    )


@cache
def _legends() -> dict[str, dict[str, str]]:
    tables = tomllib.loads(Path(__file__).with_name("legends.toml").read_text(encoding="utf-8"))
    return {
        legend: {str(code): word for word, codes in table.items() for code in codes}
        for legend, table in tables.items()
    }


def _meanings(classes: list[str], rules: CoverRules, label: str, notes: list[str]) -> list[str]:
    """Return the word for each class: from the rules, or its own name, or else from a legend."""
    known = {word: word for word in COVER_WORDS}
    known |= {_class_name(name): word for name, word in rules.classes.items()}
    unknown = set(classes) - known.keys()
    legend: str = rules.legend
    if legend == "auto" and unknown and not rules.classes:
        fitting = [name for name, table in _legends().items() if unknown <= table.keys()]
        # CORINE's numbers include the others', but no real map of it has only those.
        fitting = [name for name in fitting if name != "corine"] or fitting
        if len(fitting) == 1:
            legend = fitting[0]
            notes.append(
                f"The classes of {label} were taken as {legend}'s. The rule cover.legend overrules this."
            )
    known = _legends().get(legend, {}) | known
    if missing := sorted(set(classes) - known.keys(), key=lambda name: (len(name), name)):
        raise GeohexError(
            f"{label} has classes of unknown meaning ({', '.join(missing[:12])})."
            f"{did_you_mean(missing[0], COVER_WORDS)} In the rules, set cover.legend to igbp, "
            f'worldcover or corine, or add lines such as {missing[0]} = "grassland" under [cover.classes].'
        )
    return [known[name] for name in classes]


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
