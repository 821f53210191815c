"""What a hex is like, as tags, and the rows of a table that fit them."""

import re
from collections.abc import Mapping
from functools import cache, reduce
from operator import and_, or_
from typing import Any

import numpy as np
import pandas as pd

from geohex.core.units import Bools, Floats, Texts
from geohex.errors import GeohexError
from geohex.model.climate import extremes_c, lists_month
from geohex.model.rules.play import Table, TagRules
from geohex.model.terms import CTV_KINDS, SEASONS, TOPOGRAPHIES, VEGETATIONS
from geohex.model.world_parts import WORLD_TAGS, parts_at, parts_off_earth

Tags = Mapping[str, Bools]

_WARMTH = {"spring": 0.45, "summer": 1, "autumn": 0.55, "winter": 0}
_CLIMATE = (
    "high_water",
    "low_water",
    "tropical",
    "sultry",
    "polar",
    "old_world",
    "hot",
    "cool",
    "freezing",
)
_YEAR = "the year"
"""Kept among the masks for the tags `since_1500` and the like. No tag has a space."""


def check_season(season: str) -> str:
    """Return the season's name, or refuse it."""
    name = {"fall": "autumn"}.get(season.lower(), season.lower())
    if name not in SEASONS:
        raise GeohexError(f"`season` {season} is no season. Use {', '.join(SEASONS)}.")
    return name


def celsius_of(hexes: pd.DataFrame, season: str) -> Floats:
    """Return the mean of a local season's middle month."""
    coldest_c, warmest_c = extremes_c(hexes)
    return coldest_c + _WARMTH[season] * (warmest_c - coldest_c)


def tags_of(
    hexes: pd.DataFrame,
    rules: TagRules,
    season: str = "summer",
    *,
    year: int | None = None,
    is_earth: bool = True,
) -> dict[str, Bools]:
    """Return a mask over the rows of the `hexes` layer for each tag, in a local season."""

    def among(column: str, *values: object) -> Bools:
        return hexes[column].isin(values).to_numpy(bool)

    def number(column: str) -> Floats:
        return hexes[column].to_numpy(float, na_value=0)

    def listed(column: str, words: tuple[str, ...]) -> dict[str, Bools]:
        codes, texts = pd.factorize(hexes[column])
        lists = [text.split(",") for text in texts.tolist()] + [[]]
        return {word: np.array([word in held for held in lists])[codes] for word in words}

    tags = listed("vegetation", VEGETATIONS) | listed("topography", TOPOGRAPHIES)
    tags |= listed("water_features", ("marsh",))
    tags |= {name: np.full(len(hexes), name == season) for name in SEASONS}
    lat, is_land, is_wadi = np.abs(number("lat")), among("surface", "land"), number("is_wadi") > 0
    celsius = celsius_of(hexes, season)
    is_tropical = lat < rules.tropical_latitude
    is_arid = among("vegetation", *rules.arid)
    is_arid = is_arid | tags["barren_rock"] & (lat < rules.arid_rock_latitude)
    is_cold = (celsius < rules.freezing_celsius) | tags["snowfield"]
    is_farmed = number("farmed_fraction") >= rules.farmed_share
    when = year or rules.usual_year
    tags[_YEAR] = np.full(len(hexes), when)
    if is_earth:
        tags |= _place_on_earth(number("lon"), number("lat"), rules, when)
    else:
        tags |= parts_off_earth(extremes_c(hexes)[0], is_arid)
        tags |= dict.fromkeys(("livestock", "old_world"), np.ones(len(hexes), bool))

    month = (3 * SEASONS.index(season) + 3 + 6 * (number("lat") < 0)) % 12 + 1

    tags |= {
        "mountains": tags["mountains"]
        | tags["high_mountains"]
        | among("ruggedness", "mountainous"),
        "land": is_land,
        "water": ~is_land,
        "sea": among("surface", "sea"),
        "offshore": among("surface", "sea") & (number("land_fraction") == 0),
        "woods": among("vegetation", *rules.woods),
        "arid": is_arid,
        "wet": tags["marsh"] | among("vegetation", *rules.wet),
        "high": number("elev_ft") >= rules.high_ft,
        "river": (number("river_points") >= rules.river_points) & ~is_wadi,
        "wadi": is_wadi,
        "high_water": lists_month(hexes["high_water_months"], month),
        "low_water": lists_month(hexes["low_water_months"], month),
        "shore": among("shore", "sea", "lake"),
        "seashore": among("shore", "sea"),
        "lakeshore": among("shore", "lake"),
        "tidal": among("coast_access", "tidal"),
        "cliffs": among("coast_access", "difficult"),
        "tropical": is_tropical,
        "sultry": is_tropical & (extremes_c(hexes)[1] >= rules.sultry_celsius),
        "polar": lat >= rules.polar_latitude,
        "hot": (celsius + rules.arid_extra_celsius * is_arid >= rules.hot_celsius) & ~is_cold,
        "cool": (celsius < rules.cool_celsius) & ~is_cold,
        "freezing": is_cold,
        "peopled": hexes["culture"].notna().to_numpy() | ~is_land | (year is None),
        "road": number("has_road") > 0,
        "farmed": is_farmed & ~among("habitation", "wilderness"),
        "settled": among("habitation", *CTV_KINDS, "authority"),
        "town": among("habitation", *CTV_KINDS),
    }
    own = {word for text in hexes["tags"].dropna().unique() for word in text.split(",")}
    return tags | {
        word: mask | tags.get(word, False) for word, mask in listed("tags", tuple(own)).items()
    }


def _place_on_earth(lon: Floats, lat: Floats, rules: TagRules, year: int) -> dict[str, Bools]:
    parts, has_livestock = parts_at(lon, lat), np.ones(len(lon), bool)
    for part, since in rules.livestock_since.items():
        has_livestock[parts[part]] = year >= since
    corner_lat, corner_lon = rules.australia_corner
    is_old = (lon > rules.old_world_west) & ~((lat <= corner_lat) & (lon >= corner_lon))
    return parts | {"livestock": has_livestock, "old_world": is_old}


def tags_at(tags: Tags, rows: object) -> dict[str, Bools]:
    """Return the tags of some rows."""
    index = np.atleast_1d(np.asarray(rows))
    return {name: mask[index] for name, mask in tags.items()}


def tags_on_water(tags: Tags, water: str) -> dict[str, Bools]:
    """Return the tags on a hex's `sea`, `river` or other water: its climate, but not its ground."""
    return {
        name: mask
        if name in (*SEASONS, *_CLIMATE, *WORLD_TAGS, "offshore", _YEAR)
        else np.full_like(mask, name in ("water", water))
        for name, mask in tags.items()
    }


def odds(table: Table, tags: Tags) -> Floats:
    """Return each row's chance, shaped (hexes, rows). They are all 0 where no row fits."""
    weights = np.zeros((len(tags["land"]), len(table)))
    # For one hex, Python's own truth values are several times as fast as arrays.
    known: Mapping[str, Any] = (
        {name: mask.item() for name, mask in tags.items()} if len(weights) == 1 else tags
    )

    @cache
    def fits_term(term: str) -> Any:
        return reduce(or_, map(holds, term.split("|")))

    def holds(tag: str) -> Any:
        if tag[0] == "!":
            return holds(tag[1:]) ^ True
        if tag not in known and (since := re.fullmatch(r"since_(-?\d+)", tag)):
            return known[_YEAR] >= int(since[1])
        return known.get(tag, False)  # A tag of the user's may hold in no hex.

    for column, (weight, where, _) in enumerate(table.values()):
        weights[:, column] = weight * reduce(and_, map(fits_term, where.split()), True)
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)


def choose(table: Table, tags: Tags, rolls: Floats) -> Texts:
    """Return the words that each roll, from 0 up to 1, gives in its hex; None if no row fits."""
    row = (odds(table, tags).cumsum(axis=1) <= np.reshape(rolls, (-1, 1))).sum(axis=1)
    return np.array([*(words for _, _, words in table.values()), None], object)[row]
