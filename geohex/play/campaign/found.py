"""The hidden places that a party has found, which are rows of `my_finds`."""

import pandas as pd

from geohex.core.units import Bools
from geohex.model.atlas import Atlas


def is_found(atlas: Atlas, places: pd.DataFrame) -> Bools:
    """Tell which rows of `settlements` or `sites` a search has found."""
    names = ["hex_id", "name"]
    found = pd.MultiIndex.from_frame(atlas["my_finds"][names].dropna())
    return pd.MultiIndex.from_frame(places[names]).isin(found)


def as_known(atlas: Atlas, layer: str) -> pd.DataFrame:
    """Return a layer in which no place that has been found is a secret any more."""
    table = atlas[layer]
    if "is_secret" not in table or atlas["my_finds"].empty:
        return table
    return table.assign(is_secret=table["is_secret"].mask(is_found(atlas, table), False))
