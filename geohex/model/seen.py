"""What the party has seen: all that stands in a revealed, noted or pinned hex. A rebuild keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, sqrt

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Ints
from geohex.geo.grids.grid import tiling_from, widened
from geohex.geo.shapes import line_ends, parts_of
from geohex.geo.sphere import normalised, to_lonlat
from geohex.model.atlas import Atlas
from geohex.model.edits import Edits, located, no_places, stored_keys, ticked
from geohex.model.excerpts import select
from geohex.model.rules import load_rules
from geohex.model.terms import CTV_KINDS, HAMLET_KINDS

RUMOURED = ("dungeon", "lair")
_GROUND_LAYERS = (
    "hexes",
    "fringes",
    "lakes",
    "rivers",
    "drainage_points",
    "rapids",
    "coast",
    "climate",
)


def _no_keys() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Seen:
    """The tables hold the old atlas's rows, as `located` gives them."""

    keys: Ints = field(default_factory=_no_keys)
    hamlets: pd.DataFrame = field(default_factory=no_places)
    towns: pd.DataFrame = field(default_factory=no_places)
    sites: pd.DataFrame = field(default_factory=no_places)
    road_steps: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))
    """The keys of each two neighbours that a routed road joined, in or near those hexes."""
    released: Ints = field(default_factory=_no_keys)
    """Hexes from which a row of `my_places` has been taken away. What it made must go with it."""
    heard_keys: Ints = field(default_factory=_no_keys)
    """Hexes that the rumours of a seen place can tell of. They keep their dungeons and lairs."""
    heard_sites: pd.DataFrame = field(default_factory=no_places)
    drawn_steps: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))
    """As `road_steps`, for the roads that the user drew."""
    turned_steps: Sequence[Ints] = (np.empty((0, 2), np.int64),) * 2
    """As the record has them: the steps added for these hexes' sake, and those withheld."""
    ground: dict[str, pd.DataFrame] = field(default_factory=dict)
    """The stored rows of `_GROUND_LAYERS` in those hexes, with the columns that the atlas's build made."""
    repainted: dict[str, Ints] = field(default_factory=dict)
    """For each column that can be painted, the hexes in which that has just been done or undone."""


def seen_keys(atlas: Atlas) -> Ints:
    """Return the keys of the hexes that are revealed, noted or pinned."""
    marks = located(atlas, "my_hexes")
    is_seen = ticked(marks["pinned"]) | ticked(marks["revealed"]) | marks["note"].notna()
    return stored_keys(atlas, marks["key"].to_numpy()[is_seen])


def read_seen(atlas: Atlas, edits: Edits, held: Ints | None = None) -> Seen:
    """Return what a rebuild with these edits must keep. Any `held` hexes count as the seen ones."""
    if not len(keys := seen_keys(atlas) if held is None else stored_keys(atlas, held)):
        return Seen()
    ids, made = tiling_from(atlas.record.grid).ids(keys), atlas.record.made
    ground = {
        name: select(atlas, name, [*made[name], "geometry"], hex_ids=ids)
        for name in _GROUND_LAYERS
        if name in made and name in atlas.layers
    }
    places, sites = located(atlas, "settlements", keys), located(atlas, "sites", keys)
    places, sites = places[places["key"].isin(keys)], sites[sites["key"].isin(keys)]
    sites = sites[sites["subkind"].isna()]  # The others come from `my_places` again.
    rows = edits.place_rows()
    withdrawn = [key for row, key in atlas.record.place_rows if [row, key] not in rows]
    heard = _within_earshot(atlas, places["key"].to_numpy())
    heard = np.setdiff1d(heard, [*keys, *withdrawn, *(key for _, key in rows)]).astype(np.int64)
    told = located(atlas, "sites", heard)
    return Seen(
        keys,
        places[places["kind"].isin(HAMLET_KINDS)],
        places[places["kind"].isin(CTV_KINDS)],
        sites,
        _routed_steps(atlas, keys),
        np.array(withdrawn, np.int64),
        heard,
        told[told["key"].isin(heard) & told["kind"].isin(RUMOURED) & told["subkind"].isna()],
        _steps(atlas, "drawn"),
        (_steps(atlas, "added"), _steps(atlas, "withheld")),
        ground,
        _repainted(atlas, edits, ground["hexes"]),
    )


def _steps(atlas: Atlas, kind: str) -> Ints:
    return np.array(atlas.record.road_steps.get(kind, ()), np.int64).reshape(-1, 2)


def _repainted(atlas: Atlas, edits: Edits, stored: pd.DataFrame) -> dict[str, Ints]:
    keys = tiling_from(atlas.record.grid).keys_of(stored["hex_id"].to_numpy(object))
    repainted: dict[str, Ints] = {}
    for column, paint in edits.paints().items():
        now = stored[column].set_axis(keys).reindex(paint.index).to_numpy(object, na_value=None)
        cleared = [key for key, _ in atlas.record.applied.get(column, ()) if key not in paint.index]
        repainted[column] = np.array(
            [*paint.index[now != paint.to_numpy(object)], *cleared], np.int64
        )
    return repainted


def _within_earshot(atlas: Atlas, keys: Ints) -> Ints:
    """Return the hexes on the map that rumours in these can tell of."""
    rules = load_rules(atlas.record.rules).arrival
    if not (rules.rumours and len(keys)):
        return _no_keys()
    # Rumours go by the straight line, and a ring of hexes is nearest at the middle of its sides.
    rings = ceil(max(rules.dungeon_hexes, rules.rumour_hexes) * 2 / sqrt(3))
    return stored_keys(atlas, widened(tiling_from(atlas.record.grid), np.unique(keys), rings))


def _routed_steps(atlas: Atlas, keys: Ints) -> Ints:
    tiling = tiling_from(atlas.record.grid)
    # A road that is kept runs on to its town, and no road is longer than its cost allows.
    near = widened(tiling, keys, int(atlas.record.rules["roads"]["max_cost_hexes"]))
    borders = select(
        atlas, "borders", ["hex_id", "neighbour_id", "has_road"], hex_ids=tiling.ids(near)
    )
    roads = select(atlas, "roads", ["geometry"], hex_ids=tiling.ids(near))
    joined = borders[ticked(borders["has_road"])]
    ends = (tiling.keys_of(joined[name].to_numpy(object)) for name in ("hex_id", "neighbour_id"))
    inner = np.column_stack(list(ends))
    # `borders` stops at the map's edge. A road that leaves the map ends on that edge.
    lines = parts_of(roads.geometry.to_numpy(), 1)[0]
    at, _, (first, last) = line_ends(lines[shapely.length(lines) > 0], tiling.crs)
    end, inward = at[np.append(first, last)], at[np.append(first + 1, last - 1)]
    outer = np.column_stack(
        [tiling.keys_at(*to_lonlat(normalised(end + way * (inward - end)))) for way in (0.1, -0.1)]
    )
    steps = np.sort(
        np.vstack([inner, outer[~np.isin(outer[:, 1], stored_keys(atlas, outer[:, 1]))]]), axis=1
    )
    drawn = {tuple(step) for step in _steps(atlas, "drawn").tolist()}
    return steps[np.array([tuple(step) not in drawn for step in steps.tolist()], bool)]
