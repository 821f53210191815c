"""The ground on which a close-up's plans are drawn, in metres, and the plots that it is cut into."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.closeup.parent import Parent, numbers
from geohex.core.dice import Dice
from geohex.core.units import M_PER_FT, Floats, Shapes
from geohex.geo.shapes import mended, parts_of, reprojected
from geohex.geo.sphere import LONLAT
from geohex.model.edits import ticked
from geohex.play.rows import Facts, plain_rows
from geohex.sources.earth.history.towns import towns_named

M_PER_YD, M_PER_MILE = 3 * M_PER_FT, 5280 * M_PER_FT
FINEST_SUBHEXES = 1 / 16
"""Nothing narrower than this is drawn to scale, as it could not be seen."""
_BUILT_OVER_M = 15
_MOST_MOVED_M = 8000
_PLOT_LENGTH = 1.7
"""In widths."""

Drawn = list[tuple[str, str | None, shapely.Geometry]]
"""Rows of the layer `plans`: a kind, a subkind and a shape."""


class Place(NamedTuple):
    name: str
    kind: str
    people: float
    at: shapely.Point
    key: int
    culture: str | None
    faith: str | None
    is_real: bool = False


@dataclass(frozen=True)
class Site:
    """The close-up's ground."""

    shown: shapely.Geometry
    """The hexagon."""
    extent: shapely.Geometry
    """The box round all the subhexes."""
    subhex_m: float
    standing_water: shapely.Geometry
    river_lines: Shapes
    river_widths_m: Floats
    is_navigable: np.ndarray
    roads: Shapes
    barren: shapely.Geometry

    @cached_property
    def network(self) -> shapely.Geometry:
        return shapely.union_all(self.roads)

    @cached_property
    def rivers(self) -> Shapes:
        return shapely.buffer(self.river_lines, self.river_widths_m / 2, quad_segs=4)

    @cached_property
    def water(self) -> shapely.Geometry:
        """The sea, the lakes, and the rivers that are too wide to build over."""
        return shapely.union_all(
            [self.standing_water, *self.rivers[self.river_widths_m >= _BUILT_OVER_M]]
        )

    @cached_property
    def brooks(self) -> shapely.Geometry:
        """The rest of the atlas's rivers."""
        widths_m = self.river_widths_m
        return shapely.union_all(
            self.river_lines[(widths_m > M_PER_YD) & (widths_m < _BUILT_OVER_M)]
        )

    @cached_property
    def sailed(self) -> shapely.Geometry:
        return shapely.union_all([self.standing_water, *self.rivers[self.is_navigable]])


def site_of(parent: Parent, layers: dict[str, GeoDataFrame], subhex_m: float) -> Site:
    def joined(*tables: pd.DataFrame) -> shapely.Geometry:
        shapes = parent.in_metres(
            np.concatenate([table["geometry"].to_numpy() for table in tables])
        )
        return shapely.union_all(shapely.buffer(shapes, subhex_m / 1000, join_style="mitre"))

    hexes, fringes, rivers = layers["hexes"], layers["fringes"], layers["rivers"]
    is_wet, is_cape = ~hexes["surface"].isin(["land"]), fringes["surface"].isin(["land"])
    rivers = rivers[~rivers["is_wadi"].fillna(False)]
    water = joined(hexes[is_wet], fringes[~is_cape]).difference(joined(fringes[is_cape]))
    # Water goes on beyond the subhexes, or a town would be walled along their edge, out at sea.
    if not water.is_empty:
        water = water.union(water.buffer(subhex_m, 2).difference(joined(hexes)))
    return Site(
        parent.in_metres(layers["outline"].geometry.to_numpy())[-1],
        parent.in_metres(shapely.box(*hexes.total_bounds)),
        subhex_m,
        water,
        parent.in_metres(rivers.geometry.to_numpy()),
        # A brook of a close-up is narrower than the least stream of an atlas.
        np.where(rivers["source"].isin(["atlas"]), numbers(rivers["width_yd"]), 1) * M_PER_YD,
        ~rivers["navigation"].fillna("none").isin(["none"]).to_numpy(bool),
        parent.in_metres(layers["roads"].geometry.to_numpy()),
        joined(hexes[hexes["vegetation_type"].isin([0, 3])]),
    )


def place_of(row: Facts, at: shapely.Point) -> Place:
    """Return a row of `settlements` as a place. Its dice follow its name and its size."""
    name, people = row["name"] or f"The {row['kind']}", row["population"] or 0
    key, is_real = crc32(f"{name} {people}".encode()), row.get("evidence") not in (None, "invented")
    return Place(name, row["kind"], people, at, key, row.get("culture"), row.get("faith"), is_real)


def recorded_spot(parent: Parent, place: Place) -> shapely.Point | None:
    """Return where the record has a real town. The atlas may have moved it onto its river."""
    towns = towns_named(place.name) if place.is_real and parent.atlas.record.is_earth else []
    lonlat = np.array([(town["lon"], town["lat"]) for town in towns], float).reshape(-1, 2)
    spots = parent.in_metres(reprojected(shapely.points(lonlat), LONLAT, parent.tiling.crs))
    return next((spot for spot in spots if spot.dwithin(place.at, _MOST_MOVED_M)), None)


def places_within(
    parent: Parent, shape: shapely.Geometry, reach_m: float, kinds: Collection[str]
) -> list[Place]:
    """Return the atlas's places of some kinds that are near a shape, the largest first."""
    rows = parent.atlas["settlements"]
    rows = rows[rows["kind"].isin(kinds)].dropna(subset="population")
    rows = rows[~ticked(rows["is_secret"])]  # The players see every plan.
    points = parent.in_metres(rows.geometry.to_numpy())
    is_near = shapely.dwithin(shape, points, reach_m)
    places = map(place_of, plain_rows(rows[is_near], "settlements"), points[is_near])
    return sorted(places, key=lambda place: -place.people)


def blob(
    place: Place, middle: Floats, radius_m: float, purpose: str, dice: Dice
) -> shapely.Polygon:
    corners = np.arange(13)
    turn = (corners + dice.uniform(f"{purpose} turn", place.key, corners) / 2) / len(corners)
    reach = radius_m * (0.85 + 0.3 * dice.uniform(f"{purpose} reach", place.key, corners))
    ends = reach * np.exp(2j * np.pi * turn)
    return shapely.Polygon(middle + np.column_stack([ends.real, ends.imag]))


def parcels(
    place: Place, within: shapely.Geometry, across_m: float, gap_m: float, dice: Dice
) -> Shapes:
    """Return roughly oblong plots that fill a shape, with gaps between them."""
    if within.is_empty:
        return np.empty(0, object)
    # Positions are complex numbers here, in plots, along and across the place's own grain.
    home = complex(*shapely.get_coordinates(place.at)[0])
    grain = across_m * np.exp(2j * np.pi * dice.uniform("grain", place.key))
    spots = (shapely.get_coordinates(within.envelope) @ [1, 1j] - home) / grain
    along, across = (
        np.arange(int(steps.min()) - 2, int(steps.max()) + 3)
        for steps in (spots.real / _PLOT_LENGTH, spots.imag)
    )
    i, j = (steps.ravel() for steps in np.meshgrid(along, across))
    x, y = dice.uniform("plot", place.key, i, j, np.arange(2)[:, None]) - 0.5
    at = home + grain * (_PLOT_LENGTH * (i + 0.25 * x) + 1j * (j + 0.35 * y))
    seeds = shapely.multipoints(np.column_stack([at.real, at.imag]))
    plots = shapely.get_parts(shapely.voronoi_polygons(seeds))
    shapely.prepare(within)
    plots = shapely.buffer(plots[shapely.intersects(within, plots)], -gap_m / 2, join_style="mitre")
    plots = parts_of(shapely.intersection(mended(plots), within), 2)[0]
    return plots[shapely.area(plots) > across_m**2 / 10]
