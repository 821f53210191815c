"""Shores, their access and their shelter."""

from dataclasses import dataclass

import numpy as np

from geohex.core.arrays import lookup
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_MILE, M_PER_FT, Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.matching import pairs_within
from geohex.geo.sphere import distance_km
from geohex.model.rules.model import ShoreRules
from geohex.model.terms import COAST_ACCESSES, SHORES
from geohex.model.world import SpotHeights
from geohex.stages.land.lattice import POINTS, Lattice
from geohex.stages.land.result import Land
from geohex.stages.land.surface import LAKE, SEA, Surface
from geohex.stages.water.shelter import find_shelter
from geohex.stages.water.waterline import Waterline

SEASHORE, LAKESHORE, SEASONAL = range(len(SHORES))
TIDAL, GOOD, MODERATE, DIFFICULT = range(len(COAST_ACCESSES))
_CHUNK = 20_000


@dataclass(frozen=True)
class Shores:
    """Codes are -1, and the height NaN, away from a shore. Only the region's hexes are measured."""

    kind: Ints
    height_ft: Floats
    access: Ints
    shelter: Ints
    """Only a seashore has it."""


def grade_access(height_ft: Floats, kind: Ints, rules: ShoreRules) -> Ints:
    """Return indexes into `COAST_ACCESSES`. A lake has no tides."""
    access = np.searchsorted([rules.tidal_ft, rules.good_ft, rules.moderate_ft], height_ft, "right")
    return np.where(kind < 0, -1, np.where(kind == SEASHORE, access, np.maximum(access, GOOD)))


def shore_kinds(grid: Grid, surface: Surface) -> tuple[Ints, Ints]:
    """Return each hex's index into `SHORES`, and its lake; -1 for none."""
    afloat = np.where(surface.kind == LAKE, surface.lake, -1)
    lake = np.where(
        surface.lake >= 0, surface.lake, lookup(afloat, grid.neighbours, -1).max(axis=1)
    )
    by_sea = (surface.sea_fraction > 0) | grid.beside(surface.kind == SEA)
    kinds = [~surface.is_land, by_sea, lake >= 0, surface.seasonal_lake >= 0]
    kind = np.select(kinds, [-1, SEASHORE, LAKESHORE, SEASONAL], -1)
    return kind, np.where(lake >= 0, lake, surface.seasonal_lake)


def measure_shores(
    land: Land,
    waterline: Waterline,
    lattice: Lattice,
    given_access: Ints,
    rules: ShoreRules,
    towns: SpotHeights | None = None,
) -> Shores:
    """Find the shores and their heights. `given_access` holds the user's evidence, or -1.

    The shore beside a town is no higher than the town, though a coarse sample may hit the hill behind.
    """
    grid, surface, terrain = land.grid, land.surface, land.terrain
    kind, lake = shore_kinds(grid, surface)
    by_sea = kind == SEASHORE
    sea_ft = land.coasts.sea_level_m / M_PER_FT
    if rules.measure == "benchmark":
        height_ft = terrain.elev_ft - np.where(
            by_sea, sea_ft, lookup(terrain.lake_level_ft, lake, 0)
        )
    else:
        wanted = grid.inside & (kind >= 0)
        near = _near_water(grid, surface, waterline, lattice, wanted, rules)
        asked = near & wanted[lattice.hexes, None]
        sample_m = _no_higher_than_towns(lattice, asked, towns or SpotHeights.none(), rules)
        land_ft = lattice.spread(lattice.mean(sample_m, near), np.nan) / M_PER_FT
        # A small lake's measured level may be a hillside's. No lake stands above its own shore.
        lowest_m = lattice.spread(np.where(near, sample_m, np.inf).min(axis=1), np.nan)
        lake_ft = np.minimum(lookup(land.coasts.lakes.level_m, lake, 0), lowest_m) / M_PER_FT
        height_ft = land_ft - np.where(by_sea, sea_ft, lake_ft)
    height_ft = np.where(kind >= 0, np.round(np.maximum(height_ft, 0)), np.nan)
    access = np.where(
        (given_access >= 0) & (kind >= 0), given_access, grade_access(height_ft, kind, rules)
    )
    shelter = find_shelter(grid, surface, waterline, grid.inside & by_sea, rules)
    return Shores(kind, height_ft, access, shelter)


def _no_higher_than_towns(
    lattice: Lattice, near: Bools, towns: SpotHeights, rules: ShoreRules
) -> Floats:
    sample_m, points = lattice.sample_m.copy(), np.flatnonzero(near)
    point, town, _ = pairs_within(lattice.at[near], towns.at, rules.near_miles * KM_PER_MILE)
    count = np.bincount(point, minlength=len(points))
    town_m = np.bincount(point, towns.height_m[town], len(points))[count > 0] / count[count > 0]
    np.minimum.at(sample_m.ravel(), points[count > 0], town_m)
    return sample_m


def _near_water(
    grid: Grid,
    surface: Surface,
    waterline: Waterline,
    lattice: Lattice,
    wanted: Bools,
    rules: ShoreRules,
) -> Bools:
    """Return the dry points near the waterline, or else the nearest."""
    mine = np.flatnonzero(lookup(wanted, waterline.shore_hex, False))
    mine = mine[np.argsort(waterline.shore_hex[mine], kind="stable")]
    closeness = np.full((len(lattice.hexes), POINTS), -1.0)
    for first in range(0, len(mine), _CHUNK):
        part = mine[first : first + _CHUNK]
        rows = lattice.row[waterline.shore_hex[part]]
        cosine = (lattice.at[rows] @ waterline.start[part, :, None])[..., 0]
        rows, starts = np.unique(rows, return_index=True)
        closeness[rows] = np.maximum(closeness[rows], np.maximum.reduceat(cosine, starts))
    gap_km = EARTH_RADIUS_KM * np.sqrt(2 * np.maximum(1 - closeness, 0))
    # With no waterline of its own, a hex is measured on the side that faces the water hex.
    rows = np.flatnonzero(wanted[lattice.hexes] & (closeness[:, 0] < 0))
    around = grid.neighbours[lattice.hexes[rows]]
    to_water_km = distance_km(lattice.at[rows, :, None], grid.centres[around][:, None])
    is_water = lookup((surface.kind == SEA) | (surface.kind == LAKE), around, False)
    gap_km[rows] = (
        np.where(is_water[:, None], to_water_km, 1e5).min(axis=2) - grid.tiling.hex_km / 2
    )
    gap_km[~lattice.is_dry] = np.inf
    return gap_km <= np.maximum(rules.near_miles * KM_PER_MILE, gap_km.min(axis=1, keepdims=True))
