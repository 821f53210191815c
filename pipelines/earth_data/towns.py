"""Which rows of GeoNames are real towns, and what they were called before their modern tails."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from earth_data.sources import SourceFiles
from geohex.core.units import EARTH_RADIUS_KM, Bools, Ints
from geohex.geo.sphere import to_vectors

# Sections of a town, localities, groups of places, and those that are abandoned or destroyed.
_NOT_TOWNS = ("PPLX", "PPLA5", "PPLL", "PPLS", "PPLQ", "PPLW", "PPLH")
_SEATS = ("PPLC", "PPLA", "PPLA2")
_DISTRICT = (
    r"\d|\b(?:District|Arrondissement|Circoiscrizione|Cantonment|Estate|Industrial|City Centre|Area"
    r"|Thana|Subdivision)\b|-ku$| Qū$"
)
_SUSPECT_FROM = 10_000
_MOST_UNCONFIRMED = 100_000
_GROWTH = 10

_TAILS = {
    "": r"\s*\(.*|,.*| ?/.*| County Borough$| (?:County|Township)$|-on-(?:the-)?Sea$|-shi$",
    "DE AT CH": r" (?:am|an der|an den|im|in|ob der|bei|vor der|auf der|unter) .*",
    "FR BE CH CA": r"-(?:sur|sous|en|près)-.*",
    "NL": r" aan (?:de|den|het) .*",
    "CZ SK PL": r" (?:nad|pod) .*",
    "RU": r"-(?:on|na)-.*",
    "PH CN TW KR JP ID IN PK BD AE": r"^City of |(?<!Quezon) City$",
}
"""By country, or for all of them."""


def read_places(sources: SourceFiles) -> pd.DataFrame:
    """Return every place, largest first, with `is_town`, `short_name` and a believable population."""
    table = pd.read_csv(
        sources.path("geonames_places.csv.gz"), keep_default_na=False, dtype={"other_names": str}
    )
    earlier = pd.read_csv(sources.path("geonames_2020_codes.csv.gz"))
    table = table.merge(earlier, "left", "geonameid", suffixes=("", "_2020"))
    # A town that grows tenfold in a few years has been given the people of its whole district.
    is_swollen = (table.population > _GROWTH * table.population_2020) & (
        table.population_2020 >= 1000
    )
    table["population"] = table.population.mask(is_swollen, table.population_2020).astype(int)

    is_town = ~table.feature_code.isin(_NOT_TOWNS).to_numpy()
    is_seat = table.feature_code.isin(_SEATS).to_numpy()
    is_town &= is_seat | ~table.name.str.contains(_DISTRICT).to_numpy()
    is_new = table.feature_code.isna() | ~is_seat & (table.population_2020 < 1000)
    is_suspect = (is_new & (table.population >= _SUSPECT_FROM)).to_numpy()
    is_town &= ~_are_parts(table, is_town & is_suspect, is_town & ~is_suspect)
    is_town &= ~_are_doubles(table, is_town, is_seat)
    table.loc[is_suspect, "population"] = table.population.clip(upper=_MOST_UNCONFIRMED)
    table = table.assign(is_town=is_town, short_name=_without_tails(table))
    return table.sort_values(["population", "geonameid"], ascending=[False, True])


def _are_parts(table: pd.DataFrame, is_suspect: Bools, is_known: Bools) -> Bools:
    """Return the large newcomers beside a known town: they are its districts, or mistakes."""
    people = table.population.to_numpy()
    is_part = np.zeros(len(table), bool)
    for km, share in ((25, 1.0), (12, 0.02)):
        suspect, known = _pairs(table, is_suspect, is_known & (people >= 5000), km)
        is_part[suspect[people[known] >= share * people[suspect]]] = True
    return is_part


def _are_doubles(table: pd.DataFrame, is_town: Bools, is_seat: Bools) -> Bools:
    """Return the quarters and parishes that are credited with the people of the town beside them.

    Such a place is no seat of government. Its smaller neighbour is a chief one, or far better known.
    """
    people = table.population.to_numpy()
    fame = (table.other_names.str.count(r"\|") + 1).to_numpy()
    place, beside = _pairs(table, is_town & ~is_seat & (people >= 50_000), is_town, 6)
    is_double = (people[beside] <= people[place]) & (3 * people[beside] >= people[place])
    is_famous = fame[beside] >= np.maximum(3 * fame[place], 10)
    is_double &= is_famous | table.feature_code.isin(_SEATS[:2]).to_numpy()[beside]
    return np.isin(np.arange(len(table)), place[is_double])


def _pairs(table: pd.DataFrame, these: Bools, those: Bools, km: float) -> tuple[Ints, Ints]:
    """Return the rows of each two places, in one country, that are within `km`."""
    at = to_vectors(table.longitude.to_numpy(), table.latitude.to_numpy())
    near = KDTree(at[these]).sparse_distance_matrix(
        KDTree(at[those]), km / EARTH_RADIUS_KM, output_type="ndarray"
    )
    this, that = np.flatnonzero(these)[near["i"]], np.flatnonzero(those)[near["j"]]
    country = table.country.to_numpy()
    same = country[this] == country[that]
    return this[same], that[same]


def _without_tails(table: pd.DataFrame) -> pd.Series:
    names = table.name.copy()
    for countries, tail in _TAILS.items():
        rows = table.country.isin(countries.split()) | (not countries)
        names[rows] = names[rows].str.replace(tail, "", regex=True).str.strip()
    return names.where(names.str.len() > 1, table.name)
