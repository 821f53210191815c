"""The shape of the rules file. The values and their meanings are in `default.toml`."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from geohex.model.rules import campaign as ours
from geohex.model.rules.arrival import ArrivalRules
from geohex.model.rules.climate import ClimateRules, LandscapeRules
from geohex.model.rules.cover import CoverRules
from geohex.model.rules.cultures import OwnCultures
from geohex.model.rules.history import HistoryRules, PopulationRules
from geohex.model.rules.house import HouseRules
from geohex.model.rules.play import (
    EconomyRules,
    NavigationRules,
    QhexRules,
    Tables,
    TagRules,
    TravelRules,
    Vegetation,
    WildRules,
    check_tags,
)
from geohex.model.rules.realms import RealmRules
from geohex.model.rules.section import (
    Amount,
    Choices,
    Count,
    Number,
    Positive,
    Section,
    Share,
    Span,
    keys_among,
)
from geohex.model.terms import CTV_KINDS, NAVIGATIONS, ROAD_RANKS, VEGETATIONS


def _must_rise(what: str, values: list[float]) -> None:
    if any(low > high for low, high in pairwise(values)):
        raise ValueError(f"{what} must rise in that order, but are {values}")


class ElevationRules(Section):
    benchmark: Literal["mean", "lowest"]


class SurfaceRules(Section):
    land_fraction: Annotated[Share, Field(gt=0)]
    island_km2: Amount
    place_population: Amount
    dry_basins: bool


class TopographyRules(Section):
    min_neighbours: Count
    plain_ft: Amount
    hills_ft: Amount
    hills_both_sides: bool
    highlands_ft: Amount
    mountains_ft: Amount
    mountains_both_sides: bool
    valley_ft: Amount
    valley_neighbours: list[Count]


class RiverSize(Section):
    points: Count
    name: str
    width_yd: Span
    depth_ft: Span


class MarshRules(Section):
    min_points: Count
    max_drop_ft: Amount
    flood_ft: Amount
    flooded_share: Share
    wetland_share: Share
    drained_share: Share


class BraidRules(Section):
    min_points: Count
    min_drop_ft: Amount
    floor_ft: Amount
    floor_share: Share
    mountains_ft: Amount


class EvidenceRules(Section):
    enabled: bool


class RiverRules(Section):
    one_point_km2: Positive
    own_points: Annotated[Count, Field(le=12)]
    rapids_ft: Amount
    impassable_ft: Amount
    wadi_wet_share: Share
    wadi_wet_km2: Amount
    sizes: Annotated[list[RiverSize], Field(min_length=1)]
    navigation: Annotated[dict[str, Count], keys_among(NAVIGATIONS[1:])]
    marsh: MarshRules
    braid: BraidRules

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        _must_rise("the sizes' points", [size.points for size in self.sizes])
        _must_rise("the crafts' points", [self.navigation[craft] for craft in NAVIGATIONS[1:]])
        return self


class ShoreRules(Section):
    measure: Literal["near_water", "benchmark"]
    near_miles: Annotated[Positive, Field(le=1000)]
    lake_level: Literal["lowest_shore_hex", "measured"]
    inland_sea_hexes: Annotated[Count, Field(le=40)]
    tidal_ft: Amount
    good_ft: Amount
    moderate_ft: Amount
    fetch_miles: Annotated[Positive, Field(ge=2, le=30)]
    open_points: tuple[Count, Count]
    estuary_points: Count

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        _must_rise(
            "tidal_ft, good_ft, moderate_ft", [self.tidal_ft, self.good_ft, self.moderate_ft]
        )
        _must_rise("open_points", list(self.open_points))
        return self


class VegetationRules(Section):
    farmed_share: Amount
    mountain_line: Annotated[list[tuple[Amount, Amount]], Field(min_length=1)]
    rugged_ft: Amount
    types: Annotated[dict[str, Literal[1, 2, 3]], keys_among(VEGETATIONS)]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        _must_rise("the latitudes of mountain_line", [lat for lat, _ in self.mountain_line])
        return self


class InventedTownRules(Section):
    per_river_point: Number
    most_river_points: Count
    sailed_hexes: Annotated[Count, Field(le=5)]
    most_doublings: Annotated[Count, Field(le=12)]
    head_of_navigation: Number
    shore: Number
    arable: Number
    delta: Number
    luck: Positive
    min_score: Number
    score_doubling: Positive


class TownRules(Section):
    density: Annotated[Amount, Field(le=100)]
    spacing_hexes: Annotated[Positive, Field(le=10)]
    spacing_exponent: Share
    least_spacing: Share
    min_population_today: Amount
    population_scale: Annotated[Positive, Field(le=10_000)]
    population_exponent: Annotated[Positive, Field(le=1.5)]
    city_population: Positive
    town_population: Positive
    village_population: Positive
    invented: InventedTownRules


class RoadRules(Section):
    bridge_points: Count
    pass_ft: Amount
    reach_hexes: Annotated[Count, Field(le=40)]
    max_cost_hexes: Amount
    detour: Annotated[Number, Field(ge=1)]
    trunk_discount: Annotated[Share, Field(gt=0)]
    pass_discount: Annotated[Share, Field(gt=0)]
    climb_ft_per_mile: Positive
    altitude_ft: Positive
    crossing_miles: Amount
    crossing_growth: Positive
    max_crossing_miles: Amount
    ferry_share: Share
    bridged_points: Annotated[dict[str, Count], keys_among((*CTV_KINDS, *ROAD_RANKS))]
    ground: Annotated[dict[str, Positive], keys_among(VEGETATIONS)]


class SettlementFactors(Section):
    road: Amount
    crossroads: Amount
    shore: Amount
    seasonal_lake: Amount
    type_2: Amount
    type_3: Amount


class SettlementRules(Section):
    step_ft: Positive
    first_chance: Share
    falloff: Share
    most: Annotated[Count, Field(le=12)]
    distance_per_fewer: Annotated[Count, Field(ge=1, le=6)]
    crossroads_extra: Annotated[Count, Field(le=6)]
    outpost_chance: Share
    serfs: Span
    elite: Span
    children_share: Annotated[Amount, Field(le=100)]
    remote_distances: Span
    serf_cultures: list[str]
    women_heads: Share
    peoples: Literal["invented", "earth"]
    culture_hexes: Annotated[Number, Field(ge=2)]
    crop_needs: dict[str, tuple[Number, Number, Number]]
    factors: SettlementFactors
    structures: Annotated[
        dict[str, tuple[Choices, Choices, Choices]],
        keys_among(("farmland", "north", "tropics", "desert", "mountains", "outpost")),
    ]

    @property
    def empty_distance(self) -> int:
        """The distance from a town at which a hex can have no hamlet."""
        return self.most * self.distance_per_fewer


class PlanRules(Section):
    townsfolk_per_hectare: Annotated[Number, Field(ge=10, le=2000)]
    folk_per_hectare: Annotated[Number, Field(ge=5, le=2000)]
    block_yd: Annotated[Number, Field(ge=20, le=500)]
    walled: list[Literal["city", "town", "village", "authority", "outpost"]]
    field_hectares_a_head: Amount
    most_field_miles: Annotated[Number, Field(ge=0, le=5)]
    field_yd: Annotated[Number, Field(ge=50, le=2000)]
    fallow_share: Share


class CloseUpRules(Section):
    plans: PlanRules
    passing_chance: Annotated[dict[str, Share], keys_among(("settled", "scattered", "wilderness"))]
    most_per_km2: Amount
    steading_share: Share
    people: Span
    obstacles: Choices
    variants: Annotated[
        dict[str, tuple[Vegetation, Vegetation, Vegetation]], keys_among(VEGETATIONS)
    ]


class Rules(Section):
    elevation: ElevationRules
    surface: SurfaceRules
    topography: TopographyRules
    evidence: EvidenceRules
    rivers: RiverRules
    shores: ShoreRules
    vegetation: VegetationRules
    cover: CoverRules
    climate: ClimateRules
    landscape: LandscapeRules
    towns: TownRules
    history: HistoryRules
    population: PopulationRules
    realms: RealmRules
    roads: RoadRules
    settlement: SettlementRules
    qhexes: QhexRules
    travel: TravelRules
    navigation: NavigationRules
    campaign: ours.CampaignRules
    times: ours.TimeRules
    trade: ours.TradeRules
    weather: ours.WeatherRules
    sailing: ours.SailingRules
    supplies: ours.SupplyRules
    wayfinding: ours.WayfindingRules
    passages: dict[str, ours.Passage]
    choosing: ours.ChoosingRules
    economy: EconomyRules
    wilds: WildRules
    arrival: ArrivalRules
    tags: TagRules
    tables: Tables
    close_up: CloseUpRules
    cultures: OwnCultures = {}  # noqa: RUF012 (pydantic copies it)
    statistics: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)
    house: HouseRules = {}  # noqa: RUF012 (pydantic copies it)

    @model_validator(mode="after")
    def _tags_are_known(self) -> Self:
        for by in self.passages.keys() - {"horse", *self.travel.boats}:
            raise ValueError(f"passages.{by}: that is no horse, and is not among travel.boats")
        own_tags = [rule.tag for rule in self.house.values() if rule.tag]
        check_tags(self.tables, own_tags)
        self.arrival.check_tags(own_tags, list(self.cultures), list(self.settlement.crop_needs))
        return self
