"""A town's plan as layers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely
from contourpy import contour_generator

from geohex.closeup.parent import Parent
from geohex.closeup.plots import Drawn, Place, parcels
from geohex.closeup.small_atlas import Rows, Sketch
from geohex.closeup.town.districts import districts_of
from geohex.closeup.town.footprints import footprints
from geohex.closeup.town.houses import suburbs_of
from geohex.closeup.town.layout import Town
from geohex.closeup.town.occupants import occupants_of
from geohex.closeup.town.plane import pieces, spots, xy
from geohex.closeup.town.site import heights_of
from geohex.core.noise import smooth_noise
from geohex.core.units import M_PER_FT, Floats
from geohex.geo.raster import Raster
from geohex.geo.sphere import COMPASS
from geohex.model.communities import Community
from geohex.model.terms import PLANS
from geohex.play.arrival.wording import Teller, sentence
from geohex.play.rows import Facts
from geohex.stages.land.shading import lit

_HEXES_ACROSS = 18
_PIXELS_ACROSS = 72
_CONTOUR_STEPS_FT = (10, 20, 50, 100, 200, 500)
_RIPPLE_RADII = (0.004, 0.009, 0.016, 0.026, 0.04, 0.06)
"""How far each ripple is from the bank, as a share of the town's radius."""
_LONGEST_BRIDGE_M = 450


class Told(NamedTuple):
    """What the hex's key says of a place: its row, its `visit`, its peoples and its landmarks."""

    place: Facts
    visit: Facts
    peoples: list[Community]
    landmarks: list[Facts]
    keepers: list[Facts]
    """Who keeps each of the other buildings."""


def town_sketch(
    town: Town,
    parent: Parent,
    rivers: pd.DataFrame,
    neighbours: list[Place],
    told: Told,
    teller: Teller,
    to_plan: Callable[[Any], Any],
) -> Sketch:
    """`rivers` are the rows of the site's rivers. `to_plan` takes shapes from the site to the plan."""
    site, frame = town.site, to_plan(town.frame)
    frame = frame.centroid.buffer(np.sqrt(frame.area) / 2, cap_style="square")
    districts = districts_of(town, told.peoples, teller.about("districts"))
    occupants = occupants_of(town, *told, teller.about("buildings"))
    shapes, homes = footprints(town, occupants, districts)
    suburbs = suburbs_of(town) if town.size == "town" else homes[:0]
    tree = shapely.STRtree([x.geometry for x in districts])
    buildings = [
        occupant._asdict()
        | {"number": number, "geometry": shape, "is_secret": occupant.kind == "den"}
        | {"district": districts[tree.nearest(shape.centroid)].name}
        for number, (occupant, shape) in enumerate(zip(occupants, shapes, strict=True), 1)
    ]
    drawn = [*_fields(town, parent, suburbs), *town.drawn(np.append(homes, suburbs))]
    drawn += [("wide_river", None, town.water - town.standing_water)]
    drawn += _ripples(town, drawn)
    crossings = [*_crossings(town, parent, told.landmarks)]
    is_bridged = [row["deck"] for row in crossings if row["kind"] == "bridge"]
    drawn += [("wall", "bridge", deck) for deck in is_bridged]
    drawn.sort(key=lambda row: PLANS.index(row[0]))
    local: dict[str, Rows] = {
        "plans": [{"kind": kind, "subkind": sub, "geometry": shape} for kind, sub, shape in drawn],
        "districts": [x._asdict() for x in districts],
        "buildings": buildings,
        "gates": [*_gates(town, neighbours), *crossings],
    }
    rows = {
        name: _moved(x, lambda shapes: to_plan(town.on_site(shapes)), frame)
        for name, x in local.items()
    }
    named = rivers.assign(geometry=site.river_lines).drop(columns=["reach_id", "next_id"])
    rows["rivers"] = _moved(
        named.astype(object).where(named.notna(), None).to_dict("records"), to_plan, frame
    )
    water = to_plan(site.standing_water)
    lakes = parent.reaching("lakes")
    lakes = lakes[shapely.dwithin(parent.in_metres(lakes.geometry.to_numpy()), town.frame, 500)]
    if len(lakes) and not water.is_empty:
        name = lakes["name"].to_numpy(object, na_value=None)[0]
        rows["lakes"], water = [{"name": name, "geometry": water & frame}], shapely.Polygon()
    rows["coast"] = [{"geometry": water.boundary & frame}] if not water.is_empty else []
    heights = _heights(town, parent, frame, to_plan)
    rows["contours"] = [*_contours(heights, frame - to_plan(site.water))]
    land = {
        x: parent.hex[x]
        for x in ("vegetation", "landscape", "elev_ft", "culture")
        if pd.notna(parent.hex[x])
    }
    walls = [x["name"] for x in told.landmarks if x["kind"] == "wall" and not x["lost"]]
    words = town.form.words.replace("village", town.size)
    lines = [
        f"{words}, with {town.place.people:,.0f} people",
        *(f"On record: {x}" for x in walls),
    ]
    about = {
        "kind": "town",
        "text": [*map(sentence, lines)],
        "secret": [*filter(None, [told.place.get("text")])],
    }

    def relief(crs: str) -> Raster:
        metres = replace(heights, values=heights.values * M_PER_FT, crs=crs)
        return lit(
            metres, ~metres.burn(np.array([water])) if water else np.ones(metres.values.shape, bool)
        )

    hex_m = np.sqrt(frame.area) / _HEXES_ACROSS
    return Sketch(town.place.name, about, rows, frame, hex_m, land, water, relief)


def _moved(rows: Rows, move: Callable[[Any], Any], frame: shapely.Polygon) -> Rows:
    """Return rows with their shapes moved, and cut to the frame."""
    shapes = move(np.array([row["geometry"] for row in rows], object))
    shapely.prepare(frame)
    is_cut = ~shapely.contains(frame, shapes)
    shapes[is_cut] = shapely.intersection(shapely.make_valid(shapes[is_cut]), frame)
    return [row | {"geometry": shape} for row, shape in zip(rows, shapes, strict=True)]


def _ripples(town: Town, drawn: Drawn) -> Drawn:
    """Return the rivers and moats shrunk by steps. Their outlines tell water from a street in ink."""
    waters = [(kind, x) for kind, _, x in drawn if kind in ("river", "wide_river")]
    steps_m = town.radius_m * np.array(_RIPPLE_RADII)
    return [(kind, "ripple", x.buffer(-m, 2)) for kind, x in waters for m in steps_m]


def _fields(town: Town, parent: Parent, suburbs: np.ndarray) -> Drawn:
    """Return plots in patches round the town, unless its people do not farm."""
    if town.form.houses == "huts" or town.place.kind == "outpost":
        return []
    across_m = town.radius_m / (7 if town.size == "town" else 3.5)
    taken = [
        town.outline.buffer(town.block_m * (0.05 if town.wall_line.is_empty else 0.6)),
        town.water.buffer(across_m / 3),
        town.main_streets,
    ]
    taken += [shapely.GeometryCollection([*suburbs, *town.brooks]).buffer(across_m / 6, 1)]
    free = shapely.Point(0, 0).buffer(town.reach_m) & town.mainland - shapely.union_all(taken)
    plots = parcels(
        town.place._replace(at=shapely.Point(0, 0)), free, across_m, across_m / 14, town.dice
    )
    at = spots(shapely.centroid(plots))
    is_arable = str(parent.hex["vegetation_type"]) == "1"
    sown = smooth_noise(xy(at) / town.radius_m * 1.5, town.dice, "sown") - abs(at) / town.reach_m
    is_sown = sown > (-0.85 if is_arable else -0.45)
    is_fallow = (
        town.dice.uniform("fallow", town.place.key, np.arange(len(at))) < town.rules.fallow_share
    )
    return [
        (kind, None, shapely.multipolygons(plots[is_sown & rows]))
        for kind, rows in (("field", ~is_fallow), ("fallow", is_fallow))
    ]


def _gates(town: Town, neighbours: list[Place]) -> Iterator[dict[str, Any]]:
    """Yield where each way enters, named after the chief town that it leads to, or else its bearing."""
    is_walled, names, taken = not town.wall_line.is_empty, set(), [np.inf]
    towns = np.array([spots(x.at)[0] for x in neighbours]) - town.market_at
    pull = np.array([x.people / len(x.name) for x in neighbours]) / np.maximum(abs(towns), 1) ** 2
    for way in town.streets.ways_out:
        if not len(meets := shapely.points(xy(spots(way.line & town.ground.boundary)))):
            continue
        gate = meets[shapely.line_locate_point(way.line, meets).argmax()]
        if abs(np.array(taken) - spots(gate)[0]).min() < town.block_m / 2:
            continue
        taken.append(spots(gate)[0])
        heading = spots(way.line)[-1] * town.grain
        ahead = np.flatnonzero((abs(np.angle(towns / heading)) < 0.6) & (way.joins is not None))
        goals = [neighbours[n].name for n in sorted(ahead, key=lambda n: -pull[n])]
        bearing = COMPASS[round(2 - np.angle(taken[-1] * town.grain) * 4 / np.pi) % 8].capitalize()
        name = next(
            x
            for x in (*goals[:2], bearing, f"Little {bearing}", f"Old {bearing}")
            if x not in names
        )
        names.add(name)
        word = "Gate" if is_walled else "Road" if way.joins is not None else "Lane"
        yield {"name": f"{name} {word}", "kind": "gate" if is_walled else "road", "geometry": gate}


def _crossings(town: Town, parent: Parent, landmarks: list[Facts]) -> Iterator[dict[str, Any]]:
    """Yield where streets cross the water, as the atlas's nearest crossing does if there is one."""
    spans = pieces(
        shapely.line_merge(
            shapely.multilinestrings(
                pieces(shapely.intersection(town.streets.lines, town.water), 1)
            )
        ),
        1,
    )
    names = [x["name"] for x in landmarks if x["kind"] == "bridge" and not x["lost"]]
    known = parent.reaching("crossings")
    known = known[
        shapely.dwithin(
            parent.in_metres(known.geometry.to_numpy()), town.place.at, 2 * town.reach_m
        )
    ]
    kinds = ["bridge"] * bool(names) + known["kind"].tolist()
    names += [x for x in known["name"].dropna() if not names]
    for span in sorted(spans, key=lambda line: line.distance(shapely.Point(0, 0))):
        is_ours = town.size == "town" and span.length < _LONGEST_BRIDGE_M
        kind = kinds[0] if kinds else "bridge" if is_ours else "ferry"
        name = names.pop(0) if names else None
        yield {
            "name": name and name[:1].upper() + name[1:],
            "kind": kind,
            "geometry": span.interpolate(0.5, normalized=True),
            "deck": span.buffer(town.block_m / 8, cap_style="square"),
        }


def _heights(
    town: Town, parent: Parent, frame: shapely.Polygon, to_plan: Callable[[Any], Any]
) -> Raster:
    """Return the ground's height in feet, over the frame."""
    west, _, east, north = frame.bounds
    pixel = (east - west) / _PIXELS_ACROSS
    steps = (np.arange(_PIXELS_ACROSS) + 0.5) * pixel
    market, beside = spots(to_plan(shapely.points(xy(town.market_at + np.array([0, 100])))))
    at = (west + steps + 1j * (north - steps)[:, None] - market) * 100 / (beside - market)
    return Raster(heights_of(town, parent)(at + town.market_at), west, north, pixel, "")


def _contours(heights: Raster, land: shapely.Geometry) -> Iterator[dict[str, Any]]:
    values: Floats = heights.values
    step_ft = next((x for x in _CONTOUR_STEPS_FT if np.ptp(values) < 7 * x), 1000)
    steps = (np.arange(len(values)) + 0.5) * heights.pixel
    tracer = contour_generator(
        heights.west + steps, heights.north - steps, values, line_type="Separate"
    )
    for level in np.arange(values.min() // step_ft + 1, values.max() / step_ft) * step_ft:
        lines: Any = tracer.lines(level)
        yield {"elev_ft": level, "geometry": shapely.MultiLineString(lines) & land}
