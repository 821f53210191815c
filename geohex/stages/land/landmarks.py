"""Where the named features stand on this map, and which named areas each hex lies in."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import M_PER_FT, Ints, Texts
from geohex.geo.grids.overlap import Overlap, overlap
from geohex.geo.shapes import vectors_of
from geohex.geo.sphere import to_lonlat
from geohex.model.terms import SUMMITS, WATERS
from geohex.model.world import Features
from geohex.stages.land.result import Land
from geohex.stages.land.surface import LAKE, SEA

_LEAST_HEXES = 4
"""An area whose middle is off the map is named on it only if it has this many hexes there."""
_MOST_AREAS = 2


@dataclass(frozen=True)
class Landmarks:
    features: Features
    """Those on the map, each at a point on it."""
    hex: Ints
    areas: Texts
    """For each hex of the region, the smallest named areas that it lies in."""


def place_landmarks(land: Land, features: Features) -> Landmarks:
    """Return the features on the map, with its named lakes. An area takes the hexes of its surface."""
    grid, inside = land.grid, np.flatnonzero(land.grid.inside)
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

    # An area that only reaches onto the map is named in the middle of that part.
    total = np.zeros((len(features.at), 3))
    np.add.at(total, area, grid.centres[hexes])
    closeness = np.einsum("nx,nx->n", grid.centres[hexes], total[area])
    middle = lookup(hexes, largest_in_group(area, closeness, len(total)), -1)
    is_moved = ~lookup(grid.inside, grid.locate(features.at), False)
    is_moved &= np.bincount(area, minlength=len(total)) >= _LEAST_HEXES
    at = np.where(is_moved[:, None], grid.centres[middle], features.at)
    features = replace(features, at=at)
    pans = np.flatnonzero(land.coasts.lakes.is_seasonal)
    dry = overlap(grid, land.coasts.lakes.shapes[pans])
    for parts in (land.surface.lake_parts, replace(dry, shape=pans[dry.shape])):
        features = features.joined(_lakes(land, parts))
    home = grid.locate(features.at)
    shown = lookup(grid.inside, home, False)
    return Landmarks(features.where(shown), home[shown], listed)


def with_summits(land: Land, features: Features) -> Land:
    """Return the land with each hex's highest ground raised to its known peak's or pass's height."""
    summits = features.where(np.isin(features.kind, SUMMITS))
    highest = largest_in_group(land.grid.locate(summits.at), summits.elev_m, len(land.grid))
    summit_ft = np.round(lookup(summits.elev_m, highest, np.nan) / M_PER_FT)
    max_ft = np.where(summit_ft > land.terrain.max_ft, summit_ft, land.terrain.max_ft)
    return replace(land, terrain=replace(land.terrain, max_ft=max_ft))


def _lakes(land: Land, parts: Overlap) -> Features:
    """Return each named lake, at a point in its largest part in one hex of the map."""
    lakes = land.coasts.lakes
    parts = parts.where(land.grid.inside[parts.hex] & lakes.name[parts.shape].astype(bool))
    largest = largest_in_group(parts.shape, parts.fraction, len(lakes.name))
    named = np.flatnonzero(largest >= 0)
    return Features(
        vectors_of(shapely.point_on_surface(parts.piece[largest[named]]), land.grid.tiling.crs),
        lakes.name[named],
        np.full(len(named), "lake", object),
        lakes.level_m[named],
        np.full(len(named), None),
    )
