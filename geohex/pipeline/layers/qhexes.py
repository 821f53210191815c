"""The `qhexes` layer: cells of travel, with how often people and beasts are met (rules §8)."""

import numpy as np
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import lookup, named
from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints, Shapes
from geohex.geo.shapes import only, points_at
from geohex.model.edits import positions
from geohex.model.frames import frame
from geohex.model.rules.play import QhexRules
from geohex.model.terms import GROUNDS, HOLDINGS, VEGETATIONS
from geohex.pipeline.stage_order import Survey
from geohex.stages.land.surface import overlap_cells
from geohex.stages.people.resources import GRAIN, TRANSHUMANCE
from geohex.stages.people.towns import CITY
from geohex.stages.travel.qhex_outlines import QhexOutlines, draw_cells
from geohex.stages.travel.qhex_scatter import LEVELS

_DRAWN_BLOBS = 2
"""How far beyond the hexes blobs are drawn: the ones that touch them, and their neighbours."""
_NEAR_RINGS = 3


def qhex_layer(survey: Survey, rules: QhexRules) -> GeoDataFrame:
    """Return every cell that touches the chosen hexes, whole but for the water."""
    grid, scatter, crs = survey.grid, survey.scatter, survey.grid.tiling.crs
    centres, blob_km = grid.centres[survey.has_qhexes], rules.miles * KM_PER_MILE
    reach_km = 0.6 * grid.tiling.hex_km + _DRAWN_BLOBS * blob_km
    keys = np.unique(scatter.keys_around(centres, reach_km + 2 * blob_km))
    drawn = np.flatnonzero(np.isin(keys, scatter.keys_around(centres, reach_km)))
    at = scatter.middles(keys)
    ground = survey.land.judge(scatter, at[drawn], grid.locate(at[drawn]), rules)
    level = np.zeros(len(keys), np.intp)
    level[drawn] = LEVELS[ground.kind]
    cells = draw_cells(scatter, keys, at, level, crs)
    tree, hexes = shapely.STRtree(cells.shapes), grid.locate(cells.at)
    holds = _holdings(survey, cells, tree, hexes)

    is_shown = lookup(survey.has_qhexes, hexes, False)
    rim = np.flatnonzero(~is_shown)
    touched = shapely.STRtree(grid.polygons[survey.has_qhexes]).query(
        cells.shapes[rim], "intersects"
    )
    is_shown[rim[touched[0]]] = True
    shown = np.flatnonzero(is_shown)
    shapes = _dry_parts(survey, cells.shapes[shown])
    shown, shapes = shown[~shapely.is_empty(shapes)], shapes[~shapely.is_empty(shapes)]

    blob, holds = np.searchsorted(drawn, cells.blob[shown]), holds[shown]
    densities = np.array([rules.densities[name] for name in HOLDINGS])[holds]
    ids = zip(keys[cells.blob[shown]].tolist(), cells.part[shown].tolist(), strict=True)
    columns = {
        "qhex_id": [f"{key:x}.{part + 1}" for key, part in ids],
        "hex_id": lookup(grid.ids, hexes[shown], None),
        "level": LEVELS[ground.kind[blob]],
        "ground": named(GROUNDS, ground.kind[blob]),
        "vegetation": named(VEGETATIONS, ground.vegetation[blob]),
        "holds": named(HOLDINGS, holds),
        "person_density": densities[:, 0],
        "beast_density": densities[:, 1],
    }
    return frame("qhexes", columns, shapes, crs)


def grade_holdings(
    has_city: Bools, squares: Ints, has_range: Bools, has_road: Bools, is_beside: Bools
) -> Ints:
    """Return indexes into `HOLDINGS`: the first that fits."""
    fits = [has_city, squares >= 2, (squares == 1) | has_range, has_road, is_beside]
    return np.select(fits, range(len(fits)), len(fits))


def _holdings(survey: Survey, cells: QhexOutlines, tree: shapely.STRtree, hexes: Ints) -> Ints:
    grid, towns, resources, roads = survey.grid, survey.towns, survey.resources, survey.roads
    lattice, hamlets = survey.borders.lattice, survey.people.hamlets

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
    on_road[drawn, survey.borders.hub[drawn]] = True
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


def _dry_parts(survey: Survey, shapes: Shapes) -> Shapes:
    lakes, tree = survey.world.lakes, shapely.STRtree(shapes)
    land = overlap_cells(shapes, tree, survey.world.land)
    dry = land.where(land.fraction < 1).by_hex(len(shapes))
    dry[land.hex[land.fraction >= 1]] = shapes[land.hex[land.fraction >= 1]]
    water = overlap_cells(shapes, tree, lakes.shapes[~lakes.is_seasonal])
    waiting = np.arange(len(water.hex))
    while len(waiting):
        cut, first = np.unique(water.hex[waiting], return_index=True)
        lake = lakes.shapes[~lakes.is_seasonal][water.shape[waiting[first]]]
        dry[cut] = only(shapely.difference(dry[cut], lake), 2)
        waiting = np.delete(waiting, first)
    return dry
