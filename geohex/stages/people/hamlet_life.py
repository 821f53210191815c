"""What a hamlet has of its culture: a building, a head, a faith and a crop."""

import re

import numpy as np
import pandas as pd

from geohex.core.dice import Dice
from geohex.core.units import Floats, Ints, Texts
from geohex.model.climate import Climate
from geohex.model.cultures import Culture
from geohex.model.rules.model import SettlementRules
from geohex.stages.land.result import Land
from geohex.stages.land.vegetation import CODE
from geohex.stages.people.cultures import Cultures
from geohex.stages.people.place_names import make_names, pick, spell, whole_names

_RANKS = ("near", "remote", "far")
_HOUSES = {
    "Christian": re.compile("church|chapel|abbey|priory|minster|friary|convent|kirk|mission"),
    "Muslim": re.compile("mosque|dervish|medrese|madrasa|türbe|zawiya|ribat|sufi|minaret", re.I),
}
"""The buildings that only people of one religion put up."""
_MILDEST_WINTER_C = {"olives": 16, "grapes": 18, "apples": 12}
"""These do not fruit where the coldest month is warmer."""
_COUNTRY = {
    "north": ("tundra", "evergreen_forest", "snowfield", "bog"),
    "tropics": ("rainforest", "jungle", "swamp"),
    "desert": ("semi_desert", "erg", "barren_rock"),
}


def enliven(
    hamlets: pd.DataFrame,
    land: Land,
    cultures: Cultures,
    distance: Floats,
    rules: SettlementRules,
    dice: Dice,
) -> pd.DataFrame:
    """Return the hamlets with their `name`, `structure`, `head`, `culture`, `faith` and `crop`."""
    hexes, number = hamlets["hex"].to_numpy(np.intp), hamlets["number"].to_numpy(np.intp)
    keys, is_outpost = land.grid.keys[hexes], hamlets["kind"].to_numpy() == "outpost"
    rank = np.searchsorted(rules.remote_distances, distance[hexes], "right")
    # A hex's hamlets take their buildings in turn from the list, so that each has another.
    start, turn = dice.uniform("structure", keys), hamlets.groupby("hex").cumcount().to_numpy()
    structure, head, crop = np.empty((3, len(hexes)), object)
    family = cultures.family[hexes]

    def build(rows: Ints, choices: list[str]) -> None:
        structure[rows] = pick(choices, start[rows], turn[rows])

    for culture, rows in cultures.among(hexes):
        for religion in set(family[rows]):
            for level, name in enumerate(_RANKS):
                fits = (rank[rows] == level) & (family[rows] == religion)
                build(rows[fits], _built_by(religion, culture.choices(name)))
        build(rows[is_outpost[rows]], culture.choices("outposts"))
        head[rows] = _heads(culture, keys[rows], number[rows], rules, dice)
        luck = dice.uniform("crop", keys[rows], number[rows])
        crop[rows] = _crops(culture.choices("crops"), land.climate[hexes[rows]], luck, rules)
    for country, ranks in rules.structures.items():
        is_there = _countries(land, hexes, is_outpost, hamlets["lat"].to_numpy()) == country
        for level, choices in enumerate(ranks):
            build(np.flatnonzero(is_there & (rank == level)), choices)
    names = make_names(cultures, hexes, keys, number, dice)
    peoples = {"culture": cultures.name[hexes], "faith": cultures.faith[hexes]}
    return hamlets.assign(name=names, structure=structure, head=head, crop=crop, **peoples)


def _built_by(religion: str, buildings: list[str]) -> list[str]:
    """Return the buildings less those of other religions, unless that would leave none."""
    others = [houses for family, houses in _HOUSES.items() if family != religion]
    return [x for x in buildings if not any(houses.search(x) for houses in others)] or buildings


def _heads(culture: Culture, keys: Ints, number: Ints, rules: SettlementRules, dice: Dice) -> Texts:
    def named(key: str) -> Texts:
        patterns, weights = whole_names(culture, key)
        return spell(patterns, dice, "head", keys, number, weights=weights)

    titles = pick(culture.choices("titles"), dice.uniform("title", keys, number))
    men = named("people")
    women = named("women") if culture.lists["women"] else men
    is_woman = dice.uniform("head's sex", keys, number) < rules.women_heads
    heads = []
    for title, man, woman, may_be_hers in zip(titles, men, women, is_woman, strict=True):
        his, _, hers = title.partition("/")
        is_hers = hers and (may_be_hers or not his)
        heads.append(f"{woman}, the {hers}" if is_hers else f"{man}, the {his}")
    return np.array(heads, object)


def _crops(crops: list[str], climate: Climate, luck: Floats, rules: SettlementRules) -> Texts:
    """Return one of the crops that each climate allows; where it allows none, the last."""
    needs = np.array([rules.crop_needs.get(crop, (-np.inf,) * 3) for crop in crops])
    has = np.column_stack([climate.coldest_c, climate.warmest_c, climate.year_mm])
    has_winter = climate.coldest_c[:, None] <= [_MILDEST_WINTER_C.get(x, np.inf) for x in crops]
    fitting = ((has[:, None] >= needs).all(axis=2) & has_winter).cumsum(axis=1)
    index = (fitting <= (luck * fitting[:, -1])[:, None]).sum(axis=1)
    return np.array(crops, object)[index.clip(max=len(crops) - 1)]


def _countries(land: Land, hexes: Ints, is_outpost: np.ndarray, lat: Floats) -> Texts:
    """Return the key of `settlement.structures` under which each hamlet falls."""
    vegetation = land.cover.vegetation[hexes]
    is_mountain = land.terrain.labels["mountains"][hexes] | (vegetation == CODE["high_mountains"])
    fits = {"outpost": is_outpost, "mountains": is_mountain} | {
        name: np.isin(vegetation, [CODE[kind] for kind in kinds])
        for name, kinds in _COUNTRY.items()
    }
    fits["tropics"] |= (np.abs(lat) < 20) & ~fits["desert"]
    return np.select(list(fits.values()), list(fits), "farmland")
