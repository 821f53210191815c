"""The shape of the rules for a chosen year, and for population. The values are in `default.toml`."""

from typing import Annotated

from pydantic import Field

from geohex.model.rules.section import Amount, Number, Positive, Section, Share, keys_among
from geohex.model.terms import VEGETATIONS


class PopulationRules(Section):
    usual_per_km2: Amount
    country_share: Amount
    wild_per_km2: Amount
    farmable: Annotated[dict[str, Share], keys_among(VEGETATIONS)]


class HistoryRules(Section):
    full_per_km2: Positive
    least_per_km2: Amount
    apart_hexes: Annotated[Amount, Field(le=3)]
    village_scale: Positive
    village_exponent: Share
    most_inferred: Positive
    cleared_km2_a_head: Share
    draining_per_km2: Amount
    colder_c: Annotated[Number, Field(ge=-30, le=30)]
