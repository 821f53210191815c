"""The shores, rivers and roads round a hex, in the detail of its close-up."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import shapely

from geohex.closeup.parent import Parent
from geohex.closeup.twisting import Twister
from geohex.core.units import Floats, Shapes
from geohex.geo.shapes import mended, parts_of

_STRIDES = 5
"""An inferred line keeps about this many points to a hex. The dice draw it afresh between them."""


@dataclass(frozen=True)
class Ways:
    """Lines are drawn in their own direction, over the whole frame."""

    water: shapely.Geometry
    rivers: Shapes
    river_rows: pd.DataFrame
    roads: Shapes
    bends: dict[str, list[shapely.Point]]


def detail_ways(
    parent: Parent,
    water: shapely.Geometry,
    outline: shapely.Geometry,
    subhex_m: float,
    valley: Callable[[Floats], Floats | None] | None,
) -> Ways:
    """Twist the lines. `valley` gives the real course of a stretch of river, where a DEM knows it.

    With it, the rivers and the shore are real, and are not twisted.
    """
    river_rows, road_rows = parent.reaching("rivers"), parent.reaching("roads")
    (rivers, row), (roads, _) = (
        parts_of(rows.geometry.to_numpy(), 1) for rows in (river_rows, road_rows)
    )
    river_rows = pd.DataFrame(river_rows).drop(columns="geometry").iloc[row]
    shores, pool = shapely.get_rings(
        shapely.orient_polygons(shapely.get_parts(water)), return_index=True
    )
    places = parent.reaching("settlements").geometry.to_numpy()
    borders = shapely.multilinestrings(
        parts_of(shapely.boundary(parent.near["polygon"].to_numpy()), 1)[0]
    )
    junctions = shapely.multipoints(shapely.get_point(rivers, -1))
    hex_size = parent.size
    in_the_way = shapely.STRtree(np.concatenate([rivers, roads, shores]))

    def redrawn(
        line: shapely.Geometry, number: int, is_inferred: bool, is_river: bool
    ) -> shapely.Geometry:
        if not line.dwithin(outline, hex_size / 4):
            return line
        spans = _between_anchors(line, borders, junctions, hex_size * 1e-6)
        for k, span in enumerate(spans):
            if is_river and valley and (course := valley(span)) is not None:
                spans[k] = course
            elif is_inferred and not parent.atlas.record.is_close_up:
                spans[k] = _thinned(span, hex_size / _STRIDES, in_the_way, number)
        new = shapely.linestrings(np.vstack([spans[0][:1], *(span[1:] for span in spans)]))
        return new if new.is_simple else line

    unnamed = river_rows["name"].isna().tolist()
    rivers = np.array([redrawn(line, k, unnamed[k], True) for k, line in enumerate(rivers)], object)
    roads = np.array(
        [redrawn(line, len(rivers) + k, True, False) for k, line in enumerate(roads)], object
    )
    twister = Twister(
        parent,
        parent.atlas.record.seed,
        subhex_m * 0.6,
        outline,
        np.concatenate([rivers, roads, shores, places]),
    )

    def twisted(lines: Shapes, kind: str) -> Shapes:
        new = (shapely.linestrings(twister.twisted(line, kind, smooth=True)) for line in lines)
        return np.array(
            [line if line.is_simple else old for line, old in zip(new, lines, strict=True)], object
        )

    if len(shores) and not valley:
        rings = [
            shapely.linearrings(twister.twisted(ring, "shore", smooth=False)) for ring in shores
        ]
        water = shapely.multipolygons(parts_of(mended(shapely.polygons(rings, indices=pool)), 2)[0])
    return Ways(
        water,
        rivers if valley else twisted(rivers, "river"),
        river_rows,
        twisted(roads, "road"),
        twister.bends,
    )


def _between_anchors(
    line: shapely.Geometry, borders: shapely.Geometry, junctions: shapely.Geometry, near: float
) -> list[Floats]:
    """Cut a line where it must stay put: where it crosses a hex's border, and where another joins it."""
    xy = shapely.get_coordinates(line)
    along = np.append(0, np.cumsum(np.hypot(*np.diff(xy, axis=0).T)))
    crossings = shapely.get_coordinates(line.intersection(borders))
    at = shapely.line_locate_point(line, shapely.points(crossings))
    _, first = np.unique(np.round(at / near / 100), return_index=True)
    is_new = np.abs(at[first, None] - along).min(axis=1, initial=np.inf) > near
    is_anchor = shapely.dwithin(shapely.points(xy), junctions, near) | (
        np.abs(along[:, None] - at).min(axis=1, initial=np.inf) <= near
    )
    where = np.searchsorted(along, at[first][is_new])
    xy, is_anchor = (
        np.insert(xy, where, crossings[first][is_new], axis=0),
        np.insert(is_anchor, where, True),
    )
    is_anchor[[0, -1]] = True
    return [xy[a : b + 1] for a, b in pairwise(np.flatnonzero(is_anchor))]


def _thinned(span: Floats, stride: float, lines: shapely.STRtree, own: int) -> Floats:
    """Drop the points between strides, but not where another line is in the way."""
    along = np.append(0, np.cumsum(np.hypot(*np.diff(span, axis=0).T)))
    stops = np.unique(
        np.searchsorted(
            along, np.linspace(0, along[-1], max(round(along[-1] / stride), 1) + 1)[:-1]
        )
    )
    kept = [span[:1]]
    for a, b in pairwise(np.union1d(stops, [len(span) - 1])):
        swept = shapely.convex_hull(shapely.multipoints(span[a : b + 1]))
        met = lines.geometries[np.setdiff1d(lines.query(swept, "intersects"), own)]
        kept.append(span[b : b + 1] if shapely.touches(met, swept).all() else span[a + 1 : b + 1])
    return np.vstack(kept)
