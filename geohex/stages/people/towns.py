"""Cities, towns and villages: real, the user's own, or invented."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from geohex.core.arrays import largest_in_group, lookup
from geohex.core.dice import Dice
from geohex.core.units import Bools, Floats, Ints, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.grids.search import highest_within
from geohex.model.edits import positions
from geohex.model.rules.model import TownRules
from geohex.model.schema import LAYERS
from geohex.model.terms import CTV_KINDS, NAVIGATIONS
from geohex.model.world import Places
from geohex.stages.land.lattice import INNER, Lattice
from geohex.stages.land.result import Land
from geohex.stages.water.coast_access import SEASONAL
from geohex.stages.water.result import Water

CITY, TOWN, VILLAGE = range(len(CTV_KINDS))


@dataclass(frozen=True)
class Towns:
    """One row for each CTV."""

    hex: Ints
    at: Floats
    name: Texts
    population: Floats
    kind: Ints
    evidence: Texts
    population_today: Floats
    name_today: Texts
    also_recorded: Texts
    """The other towns that were recorded in its hex."""

    @classmethod
    def new(
        cls, hexes: Ints, at: Floats, name: Texts, population: Floats, kind: Ints, evidence: str
    ) -> "Towns":
        """Return towns of which nothing else is known."""
        unknown = np.full(len(hexes), None)
        evidences = np.full(len(hexes), evidence, object)
        return cls(
            hexes, at, name, population, kind, evidences, unknown.astype(float), unknown, unknown
        )

    @classmethod
    def from_rows(cls, hexes: Ints, rows: pd.DataFrame) -> "Towns":
        """Return rows of `settlements`, which lie in `hexes`, as towns again."""
        rows = rows.reindex(columns=[*LAYERS["settlements"].columns, "lon", "lat"])
        texts = ("name", "evidence", "name_today", "also_recorded")
        numbers = ("population", "population_today")
        return cls(
            hex=hexes,
            at=positions(rows),
            kind=np.array([CTV_KINDS.index(kind) for kind in rows["kind"]], np.intp),
            **{name: rows[name].astype(object).to_numpy(object, na_value=None) for name in texts},
            **{name: rows[name].to_numpy(float, na_value=np.nan) for name in numbers},
        )

    def __len__(self) -> int:
        return len(self.hex)

    def where(self, keep: Any) -> "Towns":
        return Towns(*(getattr(self, field.name)[keep] for field in fields(self)))

    def under(self, others: "Towns") -> "Towns":
        """Return both, sorted by hex. Where they share a hex, the other one stands."""
        mine = self.where(~np.isin(self.hex, others.hex))
        both = Towns(
            *(np.concatenate([getattr(t, f.name) for t in (mine, others)]) for f in fields(self))
        )
        return both.where(np.argsort(both.hex))

    def mask(self, hexes: int, lowest_kind: int = VILLAGE) -> Bools:
        """Return the hexes that hold a CTV of at least this kind."""
        return np.bincount(self.hex[self.kind <= lowest_kind], minlength=hexes) > 0


def kind_by_population(population: Floats, rules: TownRules) -> Ints:
    """Return indexes into `CTV_KINDS`."""
    return np.select(
        [population >= rules.city_population, population >= rules.town_population],
        [CITY, TOWN],
        VILLAGE,
    )


def dominant(places: Places, hex_km: float, rules: TownRules) -> Places:
    """Return the real places that have no larger one near. No grid or region enters the choice."""
    return places.where(is_dominant(places, hex_km, rules.density, rules))


def is_dominant(places: Places, hex_km: float, density: Floats | float, rules: TownRules) -> Bools:
    """Return which places are large and lonely enough, at a `density` of towns."""
    # However large, a place this near another is one of its districts.
    spacing = np.maximum(
        (np.maximum(places.population, 1) / 1e5) ** -rules.spacing_exponent, rules.least_spacing
    )
    is_large = places.population * density >= max(rules.min_population_today, 1)
    return is_large & (
        places.isolation_km * np.sqrt(density) >= rules.spacing_hexes * hex_km * spacing
    )


def real_towns(grid: Grid, is_land: Bools, places: Places, rules: TownRules) -> Towns:
    """Return the places at pre-industrial sizes."""
    population = two_figures(rules.population_scale * places.population**rules.population_exponent)
    kind = kind_by_population(population, rules)
    towns = Towns.new(grid.locate(places.at), places.at, places.name, population, kind, "inferred")
    towns = replace(towns, population_today=places.population, name_today=places.name)
    return largest_in_each_hex(towns, is_land, places.population)


def given_towns(grid: Grid, is_land: Bools, places: Places, rules: TownRules) -> Towns:
    """Return the user's places, with a population or a kind made up from the other if missing."""
    kind = np.array([CTV_KINDS.index(k) if k else -1 for k in places.kind], dtype=np.intp)
    usual = np.array([rules.city_population, rules.town_population, rules.village_population])
    population = np.where(np.isnan(places.population), usual[kind], places.population)
    kind = np.where(kind < 0, kind_by_population(population, rules), kind)
    towns = Towns.new(grid.locate(places.at), places.at, places.name, population, kind, "yours")
    return largest_in_each_hex(towns, is_land, population)


def invent_towns(
    land: Land, water: Water, lattice: Lattice, pull: Floats, rules: TownRules, dice: Dice
) -> Towns:
    """Return unnamed towns on the best sites of their surroundings. `pull` adds to a site's score."""
    grid, cover, drainage, shores = land.grid, land.cover, water.drainage, water.shores
    worth, flows_to = rules.invented, drainage.flows_to
    carries_ships = drainage.navigation == NAVIGATIONS.index("ships")
    # Ships must be able to come up from below, for as far as a hex may look.
    sailed = carries_ships
    for _ in range(worth.sailed_hexes):
        sailed = carries_ships & lookup(sailed | (drainage.navigation < 0), flows_to, True)
    is_head = sailed & (np.bincount(flows_to[sailed] + 1, minlength=len(grid) + 1)[1:] == 0)
    score = (
        worth.per_river_point
        * np.minimum(drainage.points, worth.most_river_points)
        * ~drainage.is_wadi
        + worth.head_of_navigation * is_head
        + worth.shore * ((shores.kind >= 0) & (shores.kind != SEASONAL))
        + worth.arable * (cover.type == 1)
        + worth.delta * water.features["delta"]
        + worth.luck * dice.uniform("town", grid.keys)
        + pull
    )
    score[(cover.type == 0) | (cover.type == 3)] = -np.inf
    rings = round(min(rules.spacing_hexes / np.sqrt(max(rules.density, 1e-9)) + 0.1, 6))
    least = worth.min_score - np.log2(max(rules.density, 1e-99)) / 2
    hexes = np.flatnonzero((score >= least) & (score == highest_within(grid, score, rings)))

    rows = lattice.row[hexes]
    stream = (
        drainage.network.at[drainage.outlet[hexes]]
        if len(drainage.network)
        else grid.centres[hexes]
    )
    toward = np.where(drainage.outlet[hexes, None] >= 0, stream, grid.centres[hexes])
    closeness = np.einsum("npx,nx->np", lattice.at[rows, :INNER], toward)
    at = lattice.at[rows, np.where(lattice.is_dry[rows, :INNER], closeness, -1).argmax(axis=1)]
    doublings = np.minimum(
        (score[hexes] - worth.min_score) / worth.score_doubling, worth.most_doublings
    )
    population = two_figures(rules.village_population * 2**doublings)
    kind = kind_by_population(population, rules)
    return Towns.new(hexes, at, np.full(len(hexes), None), population, kind, "invented")


def named(towns: Towns, names: Texts) -> Towns:
    """Return the towns, with these names for the ones that have none."""
    return replace(towns, name=np.where(towns.name.astype(bool), towns.name, names))


def largest_in_each_hex(towns: Towns, is_land: Bools, size: Floats) -> Towns:
    largest = largest_in_group(towns.hex, size, len(is_land))
    return towns.where(largest[(largest >= 0) & is_land])


def two_figures(values: Floats) -> Floats:
    unit = 10 ** np.maximum(np.floor(np.log10(np.maximum(values, 1))) - 1, 0)
    return np.maximum(np.round(values / unit) * unit, 1)
