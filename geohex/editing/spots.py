"""Where in a hex to put something that was given only the hex."""

import numpy as np
import shapely

from geohex.core.units import Shapes
from geohex.errors import GeohexError
from geohex.geo.shapes import mended
from geohex.model.atlas import Atlas

_ACROSS = 15
_ROOM_HEXES = 0.22


def dry_ground(atlas: Atlas, row: int) -> shapely.Geometry:
    """Return the land of a hex, on the map. Refuse a hex of water."""
    here = atlas["hexes"].iloc[row]
    if here["surface"] != "land":
        raise GeohexError(f"Hex {here['label']} is open {here['surface']}. Choose a hex of land.")
    fringes, lakes = atlas["fringes"], atlas["lakes"]
    water = [fringes[fringes["hex_id"] == here["hex_id"]], lakes[lakes.intersects(here.geometry)]]
    wet = shapely.union_all(mended(np.concatenate([part.geometry.to_numpy() for part in water])))
    whole = mended(np.array([here.geometry]))[0]
    dry = whole.difference(wet)
    return max(shapely.get_parts(whole if dry.is_empty else dry), key=shapely.area)


def free_spot(atlas: Atlas, row: int, taken: Shapes, *, by_road: bool = False) -> shapely.Point:
    """Return a dry point clear of the `taken` ones, near the middle or else by the hex's road."""
    dry = dry_ground(atlas, row)
    width = np.sqrt(atlas["hexes"].geometry.iloc[row].area)
    inner = dry.buffer(-width / 20)
    inner = dry if inner.is_empty else inner
    west, south, east, north = inner.bounds
    x, y = np.meshgrid(np.linspace(west, east, _ACROSS), np.linspace(south, north, _ACROSS))
    points = shapely.points(x.ravel(), y.ravel())
    points = np.append(inner.point_on_surface(), points[shapely.contains(inner, points)])
    roads = shapely.union_all(shapely.intersection(atlas["roads"].geometry.to_numpy(), inner))
    off_road = np.zeros(len(points))
    if by_road and roads.length:
        along = shapely.get_coordinates(shapely.segmentize(roads, width / _ACROSS))
        points = np.append(points, shapely.points(along))
        off_road = np.append(off_road + 1, np.zeros(len(along)))
    room = shapely.distance(points[:, None], taken).min(axis=1, initial=_ROOM_HEXES * width)
    return points[np.lexsort((shapely.distance(points, dry.centroid), off_road, -room))[0]]
