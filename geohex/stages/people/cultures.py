"""The culture of each hex, and the patches in which cultures hold another world."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import pandas as pd

from geohex.core.dice import Dice
from geohex.core.noise import smooth_noise
from geohex.core.units import EARTH_RADIUS_KM, Floats, Ints, Texts
from geohex.geo.sphere import normalised, to_lonlat
from geohex.model.climate import ClimateMap
from geohex.model.cultures import Culture, load_culture
from geohex.model.invented_peoples import BRANCHES, FAMILIES, people_name
from geohex.model.rules import Rules
from geohex.model.rules.cultures import OwnCulture

_SUITED = {
    "cold": ("Norse", "Finnic", "Baltic", "Russian", "Gaelic", "Tibetan", "Algonquian"),
    "temperate": (
        *("Anglo-Saxon", "Celtic", "Roman", "Greek", "German", "Slavic", "French"),
        *("Hungarian", "Japanese", "Korean", "Chinese", "Georgian"),
    ),
    "dry": ("Arab", "Persian", "Amazigh", "Turkic", "Egyptian", "Mesopotamian", "Mongol"),
    "tropical": ("South Indian", "Malay", "Khmer", "Yoruba", "Swahili", "Maya", "Mande"),
}
_COLD_WINTER_C, _COLD_SUMMER_C = -6, 14
_FAMILY_PATCHES = 2.5
"""The lands of a family of invented peoples are about so many patches across."""


@dataclass(frozen=True)
class Cultures:
    """`name` runs over the hexes. Empty land has one too, for the sake of its dungeons."""

    name: Texts
    own: Mapping[str, OwnCulture]
    year: int
    faith: Texts = field(default_factory=lambda: np.empty(0, object))
    """Of each hex's countryside. It is empty where only names are wanted."""
    family: Texts = field(default_factory=lambda: np.empty(0, object))
    """The wider religion of that faith, such as Christian."""

    def among(self, hexes: Ints) -> Iterator[tuple[Culture, Ints]]:
        """Yield each culture of these hexes, with the positions in `hexes` that have it."""
        codes, names = pd.factorize(self.name[hexes])
        for code, name in enumerate(names):
            yield load_culture(name, self.own, self.year), np.flatnonzero(codes == code)


def scatter_cultures(
    at: Floats, climate: ClimateMap, hex_km: float, rules: Rules, dice: Dice
) -> Texts:
    """Return a culture for each unit vector of another world: one that suits its patch's heartland."""
    own, patch_km = rules.cultures, rules.settlement.culture_hexes * hex_km
    if everywhere := [name for name, culture in own.items() if culture.parts == "*"]:
        return np.full(len(at), everywhere[-1], object)
    at = at * EARTH_RADIUS_KM / patch_km
    at += 0.2 * np.column_stack([smooth_noise(2.5 * at, dice, f"march {i}") for i in range(3)])
    cells, patch = np.unique(_nearest_cells(at, dice), axis=0, return_inverse=True)
    hearts = _hearts(cells, dice)
    lon, lat = to_lonlat(normalised(hearts))
    heartland = climate.at(lon, lat, np.zeros(len(cells)))
    family = heartland.koppen().astype("U1")
    is_cold = (heartland.coldest_c < _COLD_WINTER_C) | (heartland.warmest_c < _COLD_SUMMER_C)
    zones = np.select(
        [family == "A", family == "B", is_cold], ["tropical", "dry", "cold"], "temperate"
    )
    homelands = _nearest_cells(hearts / _FAMILY_PATCHES, dice)
    families = dice.between(0, FAMILIES - 1, "family of peoples", *homelands.T)
    names, rolls = [], dice.uniform("culture", *cells.T)
    for zone, kin, roll in zip(zones.tolist(), families.tolist(), rolls, strict=True):
        pool = [name for name, c in own.items() if zone in (c.climates or ())]
        if not pool and rules.settlement.peoples == "earth":
            pool = [*_SUITED[zone]]
        pool = pool or [people_name(kin, zone, branch) for branch in range(BRANCHES)]
        names.append(pool[int(roll * len(pool))])
    return np.array(names, object)[patch.ravel()]


def _hearts(cells: Ints, dice: Dice) -> Floats:
    """Return one point inside each unit cube."""
    return cells + 0.2 + 0.6 * dice.uniform("heartland", *cells.T[..., None], np.arange(3))


def _nearest_cells(at: Floats, dice: Dice) -> Ints:
    corner = np.floor(at - 0.5).astype(np.int64)
    cells = np.stack([corner + step for step in product((0, 1), repeat=3)])
    gaps = [((_hearts(cell, dice) - at) ** 2).sum(axis=1) for cell in cells]
    return cells[np.argmin(gaps, axis=0), np.arange(len(at))]
