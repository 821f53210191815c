"""The shape of the rules of climate and landscape. The values are in `default.toml`."""

from typing import Annotated

from pydantic import Field

from geohex.model.rules.section import Amount, Count, Number, Section, Share

Celsius = Annotated[Number, Field(ge=-60, le=60)]


class ClimateRules(Section):
    warmer_c: Annotated[Number, Field(ge=-30, le=30)]
    fresh_ice_c: Celsius
    sea_ice_c: Celsius
    pack_ice_c: Celsius
    snow_mm: Amount
    growing_c: Celsius
    growing_moisture: Share
    watering_points: Count
    wadi_moisture: Share
    local_stream_points: Count


class LandscapeRules(Section):
    spread_ft: tuple[Amount, Amount, Amount]
    farmland_share: Share
    cleared_share: Share
    fen_ft: Amount
    moor_c: Celsius
    moor_ft: Amount
    pasture_mm: Amount
    paddy_mm: Amount
    upland_ft: Amount
