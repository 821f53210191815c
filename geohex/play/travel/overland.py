"""The best way on foot, on horseback or by wagon, as the qhexes and rivers that it crosses."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE, Bools, Floats, Ints, Texts
from geohex.geo.shapes import points_at
from geohex.geo.sphere import LONLAT, distance_km
from geohex.model.terms import CTV_KINDS, GROUNDS
from geohex.play.arrival.setting import lasting
from geohex.play.rows import plain_rows
from geohex.play.session import Session
from geohex.play.times.earshot import chief_place
from geohex.play.times.wars import are_shut
from geohex.play.travel.hindrance import Outlook, has_effects
from geohex.play.travel.party import Party
from geohex.play.travel.paths import (
    CLOSED,
    WIDEN,
    NoWayError,
    Step,
    along,
    cheapest,
    even_legs,
    make_steps,
    stand_in,
)
from geohex.stages.travel.qhex_scatter import LEVELS

Fords = Mapping[frozenset[str], str]
"""For the two `hex_id`s of a border: `foot`, `wagon` or `bridge`."""

_SAMPLES_PER_QHEX = 8


@dataclass(frozen=True)
class LandWays:
    """The borders that can be crossed. Link `n` goes from `a[n]` to `b[n]`, and `n + len(a)` back."""

    a: Ints
    b: Ints
    miles: Floats
    qhexes: Floats
    cost: Floats
    """The time to expect, in qhexes, with `CLOSED` added where this party cannot pass."""
    wait: Floats
    """The part of that which is spent waiting for the snow to go."""
    has_road: Bools
    is_soft: Bools
    """It is unfit for the party's wagons or sledges."""
    crossing: Texts
    bridge_names: Texts
    names: Texts
    points: Floats
    pairs: Texts
    ground: Ints
    """For each hex."""

    @property
    def start(self) -> Ints:
        return np.append(self.a, self.b)

    @property
    def end(self) -> Ints:
        return np.append(self.b, self.a)


def go_overland(
    session: Session, origin: int, goal: int, party: Party, fords: Fords, set_out: int
) -> list[Step]:
    """Return the steps from one hex to another, or say what blocks the way."""
    hexes, outlook = session.hexes, Outlook.of(session, origin, set_out)
    for row in (origin, goal):
        if hexes[row]["surface"] != "land" and not (party.by == "sledge" and outlook.frozen()[row]):
            raise NoWayError(f"Hex {hexes[row]['label']} is open {hexes[row]['surface']}.")
    ways = survey_land(session, party, fords, outlook, (origin, goal))
    path = cheapest(ways.start, ways.end, np.tile(ways.cost, 2), origin, goal)
    if path is None:
        raise NoWayError(
            f"Water, or the edge of the map, lies between hex {hexes[origin]['label']} and hex "
            f"{hexes[goal]['label']}.",
            WIDEN,
        )
    for link, here, there in zip(path, ways.start[path], ways.end[path], strict=True):
        leg = link % len(ways.a)
        where = f"between hex {hexes[here]['label']} and hex {hexes[there]['label']}"
        if ways.is_soft[leg] and party.by == "sledge":
            raise NoWayError(f"No way by sledge: at this season no snow or ice lies {where}.")
        if ways.is_soft[leg]:
            raise NoWayError(
                f"No way by wagon: there is no road or packed ground {where}.",
                "A road drawn in my_roads would take a wagon.",
            )
        if ways.cost[leg] >= CLOSED:
            river = ways.names[leg] or "river"
            raise NoWayError(f"No way through: the {river} has no ford, bridge or ferry {where}.")
    return lay_way(session, ways, origin, path)


def survey_land(
    session: Session, party: Party, fords: Fords, outlook: Outlook, ends: tuple[int, ...]
) -> LandWays:
    """Return what each border will be to this party. Snow never shuts the `ends` of a journey."""
    travel, borders, tags = session.rules.travel, session.atlas["borders"], session.tags("summer")
    if party.by == "sledge":
        borders = _with_ice(session, borders, outlook.frozen())
    a, b = session.rows_of(borders["hex_id"]), session.rows_of(borders["neighbour_id"])
    can_walk = borders["can_walk"].to_numpy(bool, na_value=False)
    is_strait = _straits(session, a, b, ~can_walk)
    is_open = can_walk | is_strait
    borders, a, b, is_strait = borders[is_open], a[is_open], b[is_open], is_strait[is_open]
    at, has_road = stops_of(session), borders["has_road"].to_numpy(bool, na_value=False)
    has_road = has_road | is_strait & tags["road"][a] & tags["road"][b]
    straight = distance_km(at[a], at[b]) / KM_PER_MILE
    miles = np.where(is_strait, straight, borders["miles"].to_numpy(float, na_value=0))
    names = borders["river_name"].to_numpy(object, na_value=None)
    points = borders["river_points"].to_numpy(float, na_value=0)
    crossing = np.where(is_strait, "strait", _crossings(session, a, b, has_road, points, names))
    crossing, bridges = _as_mapped(session, crossing, np.column_stack([a, b]), at, points)
    pairs = borders[["hex_id", "neighbour_id"]].to_numpy(object)

    ground = _grounds(session)
    per_mile = _qhexes_per_mile(session, ground)
    qhexes = miles * (per_mile[a] + per_mile[b]) / 2
    cost, wait = qhexes * np.where(has_road, 1, travel.off_road_cost), np.zeros(len(a))
    if has_effects(session.rules):
        slow, frozen, days = outlook.snow_costs(party.by), outlook.frozen(), outlook.days_shut()
        off_road, days[list(ends)] = np.where(has_road, 0, 1), 0
        wait = (days[a] + days[b]) / 2 * travel.usual_pace
        cost = cost * (slow[a, off_road] + slow[b, off_road]) / 2 + wait
        crossing[np.isin(crossing, ["ford", "no ford"]) & frozen[a] & frozen[b]] = "ice"
    if session.rules.campaign.hamlet_boats and party.by != "wagon":
        for index in np.flatnonzero(crossing == "no ford"):
            has_boat = any(chief_place(session, int(side[index])) for side in (a, b))
            crossing[index] = "boat" if has_boat else "no ford"
    is_shut = are_shut(session.once(lasting), a, b, outlook.set_out)
    cost = cost + np.isin(crossing, ["ford", "boat"]) + is_strait
    cost += 2 * (is_shut & np.isin(crossing, ["bridge", "ferry"]))
    bridging = travel.usual_pace * travel.bridge_days["open"] if party.carpenter else CLOSED
    search = np.select(
        [crossing == "ford", crossing == "no ford"],
        [travel.ford_search_qhexes[party.gait], bridging],
    )
    if fords:
        for index in np.flatnonzero(search):
            if serves(fords.get(frozenset(pairs[index])), party):
                search[index] = 0
    is_soft = np.zeros(len(a), bool)
    if party.by == "wagon":
        is_packed = session.atlas["hexes"]["vegetation"].isin(travel.packed_ground).to_numpy(bool)
        is_packed = is_packed & ~tags["mountains"] & ~tags["marsh"]
        is_soft = ~has_road & ~(is_packed[a] & is_packed[b])
    elif party.by == "sledge":
        bears = outlook.snowy() | outlook.frozen()
        is_soft = ~bears[a] & ~bears[b]
    cost += search + CLOSED * is_soft
    return LandWays(
        a,
        b,
        miles,
        qhexes,
        cost,
        wait,
        has_road,
        is_soft,
        crossing,
        bridges,
        names,
        points,
        pairs,
        ground,
    )


def _with_ice(session: Session, borders: pd.DataFrame, frozen: Bools) -> pd.DataFrame:
    """Add a way between each two neighbours that ice joins."""
    is_land, ids = session.tags("summer")["land"], session.atlas["hexes"]["hex_id"].to_numpy(object)
    a, side = np.nonzero(session.neighbours > np.arange(len(ids))[:, None])
    b = session.neighbours[a, side]
    bears = np.where(is_land[a] & is_land[b], False, (frozen | is_land)[a] & (frozen | is_land)[b])
    ice = pd.DataFrame({"hex_id": ids[a[bears]], "neighbour_id": ids[b[bears]]})
    miles = session.atlas.record.hex_miles
    return pd.concat([borders, ice.assign(can_walk=True, has_road=False, miles=miles)])


def lay_way(session: Session, ways: LandWays, origin: int, links: list[int]) -> list[Step]:
    """Return the steps along a chain of links."""
    rows, legs = [origin, *ways.end[links].tolist()], np.array(links) % len(ways.a)
    stops, miles = stops_of(session)[rows], ways.miles[legs]
    ends, cells = _through_qhexes(session, rows, stops) or (even_legs(ways.qhexes[legs]), [])
    widths = miles / session.rules.qhexes.miles
    ends, whole = _split_long(ends, widths, session.rules.travel.longest_move)
    steps = make_steps(rows, stops, miles, ends)
    for number, step in enumerate(steps):
        is_ice = session.hexes[step.row]["surface"] != "land"
        ground = "ice" if is_ice else GROUNDS[ways.ground[step.row]]
        step.cell = (
            cells[whole[number]] if cells and not is_ice else stand_in(session, step.row, ground)
        )
        step.on_road = bool(ways.has_road[legs[max(int(np.ceil(ends[number])) - 1, 0)]])
    for number in np.flatnonzero(ways.crossing[legs] != "")[::-1]:
        leg, middle = legs[number], np.array([number + 0.5])
        river = {
            "name": ways.names[leg],
            "points": int(ways.points[leg]),
            "crossing": str(ways.crossing[leg]),
            "bridge_name": ways.bridge_names[leg],
            "between": ways.pairs[leg].tolist(),
        }
        step = Step(rows[number], along(stops, middle)[0], river=river)
        steps.insert(int(np.searchsorted(ends, middle[0])), step)
    return steps


def within_hex(session: Session, row: int, start: Floats, end: Floats) -> list[Step]:
    """Return the steps between two spots in one hex."""
    miles = float(distance_km(start, end)) / KM_PER_MILE * session.rules.travel.river_winding
    ground = _grounds(session)
    qhexes = np.array([miles * _qhexes_per_mile(session, ground)[row]])
    steps = make_steps([row, row], np.array([start, end]), np.array([miles]), even_legs(qhexes))
    for step in steps:
        step.cell = stand_in(session, row, GROUNDS[ground[row]])
        step.on_road = bool(session.hexes[row]["has_road"])
    return steps


def serves(ford: str | None, party: Party) -> bool:
    """Tell whether a known crossing will take this party."""
    return ford is not None and (ford != "foot" or party.by != "wagon")


def _split_long(ends: Floats, widths: Floats, longest: float) -> tuple[Floats, Ints]:
    """Cut up the moves over `longest` qhex widths. Return the new ends, and each one's old move."""
    legs, total = np.arange(len(widths) + 1), np.append(0, np.cumsum(widths + 1e-9))
    covered = np.append(0, np.interp(ends, legs, total))
    lengths = np.diff(covered)
    parts = np.where(lengths > longest, np.round(lengths), 1).astype(np.intp)
    whole = np.repeat(np.arange(len(ends)), parts)
    left = (np.cumsum(parts)[whole] - 1 - np.arange(len(whole))) / parts[whole]
    cuts = np.interp(covered[1:][whole] - left * lengths[whole], total, legs)
    return np.where(left > 0, cuts, ends[whole]), whole


def _straits(session: Session, a: Ints, b: Ints, is_parted: Bools) -> Bools:
    """Mark the borders where only narrow water parts a town from the next hex's land."""
    tags, fringes = session.tags("summer"), session.atlas["fringes"]
    is_shore = tags["land"] & tags["shore"]
    is_strait = is_parted & is_shore[a] & is_shore[b] & (tags["town"][a] | tags["town"][b])
    dry, home = (
        session.atlas["hexes"].geometry.to_numpy().copy(),
        session.rows_of(fringes["hex_id"]),
    )
    is_near = np.isin(home, np.append(a[is_strait], b[is_strait]))
    for row, water in zip(home[is_near], fringes.geometry.to_numpy()[is_near], strict=True):
        dry[row] = dry[row].difference(water)
    gap_km = session.rules.travel.strait_miles * KM_PER_MILE
    gap = gap_km * (1 / KM_PER_DEGREE if session.tiling.crs == LONLAT else 1e3)
    is_strait[is_strait] = shapely.dwithin(dry[a[is_strait]], dry[b[is_strait]], gap)
    return is_strait


def _crossings(
    session: Session, a: Ints, b: Ints, has_road: np.ndarray, points: Floats, names: Texts
) -> np.ndarray:
    """Return how each border's river is crossed; "" if it has none."""
    hexes, tags = session.atlas["hexes"], session.tags("summer")
    size, own = hexes["river_points"].to_numpy(float, na_value=0), hexes["river_name"]
    has_bridge = hexes["is_bridge"].to_numpy(bool, na_value=False)
    has_ferry, largest = np.zeros(len(a), bool), points
    for side in (a, b):
        has_ferry |= tags["town"][side] & (size[side] >= points)
        # An arm of a river is no shallower than the river.
        is_same = own.to_numpy(object, na_value="")[side] == names
        largest = np.maximum(largest, np.where(is_same, size[side], 0))
    is_great = (points >= session.rules.roads.bridge_points) & ~has_bridge[a] & ~has_bridge[b]
    fits = {
        "": points < session.rules.travel.stream_points,
        "dry": tags["wadi"][a] & tags["wadi"][b],
        "bridge": has_road & ~(is_great & has_ferry),
        "ferry": has_ferry,
        "ford": largest < session.rules.travel.no_ford_points,
    }
    return np.select(list(fits.values()), list(fits), "no ford")


def _as_mapped(
    session: Session, crossing: Texts, ends: Ints, stops: Floats, points: Floats
) -> tuple[Texts, Texts]:
    """Give each river that a road or a town crosses its kind in `crossings`, and its bridge's name."""
    mapped, crossing = session.atlas["crossings"], crossing.astype(object)
    borders = np.flatnonzero(np.isin(crossing, ["bridge", "ferry"]))
    pairs = pd.DataFrame({"border": np.repeat(borders, 2), "row": ends[borders].ravel()}).merge(
        pd.DataFrame({"row": session.rows_of(mapped["hex_id"]), "spot": np.arange(len(mapped))})
    )
    border, spot = pairs["border"].to_numpy(), pairs["spot"].to_numpy()
    at = session.vectors(shapely.get_coordinates(mapped.geometry.to_numpy()))
    misfit = np.abs(mapped["points"].to_numpy(float, na_value=0)[spot] - points[border])
    detour_km = distance_km(stops[ends[border]], at[spot, None]).sum(axis=1)
    nearest = largest_in_group(np.where(misfit <= 1, border, -1), -detour_km, len(crossing))
    chosen = lookup(spot, nearest, -1)
    kinds = mapped["kind"].replace("ford", "road ford").to_numpy(object, na_value="bridge")
    crossing[chosen >= 0] = kinds[chosen[chosen >= 0]]
    return crossing, lookup(mapped["name"].to_numpy(object, na_value=None), chosen, None)


def _grounds(session: Session) -> Ints:
    """Return the ground that each hex's own columns suggest."""
    hexes, rules = session.atlas["hexes"], session.rules.qhexes
    # A hex is about two level 1 qhexes wide, so each of those has half of its relief.
    relief_ft = (hexes["elev_max_ft"] - hexes["elev_min_ft"]).to_numpy(float, na_value=0) / 2
    fits = {
        "mountainous": relief_ft >= rules.mountainous_ft,
        "swampy": hexes["vegetation"].isin(rules.swampy).to_numpy(bool),
        "rugged": relief_ft >= rules.rugged_ft,
        "overgrown": hexes["vegetation"].isin(rules.overgrown).to_numpy(bool),
    }
    return np.select(list(fits.values()), [GROUNDS.index(name) for name in fits], 0)


def _qhexes_per_mile(session: Session, ground: Ints) -> Floats:
    """Return the qhexes entered in a mile. A straight line enters √n times as many at level n."""
    borders = np.sqrt(LEVELS[ground])
    if (qhexes := session.atlas.layers.get("qhexes")) is not None:
        rows, level = session.rows_of(qhexes["hex_id"]) + 1, qhexes["level"].to_numpy(float)
        area, total = (np.bincount(rows, level**power, len(ground) + 1)[1:] for power in (-1, -0.5))
        np.divide(total, area, out=borders, where=area > 0)
    return borders / session.rules.qhexes.miles


def stops_of(session: Session) -> Floats:
    """Return each hex's town, or else its middle."""
    at, towns = session.centres.copy(), session.atlas["settlements"]
    if len(towns := towns[towns["kind"].isin(CTV_KINDS)]):
        xy = shapely.get_coordinates(towns.geometry.to_numpy())
        at[session.rows_of(towns["hex_id"])] = session.vectors(xy)
    return at


def _through_qhexes(session: Session, rows: list[int], stops: Floats) -> tuple[Floats, list] | None:
    """Return how far along the way each of its qhexes lies, and their columns.

    None if the way leaves the qhexes of the atlas.
    """
    if (qhexes := session.atlas.layers.get("qhexes")) is None:
        return None
    hex_miles = session.atlas.record.hex_miles
    per_leg = int(np.ceil(_SAMPLES_PER_QHEX * hex_miles / session.rules.qhexes.miles))
    legs = np.arange((len(rows) - 1) * per_leg + 1) / per_leg
    shapes, cell = qhexes.geometry.to_numpy(), np.full(len(legs), -1)
    tree = shapely.STRtree(shapes)
    sample, found = tree.query(points_at(along(stops, legs), session.tiling.crs), "intersects")
    cell[sample] = found
    if not all(len(tree.query(shape)) for shape in session.atlas["hexes"].geometry.iloc[rows]):
        return None
    at_towns = set(cell[::per_leg][session.tags("summer")["town"][rows]].tolist())
    chain: list[int] = []
    passed: dict[int, list[float]] = {}
    for here, leg in zip(cell[cell >= 0].tolist(), legs[cell >= 0].tolist(), strict=True):
        if here in chain:
            del chain[chain.index(here) + 1 :]
        else:
            # A traveller does not enter a qhex whose corner the line merely clips.
            while (
                len(chain) > 1
                and chain[-1] not in at_towns
                and shapes[chain[-2]].intersects(shapes[here])
            ):
                chain.pop()
            chain.append(here)
            passed[here] = []
        passed[here].append(leg)
    if len(chain) < 2:
        return None
    ends = np.array([*(np.median(passed[here]) for here in chain[1:-1]), legs[-1]])
    return ends, plain_rows(qhexes.iloc[chain[1:]], "qhexes")


def ground_of(session: Session, row: int) -> str:
    """Return the ground that a hex's own columns suggest."""
    return GROUNDS[session.once(_grounds)[row]]
