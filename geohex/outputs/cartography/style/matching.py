"""Which rows of a layer an entry of its style covers."""

from functools import cache, reduce
from operator import and_

import numpy as np
import pandas as pd

from geohex.core.units import Bools
from geohex.outputs.cartography.style.vocabulary import Condition, Entry, Style


def _holds(condition: Condition, value: object) -> bool:
    """Test one value, which is None for NULL."""
    _, test, wanted = condition
    if test in ("is", "is_not"):
        return (value in wanted) == (test == "is")
    if test in ("has", "lacks"):
        return any(word in wanted for word in str(value).split(",")) == (test == "has")
    if test == "known":
        return value is not None
    if not isinstance(value, int | float):
        return test == "below"
    return (value >= float(wanted[0])) == (test == "from")


def rows_drawn(style: Style, layer: pd.DataFrame, hex_mm: float) -> dict[Entry, Bools]:
    """Return the entries that draw anything when a hex is `hex_mm` across, each with its rows."""

    @cache
    def distinct(column: str) -> tuple[np.ndarray, list[object]]:
        if column not in layer:
            return np.zeros(len(layer), dtype=int), [None]
        codes, values = pd.factorize(layer[column])
        return codes, [*values.tolist(), None]  # The code of NULL is -1.

    @cache
    def fits(condition: Condition) -> Bools:
        column, test, wanted = condition
        if test in ("from", "below") and column in layer and layer[column].dtype.kind in "iuf":
            reaches = layer[column].to_numpy(float, na_value=np.nan) >= float(wanted[0])
            return reaches == (test == "from")
        codes, values = distinct(column)
        return np.array([_holds(condition, value) for value in values])[codes]

    drawn = {}
    for entry in style.entries:
        if entry.from_hex_mm <= hex_mm:
            rows = reduce(and_, map(fits, entry.when), np.ones(len(layer), dtype=bool))
            if rows.any():
                drawn[entry] = rows
    return drawn
