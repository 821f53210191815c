"""Where each of the user's own rules holds, and what it does there."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from geohex.core.units import Bools, Ints, Texts
from geohex.errors import GeohexError, did_you_mean
from geohex.model.conditions import columns_in, holds
from geohex.model.rules import Rules
from geohex.model.schema import LAYERS
from geohex.stages.land.result import Land
from geohex.stages.land.vegetation import vegetation_types

Columns = Callable[[], Mapping[str, Any]]
"""Returns the columns that are known so far, over the whole grid. It is called only if a rule needs them."""


class HouseRuling:
    """A rule is judged once, just before the first thing that it changes."""

    def __init__(self, rules: Rules, size: int) -> None:
        self._rules, self._size = rules, size
        self._holds: dict[str, Bools] = {}

    def codes(self, column: str, columns: Columns) -> Ints:
        """Return what the rules set a column to, as indexes into its choices, or -1."""
        chosen, choices = np.full(self._size, -1), LAYERS["hexes"].columns[column].choices
        for name, where in self._judged(column, columns).items():
            chosen[where] = choices.index(getattr(self._rules.house[name], column))
        return chosen

    def plant(self, land: Land, columns: Columns, given: Ints) -> tuple[Land, Ints]:
        """Return the land with the rules' vegetation, and every choice: theirs, under the `given` ones."""
        chosen = np.where(land.surface.is_land, self.codes("vegetation", columns), -1)
        chosen = np.where((given >= 0) & land.surface.is_land, given, chosen)
        vegetation = np.where(chosen >= 0, chosen, land.cover.vegetation)
        kind = vegetation_types(vegetation, self._rules.vegetation)
        return replace(land, cover=replace(land.cover, vegetation=vegetation, type=kind)), np.where(
            given >= 0, given, chosen
        )

    def hamlet_factors(self, columns: Columns) -> dict[str, tuple[Bools, float]]:
        """Return where each rule scales the chance of hamlets, and by how much."""
        judged = self._judged("hamlets", columns)
        return {
            f"house rule {name}": (where, self._rules.house[name].hamlets or 0)
            for name, where in judged.items()
        }

    def listed(self, columns: Columns) -> dict[str, Texts]:
        """Return the columns `house_rules` and `tags`."""
        house, tags = self._rules.house, dict[str, Bools]()
        for name, where in self._judged("tag", columns).items():
            tag = str(house[name].tag)
            tags[tag] = where | tags.get(tag, False)
        return {
            "house_rules": self._lists({name: self._holds[name] for name in house}),
            "tags": self._lists(tags),
        }

    def _lists(self, masks: dict[str, Bools]) -> Texts:
        texts = np.full(self._size, "", object)
        for name, where in masks.items():
            texts[where] += f",{name}"
        return np.array(
            [text[1:] or None for text in texts] if masks else [None] * self._size, object
        )

    def _judged(self, effect: str, columns: Columns) -> dict[str, Bools]:
        due = {
            name: rule
            for name, rule in self._rules.house.items()
            if getattr(rule, effect) is not None
        }
        known = columns() if due.keys() - self._holds.keys() else {}
        for name, rule in due.items():
            if name in self._holds:
                continue
            for column in set(columns_in(rule.where)) - known.keys():
                if column in LAYERS["hexes"].columns:
                    raise GeohexError(
                        f"house.{name} cannot set {effect} by {column}, which is worked out later. "
                        "Use another column."
                    )
                cure = (
                    did_you_mean(column, known)
                    or " Put text in 'quotes', or make the column with `layer`."
                )
                raise GeohexError(f"house.{name}: the hexes have no column {column}.{cure}")
            try:
                self._holds[name] = holds(rule.where, known, self._size)
            except TypeError:
                raise GeohexError(
                    f"house.{name}: {rule.where!r} mixes text with numbers. Compare like with like."
                ) from None
        return {name: self._holds[name] for name in due}
