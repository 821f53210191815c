"""The layers that draw the edge of the land: the lakes, the coast and the fringes of hexes."""

import numpy as np
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import lookup, named
from geohex.core.units import M_PER_FT, Ints, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import gathered, lines_through, middles, only, parts_of
from geohex.geo.sphere import LONLAT, project, to_vectors
from geohex.model import terms
from geohex.model.frames import frame
from geohex.stages.land.result import Land
from geohex.stages.land.surface import LAKE, LAND, SEA
from geohex.stages.water.result import Water
from geohex.stages.water.waterline import nearest_neighbour


def shore_layers(
    land: Land, water: Water, harbour: Ints, landscape: Texts
) -> dict[str, GeoDataFrame]:
    """Return the layers that draw the edge of the land. The arrays include the margin."""
    return {
        "fringes": _fringes(land, landscape),
        "lakes": _lakes(land),
        "coast": _coast(land.grid, water, harbour),
    }


def _lakes(land: Land) -> GeoDataFrame:
    """Return the lakes, cut off at the edge of the map. Each belongs to the hex at its middle."""
    grid, lakes = land.grid, land.coasts.lakes
    lake, hexes = grid.meeting(lakes.shapes)
    shown, shapes = np.unique(lake[grid.inside[hexes]]), lakes.shapes.copy()
    for number in np.intersect1d(shown, lake[~grid.inside[hexes]]):
        shapes[number] = grid.clipped(shapes[number])
    shapes = only(shapes[shown], 2)
    shown, shapes = shown[~shapely.is_empty(shapes)], shapes[~shapely.is_empty(shapes)]
    is_ours = lookup(grid.inside, grid.locate(middles(shapes, grid.tiling.crs)), False)
    shown, shapes = shown[is_ours], shapes[is_ours]
    columns = {
        "name": lakes.name[shown],
        "level_ft": land.terrain.lake_level_ft[shown],
        "surface_ft": lakes.true_level_m[shown] / M_PER_FT,
        "is_seasonal": lakes.is_seasonal[shown],
    }
    return frame("lakes", columns, shapes, grid.tiling.crs)


def _coast(grid: Grid, water: Water, harbour: Ints) -> GeoDataFrame:
    """Return each hex's stretch of waterline. An islet far from any land hex has no access."""
    shore, shores = water.waterline, water.shores
    owner = np.where(lookup(grid.on_map, shore.shore_hex, False), shore.shore_hex, shore.hex)
    shown = grid.on_map[shore.hex] & grid.inside[owner]
    is_first = (np.diff(owner, prepend=-1) != 0) | (np.diff(shore.hex, prepend=-1) != 0)
    is_first[1:] |= (shore.start[1:] != shore.end[:-1]).any(axis=1)
    start, end, owner, is_first = (
        rows[shown] for rows in (shore.start, shore.end, owner, is_first)
    )
    line, firsts = np.cumsum(is_first) - 1, np.flatnonzero(is_first)
    lines = lines_through(
        np.insert(end, firsts, start[firsts], axis=0),
        np.insert(line, firsts, line[firsts]),
        grid.tiling.crs,
    )
    parts, row = parts_of(lines, 1)
    hexes, number = np.unique(owner[firsts][row], return_inverse=True)
    columns = {
        "hex_id": grid.ids[hexes],
        "shore": named(terms.SHORES, shores.kind[hexes]),
        "coast_access": named(terms.COAST_ACCESSES, shores.access[hexes]),
        "harbour": named(terms.HARBOURS, harbour[hexes]),
    }
    return frame("coast", columns, gathered(parts, number, len(hexes), 1), grid.tiling.crs)


def _fringes(land: Land, landscape: Texts) -> GeoDataFrame:
    """Return the parts of hexes that differ from their surface. Land takes after the hex beside it."""
    grid, surface, crs = land.grid, land.surface, land.grid.tiling.crs
    lakes = surface.lake_parts.by_hex(len(grid))
    has = {LAND: surface.land_fraction > 0, SEA: surface.sea_fraction > 0, LAKE: surface.lake >= 0}
    capes, bays, meres = (
        np.flatnonzero(grid.inside & mask & (surface.kind != kind)) for kind, mask in has.items()
    )
    # Rounding would leave hairlines of sea where the other parts meet the hex's border.
    others = shapely.buffer([surface.land[bays], lakes[bays]], _hair(crs), join_style="bevel")
    sea = shapely.difference(shapely.difference(grid.polygons[bays], others[0]), others[1])

    x, y = shapely.get_coordinates(shapely.point_on_surface(surface.land[capes])).T
    lon, lat = project(x, y, crs, LONLAT)
    beside = nearest_neighbour(grid, capes, to_vectors(lon, lat), surface.is_land)
    islet_vegetation, islet_m = land.islets(lon, lat)
    vegetation = np.where(beside >= 0, land.cover.vegetation[beside], islet_vegetation)
    land_ft = np.where(beside >= 0, land.terrain.elev_ft[beside], islet_m / M_PER_FT)
    counts = [len(capes), len(bays), len(meres)]
    columns = {
        "hex_id": grid.ids[np.concatenate([capes, bays, meres])],
        "surface": named(terms.SURFACES, np.repeat(list(has), counts)),
        "vegetation": named(
            terms.VEGETATIONS, np.append(vegetation, np.full(len(bays) + len(meres), -1))
        ),
        "landscape": np.append(
            lookup(landscape, beside, None), np.full(len(bays) + len(meres), None)
        ),
        "elev_ft": np.concatenate(
            [
                land_ft,
                np.full(len(bays), land.coasts.sea_level_m / M_PER_FT),
                land.terrain.lake_level_ft[surface.lake[meres]],
            ]
        ),
    }
    shapes = shapely.normalize(np.concatenate([surface.land[capes], only(sea, 2), lakes[meres]]))
    keep = ~shapely.is_empty(shapes)
    return frame(
        "fringes", {name: values[keep] for name, values in columns.items()}, shapes[keep], crs
    )


def _hair(crs: str) -> float:
    """Return about 0.01 mm in the units of `crs`: far more than rounding, and too little to see."""
    return 1e-10 if crs == LONLAT else 1e-5
