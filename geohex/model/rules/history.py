"""The shape of the rules for a chosen year. The values are in `default.toml`."""

from typing import Annotated

from pydantic import Field

from geohex.model.rules.section import Amount, Number, Positive, Section, Share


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
