"""The names of the rivers, and the ports on them."""

import numpy as np
import pandas as pd

from earth_data.courses import Course
from earth_data.tables import read_table
from geohex.core.arrays import largest_in_group, lookup, named
from geohex.core.names import fold
from geohex.core.units import Bools, Ints, Texts
from geohex.geo.hydrology.matching import pairs_within, spread_downstream, spread_upstream
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.trees import downstream_of, waves
from geohex.geo.sphere import distance_km, to_vectors
from geohex.model.terms import NAVIGATIONS

_TO_PORT_KM = 15
_MOST_GROWTH, _GROWTH_KM2 = 1.6, 800
# The source runs some lines on below a meeting, where the river has another name.
_BELOW_MEETING = {
    ("Mur", "Drava"): "Drava",
    ("Ariège", "Garonne"): "Garonne",
    ("Vorma", "Glomma"): "Glomma",
    ("Vuoksa", "Svir"): "Neva",
    ("Kola", "Tuloma"): "Tuloma",
    ("Sartang", "Dulgalakh"): "Yana",
    ("Kheta", "Kotuy"): "Khatanga",
    ("Ingoda", "Onon"): "Shilka",
    ("Taoer", "Songhua"): "Songhua",
    ("Srepok", "Kong"): "Kong",
    ("Bafing", "Bakoy"): "Senegal",
    ("Ivindo", "Ogooué"): "Ogooué",
    ("Uele", "Mbomou"): "Ubangi",
    ("Kwilu", "Kwango"): "Kwango",
    ("Ruzizi", "Lukuga"): "Lukuga",
    ("Madre de Dios", "Beni"): "Beni",
    ("Neuquén", "Limay"): "Negro",
    ("Chico", "Chubut"): "Chubut",
}


def river_names(
    network: RiverNetwork, is_line: Bools, courses: list[Course], ends: Ints
) -> tuple[Texts, Ints]:
    """Return the names, and for each node the course that names it or -1. Natural Earth's come first.

    `is_line` marks its lines, and `ends` holds the first and the last node of each course.
    """
    known = _put_right(network, is_line)
    ways = [_own_way(network, course, *pair) for course, pair in zip(courses, ends, strict=True)]
    row = np.full(len(network), -1)
    # Larger rivers come later, and take back what a tributary was followed along.
    for index in np.argsort([network.area_km2[way].max(initial=0) for way in ways], kind="stable"):
        row[ways[index]] = index
    for way in (way for way, course in zip(ways, courses, strict=True) if course.overrules):
        node = way[0] if len(way) else -1
        while node >= 0 and known[node] and known[network.up[node]] == known[node]:
            known[node], node = None, network.up[node]
        known[[node, *way[:-1]]] = None
    is_known = known.astype(bool)
    row = spread_downstream(network, np.where(is_known, len(courses), row))
    # A name is not carried on through a lake or a meeting that makes quite another river of it.
    most_km2 = [_MOST_GROWTH * network.area_km2[way].max(initial=0) + _GROWTH_KM2 for way in ways]
    row[network.area_km2 > np.append(most_km2, [np.inf, np.inf])[row]] = -1
    row = spread_upstream(network, row)
    row[row == len(courses)] = -1
    return np.where(is_known, known, named([course.name for course in courses], row)), row


def _own_way(network: RiverNetwork, course: Course, first: int, last: int) -> Ints:
    """Return the nodes of a course, short of the larger river that it joins near its last waypoint."""
    nodes = [first]
    while nodes[-1] not in (last, -1):
        nodes.append(network.down[nodes[-1]])
    way = np.array(nodes if first >= 0 and nodes[-1] >= 0 else [], np.intp)
    is_near = distance_km(network.at[way], course.at[-1]) < 2 * course.within_km[-1]
    joins = is_near[1:] & (network.up[way[1:]] != way[:-1])
    joins &= network.area_km2[way[:-1]] > course.length_km**2 / 50
    return way[: joins.argmax() + 1] if joins.any() else way


def find_ports(network: RiverNetwork) -> tuple[pd.DataFrame, Ints]:
    """Return the table's ports that stand by a river of their name, and each node's port or -1.

    A node's port is the one upstream that took the largest craft, and of those the nearest.
    """
    ports = read_table("river_ports")
    ports["craft"] = ports["craft"].map(NAVIGATIONS.index)
    at = to_vectors(ports["lon"].to_numpy(), ports["lat"].to_numpy())
    nodes = np.flatnonzero(network.name.astype(bool))
    port, near, km = pairs_within(at, network.at[nodes], _TO_PORT_KM)
    pairs = zip(ports["river"][port], network.name[nodes[near]], strict=True)
    fits = np.array([fold(ours) == fold(mapped) for ours, mapped in pairs])
    quay = lookup(nodes[near], largest_in_group(np.where(fits, port, -1), -km, len(at)), -1)
    ports, quay = ports[quay >= 0].reset_index(drop=True), quay[quay >= 0]

    best, craft = np.full(len(network), -1), np.append(ports["craft"], -1)
    for index in np.lexsort((network.area_km2[quay], craft[:-1])):
        node = quay[index]
        while node >= 0:
            best[node], node = index, network.down[node]
    return ports, best


def _put_right(network: RiverNetwork, is_line: Bools) -> Texts:
    """Return the names, with each river's own below its meetings."""
    name = _carried_on(network, is_line)
    for (given, other), true in _BELOW_MEETING.items():
        meetings = network.down[(name == other) & (network.down >= 0)]
        meetings = meetings[name[meetings] == given]
        is_below = downstream_of(network.down, np.isin(np.arange(len(name)), meetings))
        name[is_below & (name == given)] = true
    return name


def _carried_on(network: RiverNetwork, is_line: Bools) -> Texts:
    """Return the names, with a river's kept through its lakes and down its delta's main arm."""
    name = network.name.copy()
    is_arm = pd.Series(name).str.contains("branch$", case=False, na=True).to_numpy() & is_line
    for wave in waves(network.down):
        below = network.down[wave]
        takes = is_arm[below] & (network.up[below] == wave) & name[wave].astype(bool)
        name[below[takes]] = name[wave[takes]]
    return name
