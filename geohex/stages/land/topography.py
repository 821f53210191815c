"""Benchmarks and topography, and the level of lakes."""

from dataclasses import dataclass

import numpy as np
import shapely

from geohex.core.arrays import lookup
from geohex.core.units import M_PER_FT, Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import reprojected
from geohex.geo.sphere import LONLAT, distance_km, to_vectors
from geohex.model.rules.model import Rules, TopographyRules
from geohex.model.world import World
from geohex.stages.land.heights import Heights
from geohex.stages.land.surface import LAKE, SEA, Surface


@dataclass(frozen=True)
class Terrain:
    """Whole feet. The range is NaN on water."""

    elev_ft: Floats
    min_ft: Floats
    max_ft: Floats
    labels: dict[str, Bools]
    lake_level_ft: Floats
    """For each of the world's lakes."""


def shape_terrain(
    grid: Grid, surface: Surface, world: World, heights: Heights, given_ft: Floats, rules: Rules
) -> Terrain:
    """Give each hex its benchmark and labels. `given_ft` holds the user's own benchmarks, or NaN."""
    mean_ft, min_ft, max_ft = (
        np.where(surface.is_land, np.round(height_m / M_PER_FT), np.nan)
        for height_m in (heights.mean_m, heights.min_m, heights.max_m)
    )
    given_ft = np.where(surface.is_land, given_ft, np.nan)
    elev_ft = np.where(
        np.isnan(given_ft), min_ft if rules.elevation.benchmark == "lowest" else mean_ft, given_ft
    )
    level_ft = _lake_levels_ft(grid, surface, world, elev_ft, rules)
    elev_ft[surface.kind == SEA] = round(world.sea_level_m / M_PER_FT)
    elev_ft[surface.kind == LAKE] = level_ft[surface.lake[surface.kind == LAKE]]
    labels = label_topography(elev_ft, grid.neighbours, rules.topography)
    return Terrain(
        elev_ft,
        np.fmin(min_ft, given_ft),
        np.fmax(max_ft, given_ft),
        {label: mask & surface.is_land for label, mask in labels.items()},
        level_ft,
    )


def label_topography(elev_ft: Floats, neighbours: Ints, rules: TopographyRules) -> dict[str, Bools]:
    """Return one mask for each label. A neighbour that is -1, or has no height, is absent."""
    rise_ft = lookup(elev_ft, neighbours, np.nan) - elev_ft[:, None]
    absent = np.isnan(rise_ft)

    def enough(fits: Bools) -> Bools:
        return fits.sum(axis=1) >= rules.min_neighbours

    def up_or_down(up: Bools, down: Bools, together: bool) -> Bools:
        return enough(up | down) if together else enough(up) | enough(down)

    hills_ft, mountains_ft = rules.hills_ft, rules.mountains_ft
    labels = {
        "plain": enough(np.abs(rise_ft) <= rules.plain_ft),
        "hills": up_or_down(rise_ft > hills_ft, -rise_ft > hills_ft, rules.hills_both_sides),
        "highlands": enough(-rise_ft >= rules.highlands_ft),
        "mountains": up_or_down(
            rise_ft >= mountains_ft, -rise_ft >= mountains_ft, rules.mountains_both_sides
        ),
        "valley": np.isin((rise_ft > rules.valley_ft).sum(axis=1), rules.valley_neighbours),
        "depression": ((rise_ft > 0) | absent).all(axis=1) & ~absent.all(axis=1),
    }
    return labels | {"rolling": ~np.any(list(labels.values()), axis=0)}


def _lake_levels_ft(
    grid: Grid, surface: Surface, world: World, land_ft: Floats, rules: Rules
) -> Floats:
    measured_ft = np.round(world.lakes.level_m / M_PER_FT)
    if rules.shores.lake_level == "measured":
        return measured_ft
    lowest_ft = np.full(len(measured_ft) + 1, np.nan)
    np.fmin.at(lowest_ft, surface.lake_parts.shape, land_ft[surface.lake_parts.hex])
    np.fmin.at(lowest_ft, surface.seasonal_lake, land_ft)
    afloat = surface.kind == LAKE
    around_ft = np.fmin.reduce(lookup(land_ft, grid.neighbours[afloat], np.nan), axis=1)
    np.fmin.at(lowest_ft, surface.lake[afloat], around_ft)
    # The far shore of a long lake may lie off the map, and no hex may depend on what is off it.
    west, south, east, north = shapely.bounds(
        reprojected(world.lakes.shapes, grid.tiling.crs, LONLAT)
    ).T
    length_km = distance_km(to_vectors(west, south), to_vectors(east, north))
    is_long = length_km > rules.shores.inland_sea_hexes * grid.tiling.hex_km
    return np.where(is_long | np.isnan(lowest_ft[:-1]), measured_ft, lowest_ft[:-1])
