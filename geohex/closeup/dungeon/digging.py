"""The rooms of each level and the ways between them. The unit is one square of the grid.

A level is a lattice of slots, each with a room or none. A passage keeps to the two slots that it
joins, so none crosses another, and every level has the same lattice, so a stair goes straight down.
"""

from dataclasses import dataclass
from itertools import accumulate, product
from random import Random
from typing import NamedTuple

import numpy as np
import shapely

from geohex.core.dice import Dice
from geohex.core.noise import smooth_noise
from geohex.geo.shapes import rounded
from geohex.play.arrival.wording import one_of

Slot = tuple[int, int]
"""A column and a row of the lattice."""


class Form(NamedTuple):
    """How a kind of place is dug. A choice that is listed twice is twice as likely."""

    shapes: str
    doors: str
    is_regular: bool = False
    """Its rooms stand in line."""
    roughness: float = 0
    """How far a wall strays, in squares."""


FORMS = {
    "halls": Form("box box box box octagon round cross", "door door door locked arch portcullis"),
    "temple": Form("box box octagon round cross apse apse", "door arch arch locked", True),
    "tomb": Form(
        "box box box niches niches cross octagon apse", "door door locked portcullis", True
    ),
    "mine": Form("gallery gallery drifts drifts cave box", "arch passage passage door", False, 0.2),
    "caves": Form("cave", "passage", False, 0.45),
    "pit": Form("cave box gallery round", "passage passage arch door", False, 0.2),
}
_SLOT_SQUARES = (9, 10, 11, 12)
_LOOP_CHANCE = 0.45


@dataclass(frozen=True)
class Room:
    number: int
    level: int
    slot: Slot
    kind: str
    """Its shape, or "pit"."""
    box: tuple[int, int, int, int]
    floor: shapely.Polygon

    @property
    def middle(self) -> tuple[float, float]:
        """The centre of its middle square."""
        west, south, east, north = self.box
        return (west + east) // 2 + 0.5, (south + north) // 2 + 0.5


class Way(NamedTuple):
    """A passage with its door, or one end of a stair. `at` is where its symbol stands."""

    start: Room
    end: Room
    kind: str
    at: tuple[float, float]
    floor: shapely.Geometry | None = None


class Dug(NamedTuple):
    """Room 1 is the way in, by the `porch`. Every level lies within `size`."""

    rooms: list[Room]
    ways: list[Way]
    porch: shapely.Geometry
    size: tuple[int, int]


def dig(forms: list[str], has_pit: bool, is_small: bool, luck: Random) -> Dug:
    """Return a level in each of the `forms`. A pit falls through them all."""
    across = 3 if is_small else 4
    edges = [[0, *accumulate(one_of(_SLOT_SQUARES, luck) for _ in range(across))] for _ in "xy"]
    core = [(1, 2), (1, 1)] if is_small else [(1, 2), (2, 2), (1, 1), (2, 1)]
    first = (1, across - 1)
    if has_pit:  # Its slot is the largest.
        edges = [[x + 4 * (n > at) for n, x in enumerate(edges[k])] for k, at in enumerate(core[0])]
        first = core[0]
    rooms: list[Room] = []
    ways: list[Way] = []
    above: dict[Slot, Room] = {}
    for level, name in enumerate(forms, 1):
        count = one_of((4, 5) if is_small else (9, 10, 11, 12), luck)
        slots = _grown([*dict.fromkeys([first] * (level == 1) + core)], count, across, luck)
        here = {}
        for slot in sorted(slots, key=lambda x: (level > 1 or x != first, -x[1], x[0])):
            is_pit = has_pit and slot == core[0]
            kind = "pit" if is_pit else one_of(FORMS[name].shapes.split(), luck)
            box = _box(slot, edges, kind, FORMS[name], luck)
            floor = _roughened(_floor(kind, box, luck), FORMS[name], level)
            here[slot] = Room(len(rooms) + 1, level, slot, kind, box, floor)
            rooms.append(here[slot])
        ways += _passages(here, slots, edges, FORMS[name], luck)
        ways += _stairs(above, here, ways, luck)
        above = here
    x, y = rooms[0].middle
    porch = shapely.box(x - 0.5, y, x + 0.5, y if has_pit else rooms[0].box[3] + 2)
    return Dug(rooms, ways, porch, (edges[0][-1] + 1, edges[1][-1] + 3))


def shuffled(things: list, luck: Random) -> list:
    return sorted(things, key=lambda _: luck.random())


def _beside(one: Slot, other: Slot) -> bool:
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1


def _grown(slots: list[Slot], count: int, across: int, luck: Random) -> list[Slot]:
    """Return `count` slots, each beside an earlier one."""
    while len(slots) < count:
        free = [(x, y) for x, y in product(range(across), repeat=2) if (x, y) not in slots]
        slots.append(one_of([x for x in free if any(_beside(x, y) for y in slots)], luck))
    return slots


def _box(
    slot: Slot, edges: list[list[int]], kind: str, form: Form, luck: Random
) -> tuple[int, int, int, int]:
    """Return where a room lies. The first column and row of its slot are left for passages."""
    low = [edges[axis][slot[axis]] + 2 for axis in (0, 1)]
    most = [edges[axis][slot[axis] + 1] - 1 - low[axis] for axis in (0, 1)]
    size = [one_of(range(3, room + 1), luck) for room in most]
    if kind == "gallery":
        size = [most[0], 3] if luck.random() < 0.5 else [3, most[1]]
    elif kind in ("cave", "drifts", "pit"):
        size = [room - (kind == "cave") * one_of((0, 0, 1, 2), luck) for room in most]
    elif kind != "box":
        size = [one_of(range(5, min(most) + 1, 2), luck)] * 2
    west, south = (
        start + ((room - 1) // 2 - (side - 1) // 2)
        if form.is_regular
        else start + one_of(range(room - side + 1), luck)
        for start, room, side in zip(low, most, size, strict=True)
    )
    return west, south, west + size[0], south + size[1]


def _floor(kind: str, box: tuple[int, int, int, int], luck: Random) -> shapely.Polygon:
    west, south, east, north = box
    x, y, radius = (west + east) / 2, (south + north) / 2, (east - west) / 2
    whole, disc = shapely.box(*box), shapely.Point(x, y).buffer(radius)
    if kind in ("cave", "pit"):
        turns = np.exp(2j * np.pi * np.arange(9) / 9)
        turns *= [1.15 - (0.1 if kind == "pit" else 0.4) * luck.random() for _ in turns]
        ring = np.column_stack([x + radius * turns.real, y + (north - y) * turns.imag])
        return shapely.Polygon(rounded(np.vstack([ring, ring[:1]]))) & whole
    if kind in ("niches", "drifts"):
        aisle = shapely.box(west + 1 + (kind == "drifts"), south, east - 1, north)
        bays = [
            shapely.box(west, row, east, row + 1)
            for row in range(south + (kind == "niches"), north, 2)
        ]
        return shapely.union_all([aisle, *bays])
    shapes = {
        "round": disc,
        "octagon": whole & shapely.Point(x, y).buffer(2 * radius - radius // 1.7, quad_segs=1),
        "cross": shapely.box(west, y - 1.5, east, y + 1.5)
        | shapely.box(x - 1.5, south, x + 1.5, north),
        "apse": disc | shapely.box(west, y, east, north),
    }
    return shapes.get(kind, whole)


def _roughened(floor: shapely.Geometry, form: Form, level: int) -> shapely.Geometry:
    if not form.roughness:
        return floor

    def moved(xy: np.ndarray) -> np.ndarray:
        noise = smooth_noise(np.stack([xy, xy + 99]) * 0.9, Dice(level), "rock")
        return xy + form.roughness * noise.T

    rough = shapely.transform(floor.segmentize(0.45), moved)
    return rough if rough.is_valid else floor


def _passages(
    rooms: dict[Slot, Room], slots: list[Slot], edges: list[list[int]], form: Form, luck: Random
) -> list[Way]:
    """Join each room to an earlier one, and then some to a second, which makes the loops.

    The last room has only a secret door, and so has one of the loops.
    """
    pairs: list[tuple[Slot, Slot]] = []
    spare: list[tuple[Slot, Slot]] = []
    for number, slot in enumerate(slots[1:], 1):
        first, *others = shuffled([x for x in slots[:number] if _beside(x, slot)], luck)
        pairs.append((first, slot))
        spare += [(other, slot) for other in others if slot != slots[-1]]
    loops = [
        x for n, x in enumerate(shuffled(spare, luck)) if n < 2 or luck.random() < _LOOP_CHANCE
    ]
    secret = [pairs[-1], *loops[1:2]]
    return [
        _passage(rooms[a], rooms[b], edges, form, (a, b) in secret, luck) for a, b in pairs + loops
    ]


def _passage(
    start: Room, end: Room, edges: list[list[int]], form: Form, is_secret: bool, luck: Random
) -> Way:
    axis = int(start.slot[0] == end.slot[0])
    gutter = edges[axis][max(start.slot[axis], end.slot[axis])] + 0.5

    def lane(room: Room) -> float:
        if room.kind != "box" or form.is_regular:
            return room.middle[1 - axis]
        return one_of(range(room.box[1 - axis], room.box[3 - axis]), luck) + 0.5

    out, back = lane(start), lane(end)
    is_onward = end.slot[axis] > start.slot[axis]
    door = start.box[2 + axis] + 0.5 if is_onward else start.box[axis] - 0.5
    along = [door, start.middle[axis], gutter, gutter, end.middle[axis]]
    at, *bends = np.column_stack([along, [out, out, out, back, back]])[:, :: 1 - 2 * axis]
    line = shapely.LineString(bends)
    floor = line.buffer(0.5, cap_style="square", join_style="mitre")
    if form.doors == "passage":
        line = shapely.LineString(rounded(shapely.get_coordinates(line.simplify(0).segmentize(4))))
        floor = line.buffer(0.65, quad_segs=3)
    kind = "secret" if is_secret else one_of(form.doors.split(), luck)
    return Way(start, end, kind, (at[0], at[1]), _roughened(floor, form, start.level))


def _stairs(
    above: dict[Slot, Room], below: dict[Slot, Room], ways: list[Way], luck: Random
) -> list[Way]:
    """Return both ends of two or three ways down. None is in a room behind a secret door."""
    hidden = {way.end.number for way in ways if way.kind == "secret"}
    shared = shuffled([slot for slot in above if slot in below], luck)
    shared.sort(
        key=lambda x: (below[x].kind != "pit", len(hidden & {above[x].number, below[x].number}))
    )
    stairs = []
    for number, slot in enumerate(shared[: one_of((2, 2, 3), luck)]):
        kind = "shaft" if number == 2 else "stair"
        for start, end, side in ((above[slot], below[slot], -1), (below[slot], above[slot], 1)):
            inner = start.floor.buffer(-0.6, join_style="mitre")
            corner = shapely.Point(np.add(start.middle, 9 * side))
            at = shapely.shortest_line(inner or start.floor, corner).coords[0]
            stairs.append(Way(start, end, kind, at))
    return stairs
