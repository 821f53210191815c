"""The shape of the rules of play. The values and their meanings are in `play.toml`."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from geohex.core.units import KM_PER_MILE
from geohex.errors import did_you_mean
from geohex.model.rules.section import (
    Amount,
    Change,
    Choices,
    Count,
    Many,
    Number,
    Positive,
    Section,
    Share,
    keys_among,
    one_of,
)
from geohex.model.terms import (
    CONDITIONS,
    GROUNDS,
    HOLDINGS,
    NAVIGATIONS,
    RESOURCES,
    SEASONS,
    TOPOGRAPHIES,
    VEGETATIONS,
)
from geohex.model.world_parts import PARTS, WORLD_TAGS

TAGS = (
    *VEGETATIONS,
    *TOPOGRAPHIES,
    *SEASONS,
    *("land", "water", "sea", "offshore", "woods", "arid", "wet", "marsh", "high"),
    *("river", "wadi", "high_water", "low_water"),
    *("shore", "seashore", "lakeshore", "tidal", "cliffs"),
    *("tropical", "sultry", "polar", "old_world", "hot", "cool", "freezing"),
    *("road", "farmed", "settled", "town", "peopled", "fantasy"),
    *WORLD_TAGS,
    *CONDITIONS,
)
TABLES = (
    *("weather", "events", "animals", "plants", "diseases", "people"),
    *("lairs", "enclaves", "dungeons", "rumours"),
    *("lucky_finds", "mishaps", "catastrophes"),
)
_OPEN_TAGS = r"!?(since_-?\d{1,4}|(named|builder|level|holder|rumour)_\w+)"
"""A year, or any word of a dungeon's key."""


def check_tags(tables: "dict[str, Table]", own: list[str]) -> None:
    """Refuse a row that asks for a tag which is neither ours nor one of the user's `own`."""
    names = (*TAGS, *own)
    for name, table in tables.items():
        for row, (_, where, _) in table.items():
            for word in re.split(r"[\s|]+", where.strip()) if where.strip() else ():
                if word.removeprefix("!") not in names and not re.fullmatch(_OPEN_TAGS, word):
                    cure = did_you_mean(word, names) or f" Use {', '.join(names)}"
                    raise ValueError(f"tables.{name}.{row}: unknown word {word!r}.{cure}")


Die = Annotated[int, Field(ge=1, le=1000, strict=True)]
Rings = Annotated[Count, Field(le=5)]
Vegetation = Annotated[str, one_of(VEGETATIONS)]
Table = dict[str, tuple[Amount, str, str]]
"""By name: a weight, the tags that must hold, and the words."""
Tables = Annotated[dict[str, Table], keys_among(TABLES)]
Year = Annotated[int, Field(ge=-9999, le=9999, strict=True)]
Latitude = Annotated[Amount, Field(le=90)]
SeasonByZone = Annotated[
    dict[str, Annotated[str, one_of(SEASONS)]], keys_among(("tropical", "other"))
]


class TagRules(Section):
    woods: list[Vegetation]
    arid: list[Vegetation]
    arid_rock_latitude: Latitude
    wet: list[Vegetation]
    high_ft: Number
    river_points: Count
    farmed_share: Share
    tropical_latitude: Latitude
    polar_latitude: Latitude
    freezing_celsius: Number
    cool_celsius: Number
    sultry_celsius: Number
    hot_celsius: Number
    arid_extra_celsius: Number
    high_water: SeasonByZone
    low_water: SeasonByZone
    usual_year: Year
    livestock_since: Annotated[dict[str, Year], keys_among(PARTS)]
    old_world_west: Number
    australia_corner: tuple[Number, Number]


class QhexRules(Section):
    miles: Annotated[Number, Field(ge=4, le=40)]
    max_square_miles: Amount
    rugged_ft: Amount
    mountainous_ft: Amount
    overgrown: list[Vegetation]
    swampy: list[Vegetation]
    densities: Annotated[dict[str, tuple[Count, Count]], keys_among(HOLDINGS)]

    def fit(self, hex_km: float) -> bool:
        """If hexes are too small, the margin round a map cannot hold a blob."""
        return hex_km >= self.miles * KM_PER_MILE / 4


class Boat(Section):
    needs: Annotated[str, one_of(NAVIGATIONS[1:])]
    under_20_ft: bool
    sea: Literal["none", "coast", "open"]
    qhexes_a_day: Die


class TravelRules(Section):
    slots: tuple[Count, Count, Count]
    rest_die: Annotated[dict[str, Die], keys_among(("wild", "civilised"))]
    fatigue: Annotated[dict[str, tuple[Change, Change, Change]], keys_among(("foot", "horse"))]
    qhex_hours: Die
    packed_ground: list[Vegetation]
    dice: list[Die]
    encounter_die: Die
    small_party: Count
    large_party: Count
    ford_die: Die
    stream_ford_die: Die
    no_ford_points: Count
    ford_search_hours: Positive
    bridge_days: Annotated[dict[str, Die], keys_among(("trees", "open"))]
    upstream_cost: Positive
    haul_cost: Positive
    ice_celsius: Annotated[dict[str, Number], keys_among(("fresh", "sea"))]
    usual_pace: Die
    evening_qhexes: Count
    longest_move: Annotated[Number, Field(ge=1)]
    stream_points: Count
    ford_rolls: Annotated[dict[str, Die], keys_among(("wagon", "foot"))]
    strait_miles: Annotated[Amount, Field(le=50)]
    river_winding: Positive
    off_road_cost: Positive
    ford_search_qhexes: Annotated[dict[str, Amount], keys_among(("foot", "horse", "wagon"))]
    landing_walk_cost: Positive
    boats: dict[str, Boat]

    @model_validator(mode="after")
    def _on_the_ladder(self) -> Self:
        for die in {self.encounter_die, self.ford_die, self.stream_ford_die} - set(self.dice):
            raise ValueError(f"a d{die} is not among the dice {self.dice}. Add it to them")
        if self.ford_rolls["wagon"] > min(self.dice):
            raise ValueError(f"a d{min(self.dice)} could never find a ford. Lower ford_rolls")
        if self.ford_rolls["wagon"] == self.ford_rolls["foot"]:
            raise ValueError("one roll cannot find both kinds of ford. Change ford_rolls")
        return self


class NavigationRules(Section):
    navigator_die: Die
    sector_dice: Annotated[list[Die], Field(min_length=1)]
    success: Die
    directions: Count
    map: Count
    best_lead: Count
    minutes: Annotated[list[Count], Field(min_length=1)]
    least_minutes: Annotated[dict[str, Count], keys_among(VEGETATIONS)]


class EconomyRules(Section):
    people: Annotated[dict[str, Many], keys_among(RESOURCES)]
    harvest_die: Die
    disrupted_loss: Count
    townsfolk_per_food: Positive
    ratios: tuple[Amount, Amount, Amount, Amount]
    tax_per_score: Share
    survivors: Share
    middle_latitudes: tuple[Amount, Amount]
    growing_months: tuple[Count, Count]
    reach_miles: Annotated[Amount, Field(le=200)]
    mark_miles: Amount
    plenty: Amount
    irrigating_points: Count
    tilled_squares: Annotated[dict[str, Annotated[Count, Field(le=4)]], keys_among(GROUNDS)]
    pastures: list[Vegetation]
    barren: list[Vegetation]
    shares: Annotated[dict[str, Share], keys_among(RESOURCES[1:])]
    harvests: Annotated[
        dict[str, list[Annotated[str, one_of(SEASONS)]]],
        keys_among((*RESOURCES, "tropical_grain", "polar_grain")),
    ]

    def seasons_of(self, kind: str, lat: float, growing: int | None) -> list[str]:
        """Return the seasons in which a resource is harvested, where so many months are `growing`."""
        (low, high), (few, many) = self.middle_latitudes, self.growing_months
        if kind == "grain" and (abs(lat) > high or (growing is not None and growing <= few)):
            kind = "polar_grain"
        elif kind == "grain" and abs(lat) < low and (growing is None or growing > many):
            kind = "tropical_grain"
        return self.harvests[kind]


class WildRules(Section):
    creatures: Annotated[str, one_of(("folklore", "fantasy"))]
    lair_chance: Share
    enclave_chance: Share
    dungeon_spacing_hexes: Rings
    dungeon_gap_hexes: Rings
    dungeon_pull: Number
    dungeon_pull_hexes: Rings
    dungeon_far_hexes: Annotated[Count, Field(le=8)]
    dungeon_sizes: Choices
    dungeon_forms: Choices
