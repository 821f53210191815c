"""Dungeons, lairs and the hamlets of other peoples."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geohex.core.arrays import find, lookup
from geohex.core.dice import Dice
from geohex.core.units import Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.model.edits import Edits, positions
from geohex.model.folklore import tradition_of, with_folklore
from geohex.model.hex_tags import choose, tags_at, tags_of
from geohex.model.rules import Rules
from geohex.model.seen import RUMOURED, Seen
from geohex.stages.land.lattice import INNER, Lattice
from geohex.stages.land.result import Land
from geohex.stages.people.cultures import Cultures
from geohex.stages.people.dungeons import fill_gaps
from geohex.stages.people.place_names import make_names
from geohex.stages.people.towns import Towns

_KINDS = ("dungeon", "lair", "enclave")
_NAME_NUMBER = -2
"""A dungeon's name is rolled as this number in its hex, apart from a town's and the hamlets'."""


@dataclass(frozen=True)
class Sites:
    """Rows of the `sites` layer, and their positions."""

    columns: dict[str, np.ndarray]
    at: Floats


def place_lairs(
    land: Land,
    towns: Towns,
    lattice: Lattice,
    layer: pd.DataFrame,
    cultures: Cultures,
    edits: Edits,
    rules: Rules,
    dice: Dice,
) -> Sites:
    """Return the sites of the region. `layer` is the finished `hexes` layer."""
    grid, wilds = land.grid, rules.wilds
    has_dungeon = fill_gaps(grid, land.surface.is_land, towns, edits.dungeons, wilds, dice)
    inside = np.flatnonzero(grid.inside)
    keys, is_earth = grid.keys[inside], land.coasts.is_known is None
    all_tags = tags_of(layer, rules.tags, year=cultures.year, is_earth=is_earth)

    def words(table: str, rows: Ints) -> np.ndarray:
        """Roll on a table, by the ground and the tales of each hex's people."""
        names, rolls = np.empty(len(rows), object), dice.uniform(table, keys[rows])
        for culture, own in cultures.among(inside[rows]):
            tradition = tradition_of(culture.lineage, wilds.creatures)
            tags = tags_at(all_tags, rows[own]) | {tradition: np.ones(len(own), bool)}
            local = with_folklore(rules.tables[table], table, tradition)
            names[own] = choose(local, tags, rolls[own])
        return names

    def spot(kind: str, rows: Ints) -> Floats:
        row = lattice.row[inside[rows]]
        luck = dice.uniform(f"{kind} site", keys[rows, None], np.arange(INNER))
        return lattice.at[row, np.where(lattice.is_dry[row, :INNER], luck, -1).argmax(axis=1)]

    is_wild = layer["habitation"].isin(["wilderness"]).to_numpy(bool)
    lairs = np.flatnonzero(is_wild & (dice.uniform("lair", keys) < wilds.lair_chance))
    is_enclave = is_wild & (dice.uniform("enclave", keys) < wilds.enclave_chance)
    enclaves = np.flatnonzero(is_enclave & ((land.cover.type < 3) & land.is_reached)[inside])
    adults = sum(
        dice.between(*span, "enclave people", keys[enclaves], number)
        for number, span in enumerate((rules.settlement.serfs, rules.settlement.elite))
    )

    given = edits.dungeons[~edits.dungeons["remove"].to_numpy(bool)]
    given = given[find(keys, given["key"].to_numpy()) >= 0]
    rolled = np.flatnonzero(has_dungeon[inside])
    dungeons = np.append(rolled, find(keys, given["key"].to_numpy()))
    numbers = np.full(len(dungeons), _NAME_NUMBER)
    places = make_names(cultures, inside[dungeons], keys[dungeons], numbers, dice)
    names = np.array(
        [
            f"The {what or 'Dungeon'} of {place}"
            for what, place in zip(words("dungeons", dungeons), places, strict=True)
        ],
        object,
    )
    own = given["name"].astype(object)
    names[len(rolled) :] = np.where(own.notna(), own, names[len(rolled) :])
    sizes, forms = np.array(wilds.dungeon_sizes, object), np.array(wilds.dungeon_forms, object)

    rows = np.concatenate([dungeons, lairs, enclaves])
    counts = [len(dungeons), len(lairs), len(enclaves)]
    dungeon = np.where(np.arange(len(rows)) < len(dungeons), np.arange(len(rows)), -1)
    columns = {
        "hex_id": grid.ids[inside[rows]],
        "kind": np.repeat(np.array(_KINDS, object), counts),
        "name": np.concatenate([names, words("lairs", lairs), words("enclaves", enclaves)]),
        "size": lookup(
            sizes[dice.between(0, len(sizes) - 1, "size", keys[dungeons])], dungeon, None
        ),
        "form": lookup(
            forms[dice.between(0, len(forms) - 1, "form", keys[dungeons])], dungeon, None
        ),
        "rumour": lookup(words("rumours", dungeons), dungeon, None),
        "population": np.append(
            np.full(len(rows) - len(enclaves), np.nan),
            np.round(adults * (1 + rules.settlement.children_share)),
        ),
        "is_secret": dungeon < 0,
    }
    at = [spot("dungeon", rolled), positions(given), spot("lair", lairs), spot("enclave", enclaves)]
    is_named = columns["name"].astype(bool)
    return Sites(
        {name: held[is_named] for name, held in columns.items()}, np.concatenate(at)[is_named]
    )


def with_seen_sites(grid: Grid, sites: Sites, edits: Edits, seen: Seen) -> Sites:
    """Return the sites, with each seen hex holding those that it had, or had heard of.

    A dungeon of the user's there takes the place of the old one, or removes it.
    """
    if not len(seen.keys):
        return sites
    aimed_at = np.append(edits.dungeons["key"].to_numpy(), seen.released)

    def is_kept(keys: Ints, kinds: np.ndarray) -> Bools:
        is_heard = np.isin(keys, seen.heard_keys) & np.isin(kinds, RUMOURED)
        return (np.isin(keys, seen.keys) | is_heard) & ~(
            (kinds == "dungeon") & np.isin(keys, aimed_at)
        )

    old = pd.concat([seen.sites, seen.heard_sites]) if len(seen.heard_sites) else seen.sites
    old = old[old["kind"].isin(_KINDS) & old["key"].isin(grid.keys[grid.inside])]
    old = old[is_kept(old["key"].to_numpy(), old["kind"].to_numpy(object))]
    fresh = ~is_kept(grid.tiling.keys_of(sites.columns["hex_id"]), sites.columns["kind"])
    columns = {
        name: np.append(values[fresh], old[name].to_numpy(object, na_value=None))
        for name, values in sites.columns.items()
    }
    return Sites(columns, np.concatenate([sites.at[fresh], positions(old)]))
