"""The game's vegetation, and how wet the land is, from satellite land cover."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from earth_data import igbp
from earth_data.relief import LandSurface
from earth_data.sources import SourceFiles
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.raster import Raster
from geohex.model.biomes import TREE_LINE_C, natural_vegetation
from geohex.model.climate import ClimateMap
from geohex.model.terms import VEGETATIONS
from geohex.model.world import FARMED_STEP

# Words for a sand sea in the names of deserts, and the sand seas whose names do not say so.
_SAND = r"\bErg\b|Sands\b|Idh.n|Raml|Nafud|Khali|Rigestan|Taklimakan|Namib|T.n.r.|Djouf|Akch.r"
_CODE = {name: code for code, name in enumerate(VEGETATIONS)}
_ROWS_AT_ONCE = 200
_FEN_M = 6
_LOST = Path(__file__).with_name("lost_vegetation.csv")


class Covers(NamedTuple):
    """The bundled covers. Water takes the cover of the nearest land."""

    today: Raster
    """See `FARMED_STEP`."""
    natural: Raster
    """What would grow if nobody farmed or drained."""


def classify_cover(sources: SourceFiles, land_m: Raster, climate: ClimateMap) -> Covers:
    """Return the vegetation that the satellite saw, told apart by climate, and the natural one."""
    grid = sources.igbp
    cover, is_open_sea = _land_classes(grid.values)
    lon, lat = grid.centres()
    height_m = land_m.values
    rough_m, sunken_m = (
        replace(land_m, values=values).smooth(lon, lat)
        for values in (
            ndimage.maximum_filter(height_m, 3) - ndimage.minimum_filter(height_m, 3),
            ndimage.uniform_filter(height_m, 45) - height_m,
        )
    )
    height_m = land_m.smooth(lon, lat)
    zone, coldest_c, warmest_c, moisture = _zones(climate, lon, lat, height_m)

    def among(*classes: int) -> Bools:
        return np.isin(cover, classes)

    def in_zone(*names: str) -> Bools:
        return np.isin(zone, [_CODE[name] for name in names])

    def nearby(mask: Bools, pixels: int) -> Floats:
        return ndimage.uniform_filter(mask.astype(np.float32), pixels, mode=("nearest", "wrap"))

    farmed = 2 * among(igbp.CROPS, igbp.URBAN) + among(igbp.MOSAIC)
    bare, woodland = among(igbp.BARREN), among(igbp.WOODY_SAVANNA, igbp.SAVANNA, igbp.MIXED)
    open_ground = among(igbp.GRASS, igbp.OPEN_SHRUB, igbp.CLOSED_SHRUB)
    wet_forest, is_tropical = among(igbp.BROADLEAF_EVERGREEN), coldest_c >= 15
    boreal = in_zone("evergreen_forest", "tundra") | (warmest_c < 18.5) & (coldest_c < -3)
    # On a mild seaboard, a few trees with no forest near are moor, not taiga.
    forest = among(igbp.NEEDLELEAF, igbp.LARCH, igbp.BROADLEAF, igbp.MIXED, igbp.WOODY_SAVANNA)
    is_moor = among(igbp.SAVANNA) & (coldest_c > -2) & (nearby(forest, 15) < 0.25)
    is_treeless = (warmest_c < TREE_LINE_C + 0.5) | (warmest_c < 13.5) & (coldest_c < -4) & (
        moisture > 0.8
    )
    sand_seas = sources.features[sources.features.name.str.contains(_SAND, case=False, na=False)]
    sand_seas = sand_seas[sand_seas.featurecla == "Desert"]
    dunes = (nearby(bare, 41) > 0.995) & (sunken_m > 35) & (rough_m > 12)
    kinds = {
        "snowfield": among(igbp.ICE),
        "bog": among(igbp.WETLAND) & (warmest_c < 20),
        "swamp": among(igbp.WETLAND),
        "barren_rock": bare & ((rough_m > 500) | (warmest_c < TREE_LINE_C) & (moisture > 0.8)),
        "erg": bare & (warmest_c > 15) & (rough_m < 150) & (grid.burn(sand_seas.geometry) | dunes),
        "tundra": (open_ground | bare) & is_treeless & (moisture > 0.8)
        | among(igbp.SAVANNA) & (warmest_c < TREE_LINE_C),
        "semi_desert": (bare | among(igbp.OPEN_SHRUB)) & (moisture < 1)
        | open_ground & (nearby(among(igbp.BARREN, igbp.OPEN_SHRUB), 31) > 0.15) & (moisture < 0.8),
        "evergreen_forest": among(igbp.NEEDLELEAF, igbp.LARCH)
        | (woodland | among(igbp.BROADLEAF, igbp.OPEN_SHRUB)) & boreal & ~is_moor
        | wet_forest & ~is_tropical & (warmest_c < 20),
        "rainforest": wet_forest & (coldest_c >= 18) & (nearby(wet_forest, 11) > 0.7),
        "jungle": is_tropical & (wet_forest | woodland & (nearby(wet_forest, 21) > 0.3)),
        "deciduous_forest": among(igbp.BROADLEAF, igbp.MIXED, igbp.WOODY_SAVANNA, igbp.MOSAIC)
        | wet_forest,
    }
    seen = np.select(list(kinds.values()), [_CODE[name] for name in kinds], _CODE["grassland"])
    seen = np.where(is_open_sea, zone, seen)

    # Fields were cleared, and so were the pastures of mild, rainy lands. The rest is as it was.
    is_grass = (seen == _CODE["grassland"]) & (farmed == 0)
    is_cleared = (farmed > 0) | is_grass & (warmest_c > 13) & (warmest_c < 23) & (coldest_c < 8) & (
        moisture > 1
    )
    is_cleared |= (
        is_grass & among(igbp.SAVANNA) & (warmest_c > 13) & ~is_tropical & (moisture > 1.2)
    )
    natural = np.where(is_cleared, zone, seen)
    # Fields among hot grassland with no woods near were prairie, pampas or savanna.
    in_grassland = (
        (warmest_c > 21) & (nearby(forest | wet_forest, 61) < 0.03) & (nearby(is_grass, 61) > 0.15)
    )
    natural[is_cleared & in_grassland & ~in_zone("semi_desert")] = _CODE["grassland"]
    is_open = np.isin(natural, [_CODE["grassland"], _CODE["deciduous_forest"]]) & ~is_open_sea
    for row in pd.read_csv(_LOST, comment="#").itertuples():
        outline = shapely.Polygon(np.array([xy.split() for xy in row.outline.split(";")], float))
        natural[is_open & grid.burn(np.array([outline])).astype(bool)] = _CODE[row.vegetation]
    is_fen = (height_m < _FEN_M) & (rough_m < 2 * _FEN_M) & (moisture > 0.8) & ~is_open_sea
    natural[is_fen & is_cleared] = np.where(warmest_c < 20, _CODE["bog"], _CODE["swamp"])[
        is_fen & is_cleared
    ]
    today = seen + FARMED_STEP * np.where(is_open_sea, 0, farmed)
    return Covers(replace(grid, values=today), replace(grid, values=natural))


def _zones(climate: ClimateMap, lon: Floats, lat: Floats, height_m: Floats) -> Floats:
    """Return the climate's vegetation, its coldest and warmest months and its moisture."""
    found = np.empty((4, *lon.shape), np.float32)
    for first in range(0, len(lon), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        here = climate.at(lon[rows].ravel(), lat[rows].ravel(), height_m[rows].ravel())
        facts = natural_vegetation(here), here.coldest_c, here.warmest_c, here.moisture
        found[:, rows] = np.reshape(facts, (4, -1, lon.shape[1]))
    return found


def wetness_of(sources: SourceFiles, relief: LandSurface) -> Floats:
    """Return, on the relief's grid, how much water the land sheds: 0 in a desert, 1 in a forest."""
    lon, lat = relief.land_m.centres()
    cover = replace(sources.igbp, values=_land_classes(sources.igbp.values)[0]).nearest(lon, lat)
    by_class = np.ones(igbp.BARREN + 1)
    by_class[[igbp.BARREN, igbp.OPEN_SHRUB, igbp.CLOSED_SHRUB, igbp.GRASS]] = 0, 0.02, 0.2, 0.35
    by_class[[igbp.CROPS, igbp.URBAN, igbp.SAVANNA]] = 0.7, 0.7, 0.8
    wetness = by_class[cover]
    # Grass and fields among deserts are dry steppe and oases, which shed next to nothing.
    desert = ndimage.uniform_filter((wetness < 0.1).astype(float), 15)
    wetness = np.where(cover == igbp.ICE, 1, wetness * np.clip(1 - 1.5 * desert, 0.1, 1))
    return np.maximum(wetness, np.clip((np.abs(lat) - 50) / 6, 0, 1))


def _land_classes(classes: Ints) -> tuple[Ints, Bools]:
    """Return the class of the nearest land, and where there is none near."""
    is_water = (classes == igbp.WATER) | (classes > igbp.BARREN)
    # A pixel that is part sea reads as wetland, even on a cliff. Only wide wetlands are real.
    shore = ndimage.maximum_filter(is_water, 3)
    wetland = classes == igbp.WETLAND
    mixed = wetland & shore & ~ndimage.maximum_filter(wetland & ~shore, 3)
    steps, nearest = ndimage.distance_transform_edt(is_water | mixed, return_indices=True)
    return classes[*nearest], steps > 6
