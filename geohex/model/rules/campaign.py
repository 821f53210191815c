"""The shape of our additions to the rules of travel. The values are in `campaign.toml`."""

from typing import Annotated

from pydantic import Field, StrictBool

from geohex.model.rules.section import (
    Amount,
    Count,
    Many,
    Positive,
    Section,
    Share,
    keys_among,
    one_of,
)
from geohex.model.terms import CONDITIONS, HABITATIONS, OVERLAND, VEGETATIONS

Factor = Annotated[float, Field(ge=0.1, le=100, strict=True)]
Days = Annotated[float, Field(ge=30, le=100_000, strict=True)]
Years = Annotated[float, Field(ge=0.25, le=1000, strict=True)]
Costs = Annotated[dict[str, tuple[Factor, Factor]], keys_among(OVERLAND)]
Carried = Annotated[dict[str, Count], keys_among((*OVERLAND, "pack_animals", "boat", "ship"))]
Wants = Annotated[dict[str, Many], keys_among(("hungry", "thirsty", "unfed"))]


class CampaignRules(Section):
    weather: StrictBool
    weather_effects: StrictBool
    winds: StrictBool
    supplies: StrictBool
    getting_lost: StrictBool
    omens: StrictBool
    time: StrictBool
    hamlet_boats: StrictBool


class TimeRules(Section):
    term_years: Years
    trouble_days: Days
    sequel_chance: Share
    want_days: Days
    rumour_days: Days
    band_days: Days
    retaken_years: Years
    years_between_wars: Years
    war_years: Years
    front_hexes: Annotated[Count, Field(ge=1, le=10)]
    disrupted_chance: Share
    razed_chance: Share
    overrun_share: Share
    soldier_chance: Share
    outbreak_chance: Annotated[Share, Field(le=0.1)]
    sickness_days: Count
    sickness_slowness: Factor
    news_miles: Annotated[
        dict[str, Annotated[Positive, Field(ge=1)]], keys_among(("road", "sea", "track"))
    ]
    garbled_per_day: Share
    most_garbled: Share
    not_in_towns: list[str]
    boat_fare: Amount


class TradeRules(Section):
    sell_share: Annotated[Share, Field(le=0.95)]
    stock: Annotated[dict[str, Positive], keys_among(("hamlet", "village", "town", "city"))]
    glut_price: Annotated[Share, Field(ge=0.01)]
    recovery_days: Positive
    war_price: Factor
    sickness_price: Factor
    slot_pounds: Amount
    pounds: Annotated[dict[str, Amount], keys_among(("horse", "pack_animals"))]
    hold_pounds: Annotated[dict[str, Amount], keys_among(("wagon", "sledge", "boat", "ship"))]
    mount_pounds: dict[str, Amount]


class WeatherRules(Section):
    spell_days: Factor
    spell_miles: Annotated[Positive, Field(ge=10)]
    downpour_mm: Amount
    blizzard_mm: Amount
    windy_m_s: Amount
    sandstorm_m_s: Amount
    gale_m_s: Amount
    heat_c: Amount
    snow_cm: Positive
    deep_snow_cm: Positive
    mud_mm: Positive
    flood_mm: Annotated[dict[str, Positive], keys_among(("usual", "high_water"))]
    shut_snow_cm: Positive
    fresh_snow_cm: Positive
    snow_cost: Costs
    deep_snow_cost: Costs
    mud_cost: Costs
    heat_cost: Factor
    bare_sledge_cost: Factor
    events_need: dict[str, list[Annotated[str, one_of(CONDITIONS)]]]


class SailingRules(Section):
    calm: Factor
    per_m_s: Annotated[dict[str, Share], keys_among(("following", "abeam"))]
    least: Factor
    most: Factor
    rigs: dict[str, Share]
    small_boat_m_s: Amount


class SupplyRules(Section):
    food_days: Carried
    water_days: Carried
    fodder_days: Carried
    money: Many
    price: Annotated[dict[str, Amount], keys_among(("food", "fodder"))]
    foragers: Many
    forage_day: Amount
    lean_share: Share
    fishing: Amount
    spring_chance: Share
    weak_after: Wants
    weak_cost: Factor
    dying_after: Wants
    forage: Annotated[dict[str, Amount], keys_among(VEGETATIONS)]


class WayfindingRules(Section):
    stray_chance: tuple[Share, Share]
    blind_factor: Amount
    found_lead: Count
    search_chance: Share


class Passage(Section):
    leaves: Annotated[dict[str, Share], keys_among(HABITATIONS)]
    fare_per_mile: Amount


_WAYS = ("waiting", "road", "off_road", "wilderness", "river", "coast", "open_sea")


class ChoosingRules(Section):
    relay_cost: Factor
    change_days: Positive
    risk_per_day: Annotated[dict[str, Amount], keys_among(_WAYS)]
    risk_factor: Annotated[
        dict[str, Factor], keys_among(("snow", "desert", "stormy", "small_boat"))
    ]
    stormy_m_s: Amount
