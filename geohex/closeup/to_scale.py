"""What a close-up draws to scale: towns, wide rivers, and the fields and lanes of hamlets.

All is worked out in metres, and rolled by dice keyed to each place, so that close-ups agree.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.closeup.parent import Parent
from geohex.closeup.plots import (
    FINEST_SUBHEXES,
    M_PER_MILE,
    M_PER_YD,
    Drawn,
    Place,
    Site,
    blob,
    parcels,
    places_within,
    recorded_spot,
    site_of,
)
from geohex.closeup.town.forms import form_of
from geohex.closeup.town.layout import Town, settle
from geohex.closeup.town.plane import xy
from geohex.core.dice import Dice
from geohex.core.units import Bools, Shapes
from geohex.geo.shapes import gathered, only, parts_of, rounded
from geohex.model.frames import frame
from geohex.model.rules.model import PlanRules
from geohex.model.terms import CTV_KINDS, HAMLET_KINDS, PLANS
from geohex.play.arrival.wording import Tables
from geohex.play.campaign.calendar import year_of
from geohex.play.session import Session

_LEAST_PLAN_SUBHEXES = 0.25
"""A place narrower than this keeps its symbol."""
_WIDE_RIVER_SUBHEXES = 0.25


def scale_layers(
    parent: Parent, layers: dict[str, GeoDataFrame], rules: PlanRules, dice: Dice, subhex_m: float
) -> dict[str, GeoDataFrame]:
    """Return `plans` and `lanes`, and `settlements` with those marked that are drawn in plan."""
    site = site_of(parent, layers, subhex_m)
    reach_m = 2 * rules.most_field_miles * M_PER_MILE
    places = places_within(parent, site.shown, reach_m, (*CTV_KINDS, *HAMLET_KINDS))
    tables = Tables({}, year_of(Session.of(parent.atlas)))
    towns = [
        settle(place, form_of(place, tables), site, rules, dice, recorded_spot(parent, place))
        for place in places
    ]
    grounds = [town.on_site(town.ground) for town in towns]
    planned = [
        town
        for town, ground in zip(towns, grounds, strict=True)
        if 2 * town.radius_m >= _LEAST_PLAN_SUBHEXES * subhex_m and ground.intersects(site.shown)
    ]
    built = _river_banks(site) + [row for town in planned for row in _built(town)]
    site = replace(site, roads=_through_towns(_roads_ashore(site), planned, site))
    lanes = [lane for place in places for lane in _lane(place, places, site, dice)]
    ways = shapely.union_all([site.network, *site.river_lines, *lanes]).buffer(subhex_m / 30, 2)
    taken = shapely.union_all([site.water, *site.rivers, ways, *grounds])
    fields: Drawn = []
    for place in places:
        own = _fields(place, site, taken, rules, dice)
        fields, taken = fields + own, shapely.union_all([taken, *(row[2] for row in own)])

    def on_map(shapes: list[shapely.Geometry], dimension: int) -> Shapes:
        cut = only(shapely.intersection(np.array(shapes, object), site.shown), dimension)
        return shapely.transform(cut, lambda xy: xy / parent.unit_m)

    drawn, crs = sorted(fields + built, key=lambda row: PLANS.index(row[0])), parent.tiling.crs
    plans = frame(
        "plans",
        {"kind": [row[0] for row in drawn], "subkind": [row[1] for row in drawn]},
        on_map([row[2] for row in drawn], 2),
        crs,
    )
    tracks = frame("lanes", {"kind": ["lane"] * len(lanes)}, on_map(lanes, 1), crs)
    settlements = layers["settlements"].copy()
    settlements.loc[settlements["name"].isin([x.place.name for x in planned]), "drawn_as"] = "plan"
    # Nothing that comes and goes stands in a river or among the houses.
    filled, sites = shapely.union_all([site.water, *grounds]), layers["sites"]

    def is_crowded_out(table: GeoDataFrame) -> Bools:
        is_within = shapely.contains(filled, parent.in_metres(table.geometry.to_numpy()))
        return is_within & table["kind"].isin(["camp", "steading", "obstacle"]).to_numpy(bool)

    miles = np.round(shapely.length(site.roads) / M_PER_MILE, 2)
    roads = shapely.transform(site.roads, lambda xy: xy / parent.unit_m)
    return {
        "roads": frame("roads", {"miles": miles}, roads, crs),
        "sites": sites[~is_crowded_out(sites)].reset_index(drop=True),
        "plans": plans[~plans.is_empty].reset_index(drop=True),
        "lanes": tracks[~tracks.is_empty].reset_index(drop=True),
        "settlements": settlements[~is_crowded_out(settlements)].reset_index(drop=True),
    }


def _river_banks(site: Site) -> Drawn:
    is_wide = site.river_widths_m >= _WIDE_RIVER_SUBHEXES * site.subhex_m
    is_seen = ~is_wide & (site.river_widths_m >= FINEST_SUBHEXES * site.subhex_m)
    return [
        (kind, None, shapely.union_all(site.rivers[rows]).difference(site.standing_water))
        for kind, rows in (("river", is_seen), ("wide_river", is_wide))
        if rows.any()
    ]


def _built(town: Town) -> Drawn:
    """Return a town as its plan has it, but with whole blocks where houses could not be seen."""
    is_fine = town.block_m >= 4 * FINEST_SUBHEXES * town.site.subhex_m
    homes = shapely.multipolygons(town.houses if is_fine else town.blocks)
    return [
        (kind, subkind, town.on_site(shape))
        for kind, subkind, shape in town.drawn(np.array([homes]))
    ]


def _through_towns(roads: Shapes, towns: list[Town], site: Site) -> Shapes:
    """Return the roads with each town's own streets in the place of their last stretches."""
    for town in towns if len(roads) else ():
        ways = [way for way in town.streets.ways_out if way.joins is not None]
        roads = only(shapely.difference(roads, town.approach), 1)
        for line, joins in ways:
            # Where the close-up's edge cuts the approach, the street runs on beyond it.
            end = complex(joins or 0)
            onward = [xy(end)] * (abs(end) > 0.99 * town.reach_m)
            street = town.on_site(shapely.LineString([*line.coords, *onward]))
            road = shapely.distance(roads, town.on_site(shapely.Point(xy(end))))
            if np.isfinite(road).any():
                roads[np.nanargmin(road)] |= street & site.shown
    return only(roads, 1)


def _roads_ashore(site: Site) -> Shapes:
    """Return the roads, along the banks of a wide river and not in it."""
    is_wide = site.river_widths_m >= _WIDE_RIVER_SUBHEXES * site.subhex_m
    if not is_wide.any():
        return site.roads
    water = shapely.union_all(site.rivers[is_wide]).buffer(site.subhex_m / 5)
    banks = shapely.get_parts(site.shown.difference(water))
    banks = banks[~shapely.is_empty(banks)]  # A close-up may lie wholly in the river.
    lines, row = parts_of(site.roads, 1)
    for number, line in enumerate(lines):
        points = shapely.points(shapely.get_coordinates(line))
        is_wet = shapely.contains(water, points) & shapely.contains(site.shown, points)
        # A point in the water goes to the bank that the road last stood on.
        dry = (
            pd.Series(np.where(is_wet, np.array(None), points)).ffill().bfill().to_numpy(copy=True)
        )
        dry[pd.isna(dry)] = points[0]
        if len(banks) and is_wet.any():
            bank = shapely.STRtree(banks).nearest(dry[is_wet])
            points[is_wet] = shapely.get_point(
                shapely.shortest_line(banks[bank], points[is_wet]), 0
            )
        lines[number] = shapely.LineString(points)
    return only(shapely.intersection(gathered(lines, row, len(site.roads), 1), site.extent), 1)


def _lane(place: Place, places: list[Place], site: Site, dice: Dice) -> list[shapely.Geometry]:
    """Return the way from a place to the nearest road or larger place, if that is all on land."""
    if not site.shown.contains(place.at) or site.network.dwithin(place.at, site.subhex_m / 10):
        return []
    larger = [other.at for other in places[: places.index(place)] if site.shown.contains(other.at)]
    goals = shapely.union_all([site.network.intersection(site.shown), *larger])
    if goals.is_empty:
        return []
    start, end = shapely.get_coordinates(shapely.shortest_line(place.at, goals))
    steps = np.arange(7)
    sway = (dice.uniform("lane", place.key, steps) - 0.5) * np.sin(np.pi * steps / 6) * 0.16
    bends = np.linspace(start, end, len(steps)) + sway[:, None] * (end - start)[::-1] * [1, -1]
    lane = shapely.LineString(rounded(bends))
    return [] if lane.intersects(site.standing_water) else [lane]


def _fields(
    place: Place, site: Site, taken: shapely.Geometry, rules: PlanRules, dice: Dice
) -> Drawn:
    """Return the plots round a place that are not `taken`, in crop or fallow."""
    if place.kind == "outpost":
        return []
    radius_m = np.sqrt(place.people * rules.field_hectares_a_head * 1e4 / np.pi)
    radius_m = min(radius_m, rules.most_field_miles * M_PER_MILE)
    around = blob(place, shapely.get_coordinates(place.at)[0], radius_m, "fields", dice)
    if not around.intersects(site.shown):
        return []
    across_m = max(rules.field_yd * M_PER_YD, 3 * FINEST_SUBHEXES * site.subhex_m)
    free = (around & site.shown.buffer(across_m)).difference(taken).difference(site.barren)
    plots = parcels(place, free, across_m, across_m / 14, dice)
    spots = np.round(shapely.get_coordinates(shapely.centroid(plots)) / across_m).astype(int)
    is_fallow = dice.uniform("fallow", *spots.T) < rules.fallow_share
    return [
        (kind, None, shapely.multipolygons(plots[rows]))
        for kind, rows in (("field", ~is_fallow), ("fallow", is_fallow))
        if rows.any()
    ]
