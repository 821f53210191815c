"""The game's vegetation, and how wet the land is, from satellite land cover."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from earth_data import igbp
from earth_data.relief import LandSurface
from earth_data.sources import SourceFiles
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.raster import Raster
from geohex.model.terms import VEGETATIONS
from geohex.model.world import FARMED_STEP

# Words for a sand sea in the names of deserts, and the sand seas whose names do not say so.
_SAND = r"\bErg\b|Sands\b|Idh.n|Raml|Nafud|Khali|Rigestan|Taklimakan|Namib|T.n.r.|Djouf|Akch.r"
_M_PER_DEGREE = 150
"""Climbing this far cools the summer as much as going a degree nearer the pole."""


def classify_cover(sources: SourceFiles, relief: LandSurface) -> Raster:
    """Return the bundled cover: see `FARMED_STEP`. Water takes the cover of the nearest land."""
    grid = sources.igbp
    cover, is_open_sea = _land_classes(grid.values)
    lon, lat = grid.centres()
    height_m = relief.land_m.values
    cold = np.abs(lat) + relief.land_m.smooth(lon, lat) / _M_PER_DEGREE
    rough_m, sunken_m = (
        replace(relief.land_m, values=values).smooth(lon, lat)
        for values in (
            ndimage.maximum_filter(height_m, 3) - ndimage.minimum_filter(height_m, 3),
            ndimage.uniform_filter(height_m, 45) - height_m,
        )
    )
    lat = np.abs(lat)

    def among(*classes: int) -> Bools:
        return np.isin(cover, classes)

    def nearby(mask: Bools, pixels: int) -> Floats:
        return ndimage.uniform_filter(mask.astype(np.float32), pixels, mode=("nearest", "wrap"))

    farmed = 2 * among(igbp.CROPS, igbp.URBAN) + among(igbp.MOSAIC)
    bare, woodland = among(igbp.BARREN), among(igbp.WOODY_SAVANNA, igbp.SAVANNA, igbp.MIXED)
    open_ground = among(igbp.GRASS, igbp.OPEN_SHRUB, igbp.CLOSED_SHRUB)
    wet_forest = among(igbp.BROADLEAF_EVERGREEN)
    # The taiga reaches far south in the east of both continents, where nobody farms beside it.
    untilled = nearby(farmed > 0, 41) < 0.01
    boreal = (lat > 45) & ((cold > 59.5) | (cold > 51) & untilled & (np.abs(lon) > 40))
    boreal |= (lat > 42) & (cold > 53) & (cold - lat > 900 / _M_PER_DEGREE)
    # On a northern seaboard, a few trees with no forest near are moor, not taiga.
    forest = among(igbp.NEEDLELEAF, igbp.LARCH, igbp.BROADLEAF, igbp.MIXED, igbp.WOODY_SAVANNA)
    by_sea = nearby(is_open_sea, 41) > 0.1
    is_moor = among(igbp.SAVANNA) & (lat > 54) & (lat < 63) & by_sea & (nearby(forest, 15) < 0.25)
    sand_seas = sources.features[sources.features.name.str.contains(_SAND, case=False, na=False)]
    sand_seas = sand_seas[sand_seas.featurecla == "Desert"]
    dunes = (nearby(bare, 41) > 0.995) & (sunken_m > 35) & (rough_m > 12)
    kinds = {
        "snowfield": among(igbp.ICE),
        "bog": among(igbp.WETLAND) & (lat > 45),
        "swamp": among(igbp.WETLAND),
        "barren_rock": bare & ((rough_m > 500) | (lat > 58)),
        "erg": bare & (cold < 55) & (rough_m < 150) & (grid.burn(sand_seas.geometry) | dunes),
        "tundra": (open_ground | bare) & (cold > 61.5)
        | among(igbp.OPEN_SHRUB) & (lat > 52)
        | among(igbp.SAVANNA) & (cold > 71),
        "semi_desert": bare
        | among(igbp.OPEN_SHRUB)
        | open_ground & (nearby(among(igbp.BARREN, igbp.OPEN_SHRUB), 31) > 0.15),
        "evergreen_forest": among(igbp.NEEDLELEAF, igbp.LARCH)
        | (woodland | among(igbp.BROADLEAF)) & boreal & ~is_moor
        | wet_forest & (lat > 32),
        "rainforest": wet_forest & (lat < 18) & (nearby(wet_forest, 11) > 0.7),
        "jungle": wet_forest & (lat < 23.5)
        | woodland & (lat < 20) & (nearby(wet_forest, 21) > 0.3)
        | wet_forest & (nearby(wet_forest, 21) > 0.6),
        "deciduous_forest": among(igbp.BROADLEAF, igbp.MIXED, igbp.WOODY_SAVANNA, igbp.MOSAIC)
        | wet_forest,
    }
    grassland = VEGETATIONS.index("grassland")
    kind = np.select(list(kinds.values()), [VEGETATIONS.index(name) for name in kinds], grassland)
    islet = np.select(
        [lat > 52, lat < 23], [VEGETATIONS.index("tundra"), VEGETATIONS.index("jungle")], grassland
    )
    kind = np.where(is_open_sea, islet, kind + FARMED_STEP * farmed)
    # The satellite does not see the poles.
    return replace(
        grid, values=np.where(is_open_sea & (lat > 80), VEGETATIONS.index("snowfield"), kind)
    )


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
