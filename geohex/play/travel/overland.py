"""The best way on foot, on horseback or by wagon, as the qhexes and rivers that it crosses."""

from collections.abc import Mapping

import numpy as np
import shapely

from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE, Bools, Floats, Ints, Texts
from geohex.geo.shapes import points_at
from geohex.geo.sphere import LONLAT, distance_km
from geohex.model.terms import CTV_KINDS, GROUNDS
from geohex.play.rows import plain_rows
from geohex.play.session import Session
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


def go_overland(session: Session, origin: int, goal: int, party: Party, fords: Fords) -> list[Step]:
    """Return the steps from one hex to another, or say what blocks the way."""
    hexes, travel = session.hexes, session.rules.travel
    for facts in (hexes[origin], hexes[goal]):
        if facts["surface"] != "land":
            raise NoWayError(f"Hex {facts['label']} is open {facts['surface']}.")
    borders = session.atlas["borders"]
    a, b = session.rows_of(borders["hex_id"]), session.rows_of(borders["neighbour_id"])
    can_walk = borders["can_walk"].to_numpy(bool, na_value=False)
    is_strait = _straits(session, a, b, ~can_walk)
    is_open = can_walk | is_strait
    borders, a, b, is_strait = borders[is_open], a[is_open], b[is_open], is_strait[is_open]
    at, on_road = stops_of(session), session.tags("summer")["road"]
    has_road = borders["has_road"].to_numpy(bool, na_value=False)
    has_road = has_road | is_strait & on_road[a] & on_road[b]
    straight = distance_km(at[a], at[b]) / KM_PER_MILE
    miles = np.where(is_strait, straight, borders["miles"].to_numpy(float, na_value=0))
    names = borders["river_name"].to_numpy(object, na_value=None)
    points = borders["river_points"].to_numpy(float, na_value=0)
    crossing = np.where(is_strait, "strait", _crossings(session, a, b, has_road, points, names))
    pairs = borders[["hex_id", "neighbour_id"]].to_numpy(object)

    ground = _grounds(session)
    per_mile = _qhexes_per_mile(session, ground)
    qhexes = miles * (per_mile[a] + per_mile[b]) / 2
    cost = qhexes * np.where(has_road, 1, travel.off_road_cost) + (crossing == "ford") + is_strait
    bridging = travel.usual_pace * travel.bridge_days["open"] if party.carpenter else CLOSED
    search = np.select(
        [crossing == "ford", crossing == "no ford"], [travel.ford_search_qhexes[party.by], bridging]
    )
    if fords:
        for index in np.flatnonzero(search):
            if serves(fords.get(frozenset(pairs[index])), party):
                search[index] = 0
    is_soft = np.zeros(len(a), bool)
    if party.by == "wagon":
        tags = session.tags("summer")
        is_packed = session.atlas["hexes"]["vegetation"].isin(travel.packed_ground).to_numpy(bool)
        is_packed = is_packed & ~tags["mountains"] & ~tags["marsh"]
        is_soft = ~has_road & ~(is_packed[a] & is_packed[b])
    cost += search + CLOSED * is_soft

    path = cheapest(np.append(a, b), np.append(b, a), np.tile(cost, 2), origin, goal)
    if path is None:
        raise NoWayError(
            f"Water, or the edge of the map, lies between hex {hexes[origin]['label']} and hex "
            f"{hexes[goal]['label']}.",
            WIDEN,
        )
    rows, legs = [origin, *np.append(b, a)[path].tolist()], np.array(path) % len(a)
    for leg, here, there in zip(legs, rows, rows[1:], strict=False):
        where = f"between hex {hexes[here]['label']} and hex {hexes[there]['label']}"
        if is_soft[leg]:
            raise NoWayError(
                f"No way by wagon: there is no road or packed ground {where}.",
                "A road drawn in my_roads would take a wagon.",
            )
        if cost[leg] >= CLOSED:
            raise NoWayError(
                f"No way through: the {names[leg] or 'river'} has no ford, bridge or ferry {where}."
            )

    stops = at[rows]
    ends, cells = _through_qhexes(session, rows, stops) or (even_legs(qhexes[legs]), [])
    ends, whole = _split_long(ends, miles[legs] / session.rules.qhexes.miles, travel.longest_move)
    steps = make_steps(rows, stops, miles[legs], ends)
    for number, step in enumerate(steps):
        step.cell = (
            cells[whole[number]]
            if cells
            else stand_in(session, step.row, GROUNDS[ground[step.row]])
        )
        step.on_road = bool(has_road[legs[max(int(np.ceil(ends[number])) - 1, 0)]])
    for number in np.flatnonzero(crossing[legs] != "")[::-1]:
        leg, middle = legs[number], np.array([number + 0.5])
        river = {
            "name": names[leg],
            "points": int(points[leg]),
            "crossing": str(crossing[leg]),
            "between": pairs[leg].tolist(),
        }
        step = Step(rows[number], along(stops, middle)[0], river=river)
        steps.insert(int(np.searchsorted(ends, middle[0])), step)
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
    at, towns = session.centres.copy(), session.atlas.layers.get("settlements")
    if towns is not None and len(towns := towns[towns["kind"].isin(CTV_KINDS)]):
        xy = shapely.get_coordinates(towns.geometry.to_numpy())
        at[session.rows_of(towns["hex_id"])] = session.vectors(xy)
    return at


def _through_qhexes(session: Session, rows: list[int], stops: Floats) -> tuple[Floats, list] | None:
    """Return how far along the way each of its qhexes lies, and their columns.

    None if the way leaves the qhexes of the atlas.
    """
    if (qhexes := session.atlas.layers.get("qhexes")) is None:
        return None
    hex_miles = session.atlas.record.grid["hex_miles"]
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
