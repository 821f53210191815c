"""Natural lakes, their levels, and which of them dry up."""

from dataclasses import replace

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from scipy import ndimage

from earth_data.igbp import BARREN, GRASS, OPEN_SHRUB, WATER
from earth_data.sources import SourceFiles
from earth_data.tables import read_table
from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import Floats, Shapes
from geohex.geo.grids.grid import area_km2
from geohex.geo.raster import Raster
from geohex.geo.sphere import distance_km, to_vectors

_LEAST_KM2 = 4
_BANK_DEG = 0.012
_LISTED_KM = 6
"""How far from a small lake our table may put it."""
# West, south, east and north of the lands that ice, frost or dry basins have strewn with lakes.
_LAKE_COUNTRY = np.array(
    [
        (-180, 56, 180, 90),
        (-11, 52.5, -5.5, 56),
        (8, 52.5, 33, 56),
        (61, 49, 83, 56),
        (-180, 49, -50, 56),
        (-98, 43, -50, 49),
        (78, 29, 93, 37),
        (-76, -56, -70.5, -38.5),
        (166, -47, 175, -40),
    ]
)

# The source calls these reservoirs, because a dam has since raised or regulated them.
_NATURAL = {
    *("Lake Zaysan", "Lake Imandra", "Lake Il'Men'", "Oulujärvi", "Kemijärvi", "Umbozero Lake"),
    *("Mjøsa", "Ozero Kubenskoye", "Lac Saint-Jean", "Lake Abitibi", "Southern Indian Lake"),
    *("Cedar Lake", "Lac Seul", "Lake Chelan", "Lake Te Anau", "Lake Manapouri", "Lake Pukaki"),
    *("Lake Hawea", "Lake Coleridge", "Lake Waikaremoana"),
}


def find_lakes(sources: SourceFiles) -> GeoDataFrame:
    """Return the natural lakes, with `is_seasonal`, `is_salt`, `is_sea` and `has_bed`.

    `grid_m` is the level that the height grid shows. `level_m` is the true one, if that `is_known`.
    """
    table = sources.natural_earth("lakes")
    mapped = table.geometry.to_numpy()
    table = table[(table.featurecla != "Reservoir") | table.name.isin(_NATURAL)]
    seas = sources.natural_earth("geography_marine_polys")
    sea_names = [
        seas.name_en[shapely.area(seas.intersection(s)).argmax()] for s in sources.inland_seas
    ]
    lakes = GeoDataFrame(
        {
            "name": [*table.name.str.replace("Kli$", "Köli", regex=True), *sea_names],
            "is_salt": [*(table.featurecla == "Alkaline Lake"), *[True] * len(sea_names)],
            "is_sure": True,
            "is_sea": np.arange(len(table) + len(sea_names)) >= len(table),
        },
        geometry=[*table.geometry, *sources.inland_seas],
    )
    lakes["name"] = pd.Series([_text(name) for name in lakes.name], dtype=object)
    lakes = pd.concat([lakes, _lesser_lakes(sources, mapped)], ignore_index=True)
    lakes = with_table(lakes)
    dams = read_table("reservoirs")
    dammed = lakes.sindex.nearest(shapely.points(dams.lon, dams.lat), max_distance=0.06)[1]
    lakes = lakes[lakes.is_listed | lakes.is_sure & ~lakes.index.isin(dammed)].reset_index(
        drop=True
    )
    measured = [_measure(sources, *row) for row in zip(lakes.geometry, lakes.is_salt, strict=True)]
    lakes["grid_m"], lakes["has_bed"], lakes["is_seasonal"] = zip(*measured, strict=True)
    return lakes.assign(level_m=lakes.known_m.fillna(lakes.grid_m))


def with_table(lakes: GeoDataFrame) -> GeoDataFrame:
    """Return the lakes with what our table adds: `known_m`, `is_listed`, `is_terminal`, and its names."""
    table, shapes = read_table("lake_names"), lakes.geometry.to_numpy()
    points = shapely.points(table.lon, table.lat)
    row, lake = shapely.STRtree(shapes).query(points, "dwithin", 0.6)
    ways = shapely.get_coordinates(shapely.shortest_line(points[row], shapes[lake]))
    km = distance_km(to_vectors(*ways[::2].T), to_vectors(*ways[1::2].T))
    size_km2 = table.km2.to_numpy()[row]
    off = km / (_LISTED_KM + np.sqrt(size_km2) / 4)
    doublings = np.abs(np.log2(area_km2(shapes[lake]) / size_km2))
    misfit = np.where((off < 1) & (doublings < 2.2), 2 * off + doublings, np.inf)
    best = largest_in_group(np.where(misfit < np.inf, row, -1), -misfit, len(table))
    best = best[best >= 0]
    listed = lookup(row[best], largest_in_group(lake[best], -misfit[best], len(lakes)), -1)
    # The source cuts some lakes in two, and gives both parts its name.
    part, other = shapely.STRtree(shapes).query(shapes, "dwithin", 0.1)
    given = lakes.name.to_numpy()
    is_twin = (listed[part] < 0) & (listed[other] >= 0) & (given[part] == given[other])
    is_twin &= lakes.name.notna().to_numpy()[part]
    listed[part[is_twin]] = listed[other[is_twin]]
    names = np.where(listed >= 0, table.name.to_numpy(object)[listed], given)
    return lakes.assign(
        name=pd.Series(names, lakes.index, object),
        known_m=lookup(table.surface_m.to_numpy(), listed, np.nan),
        is_listed=listed >= 0,
        is_terminal=lookup((table.closed == "yes").to_numpy(), listed, False),
        table_row=listed,
    )


def _lesser_lakes(sources: SourceFiles, mapped: Shapes) -> GeoDataFrame:
    """Return the lakes of World Data Bank II that Natural Earth lacks.

    The source does not tell a reservoir from a lake. One `is_sure` to be natural if it lies in lake
    country, on a coastal plain or on level ground with no river to dam.
    """
    table = sources.world_data_bank("lakes")
    shapes = table.geometry[~table.is_river & (table.km2 >= _LEAST_KM2)].to_numpy()
    land = shapely.multipolygons(sources.holed_land)
    shapely.prepare(land)
    is_new = shapely.contains_properly(land, shapes)
    is_new[shapely.STRtree(shapes).query(mapped, "intersects")[1]] = False
    shapes = _clear_of_rivers(shapes[is_new], sources)

    lon, lat = shapely.get_coordinates(shapely.point_on_surface(shapes)).T
    is_sure = shapely.contains_xy(shapely.union_all(shapely.box(*_LAKE_COUNTRY.T)), lon, lat)
    grid = sources.bedrock_m
    low_m, high_m = (
        replace(grid, values=extreme(np.maximum(grid.values, 0), 3)).nearest(lon, lat)
        for extreme in (ndimage.minimum_filter, ndimage.maximum_filter)
    )
    on_river = np.zeros(len(shapes), bool)
    rivers = sources.world_data_bank("rivers").geometry.to_numpy()
    on_river[shapely.STRtree(rivers).query(shapes, "dwithin", 0.02)[0]] = True
    is_sure |= (high_m < 40) | ~on_river & (high_m - low_m < 25)
    columns = {"name": None, "is_salt": False, "is_sea": False, "is_sure": is_sure}
    return GeoDataFrame(columns, geometry=shapes)


def _clear_of_rivers(shapes: Shapes, sources: SourceFiles) -> Shapes:
    """Return the lakes, each cut back from a river of the other source that only grazes it."""
    rivers = sources.natural_earth("rivers_lake_centerlines").geometry.to_numpy()
    for lake, river in shapely.STRtree(rivers).query(shapes, "dwithin", _BANK_DEG / 2).T:
        shape = shapes[lake]
        parts = shapely.get_parts(
            shape - rivers[river].intersection(shape.buffer(0.1)).buffer(_BANK_DEG)
        )
        if len(parts) and shapely.area(parts).max() > 0.8 * shape.area:
            is_crossed = rivers[river].intersection(shape).length > np.sqrt(shape.area) / 2
            shapes[lake] = shape if is_crossed else parts[shapely.area(parts).argmax()]
    return shapes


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
