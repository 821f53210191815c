"""The Earth's recorded roads, and the tracks over its passes."""

import numpy as np

from geohex.geo.sphere import to_vectors
from geohex.model.terms import ROAD_RANKS
from geohex.model.world import Ways
from geohex.sources.earth.history.notation import is_current
from geohex.sources.earth.tables import read_table

Stage = tuple[str, float, float]
"""A place on a road: its name, longitude and latitude."""


def load_ways(year: int | None) -> Ways:
    """Return the roads of a year, after a track over each pass that was open by then.

    A pass opens with the first road that crosses it, and its track runs between that road's stages
    on either side. Without a year, every pass is open and no road is recorded.
    """
    passes = known_passes()
    tracks: dict[str, tuple[str, list[Stage]]] = {}
    roads, unopened = [], set()
    for row in read_table("roads"):
        is_road = year is not None and is_current(row, year)
        crossed = [name for name in row["stages"].split(";") if name in passes]
        stages = stages_of(row, passes) if is_road or crossed else []
        if is_road:
            roads.append((row["name"], row["rank"], stages))
        if year is not None and year < int(row["from"]):
            unopened.update(crossed)
            continue
        for name in crossed:
            place = stages.index(passes[name])
            tracks.setdefault(name, (row["rank"], stages[max(place - 1, 0) : place + 2]))
    for name, summit in passes.items():
        if name not in unopened:
            tracks.setdefault(name, ("lane", [summit]))
    names, ranks, chains = zip(*((None, *x) for x in tracks.values()), *roads, strict=True)
    places, lon, lat = zip(*(stage for chain in chains for stage in chain), strict=True)
    return Ways(
        at=to_vectors(np.array(lon), np.array(lat)),
        way=np.repeat(np.arange(len(chains)), [len(chain) for chain in chains]),
        pass_name=np.array([name if name in passes else None for name in places], object),
        name=np.array(names, object),
        rank=np.array([ROAD_RANKS.index(rank) for rank in ranks]),
    )


def known_passes() -> dict[str, Stage]:
    """Return the named passes, as stages."""
    rows = (row for row in read_table("peaks") if row["kind"] == "pass")
    return {row["name"]: (row["name"], float(row["lon"]), float(row["lat"])) for row in rows}


def stages_of(road: dict[str, str], passes: dict[str, Stage]) -> list[Stage]:
    """Return the stages of a row of `roads.csv`."""
    return [passes.get(text) or _stage(text) for text in road["stages"].split(";")]


def _stage(text: str) -> Stage:
    name, lat, lon = text.rsplit(" ", 2)
    return name, float(lon), float(lat)
