"""The shape of the rules for realms. The values are in `default.toml`."""

from typing import Annotated

from pydantic import Field

from geohex.model.rules.section import Amount, Count, Positive, Section, keys_among


class RealmRules(Section):
    name: Annotated[str, Field(pattern=r"\{capital\}")]
    great_capital: Positive
    least_capital: Positive
    capital_spacing_hexes: Annotated[Count, Field(le=12)]
    reach_hexes: Annotated[Count, Field(le=20)]
    most_cost: Amount
    head_start: Amount
    river_points: Count
    river_cost: Amount
    cost_per_1000_ft: Amount
    water_cost: Positive
    coins: str
    toll: Annotated[dict[str, Count], keys_among(("foot", "horse", "wagon", "boat"))]
