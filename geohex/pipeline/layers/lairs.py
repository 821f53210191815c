"""The rows of `sites` for dungeons, lairs and the ACs of other peoples (rules §6 and §8)."""

import numpy as np
import pandas as pd

from geohex.core.arrays import find, lookup
from geohex.core.dice import Dice
from geohex.core.units import Floats, Ints
from geohex.model.edits import Edits, positions
from geohex.model.hex_tags import choose, tags_at, tags_of
from geohex.model.rules import Rules
from geohex.pipeline.stage_order import Survey
from geohex.stages.land.lattice import INNER
from geohex.stages.people.place_names import make_names

_FORMS = np.array(["an open pit", "underground"], object)
_NAME_NUMBER = -2
"""Towns are named as number -1 of their hex, and hamlets from 0."""


def wild_sites(
    survey: Survey, layer: pd.DataFrame, edits: Edits, rules: Rules, dice: Dice
) -> tuple[dict[str, np.ndarray], Floats]:
    """Return the columns and the positions. `layer` is the finished `hexes` layer."""
    grid, wilds, lattice = survey.grid, rules.wilds, survey.borders.lattice
    inside = np.flatnonzero(grid.inside)
    keys, all_tags = grid.keys[inside], tags_of(layer, rules.tags)

    def words(table: str, rows: Ints) -> np.ndarray:
        return choose(rules.tables[table], tags_at(all_tags, rows), dice.uniform(table, keys[rows]))

    def spot(kind: str, rows: Ints) -> Floats:
        row = lattice.row[inside[rows]]
        luck = dice.uniform(f"{kind} site", keys[rows, None], np.arange(INNER))
        return lattice.at[row, np.where(lattice.is_dry[row, :INNER], luck, -1).argmax(axis=1)]

    is_wild = layer["habitation"].isin(["wilderness"]).to_numpy(bool)
    lairs = np.flatnonzero(is_wild & (dice.uniform("lair", keys) < wilds.lair_chance))
    is_enclave = is_wild & (dice.uniform("enclave", keys) < wilds.enclave_chance)
    enclaves = np.flatnonzero(is_enclave & (survey.cover.type[inside] < 3))
    adults = sum(
        dice.between(*span, "enclave people", keys[enclaves], number)
        for number, span in enumerate((rules.settlement.serfs, rules.settlement.elite))
    )

    given = edits.dungeons[~edits.dungeons["remove"].to_numpy(bool)]
    given = given[find(keys, given["key"].to_numpy()) >= 0]
    rolled = np.flatnonzero(survey.has_dungeon[inside])
    dungeons = np.append(rolled, find(keys, given["key"].to_numpy()))
    numbers = np.full(len(dungeons), _NAME_NUMBER)
    places = make_names(grid, survey.world.places, inside[dungeons], numbers, dice)
    names = np.array(
        [
            f"The {what or 'Dungeon'} of {place}"
            for what, place in zip(words("dungeons", dungeons), places, strict=True)
        ],
        object,
    )
    own = given["name"].astype(object)
    names[len(rolled) :] = np.where(own.notna(), own, names[len(rolled) :])
    sizes = np.array(wilds.dungeon_sizes, object)

    rows = np.concatenate([dungeons, lairs, enclaves])
    counts = [len(dungeons), len(lairs), len(enclaves)]
    dungeon = np.where(np.arange(len(rows)) < len(dungeons), np.arange(len(rows)), -1)
    columns = {
        "hex_id": grid.ids[inside[rows]],
        "kind": np.repeat(np.array(["dungeon", "lair", "enclave"], object), counts),
        "name": np.concatenate([names, words("lairs", lairs), words("enclaves", enclaves)]),
        "size": lookup(
            sizes[dice.between(0, len(sizes) - 1, "size", keys[dungeons])], dungeon, None
        ),
        "form": lookup(_FORMS[dice.between(0, 1, "form", keys[dungeons])], dungeon, None),
        "rumour": lookup(words("rumours", dungeons), dungeon, None),
        "population": np.append(
            np.full(len(rows) - len(enclaves), np.nan),
            np.round(adults * (1 + rules.settlement.children_share)),
        ),
        "is_secret": dungeon < 0,
    }
    at = [spot("dungeon", rolled), positions(given), spot("lair", lairs), spot("enclave", enclaves)]
    is_named = columns["name"].astype(bool)
    return {name: held[is_named] for name, held in columns.items()}, np.concatenate(at)[is_named]
