"""Where the named features stand on this map, and which named areas each hex lies in."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import M_PER_FT, Bools, Floats, Ints, Shapes, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.sphere import to_lonlat
from geohex.model.terms import SUMMITS, WATERS
from geohex.model.world import Features
from geohex.stages.land.result import Land
from geohex.stages.land.surface import LAKE, SEA

_LEAST_HEXES = 4
"""An area whose middle is off the map is named on it only if it has this many hexes there."""
_MOST_AREAS = 2
_SAMPLED_HEXES = 1000


@dataclass(frozen=True)
class Landmarks:
    features: Features
    """Those on the map, each at a point on it."""
    hex: Ints
    areas: Texts
    """For each hex of the region, the smallest named areas that it lies in."""


def place_landmarks(land: Land, features: Features) -> Landmarks:
    """Return the features in the region. An area takes the hexes of its surface."""
    grid, inside = land.grid, np.flatnonzero(land.grid.inside)
    features = features.where(features.name.astype(bool))
    areas = np.flatnonzero(~shapely.is_missing(features.shape))
    areas = areas[np.argsort(shapely.area(features.shape[areas]), kind="stable")]
    centres = shapely.STRtree(shapely.points(*to_lonlat(grid.centres[inside])))
    area, place = centres.query(features.shape[areas], "intersects")
    area, hexes = areas[area], inside[place]
    is_wet = np.isin(features.kind, WATERS)
    fits = is_wet[area] == np.isin(land.surface.kind[hexes], (SEA, LAKE))
    area, hexes = area[fits], hexes[fits]

    names: dict[int, dict[str, None]] = {}
    for here, name in zip(hexes.tolist(), features.name[area], strict=True):
        names.setdefault(here, {})[name] = None
    listed = np.full(len(grid), None)
    listed[list(names)] = [", ".join(list(found)[:_MOST_AREAS]) for found in names.values()]

    at, beyond = features.at.copy(), areas[~grid.is_on_map(features.at[areas])]
    if len(beyond):
        at[beyond] = _middles_on_map(grid, features.shape[beyond], at[beyond])
    home = grid.locate(at)
    shown = lookup(grid.inside, home, False)
    # Written across the land, the name of the island that the map lies on would seem to be a district's.
    islands = np.flatnonzero(
        shown & np.isin(features.kind, ("island", "islands")) & ~shapely.is_missing(features.shape)
    )
    shown[islands] = ~_fill_the_map(grid, features.shape[islands])
    return Landmarks(replace(features, at=at).where(shown), home[shown], listed)


def _fill_the_map(grid: Grid, areas: Shapes) -> Bools:
    """Tell which areas have most of the map's hexes."""
    lon, lat = to_lonlat(
        grid.tiling.centres(grid.map_keys[:: len(grid.map_keys) // _SAMPLED_HEXES + 1])
    )
    shapely.prepare(areas)
    return np.array([shapely.intersects_xy(area, lon, lat).mean() > 0.5 for area in areas], bool)


def _middles_on_map(grid: Grid, areas: Shapes, at: Floats) -> Floats:
    """Return the middle of each area's part of the map or, if that part is small, its own `at`."""
    centres = grid.tiling.centres(grid.map_keys)
    lon, lat = to_lonlat(centres)
    shapely.prepare(areas)
    parts = (centres[shapely.intersects_xy(area, lon, lat)] for area in areas)
    return np.array(
        [
            part[(part @ part.sum(axis=0)).argmax()] if len(part) >= _LEAST_HEXES else own
            for part, own in zip(parts, at, strict=True)
        ]
    )


def with_summits(land: Land, features: Features) -> Land:
    """Return the land with each hex's highest ground raised to its known peak's or pass's height."""
    summits = features.where(np.isin(features.kind, SUMMITS))
    highest = largest_in_group(land.grid.locate(summits.at), summits.elev_m, len(land.grid))
    summit_ft = np.round(lookup(summits.elev_m, highest, np.nan) / M_PER_FT)
    max_ft = np.where(summit_ft > land.terrain.max_ft, summit_ft, land.terrain.max_ft)
    return replace(land, terrain=replace(land.terrain, max_ft=max_ft))
