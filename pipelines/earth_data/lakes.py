"""Natural lakes, their levels, and which of them dry up."""

from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from earth_data.igbp import BARREN, GRASS, OPEN_SHRUB, WATER
from earth_data.sources import SourceFiles
from geohex.core.units import Floats
from geohex.geo.hydrology.lakes import lakes_touched, outlets
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT

# The source calls these reservoirs, because a dam has since raised or regulated them.
_NATURAL = {
    *("Lake Zaysan", "Lake Imandra", "Lake Il'Men'", "Oulujärvi", "Kemijärvi", "Umbozero Lake"),
    *("Mjøsa", "Ozero Kubenskoye", "Lac Saint-Jean", "Lake Abitibi", "Southern Indian Lake"),
    *("Cedar Lake", "Lac Seul", "Lake Chelan", "Lake Te Anau", "Lake Manapouri", "Lake Pukaki"),
    *("Lake Hawea", "Lake Coleridge", "Lake Waikaremoana"),
}
_ERRATA = {"Lago di Como": "Lago Maggiore", "Inarijrvi": "Inarijärvi"}


def find_lakes(sources: SourceFiles) -> GeoDataFrame:
    """Return the natural lakes, with `is_seasonal`, `is_salt`, `is_sea` and `has_bed`.

    `grid_m` is the level that the height grid shows. `level_m` is the true one, if that `is_known`.
    """
    table = sources.natural_earth("lakes")
    table = table[(table.featurecla != "Reservoir") | table.name.isin(_NATURAL)]
    seas = sources.natural_earth("geography_marine_polys")
    sea_names = [
        seas.name_en[shapely.area(seas.intersection(s)).argmax()] for s in sources.inland_seas
    ]
    lakes = GeoDataFrame(
        {
            "name": [*table.name.replace(_ERRATA), *sea_names],
            "is_salt": [*(table.featurecla == "Alkaline Lake"), *[True] * len(sea_names)],
            "is_sea": np.arange(len(table) + len(sea_names)) >= len(table),
        },
        geometry=[*table.geometry, *sources.inland_seas],
    )
    lakes["name"] = pd.Series([_text(name) for name in lakes.name], dtype=object)
    measured = [_measure(sources, *row) for row in zip(lakes.geometry, lakes.is_salt, strict=True)]
    lakes["grid_m"], lakes["has_bed"], lakes["is_seasonal"] = zip(*measured, strict=True)
    table = pd.read_csv(Path(__file__).with_name("lake_levels.csv"), comment="#", index_col="name")
    # Of lakes with one name, the table means the largest.
    names = lakes.name[np.argsort(-shapely.area(lakes.geometry.to_numpy()))].drop_duplicates()
    known_m = names.map(table.surface_m).reindex(lakes.index)
    return lakes.assign(level_m=known_m.fillna(lakes.grid_m), is_known=known_m.notna())


def with_levels_from_rivers(lakes: GeoDataFrame, rivers: RiverNetwork) -> GeoDataFrame:
    """Return the lakes, each that spills at the height of its outlet unless its level is known.

    The grid's sample in a small lake is often a hillside's, which the river's profile passes under.
    """
    shapes = lakes.geometry.to_numpy()
    lake = lakes_touched(rivers.at, rivers.down, rivers.area_km2 > 0, shapes, LONLAT)
    outlet = outlets(rivers.down, lake, rivers.area_km2, len(lakes))
    spills = (outlet >= 0) & ~lakes.is_known & ~lakes.is_seasonal
    return lakes.assign(level_m=lakes.level_m.mask(spills, np.round(rivers.height_m[outlet])))


def _measure(
    sources: SourceFiles, shape: shapely.Geometry, is_salt: bool
) -> tuple[float, bool, bool]:
    """Return a lake's level, whether the grid shows its bed, and whether it is seasonal."""
    inside_m, shore_m = _samples(sources.bedrock_m, shape)
    values, counts = np.unique(inside_m, return_counts=True)
    if len(inside_m) >= 2 and counts.max() >= max(2, 0.4 * len(inside_m)):
        level_m = values[counts.argmax()]
        if len(inside_m) >= 100 and level_m < np.percentile(shore_m, 15) - 100:
            level_m = np.percentile(shore_m, 15)  # The level surface is a fault in the grid.
    elif len(inside_m) >= 4:
        level_m = np.percentile(shore_m, 15 if len(inside_m) < 100 else 5)
    else:
        level_m = np.median(inside_m) if len(inside_m) else shore_m.min()
    has_bed = len(inside_m) >= 4 and np.median(inside_m) < level_m - 5
    cover, around = _samples(sources.igbp, shape)
    around = around[around != WATER]
    dry = (BARREN, OPEN_SHRUB, GRASS) if is_salt else (BARREN, OPEN_SHRUB)
    is_arid = np.isin(around, dry).sum() > len(around) / 2 and abs(shape.centroid.y) < 52
    is_dry = (cover == WATER).mean() < 0.3 if len(cover) >= 3 else is_salt
    return float(np.round(level_m)), bool(has_bed), bool(is_arid and is_dry)


def _samples(raster: Raster, shape: shapely.Geometry) -> tuple[Floats, Floats]:
    """Return the pixels inside a shape, and those in a band round it."""
    west, south, east, north = shapely.bounds(shape) + np.array([-2, -2, 2, 2]) * raster.pixel
    top, left = (
        int((raster.north - north) / raster.pixel),
        max(int((west - raster.west) / raster.pixel), 0),
    )
    values = raster.values[
        top : int((raster.north - south) / raster.pixel) + 1,
        left : int((east - raster.west) / raster.pixel) + 1,
    ]
    part = Raster(
        values, raster.west + left * raster.pixel, raster.north - top * raster.pixel, raster.pixel
    )
    inside = part.burn([shape])
    return values[inside], values[
        part.burn([shape.buffer(raster.pixel / 2)], touched=True) & ~inside
    ]


def _text(name: object) -> str | None:
    return name if isinstance(name, str) else None
