"""A whole world from a DEM alone. It is made from all of the DEM, whatever the region."""

from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy import ndimage

from geohex.core.dice import Dice
from geohex.core.progress import Progress
from geohex.core.units import Bools, Floats, Ints, Shapes
from geohex.errors import GeohexError
from geohex.geo.contours import outlines
from geohex.geo.grids.grid import blank_raster, hex_area_km2, outline_of
from geohex.geo.grids.tiling import Tiling
from geohex.geo.hydrology.edge import carried_off_the_map
from geohex.geo.hydrology.profile import find_deltas, with_profile
from geohex.geo.hydrology.routing import Flow, drain_with_closed_basins
from geohex.geo.hydrology.streams import network_of, pixel_areas_km2
from geohex.geo.hydrology.trees import accumulate, roots
from geohex.geo.raster import Raster
from geohex.geo.shapes import parts_of, reprojected, wrapped
from geohex.geo.sphere import LONLAT, project
from geohex.model.world import Lakes, Places, World
from geohex.sources.dem import Dem
from geohex.sources.invented.climate import find_climate, grow_vegetation
from geohex.sources.invented.seas import SeaPlan, basin_floors, find_sea

_MAX_PIXELS = 12e6
_ARID_BELOW = 0.27
_LAKE_MIN_DEPTH_M = 10
_SHORE_M = 50
_BUMP_M = 8


@dataclass(frozen=True)
class OtherWorld:
    world: World
    keys: Ints
    """The hexes that the DEM covers."""
    notes: list[str]


def make_world(
    dem: Dem, tiling: Tiling, sea: SeaPlan, dice: Dice, progress: Progress
) -> OtherWorld:
    """Return the coasts, rivers, lakes and vegetation that follow from the relief."""
    extent, sea_level_m = dem.extent(), sea.level_m
    relief_m = blank_raster(tiling, outline_of(extent, tiling.hex_km), 1.5, _MAX_PIXELS)
    dem.scan(np.empty(0, object), tiling.crs, np.empty(0), relief_m, progress)
    if sea.land is None and not (relief_m.values > sea_level_m).any():
        raise GeohexError(f"{dem.name} has no land: nothing is above the sea. Lower `sea_level`.")
    is_known = _fill_gaps(relief_m, extent, sea_level_m)
    hex_km2 = hex_area_km2(tiling)

    fine_sea, fine_basin = find_sea(relief_m, is_known, sea)
    is_sea, is_dry_basin = fine_sea[::2, ::2], (fine_basin & ~fine_sea)[::2, ::2]
    floors_m = _valley_floors(relief_m)
    on_land_m = np.where(is_dry_basin, floors_m.values, np.maximum(floors_m.values, sea_level_m))
    floors_m = replace(floors_m, values=np.where(is_sea, sea_level_m, on_land_m))
    above_m = replace(floors_m, values=floors_m.values - sea_level_m)
    climate = find_climate(above_m, is_sea, dice)
    is_end = is_sea | ~is_known[::2, ::2]
    if is_end.all():
        raise GeohexError(
            f"{dem.name} has too little land for hexes of this size. Give a smaller `hex_miles`."
        )
    area_km2, wetness = pixel_areas_km2(floors_m), climate.wetness.ravel()
    runoff = np.clip((wetness - 0.15) / 0.5, 0, 1)
    # Small bumps make streams join. On a perfect slope or plain they would stay parallel.
    step_m = floors_m.values - ndimage.minimum_filter(floors_m.values, 3)
    luck = dice.uniform("bumps", np.arange(is_end.size)).reshape(is_end.shape)
    bumpy_m = floors_m.values + np.minimum(1.5 * step_m + 0.1, _BUMP_M) * luck * ~is_end
    is_outlet = is_end | basin_floors(floors_m.values, is_dry_basin)
    flow = drain_with_closed_basins(bumpy_m, floors_m.pixel_km, is_outlet, runoff)
    level_m, is_seasonal = _standing_water(flow, bumpy_m, is_outlet, area_km2, wetness, hex_km2)

    surface_m = replace(floors_m, values=np.fmax(floors_m.values, level_m))
    drained_km2, wet_km2 = accumulate(flow.down, area_km2, area_km2 * (wetness > _ARID_BELOW))
    is_watered = (wet_km2 > 3000).reshape(is_sea.shape) | (np.isfinite(level_m) & ~is_seasonal)
    keep = drained_km2 >= hex_km2 / 15
    network = network_of(surface_m, flow.down, drained_km2, keep, is_end.ravel())
    network = replace(network, wet_share=(wet_km2 / drained_km2)[keep]).ordered(hex_km2 / 3)
    at_sea = is_sea.ravel()
    network = with_profile(network, (at_sea | np.isfinite(level_m.ravel()))[keep])
    land_m = replace(floors_m, values=np.where(is_sea, np.nan, floors_m.values))
    is_delta = find_deltas(network.at, network.area_km2, network.height_m, at_sea[keep], land_m)
    cover = replace(
        floors_m,
        values=grow_vegetation(above_m, climate, ndimage.maximum_filter(is_watered, 5)),
    )
    keys = _covered_keys(tiling, relief_m, is_known)
    stops = network.is_mouth & ~at_sea[keep]
    network = carried_off_the_map(replace(network, is_delta=is_delta), stops, tiling, keys)
    world = World(
        land=_land(relief_m, fine_sea, sea_level_m),
        lakes=_lakes(floors_m, level_m, is_seasonal),
        heights_m=replace(relief_m, values=np.where(fine_sea, sea_level_m, relief_m.values)),
        cover=cover,
        natural_cover=cover,
        climate=climate.monthly,
        rivers=network,
        places=Places.none(),
        sea_level_m=sea_level_m,
    )
    notes, (width_km, height_km) = [], relief_m.pixel_km
    if (fine_basin & fine_sea).sum(axis=1) @ width_km * height_km > hex_km2 / 10:
        notes.append(
            "Some ground lies below the sea but is cut off from it, and was flooded. "
            "The rule surface.dry_basins = true keeps it dry."
        )
    return OtherWorld(world, keys, notes)


def _valley_floors(relief_m: Raster) -> Raster:
    """Return the relief at half the resolution, leaning to the lowest pixel so that gorges stay open."""
    rows, columns = (size // 2 * 2 for size in relief_m.values.shape)
    four = np.stack([relief_m.values[r:rows:2, c:columns:2] for r in (0, 1) for c in (0, 1)])
    values = 0.75 * four.min(axis=0).astype(float) + 0.25 * four.mean(axis=0)
    return replace(relief_m, values=values, pixel=relief_m.pixel * 2)


def _fill_gaps(relief_m: Raster, extent: shapely.Geometry, sea_level_m: float) -> Bools:
    """Fill the relief in place, and return where it is known.

    Inside the DEM, a gap with low ground all round it is sea. Any other is off the map, and takes
    the nearest height so that a hex on the edge is whole.
    """
    height_m = relief_m.values
    if relief_m.crs == LONLAT:
        frame = np.array([extent, shapely.transform(extent, lambda xy: xy + np.array([360, 0]))])
    else:
        frame = reprojected(np.array([shapely.segmentize(extent, 0.1)]), LONLAT, relief_m.crs)
    is_known = np.isfinite(height_m)
    gap, count = ndimage.label(~is_known & ndimage.minimum_filter(relief_m.burn(frame), 3))
    if count:
        rim = np.where(is_known, ndimage.maximum_filter(gap, 3), 0)
        low = np.bincount(rim.ravel(), (height_m <= sea_level_m + _SHORE_M).ravel(), count + 1)
        is_sea = (2 * low > np.bincount(rim.ravel(), minlength=count + 1))[gap] & (gap > 0)
        height_m[is_sea] = sea_level_m
        is_known |= is_sea
    height_m[:] = height_m[
        *ndimage.distance_transform_edt(~is_known, return_distances=False, return_indices=True)
    ]
    return is_known


def _land(relief_m: Raster, is_sea: Bools, sea_level_m: float) -> Shapes:
    above_m = relief_m.values.astype(float) - sea_level_m
    above_m[~is_sea & (above_m <= 0)] = 1  # A dry basin.
    # A sea stored as one flat level is given a depth, so that the shore falls between two pixels.
    is_level = np.abs(above_m) < 0.01
    above_m[is_level] = -np.maximum(ndimage.maximum_filter(above_m, 3)[is_level], 0.01)
    return _on_globe(outlines(replace(relief_m, values=above_m), 0, rounds=1), relief_m.crs)


def _standing_water(
    flow: Flow,
    ground_m: Floats,
    is_outlet: Bools,
    area_km2: Floats,
    wetness: Floats,
    hex_km2: float,
) -> tuple[Floats, Bools]:
    """Return the level of the lake on each pixel (NaN if none), and whether it is seasonal."""
    # A closed basin holds a shallow lake on its floor; one that overflows is full to the rim.
    end, shape = roots(flow.down), ground_m.shape
    filled_m, ground_m = flow.filled_m(ground_m).ravel(), ground_m.ravel()
    is_pan = ~is_outlet.ravel()[end] & (ground_m <= ground_m[end] + _LAKE_MIN_DEPTH_M)
    level_m = np.where(is_pan, ground_m[end] + _LAKE_MIN_DEPTH_M, filled_m)
    lake = ndimage.label((level_m > ground_m).reshape(shape), np.ones((3, 3)))[0].ravel()
    size_km2, volume, dry_km2, pan_km2 = (
        np.bincount(lake, area_km2 * weight)
        for weight in (1, level_m - ground_m, wetness < _ARID_BELOW, is_pan)
    )
    is_lake = (size_km2 >= hex_km2 / 10) & (
        (volume >= _LAKE_MIN_DEPTH_M * size_km2) | (pan_km2 > 0)
    )
    is_lake[0] = False
    is_seasonal = (2 * dry_km2 > size_km2) & (pan_km2 > 0)
    return np.where(is_lake[lake], level_m, np.nan).reshape(shape), is_seasonal[lake].reshape(shape)


def _lakes(floors_m: Raster, level_m: Floats, is_seasonal: Bools) -> Lakes:
    pixel = np.where(np.isfinite(level_m), np.arange(level_m.size).reshape(level_m.shape), -1)
    soft = ndimage.gaussian_filter((pixel >= 0).astype(float), 0.7)
    shapes = _on_globe(outlines(replace(floors_m, values=soft), 0.45, rounds=2), floors_m.crs)
    x, y = shapely.get_coordinates(shapely.point_on_surface(shapes)).T
    near = replace(floors_m, values=ndimage.maximum_filter(pixel, 3))
    inside = near.nearest(*project(x, y, floors_m.crs, LONLAT))
    shapes, inside = shapes[inside >= 0], inside[inside >= 0]
    return Lakes(shapes, np.full(len(shapes), None), level_m.flat[inside], is_seasonal.flat[inside])


def _on_globe(shapes: Shapes, crs: str) -> Shapes:
    return parts_of(wrapped(shapes, 2), 2)[0] if crs == LONLAT and len(shapes) else shapes


def _covered_keys(tiling: Tiling, relief_m: Raster, is_known: Bools) -> Ints:
    """Return the hexes of which the DEM covers a fair part."""
    step = 3 if is_known.sum() > 2000 else 1
    lon, lat = (v[::step, ::step][is_known[::step, ::step]] for v in relief_m.centres())
    keys, cell = np.unique(tiling.keys_at(lon, lat), return_inverse=True)
    cover = np.bincount(cell, np.cos(np.radians(lat)) if tiling.crs == LONLAT else None)
    return keys[cover >= 0.2 * cover.max()]
