"""How thickly each land was peopled, whether it had today's names, and whether it had roads."""

from typing import NamedTuple

import numpy as np

from geohex.core.units import Bools, Floats
from geohex.sources.earth.history.notation import grown_to, series, spans_hold
from geohex.sources.earth.provinces import provinces_at, provinces_in
from geohex.sources.earth.tables import read_table


class Peopling(NamedTuple):
    """For each position. Far out at sea there is nobody."""

    per_km2: Floats
    """People on each km² of the land that can be farmed."""
    has_names: Bools
    has_roads: Bools


def peopling_at(lon: Floats, lat: Floats, year: int) -> Peopling:
    """Return what `peopling.csv` says of each position."""
    rows, province = read_table("peopling"), provinces_at(lon, lat).number
    which = np.full(len(lon), -1)
    for number, row in enumerate(rows):
        which[
            province >= 0 if row["parts"] == "*" else np.isin(province, provinces_in(row["parts"]))
        ] = number
    return Peopling(
        np.array([*(grown_to(year, series(row["per_km2"])) for row in rows), 0])[which],
        np.array(
            [*(bool(row["names_from"]) and year >= int(row["names_from"]) for row in rows), False]
        )[which],
        np.array([*(spans_hold(row["roads"], year) for row in rows), False])[which],
    )
