"""What every question of play starts from: an atlas, its rules and its dice."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from geohex.core.arrays import find, lookup
from geohex.core.dice import Dice
from geohex.core.units import Floats, Ints
from geohex.errors import GeohexError
from geohex.geo.grids.grid import tiling_from
from geohex.geo.grids.tiling import Tiling
from geohex.geo.sphere import LONLAT, project, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.hex_tags import Tags, tags_of
from geohex.model.options import rule_sets
from geohex.model.rules import Rules, load_rules
from geohex.play.campaign.found import as_known
from geohex.play.rows import Facts, PlainRows

_RuleSet = str | os.PathLike[str] | dict[str, Any]
HouseRules = _RuleSet | Sequence[_RuleSet] | None
_Made = TypeVar("_Made")


@dataclass(frozen=True)
class Session:
    """Each layer is read and indexed once, however many hexes are asked about."""

    atlas: Atlas
    rules: Rules
    dice: Dice

    @classmethod
    def of(cls, atlas: Atlas, seed: int | None = None, rules: HouseRules = None) -> "Session":
        """Use the atlas's own seed and rules, unless others are given."""
        dice = Dice(atlas.record.seed if seed is None else seed)
        return cls(atlas, load_rules(atlas.record.rules, rule_sets(rules)), dice)

    @cached_property
    def tiling(self) -> Tiling:
        return tiling_from(self.atlas.record.grid)

    @cached_property
    def hexes(self) -> PlainRows:
        return PlainRows(self.atlas["hexes"], "hexes")

    @cached_property
    def keys(self) -> Ints:
        return self.tiling.keys_of(self.atlas["hexes"]["hex_id"].to_numpy())

    @cached_property
    def centres(self) -> Floats:
        return to_vectors(*self.atlas["hexes"][["lon", "lat"]].to_numpy(float).T)

    @cached_property
    def neighbours(self) -> Ints:
        """The row beyond each side of each hex, or -1."""
        order = np.argsort(self.keys)
        return lookup(order, find(self.keys[order], self.tiling.neighbours(self.keys)), -1)

    @cached_property
    def _ids(self) -> pd.Index:
        return pd.Index(self.atlas["hexes"]["hex_id"].to_numpy(object))

    @cached_property
    def _cache(self) -> dict[object, Any]:
        return {}

    def tags(self, season: str) -> Tags:
        """Return the tags of every hex."""
        if season not in self._cache:
            record, hexes = self.atlas.record, self.atlas["hexes"]
            self._cache[season] = tags_of(
                hexes,
                self.rules.tags,
                season,
                year=record.year,
                is_earth=record.is_earth,
            )
        return self._cache[season]

    def once(self, make: Callable[["Session"], _Made]) -> _Made:
        """Return what `make` makes of this session, working it out only the first time."""
        if make not in self._cache:
            self._cache[make] = make(self)
        return self._cache[make]

    def held(self, layer: str, row: int) -> list[Facts]:
        """Return the rows of a layer that lie in a hex."""
        if layer not in self._cache:
            table = as_known(self.atlas, layer)
            homes = self.rows_of(table["hex_id"])
            order = np.argsort(homes, kind="stable")
            starts = homes[order].searchsorted(np.arange(len(self.hexes) + 1)).tolist()
            self._cache[layer] = PlainRows(table.iloc[order], layer), starts
        rows, starts = self._cache[layer]
        return [rows[number] for number in range(starts[row], starts[row + 1])]

    def rows_of(self, ids: pd.Series) -> Ints:
        """Return the row of each `hex_id`, or -1."""
        return self._ids.get_indexer(ids.to_numpy(object, na_value=""))

    def row_of(self, hex_id: str) -> int:
        """Return the row of a hex that a party is in or bound for."""
        if hex_id not in self._ids:
            raise GeohexError(
                f"my_party names a hex, {hex_id}, that is not on this map. Mend or delete its row."
            )
        return int(self._ids.get_loc(hex_id))

    def vectors(self, xy: Floats) -> Floats:
        """Return unit vectors for coordinates on the map."""
        return to_vectors(*project(xy[:, 0], xy[:, 1], self.tiling.crs, LONLAT))


def roll(dice: Dice, sides: int, purpose: str, *keys: int) -> int:
    """Roll one die."""
    return int(dice.between(1, sides, purpose, *keys))


def check_range(option: str, value: float, least: int, most: int) -> None:
    """Refuse a number outside its limits."""
    if not least <= value <= most:
        shown = str(value).removesuffix(".0")
        raise GeohexError(f"`{option}` {shown} is out of range. Give {least:,} to {most:,}.")


def checked_name(option: str, name: str) -> str:
    """Return a name on one line, or refuse it."""
    name = " ".join(name.split())
    if not 0 < len(name) <= 200:
        raise GeohexError(f"{option} is {'too long' if name else 'blank'}. Give 1 to 200 letters.")
    return name
