"""Qhexes: the cells of travel, and what each holds."""

from dataclasses import dataclass

import numpy as np
import shapely

from geohex.core.arrays import lookup
from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE, Bools, Floats, Ints, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.grids.overlap import overlap_cells
from geohex.geo.shapes import only, points_at
from geohex.geo.sphere import to_lonlat
from geohex.model.edits import positions
from geohex.model.rules.play import QhexRules
from geohex.stages.land.result import Land
from geohex.stages.people.resources import GRAIN, TRANSHUMANCE
from geohex.stages.people.result import People
from geohex.stages.people.towns import CITY
from geohex.stages.travel.qhex_outlines import QhexOutlines, draw_cells
from geohex.stages.travel.qhex_scatter import LEVELS, Blobs
from geohex.stages.travel.road_lines import Roads

_DRAWN_BLOBS = 2
"""How far beyond the hexes blobs are drawn: the ones that touch them, and their neighbours."""
_NEAR_RINGS = 3


@dataclass(frozen=True)
class Qhexes:
    """One row for each. The codes index `GROUNDS`, `VEGETATIONS` and `HOLDINGS`."""

    ids: list[str]
    hex: Ints
    level: Ints
    ground: Ints
    vegetation: Ints
    holds: Ints
    shapes: Shapes


def hexes_with_qhexes(land: Land, province: shapely.Geometry | None, rules: QhexRules) -> Bools:
    """Return the hexes that get qhexes."""
    grid, land_fraction = land.grid, land.surface.land_fraction
    chosen = grid.inside & (land_fraction > 0)
    if province is None and grid.whole_map is not None:
        return np.zeros(len(grid), bool)  # A map that has them all over is never cut.
    if province is not None:
        near = shapely.points(*to_lonlat(grid.centres[chosen]))
        shapely.prepare(province)
        chosen[chosen] = shapely.dwithin(province, near, grid.tiling.hex_km / KM_PER_DEGREE)
    square_miles = land_fraction[chosen].sum() * grid.hex_km2 / KM_PER_MILE**2
    return chosen & rules.fit(grid.tiling.hex_km) & (square_miles <= rules.max_square_miles)


def cut_qhexes(
    land: Land,
    people: People,
    roads: Roads,
    blobs: Blobs,
    province: shapely.Geometry | None,
    rules: QhexRules,
) -> Qhexes | None:
    """Return every qhex that touches the region, or a province of it, whole but for the water."""
    grid, scatter, crs = land.grid, blobs.scatter, land.grid.tiling.crs
    if not (chosen := hexes_with_qhexes(land, province, rules)).any():
        return None
    centres, blob_km = grid.centres[chosen], rules.miles * KM_PER_MILE
    reach_km = 0.6 * grid.tiling.hex_km + _DRAWN_BLOBS * blob_km
    keys = np.unique(scatter.keys_around(centres, reach_km + 2 * blob_km))
    drawn = np.flatnonzero(np.isin(keys, scatter.keys_around(centres, reach_km)))
    at = scatter.middles(keys)
    ground = blobs.ground(at[drawn], grid.locate(at[drawn]), rules)
    level = np.zeros(len(keys), np.intp)
    level[drawn] = LEVELS[ground.kind]
    cells = draw_cells(scatter, keys, at, level, crs)
    tree, hexes = shapely.STRtree(cells.shapes), grid.locate(cells.at)
    holds = _holdings(grid, people, roads, cells, tree, hexes)

    is_shown = lookup(chosen, hexes, False)
    rim = np.flatnonzero(~is_shown)
    touched = shapely.STRtree(grid.polygons[chosen]).query(cells.shapes[rim], "intersects")
    is_shown[rim[touched[0]]] = True
    shown = np.flatnonzero(is_shown)
    shapes = _dry_parts(land, cells.shapes[shown])
    shown, shapes = shown[~shapely.is_empty(shapes)], shapes[~shapely.is_empty(shapes)]

    blob = np.searchsorted(drawn, cells.blob[shown])
    parts = zip(keys[cells.blob[shown]].tolist(), cells.part[shown].tolist(), strict=True)
    ids, kind = [f"{key:x}.{part + 1}" for key, part in parts], ground.kind[blob]
    return Qhexes(
        ids, hexes[shown], LEVELS[kind], kind, ground.vegetation[blob], holds[shown], shapes
    )


def grade_holdings(
    has_city: Bools, squares: Ints, has_range: Bools, has_road: Bools, is_beside: Bools
) -> Ints:
    """Return indexes into `HOLDINGS`: the first that fits."""
    fits = [has_city, squares >= 2, (squares == 1) | has_range, has_road, is_beside]
    return np.select(fits, range(len(fits)), len(fits))


def _holdings(
    grid: Grid,
    people: People,
    roads: Roads,
    cells: QhexOutlines,
    tree: shapely.STRtree,
    hexes: Ints,
) -> Ints:
    towns, resources = people.towns, people.resources
    lattice, hamlets = roads.borders.lattice, people.countryside.hamlets

    def cells_at(at: Floats) -> Ints:
        points, found = points_at(at, grid.tiling.crs), np.full(len(at), -1)
        point, cell = tree.query(points)
        is_in = shapely.intersects_xy(cells.shapes[cell], *shapely.get_coordinates(points)[point].T)
        found[point[is_in]] = cell[is_in]
        return found

    def count(found: Ints) -> Ints:
        return np.bincount(found + 1, minlength=len(hexes) + 1)[1:]

    is_near = np.isin(lattice.hexes, hexes) | (grid.rings_out[lattice.hexes] <= _NEAR_RINGS)
    on_road = roads.on_road & is_near[:, None]
    # A road that the user drew follows no lattice: count it at the hub of each of its hexes.
    drawn = np.flatnonzero(roads.has_road[lattice.hexes] & is_near & ~on_road.any(axis=1))
    on_road[drawn, roads.borders.hub[drawn]] = True
    town, plot, hamlet = (cells_at(at) for at in (towns.at, resources.at, positions(hamlets)))
    is_outpost = hamlets["kind"].to_numpy(object) == "outpost"
    has_city = count(town[towns.kind == CITY]) > 0
    squares = count(plot[resources.kind == GRAIN]) + 2 * count(town)
    has_range = count(plot[resources.kind == TRANSHUMANCE]) > 0

    # Hamlets are known only one hex beyond the region, so a neighbour counts those of its own hex.
    is_home = lookup(hexes, hamlet, -1) == hamlets["hex"].to_numpy()
    is_inhabited = (squares > 0) | has_range | (count(hamlet[is_home]) > 0)
    pairs = np.concatenate([cells.neighbours, cells.neighbours[:, ::-1]])
    return grade_holdings(
        has_city,
        np.maximum(squares, count(hamlet[~is_outpost]) > 0),
        has_range,
        count(np.append(cells_at(lattice.at[on_road]), hamlet[is_outpost])) > 0,
        count(pairs[is_inhabited[pairs[:, 1]], 0]) > 0,
    )


def _dry_parts(land: Land, shapes: Shapes) -> Shapes:
    lakes, tree = land.coasts.lakes, shapely.STRtree(shapes)
    ashore = overlap_cells(shapes, tree, land.coasts.land)
    dry = ashore.where(ashore.fraction < 1).by_hex(len(shapes))
    whole = ashore.hex[ashore.fraction >= 1]
    dry[whole] = shapes[whole]
    water = overlap_cells(shapes, tree, lakes.shapes[~lakes.is_seasonal])
    waiting = np.arange(len(water.hex))
    while len(waiting):
        cut, first = np.unique(water.hex[waiting], return_index=True)
        lake = lakes.shapes[~lakes.is_seasonal][water.shape[waiting[first]]]
        dry[cut] = only(shapely.difference(dry[cut], lake), 2)
        waiting = np.delete(waiting, first)
    return dry
