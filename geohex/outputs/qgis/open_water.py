"""Where a sea can be lettered. Its outline is coarse, and takes in islands and peninsulas."""

import shapely
from shapely import affinity

from geohex.core.units import Shapes
from geohex.geo.shapes import mended, parts_of

_MIDDLE = 0.7
"""The share of an area's width over which its name runs."""
_ISLET = 1 / 2_000
"""A name may run over an island that is less than this share of the sheet."""
_STRETCH = 4
_FAVOUR_BY_DEGREES = {0: 1.4, 30: 1.1, -30: 1.1, 60: 1, -60: 1, 90: 1}


def open_water(seas: Shapes, water: Shapes, page: shapely.Polygon) -> Shapes:
    """Return each sea, or if land lies in its middle, the largest oval of it that is clear."""
    detail = page.area**0.5 / 200
    water = mended(shapely.simplify(water, detail, preserve_topology=False))
    lands = parts_of(shapely.difference([page], shapely.union_all(water)), 2)[0]
    land = shapely.multipolygons(lands[shapely.area(lands) > _ISLET * page.area])
    seas = mended(seas)
    for row, sea in enumerate(seas):
        middle = affinity.scale(sea.convex_hull, _MIDDLE, _MIDDLE, origin="centroid")
        if shapely.intersects(middle, land) and (clear := sea.difference(land)).area:
            ovals = {turn: _oval(clear, turn, detail) for turn in _FAVOUR_BY_DEGREES}
            seas[row] = ovals[max(ovals, key=lambda t: ovals[t].area * _FAVOUR_BY_DEGREES[t])]
    return seas


def _oval(area: shapely.Geometry, degrees: float, detail: float) -> shapely.Polygon:
    """Return the largest long ellipse in an area that lies at an angle."""
    squeezed = affinity.scale(affinity.rotate(area, -degrees, (0, 0)), 1 / _STRETCH, origin=(0, 0))
    radius = shapely.maximum_inscribed_circle(squeezed, detail)
    circle = shapely.get_point(radius, 0).buffer(radius.length, quad_segs=4)
    return affinity.rotate(affinity.scale(circle, _STRETCH, origin=(0, 0)), degrees, (0, 0))
