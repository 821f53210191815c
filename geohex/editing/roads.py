"""Drawing and removing a road, as rows of `my_roads`."""

from itertools import pairwise
from typing import Annotated

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.units import KM_PER_DEGREE, Floats, Ints
from geohex.editing.edit import Edit, Help
from geohex.editing.spots import dry_ground
from geohex.errors import GeohexError
from geohex.geo.shapes import cut_corners, lines_through, parts_of, points_at, vectors_of
from geohex.geo.sphere import LONLAT, distance_km, normalised
from geohex.model.atlas import Atlas
from geohex.model.edits import ticked
from geohex.model.steps import Step
from geohex.model.terms import CTV_KINDS
from geohex.play.lookup import find_place
from geohex.play.session import Session
from geohex.play.travel.overland import stops_of
from geohex.play.travel.paths import cheapest

_AT_THE_GATE_KM = 0.2

Side = frozenset[int]
"""The rows of two neighbouring hexes."""


def edit_road(
    atlas: Atlas, *through: str, remove: Annotated[bool, Help("Take it away.")] = False
) -> Edit:
    """Draw a road through two or more places, by the easiest ground, or `remove` the one there. Rebuild."""
    session = Session.of(atlas)
    found = [find_place(atlas, place) for place in through]
    if len({place.row for place in found}) < 2:
        raise GeohexError("A road joins two or more hexes. Give its ends, and any places between.")
    way = [found[0].row]
    for start, end in pairwise(found):
        way += _way(session, start.row, end.row, by_road=remove)
    paved, spots = _paved(session), {place.row: place.at for place in found if place.at is not None}
    ends = " to ".join(f"hex {session.hexes[row]['label']}" for row in (way[0], way[-1]))
    sides = [Side(pair) for pair in pairwise(way)]
    step = Step()
    wanted = set(sides) - (_rub_out(step, session, set(sides)) if remove else paved)
    stretches = _stretches(way, wanted)
    lines = [_line(session, rows, None if remove else spots) for rows in stretches]
    if not remove:
        lines += _spurs(session, spots)
        if not lines:
            raise GeohexError(
                f"A road runs from {ends} already. For another, give a place to go by."
            )
    if lines:
        shape = shapely.multilinestrings(parts_of(np.concatenate(lines), 1)[0])
        step.append("my_roads", GeoDataFrame({"remove": [remove]}, geometry=[shape], crs=LONLAT))
    step.what = f"{'Removed the' if remove else 'Drew a'} road from {ends}."
    return Edit(step, [place.note for place in found])


def _ends(session: Session, borders: pd.DataFrame) -> tuple[Ints, Ints]:
    return session.rows_of(borders["hex_id"]), session.rows_of(borders["neighbour_id"])


def _paved(session: Session) -> set[Side]:
    borders = session.atlas["borders"]
    return set(
        map(Side, np.column_stack(_ends(session, borders[ticked(borders["has_road"])])).tolist())
    )


def _way(session: Session, start: int, end: int, *, by_road: bool) -> list[int]:
    """Return the hexes after `start`. Two of land with water between them get a causeway."""
    borders = session.atlas["borders"]
    a, b = _ends(session, borders)
    is_land = (session.atlas["hexes"]["surface"] == "land").to_numpy(bool)
    is_open = ticked(borders["has_road" if by_road else "can_walk"])
    is_open |= np.isin(a, [start, end]) & np.isin(b, [start, end]) & (not by_road)
    is_open &= is_land[a] & is_land[b]
    miles, climb_ft = (borders[name].to_numpy(float, na_value=0) for name in ("miles", "climb_ft"))
    cost = (1 + miles + climb_ft / session.rules.roads.climb_ft_per_mile)[is_open]
    here, there = np.append(a[is_open], b[is_open]), np.append(b[is_open], a[is_open])
    if (edges := cheapest(here, there, np.tile(cost, 2), start, end)) is None:
        labels = " and ".join(f"hex {session.hexes[row]['label']}" for row in (start, end))
        raise GeohexError(
            f"No road joins {labels}. Give two places on one road."
            if by_road
            else f"No land joins {labels}. For a causeway, give two neighbouring hexes of land."
        )
    return there[edges].tolist()


def _stretches(way: list[int], wanted: set[Side]) -> list[list[int]]:
    stretches: list[list[int]] = []
    for here, there in pairwise(way):
        if Side((here, there)) in wanted:
            if not stretches or stretches[-1][-1] != here:
                stretches.append([here])
            stretches[-1].append(there)
    return stretches


def _line(session: Session, rows: list[int], spots: dict[int, Floats] | None) -> np.ndarray:
    """Go by the middle of each side, so as to clip no other hex. With no `spots`, straight."""
    centres = session.centres[rows]
    if spots is None:
        return lines_through(centres, np.zeros(len(rows), int), LONLAT)
    at: Floats = np.empty((2 * len(rows) - 1, 3))
    at[::2] = [spots[row] if row in spots else _stop(session, row) for row in rows]
    at[1::2] = normalised(centres[1:] + centres[:-1])
    line = np.zeros(len(at), int)
    for _ in range(2):
        at, line = cut_corners(at, line)
    return lines_through(at, line, LONLAT)


def _spurs(session: Session, spots: dict[int, Floats]) -> list[np.ndarray]:
    """Return a short road to each spot that its hex's road passes by.

    A new road goes through the spot, so there the spur joins it to the old one.
    """
    spurs, crs = [], session.tiling.crs
    for row, spot in spots.items():
        cell, point = session.atlas["hexes"].geometry.iloc[row], points_at(spot[None], crs)[0]
        roads = shapely.union_all(
            shapely.intersection(session.atlas["roads"].geometry.to_numpy(), cell)
        )
        has_town = session.hexes[row]["habitation"] in CTV_KINDS
        is_town = has_town and distance_km(stops_of(session)[row], spot) <= _AT_THE_GATE_KM
        if roads.length and not is_town:
            ends = vectors_of(np.array([shapely.shortest_line(roads, point)]), crs)
            if distance_km(*ends) > _AT_THE_GATE_KM:
                spurs.append(lines_through(ends, np.zeros(2, int), LONLAT))
    return spurs


def _stop(session: Session, row: int) -> Floats:
    """Return a hex's town, a point on its road, or else a dry point in it."""
    atlas, dry = session.atlas, dry_ground(session.atlas, row)
    places = atlas["settlements"][atlas["settlements"]["hex_id"] == session.hexes[row]["hex_id"]]
    towns = places[places["kind"].isin(CTV_KINDS)]
    roads = shapely.union_all(shapely.intersection(atlas["roads"].geometry.to_numpy(), dry))
    if len(towns):
        point = towns.geometry.iloc[0]
    elif roads.length:
        point = shapely.get_point(shapely.shortest_line(roads, dry.centroid), 0)
    else:
        point = dry.point_on_surface()
    return vectors_of(np.array([point]), session.tiling.crs)[0]


def _rub_out(step: Step, session: Session, sides: set[Side]) -> set[Side]:
    """Cut the user's own roads where they cross the sides. Return those that no other road crosses."""
    roads = session.atlas["my_roads"].to_crs(LONLAT)
    for row_id, shape in roads.geometry[~ticked(roads["remove"])].items():
        lines = parts_of(np.array([shape], object), 1)[0]
        cut = [_without(session, line, sides) for line in lines]
        if any(pieces is not None for pieces in cut):
            left = [
                x
                for line, pieces in zip(lines, cut, strict=True)
                for x in ([line] if pieces is None else pieces)
            ]
            if left:
                shapes = [shapely.multilinestrings(left)]
                step.update("my_roads", GeoDataFrame(geometry=shapes, index=[row_id], crs=LONLAT))
            else:
                step.delete("my_roads", [row_id])
    row_of = {key: row for row, key in enumerate(session.keys.tolist())}
    drawn = session.atlas.record.road_steps.get("drawn", ())
    return {Side(row_of.get(key, -1) for key in pair) for pair in drawn}


def _without(
    session: Session, line: shapely.LineString, sides: set[Side]
) -> list[shapely.LineString] | None:
    """Return what is left of a line in degrees, or None if it crosses none of the sides."""
    xy = shapely.get_coordinates(
        shapely.segmentize(line, session.tiling.hex_km / 40 / KM_PER_DEGREE)
    )
    rows = pd.Index(session.keys).get_indexer(session.tiling.keys_at(*xy.T))
    crossings = np.flatnonzero(rows[1:] != rows[:-1])
    is_cut = np.array([Side(rows[n : n + 2].tolist()) in sides for n in crossings], bool)
    if not is_cut.any():  # A spur goes with the road of its hex.
        return [] if not len(crossings) and any(rows[0] in side for side in sides) else None
    # Each crossing owns the line from the middle of one hex's stretch to the middle of the next's.
    bounds = [0, *(crossings[1:] + crossings[:-1] + 1) // 2, len(xy) - 1]
    kept = [xy[a : b + 1] for (a, b), cut in zip(pairwise(bounds), is_cut, strict=True) if not cut]
    joined = shapely.line_merge(shapely.MultiLineString([part for part in kept if len(part) > 1]))
    return list(shapely.get_parts(joined))
