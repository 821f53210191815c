"""The user's own coasts, lakes and rivers."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import shapely

from geohex.core.units import M_PER_FT, Bools, Floats, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.burning import burned_in, drawn_network, ended_at_sea
from geohex.geo.hydrology.network import INFERRED, RiverNetwork
from geohex.geo.shapes import parts_of, points_at
from geohex.geo.sphere import LONLAT, to_lonlat, to_vectors
from geohex.geo.window import Window
from geohex.model.rules.model import RiverRules
from geohex.model.world import Lakes, World
from geohex.sources.earth.load import land_heights_m, load_raster, load_rivers
from geohex.sources.files.features import Features

_EARTH_REACH_KM = 7
"""How far a bundled stream may lie from the true course of its river."""


@dataclass(frozen=True)
class _Ground:
    """The world's heights and coasts, even beyond the map, so that no hex depends on the region."""

    world: World
    crs: str
    land: Features | None

    def height_m(self, at: Floats) -> Floats:
        lon, lat = to_lonlat(at)
        if self.world.is_known is not None or not lon.size:
            return self.world.heights_m.smooth(lon, lat)
        return load_raster("heights.tif", Window.around(lon, lat, 0.2)).smooth(lon, lat)

    def is_land(self, at: Floats) -> Bools:
        if self.land:
            return _inside(self.land.shapes, LONLAT, at)
        if self.world.is_known is None:
            return np.isfinite(land_heights_m(*to_lonlat(at)))
        return _inside(self.world.land, self.crs, at)

    def land_m(self, at: Floats) -> Floats:
        return np.where(self.is_land(at), self.height_m(at), np.nan)


def with_own_waters(
    world: World,
    grid: Grid,
    rules: RiverRules,
    land: Features | None = None,
    lakes: Features | None = None,
    rivers: Features | None = None,
    *,
    keeps_real: bool = False,
) -> World:
    """Return the world with whichever of these are given in place of its own.

    If it `keeps_real` water, the lakes and rivers are added to its own.
    """
    ground = _Ground(world, grid.tiling.crs, land)
    if rivers or (land and world.is_known is None):
        redrawn = partial(_redrawn, grid, ground, rivers, rules, keeps_real)
        network = world.rivers if world.is_known is not None else _earths(grid, rivers, land)
        world = replace(world, rivers=redrawn(network), redrawn=redrawn)
    if lakes:
        own = _lakes(grid, ground, lakes)
        world = replace(world, lakes=world.lakes.overlaid(own) if keeps_real else own)
    if land:
        near = shapely.union_all(land.on_grid(grid)[0], grid_size=_hairline(grid))
        world = replace(
            world, land=_with_lakes_filled(parts_of(np.array([near]), 2)[0], world.lakes)
        )
    return world


def _hairline(grid: Grid) -> float:
    """A centimetre, in the grid's units. Gaps thinner than this, as at 180°, are closed."""
    return 1e-7 if grid.tiling.crs == LONLAT else 0.01


def _with_lakes_filled(land: Shapes, lakes: Lakes) -> Shapes:
    """A hole in the land that a lake mostly fills is that lake, and not an inland sea."""
    rings, polygon = shapely.get_rings(land, return_index=True)
    holes = shapely.polygons(rings[np.diff(polygon, prepend=-1) == 0])
    hole, lake = shapely.STRtree(lakes.shapes).query(holes, "intersects")
    wet = np.bincount(
        hole, shapely.area(shapely.intersection(holes[hole], lakes.shapes[lake])), len(holes)
    )
    if not len(filled := holes[wet > shapely.area(holes) / 2]):
        return land
    return parts_of(np.array([shapely.union_all([*land, *filled])]), 2)[0]


def _lakes(grid: Grid, ground: _Ground, lakes: Features) -> Lakes:
    shapes, index = lakes.on_grid(grid, whole=True)
    xy, lake = shapely.get_coordinates(lakes.shapes[index], return_index=True)
    level_m = np.full(len(index), np.inf)
    np.minimum.at(level_m, lake, ground.height_m(to_vectors(*xy.T)))
    row = lakes.row[index]
    for field, unit_m in (("level_ft", M_PER_FT), ("level_m", 1)):
        if lakes.first_of(field):
            given_m = lakes.numbers(field)[row] * unit_m
            level_m = np.where(np.isnan(given_m), level_m, given_m)
    is_seasonal = np.zeros(len(index), bool)
    if seasonal := lakes.first_of("is_seasonal", "seasonal"):
        words = lakes.field(seasonal).astype("string").str.lower()
        is_seasonal = words.isin(["1", "1.0", "true", "t", "yes", "y"]).to_numpy(bool)[row]
    return Lakes(shapes, lakes.names()[index], level_m, is_seasonal)


def _earths(grid: Grid, *drawn: Features | None) -> RiverNetwork:
    """Return the Earth's rivers round the map and all that is drawn, on the map or off it."""
    vertices = [shapely.get_coordinates(features.shapes) for features in drawn if features]
    lon, lat = np.concatenate([np.column_stack(to_lonlat(grid.centres)), *vertices]).T
    return load_rivers(Window.around(lon, lat, 1), min(grid.hex_km2 / 10, 300))


def _redrawn(
    grid: Grid,
    ground: _Ground,
    rivers: Features | None,
    rules: RiverRules,
    keeps_real: bool,
    network: RiverNetwork,
) -> RiverNetwork:
    """Return a network ended at the user's coast, with the user's rivers burned in."""
    world = ground.world
    is_earth = world.is_known is None
    reach_km = _EARTH_REACH_KM if is_earth else grid.tiling.hex_km / 5
    if is_earth and ground.land:
        network = ended_at_sea(network, ~ground.is_land(network.at), world.sea_level_m)
    if rivers and len(
        lines := drawn_network(rivers.shapes, rivers.names(), ground.land_m, reach_km)
    ):
        if not keeps_real:
            network = replace(
                network,
                name=np.full(len(network), None),
                evidence=np.where(network.is_mapped, INFERRED, network.evidence),
                port=np.full(len(network), -1),
            )
        least_km2 = rules.one_point_km2 * 2 ** (rules.own_points - 1)
        network = burned_in(network, lines, reach_km, least_km2, world.sea_level_m)
    network = network.ordered(grid.hex_km2 / 3)
    return network.where(grid.window.holds(*to_lonlat(network.at)))


def _inside(polygons: Shapes, crs: str, at: Floats) -> Bools:
    points = points_at(at.reshape(-1, 3), crs)
    inside = np.zeros(len(points), bool)
    inside[shapely.STRtree(points).query(polygons, "intersects")[1]] = True
    return inside.reshape(at.shape[:-1])
