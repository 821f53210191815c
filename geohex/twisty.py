"""Twisty lines, as plain functions on shapely geometry in any flat coordinates.

Each takes `roll`, a function from a die's sides to its face, so real dice can be used. North is +y.

>>> from shapely import LineString
>>> faces = iter([1, 5])
>>> river = twist_river(LineString([(0, 0), (16, 0)]), lambda sides: next(faces))
>>> [(round(x, 1), round(y, 1)) for x, y in river.line.coords]
[(0.0, 0.0), (4.0, 0.0), (6.0, 3.5), (8.0, 6.9), (16.0, 0.0)]
"""

import math
import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

import shapely
from shapely import LineString, Point, Polygon
from shapely.ops import substring

__all__ = [
    "Roll",
    "Twist",
    "dice",
    "twist_coast",
    "twist_edge",
    "twist_river",
    "twist_road",
    "twist_tongue",
]

Roll = Callable[[int], int]
Lengths = Literal["four", "d4", "half d4"]
Fits = Callable[[LineString], bool]

OBSTACLES = (
    "bog",
    "crag",
    "ravine",
    "thicket",
    "landslip",
    "sinkholes",
    "barrow field",
    "beast's den",
)
_TRIES = 12


@dataclass
class Twist:
    """A twisted line, and what its dice put beside it."""

    line: LineString
    marks: list[tuple[str, Point]] = field(default_factory=list)
    """What causes each bend or stands at it: "high ground", an obstacle, "hamlet", "dead end"…"""
    branches: list[LineString] = field(default_factory=list)
    """Tributaries or side roads, drawn towards the line."""
    lakes: list[Polygon] = field(default_factory=list)
    water: shapely.Geometry | None = None
    """The ground that a river fills. A road fills none."""


def dice(seed: int | str = 0) -> Roll:
    """Return dice that always give the same faces for one seed."""
    stream = random.Random(seed)
    return lambda sides: int(stream.random() * sides) + 1


def twist_river(
    line: LineString,
    roll: Roll,
    *,
    hex_size: float | None = None,
    lengths: Lengths = "four",
    lakes: bool = False,
    meets_water: bool = False,
    within: shapely.Geometry | None = None,
) -> Twist:
    """Twist a river. Higher ground causes each bend.

    `hex_size` is a sixteenth of the line unless given. With `lakes`, a roll that points straight
    back makes a lake. With `meets_water`, the river widens at its end. Rolls that would make the
    line cross itself or leave `within` are rolled again, and after 12 tries it is left as it was.
    """
    size = hex_size or line.length / 16
    twist, bends = twist_line(
        line, roll, size, lengths, "lake" if lakes else "ignore", _inside(within)
    )
    twist.marks += [("high ground", ahead) for _, ahead in bends]
    mouth = [shapely.get_point(twist.line, -1).buffer(size)] if meets_water else []
    twist.water = shapely.union_all([twist.line.buffer(size / 2), *twist.lakes, *mouth])
    return twist


def twist_road(
    line: LineString,
    roll: Roll,
    *,
    hex_size: float | None = None,
    lengths: Lengths = "four",
    dead_ends: bool = False,
    obstacles: Sequence[str] = OBSTACLES,
    within: shapely.Geometry | None = None,
) -> Twist:
    """Twist a road. At each bend, a d8 names the obstacle, and a d6 may put people there.

    With `dead_ends`, a roll that points straight back ends the road. See `twist_river` for the rest.
    """
    twist, bends = twist_line(
        line,
        roll,
        hex_size or line.length / 16,
        lengths,
        "end" if dead_ends else "ignore",
        _inside(within),
    )
    for bend, ahead in bends:
        twist.marks.append((obstacles[roll(len(obstacles)) - 1], ahead))
        if (face := roll(6)) <= 3:
            twist.marks.append(("outpost" if face == 3 else "hamlet", bend))
    return twist


def twist_tongue(
    line: LineString,
    roll: Roll,
    *,
    hex_size: float | None = None,
    within: shapely.Geometry | None = None,
) -> Polygon:
    """Return a tongue of one terrain that reaches along a line. Two twists give it a varying width."""
    size = hex_size or line.length / 16
    first, second = (
        twist_line(line, roll, size, "half d4", "ignore", _inside(within))[0].line for _ in range(2)
    )
    between = shapely.make_valid(Polygon([*first.coords, *second.coords[::-1]]))
    tongue = shapely.union_all([first, second, between]).buffer(size / 2)
    pieces = shapely.get_parts(tongue if within is None else tongue.intersection(within))
    return max(pieces, key=lambda piece: piece.area)


def twist_edge(
    line: LineString,
    roll: Roll,
    *,
    hex_size: float | None = None,
    tongues: Collection[int] = (),
    within: shapely.Geometry | None = None,
) -> LineString:
    """Twist the edge between two terrains: 2d12 and 2d4 for each of its segments.

    `tongues` numbers, from 0, the segments that a tongue leaves from. These stay straight.
    """
    corners = list(line.coords)
    pieces = [LineString(corners[k : k + 2]) for k in range(len(corners) - 1)]
    return _twist_pieces(pieces, roll, hex_size, tongues, within)


def twist_coast(
    coast: LineString, roll: Roll, *, hex_size: float, within: shapely.Geometry | None = None
) -> LineString:
    """Twist a coast as an edge, 16 hexes at a time along its curve. A closed coast stays closed."""
    count = max(round(coast.length / hex_size / 16), 3 if coast.is_closed else 1)
    pieces = [substring(coast, k / count, (k + 1) / count, normalized=True) for k in range(count)]
    return _twist_pieces(pieces, roll, hex_size, (), within)


def twist_line(
    line: LineString,
    roll: Roll,
    hex_size: float,
    lengths: Lengths,
    back: Literal["ignore", "lake", "end"],
    fits: Fits,
) -> tuple[Twist, list[tuple[Point, Point]]]:
    """The rule itself. Also returns each bend, with the spot straight ahead that it turned from."""
    if not line.length:
        return Twist(line), []
    xy = shapely.get_coordinates(line).tolist()
    if len(xy) == 2:
        kept = [xy[0], [(3 * a + b) / 4 for a, b in zip(*xy, strict=True)]]
    else:
        kept = shapely.get_coordinates(substring(line, 0, 0.25, normalized=True)).tolist()
    for _ in range(_TRIES):
        points, bends, branches, ponds, is_dead = list(kept), [], [], [], False
        heading = math.degrees(math.atan2(kept[-1][0] - kept[-2][0], kept[-1][1] - kept[-2][1]))
        for _ in range(2):
            here, (bearing, turn) = points[-1], _clock(roll, heading)
            while turn == 6 and back != "end":
                if back == "lake" and here not in ponds:
                    ponds.append(here)
                bearing, turn = _clock(roll, heading)
            if is_dead := turn == 6:
                break
            length = hex_size * (
                4 if lengths == "four" else roll(4) / (1 if lengths == "d4" else 2)
            )
            if turn >= 4:
                branches.append([_toward(here, bearing, length), here])
            elif turn:
                bends.append((here, _toward(here, heading, hex_size)))
            heading = heading if turn >= 4 else bearing
            points.append(_toward(here, heading, length))
        twisted = shapely.linestrings(points if is_dead else [*points, xy[-1]])
        if twisted.is_simple and fits(twisted):
            joins = [b for b in map(LineString, branches) if not b.crosses(twisted) and fits(b)]
            marks = [("dead end", Point(points[-1]))] if is_dead else []
            lakes = [Point(pond).buffer(hex_size) for pond in ponds]
            return Twist(twisted, marks, joins, lakes), [
                (Point(at), Point(ahead)) for at, ahead in bends
            ]
    return Twist(line), []


def _twist_pieces(
    pieces: list[LineString],
    roll: Roll,
    hex_size: float | None,
    straight: Collection[int],
    within: shapely.Geometry | None,
) -> LineString:
    inside = _inside(within)
    for number, piece in enumerate(pieces):
        if number not in straight:
            others = shapely.MultiLineString(pieces[:number] + pieces[number + 1 :])

            def fits(new: LineString, others: shapely.Geometry = others) -> bool:
                return inside(new) and new.relate_pattern(others, "FF*******")

            pieces[number] = twist_line(
                piece, roll, hex_size or piece.length / 16, "d4", "ignore", fits
            )[0].line
    return LineString([pieces[0].coords[0], *(xy for piece in pieces for xy in piece.coords[1:])])


def _clock(roll: Roll, heading: float) -> tuple[float, int]:
    """Roll a direction. Return its bearing, and how many hours it is from the heading."""
    bearing = 30.0 * roll(12)
    return bearing, round(abs((bearing - heading + 180) % 360 - 180) / 30)


def _toward(start: list[float], bearing: float, length: float) -> list[float]:
    return [
        start[0] + length * math.sin(math.radians(bearing)),
        start[1] + length * math.cos(math.radians(bearing)),
    ]


def _inside(within: shapely.Geometry | None) -> Fits:
    return (lambda line: True) if within is None else within.covers
