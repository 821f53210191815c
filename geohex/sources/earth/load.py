"""Reading one window of the bundled Earth."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from geohex.core.arrays import find, named
from geohex.core.dice import Dice
from geohex.core.units import KM_PER_DEGREE, Floats, Shapes
from geohex.errors import GeohexError
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.network import INFERRED, MAPPED, RiverNetwork
from geohex.geo.shapes import mended, parts_of, reprojected
from geohex.geo.sphere import LONLAT, project, to_lonlat, to_vectors
from geohex.geo.window import GLOBE, Window
from geohex.model.world import Lakes, Places, RiverPorts, SpotHeights, World
from geohex.sources.earth import DATA
from geohex.sources.earth.features import load_falls, load_features, names_in
from geohex.sources.earth.packing import Polygons, read_index, read_points
from geohex.sources.earth.rasters import load_climate, load_raster

SURVEYED, MOUTH, DELTA, ON_GRID = 1, 2, 4, 8
"""The bits of a river node's `flags`."""
NO_SHORE_M = -1000
"""The `shore_m` of a town that is far from any shore, or whose height is unknown."""
OPEN_SEA_M = 5
"""The height stored far from any sample of land, and so given to the smallest islands."""


def load_earth(grid: Grid, year: int | None) -> World:
    """Return the Earth in the grid's window, with its features and lakes named as in a year."""
    window, crs, hex_deg = grid.window, grid.tiling.crs, grid.tiling.hex_km / KM_PER_DEGREE
    if crs != LONLAT:
        lon, lat = project(np.zeros(1), np.zeros(1), crs, LONLAT)
        if window.holds(lon + 180, -lat).any():
            raise GeohexError("The region is too wide for flat hexes. Use `grid` h3.")
    places, spot_heights = _load_towns(window)
    lakes, mapped = load_lakes(window, crs), to_lonlat(grid.centres[grid.inside])
    return World(
        land=load_land(window, crs),
        lakes=replace(lakes, name=names_in(year, lakes.name)),
        heights_m=load_raster("heights.tif", window),
        cover=load_raster("cover.tif", window),
        natural_cover=load_raster("natural.tif", window),
        climate=replace(load_climate(window), floods=load_raster("floods.tif", window)),
        rivers=load_rivers(window, min(grid.hex_km2 / 10, 300)),
        places=places,
        features=load_features(Window.around(*mapped, hex_deg), year),
        falls=load_falls(year),
        river_ports=_load_river_ports(),
        spot_heights=spot_heights,
    )


def land_heights_m(lon: Floats, lat: Floats) -> Floats:
    """Return the bundled height at each position, or NaN at sea."""
    window = Window.around(lon, lat, 0.2) if lon.size else GLOBE
    land = shapely.multipolygons(load_land(window, LONLAT))
    shapely.prepare(land)
    on_land = shapely.intersects_xy(land, (lon + 180) % 360 - 180, lat)
    return np.where(on_land, load_raster("heights.tif", window).smooth(lon, lat), np.nan)


def load_lakes(window: Window, crs: str) -> Lakes:
    """Return, whole, each lake that reaches into the window."""
    lakes = Polygons(DATA / "lakes.zip")
    numbers = np.unique(np.concatenate([lakes.touching(box) for box in window.boxes()]))
    return Lakes(
        mended(reprojected(lakes.shapes(numbers), LONLAT, crs)),
        np.array(lakes.columns["name"], object)[numbers],
        np.array(lakes.columns["level_m"], float)[numbers],
        np.array(lakes.columns["is_seasonal"])[numbers],
    )


def load_land(window: Window, crs: str) -> Shapes:
    """Return the polygons of land, cut off at the window."""
    land = Polygons(DATA / "land.zip")
    all_round = window.east - window.west == 360 and crs != LONLAT
    boxes = [window._replace(east=0), window._replace(west=0)] if all_round else window.boxes()
    sides = []
    for west, south, east, north in boxes:
        # The stored land overlaps itself a little at 180°, so the two sides join without a crack.
        box = west - 0.01, south, east + 0.01, north
        shapes = land.shapes(land.touching(box))
        bounds = shapely.bounds(shapes)
        cut = ((bounds[:, :2] < box[:2]) | (bounds[:, 2:] > box[2:])).any(axis=1)
        shapes[cut] = shapely.segmentize(shapely.clip_by_rect(shapes[cut], *box), 0.5)
        sides.append(mended(reprojected(parts_of(shapes, 2)[0], LONLAT, crs)))
    if len(sides) == 1 or crs == LONLAT:
        return parts_of(np.concatenate(sides), 2)[0]
    return parts_of(np.array([shapely.union_all(np.concatenate(sides))]), 2)[0]


def load_rivers(window: Window, min_km2: float, folder: Path = DATA) -> RiverNetwork:
    """Return the streams in the window that drain at least `min_km2`."""
    nodes, extra = read_points(folder / "rivers.zip", window)
    lon, lat = nodes["lon"] / 1000, nodes["lat"] / 1000
    keep = window.holds(lon, lat) & (nodes["area_km2"] >= min_km2)
    nodes = {name: values[keep] for name, values in nodes.items() if name != "name"}
    on_grid = nodes["flags"] & ON_GRID > 0
    # Routed streams lie on the rows and columns of the height grid. Nudge them off it.
    nudge = np.where(on_grid, 0.06, 0)
    lon, lat = (
        values[keep] + nudge * (Dice(0).uniform(axis, nodes["row"]) - 0.5)
        for axis, values in (("east", lon), ("north", lat))
    )
    return RiverNetwork.of(
        at=to_vectors(lon, lat),
        down=np.where(nodes["step"] == 0, -1, find(nodes["row"], nodes["row"] + nodes["step"])),
        area_km2=nodes["area_km2"].astype(float),
        height_m=nodes["height_m"].astype(float),
        wet_share=nodes["wet_percent"] / 100,
        basin=nodes["basin"],
        name=named(extra["river_names"], nodes["name_code"]),
        evidence=np.where(nodes["flags"] & SURVEYED, MAPPED, INFERRED),
        order=nodes["order"],
        port=nodes["port"],
        is_mouth=nodes["flags"] & MOUTH > 0,
        is_delta=nodes["flags"] & DELTA > 0,
    ).smoothed(~on_grid)


def load_places(window: Window) -> Places:
    """Return today's towns in the window."""
    return _load_towns(window)[0]


def _load_towns(window: Window) -> tuple[Places, SpotHeights]:
    rows, _ = read_points(DATA / "places.zip", window)
    lon, lat = rows["lon"] / 1000, rows["lat"] / 1000
    places = Places(
        to_vectors(lon, lat),
        rows["name"],
        rows["population"].astype(float),
        rows["isolation_km"].astype(float),
        np.full(len(lon), None),
    )
    is_shore = rows["shore_m"] != NO_SHORE_M
    heights = SpotHeights(places.at[is_shore], rows["shore_m"][is_shore].astype(float))
    return places.where(window.holds(lon, lat)), heights


def _load_river_ports() -> RiverPorts:
    ports = read_index(DATA / "rivers.zip")["ports"]
    at = to_vectors(np.array(ports["lon"]), np.array(ports["lat"]))
    return RiverPorts(at, np.array(ports["name"], object), np.array(ports["craft"]))
