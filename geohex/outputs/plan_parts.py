"""Parts of a dungeon's plan: one level, or the rooms that the players have seen."""

from dataclasses import replace

import numpy as np
import shapely
from geopandas import GeoDataFrame

from geohex.core.units import M_PER_FT, Ints
from geohex.errors import GeohexError
from geohex.geo.shapes import only
from geohex.model.atlas import Atlas
from geohex.model.frames import frame
from geohex.model.layers import Layers
from geohex.model.terms import SQUARE_FT
from geohex.play.plans import rows_at

_GLIMPSE_M = SQUARE_FT * M_PER_FT
"""How far down a passage one sees from a room."""
NOTHING_SEEN = (
    "No room is marked as seen, so the players' plan is blank. "
    "Mark one in its file with `reveal`, or name some with `revealed_list`."
)


def is_dungeon(atlas: Atlas) -> bool:
    return atlas.record.plan.get("kind") == "dungeon"


def blank_warnings(atlas: Atlas) -> list[str]:
    return [NOTHING_SEEN] if is_dungeon(atlas) and atlas["rooms"].empty else []


def levels_of(atlas: Atlas) -> list[int]:
    return atlas["levels"]["level"].tolist()


def on_levels(atlas: Atlas, levels: list[int]) -> Atlas:
    """Return some levels of a dungeon, with only their own hexes."""
    if not is_dungeon(atlas):
        raise GeohexError("`level` is for the plan of a dungeon. Leave it out.")
    for level in sorted(set(levels) - set(levels_of(atlas)))[:1]:
        known = ", ".join(map(str, levels_of(atlas)))
        raise GeohexError(f"`level` {level}: this plan has no such level. Give one of {known}.")
    layers = {
        name: atlas[name][atlas[name]["level"].isin(levels)].reset_index(drop=True)
        for name in ("levels", "rooms", "doors", "walls", "fittings", "gates")
    }
    (width, height), (x, y) = (
        atlas.record.plan["level_m"],
        shapely.get_coordinates(layers["levels"].geometry).T,
    )
    box = shapely.box(
        x.min() - width / 2,
        y.min() - height,
        x.max() + width / 2,
        y.max() + 2 * SQUARE_FT * M_PER_FT,
    )
    hexes = atlas["hexes"]
    layers["hexes"] = hexes[hexes.intersects(box.buffer(-0.1))].reset_index(drop=True)
    shapes = only(np.array([box.buffer(width / 5, join_style="mitre") - box, box]), 2)
    layers["outline"] = frame("outline", {"kind": ["beyond", "hexagon"]}, shapes, atlas.crs)
    return replace(atlas, layers=atlas.layers | layers)


def _in_view(floors: GeoDataFrame, rooms: GeoDataFrame) -> GeoDataFrame:
    """Return the floors of some rooms, the passages between them, and the mouths of any others."""
    is_near, is_far = (floors[end].isin(rooms["number"]) for end in ("room", "to_room"))
    is_stub = (floors["to_room"].notna() & (is_near != is_far)).to_numpy(bool)
    ends = floors["room"].where(is_near, floors["to_room"])
    views = (
        rooms.set_index("number")
        .geometry[ends[is_stub]]
        .envelope.buffer(_GLIMPSE_M, join_style="mitre")
    )
    shapes = floors.geometry.to_numpy().copy()
    shapes[is_stub] = only(shapely.intersection(shapes[is_stub], views.to_numpy()), 2)
    floors = floors.assign(room=ends, to_room=floors["to_room"].mask(is_stub))
    return floors.set_geometry(shapes, crs=floors.crs)[
        (is_near | is_far) & ~shapely.is_empty(shapes)
    ]


def seen_rooms(known: Atlas, hex_rows: Ints) -> Atlas:
    """Return the rooms at some hexes of a plan without secrets, and what can be seen from them."""
    rooms, doors = known["rooms"], known["doors"]
    rooms = rooms[np.isin(np.arange(len(rooms)), rows_at(known, "rooms", hex_rows))]
    seen = rooms["number"].tolist()
    doors = doors[doors["from_room"].isin(seen)]
    doors = doors.assign(
        to_room=doors["to_room"].where(doors["to_room"].isin(seen)),
        kind=doors["kind"].replace("locked", "door"),
    )
    gates = known["gates"][: None if 1 in seen else 0]
    parts = {"rooms": rooms, "doors": doors, "gates": gates}
    parts |= {name: _in_view(known[name], rooms) for name in ("walls", "fittings")}
    layers = Layers(
        dict(known.layers) | {x: table.reset_index(drop=True) for x, table in parts.items()}
    )
    return on_levels(
        replace(known, layers=layers), rooms["level"].unique().tolist() or levels_of(known)[:1]
    )
