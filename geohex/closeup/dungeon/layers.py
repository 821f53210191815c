"""A floor plan as layers. Its levels lie side by side, in metres from the dungeon's own position."""

import math
from collections import defaultdict
from itertools import product

import numpy as np
import shapely

from geohex.closeup.dungeon.digging import Room, dig
from geohex.closeup.dungeon.stocking import Stock, Story, stock
from geohex.closeup.small_atlas import Rows, Sketch
from geohex.core.units import M_PER_FT
from geohex.model.terms import SQUARE_FT
from geohex.play.arrival.wording import Teller, sentence

_HEX_SQUARES = 4
"""Small enough that no two rooms have their middles in one hex."""
_BETWEEN_LEVELS = 4
_OVERLAP = 0.05
"""How far a passage runs on into a room, in squares, so that no seam shows."""


def dungeon_sketch(story: Story, teller: Teller) -> Sketch:
    forms, is_small = [level.form for level in story.levels], story.kind != "dungeon"
    dug = dig(forms, story.has_pit, is_small, teller.about("digging").luck)
    across, square_m = math.ceil(math.sqrt(len(forms))), SQUARE_FT * M_PER_FT
    (width, height), rows = dug.size, defaultdict[str, Rows](list)

    def add(layer: str, level: int, shape: shapely.Geometry, **columns: object) -> None:
        down, right = divmod(level - 1, across)
        corner = right * (width + _BETWEEN_LEVELS), -down * (height + _BETWEEN_LEVELS)
        shape = shapely.transform(shape, lambda xy: (xy + corner) * square_m)
        rows[layer].append({"level": level, "geometry": shape, **columns})

    squares = _chequers(width, height)
    for room, contents in zip(dug.rooms, stock(dug, story, teller), strict=True):
        told = {name: getattr(contents, name) for name in ("name", "text", "secret", "treasure")}
        add("rooms", room.level, room.floor, number=room.number, **told)
        floor = room.floor | dug.porch if room.number == 1 and dug.porch.area else room.floor
        add("walls", room.level, floor, room=room.number, is_secret=False)
        parts = {"passage": dug.porch} if floor is not room.floor else {}
        parts["squares"] = squares & floor
        for kind, shape in (parts | _features(room, contents)).items():
            add("fittings", room.level, shape, kind=kind, room=room.number, is_secret=False)
    for start, end, kind, at, floor in dug.ways:
        common = {"to_room": end.number, "is_secret": kind == "secret"}
        goes = None if floor else "down" if end.level > start.level else "up"
        add(
            "doors",
            start.level,
            shapely.Point(at),
            from_room=start.number,
            kind=kind,
            goes=goes,
            **common,
        )
        if floor:
            between = floor - (start.floor | end.floor).buffer(-_OVERLAP)
            add("walls", start.level, between, room=start.number, **common)
            for part, shape in (("passage", between), ("squares", squares & between)):
                add("fittings", start.level, shape, kind=part, room=start.number, **common)
    way_in = dug.rooms[0].middle[0], dug.rooms[0].box[3] + (1.5 if dug.porch.area else -0.5)
    add("gates", 1, shapely.Point(way_in), name="Way in", kind="entrance")
    for depth, level in enumerate(story.levels, 1):
        holder = ", ".join(filter(None, [level.holder, level.aim]))
        secret = sentence(": ".join(filter(None, [level.what, holder])))
        title = shapely.Point(width / 2, height)
        add(
            "levels",
            depth,
            title,
            name=f"Level {depth}",
            form=level.form,
            secret=None if is_small else secret,
        )

    size_m = width * square_m, height * square_m
    tops = shapely.get_coordinates([row["geometry"] for row in rows["levels"]])
    half_m, (west, south), (east, north) = size_m[0] / 2, tops.min(axis=0), tops.max(axis=0)
    sheet = shapely.box(west - half_m, south - size_m[1], east + half_m, north + 2 * square_m)
    about = {
        "kind": "dungeon",
        "level_m": size_m,
        "text": [],
        "secret": [*map(sentence, story.lines)],
    }
    return Sketch(story.name, about, rows, sheet, _HEX_SQUARES * square_m)


def _chequers(width: int, height: int) -> shapely.MultiPolygon:
    """Return every second square. Their outlines are the whole grid."""
    x, y = np.array([xy for xy in product(range(width), range(height)) if sum(xy) % 2]).T
    return shapely.multipolygons(shapely.box(x, y, x + 1, y + 1))


def _features(room: Room, contents: Stock) -> dict[str, shapely.Geometry]:
    """Return a room's water, pit or pillars."""
    west, south, east, north = room.box
    if room.kind == "pit":
        return {"pit": room.floor.buffer(-1.6)}
    if contents.is_wet:
        pool = room.floor.buffer(-0.9).buffer(0.3 if room.kind == "cave" else 0)
        return {"water": pool if pool.area > 4 else room.floor}
    if "pillar" in contents.text or (room.kind == "box" and min(east - west, north - south) >= 6):
        xs = np.linspace(west + 1, east - 1, max((east - west) // 2, 2)).round()
        spots = shapely.multipoints([*product(xs, (south + 1, north - 1))])
        return {"pillars": spots.buffer(0.25, quad_segs=3) & room.floor}
    return {}
