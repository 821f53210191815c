"""The styles that depend on what is in an atlas: its realms, its basins and the user's columns."""

from colorsys import hls_to_rgb
from itertools import pairwise

import numpy as np
import pandas as pd

from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.own_work import added_columns
from geohex.outputs.cartography.style.hex_styles import (
    BASINS,
    HEX_STYLES,
    REALMS,
    UNKEYED,
    keyed_style,
)
from geohex.outputs.cartography.style.tinting import basin_key, realm_key
from geohex.outputs.cartography.style.vocabulary import (
    Condition,
    Entry,
    Fill,
    Style,
    When,
    between,
    where,
)

_RAMP = ("#f9f5d5", "#e2edb8", "#bcdfa9", "#93cfae", "#77b8bf", "#799fcb", "#9486c4")
_MOST_CLASSES = 24
_GOLDEN_TURN = 0.381966


def hex_styles(atlas: Atlas, most_rows: int | None = None) -> dict[str, Style]:
    """Return our styles of the hexes, and then one named after each of the user's columns.

    Realms and basins are found in a sample of `most_rows` hexes.
    """
    added = added_columns(atlas)
    columns = ["lon", "lat", "label", "surface", "realm", "basin", "river_name", "drained_km2"]
    hexes = select(atlas, "hexes", [c for c in columns if c not in added], most_rows=most_rows)
    keys = {REALMS: realm_key(hexes), BASINS: basin_key(hexes)}
    return (
        HEX_STYLES
        | {name: keyed_style((UNKEYED, *key)) for name, key in keys.items()}
        | {
            n: _style(n, select(atlas, "hexes", [n, "surface"]))
            for n in added
            if n not in HEX_STYLES
        }
    )


def _style(column: str, hexes: pd.DataFrame) -> Style:
    """Colour the land by the column; or the water, if only that has values."""
    on_land = hexes[column][(hexes["surface"] == "land").to_numpy(bool)].dropna()
    values = on_land if len(on_land) else hexes[column].dropna()
    if values.dtype.kind not in "biuf":
        values = values.astype(str)
    is_number = values.dtype.kind in "iuf"
    if is_number and (values.nunique() > _MOST_CLASSES or values.dtype.kind == "f"):
        bands = _bands(column, values.to_numpy(float))
    else:
        bands = _classes(column, values, is_number)
    land = where(surface="land")
    scope = land if len(on_land) else ()
    entries = (Entry(label, when + scope, (Fill(colour),)) for label, when, colour in bands)
    return keyed_style((UNKEYED, *entries))


def _bands(column: str, values: np.ndarray) -> list[tuple[str, When, str]]:
    """Return ranges with round limits, each of which holds about as many hexes."""
    if not len(values := values[np.isfinite(values)]):
        return []
    low, high = values.min(), values.max()
    above = values[values > low]
    # Many hexes may share the lowest value, as they share 0 in a count.
    limits = np.quantile(above, np.linspace(0, 1, len(_RAMP) + 1)[1:-1]) if len(above) else []
    for digits in (2, 3, 4, 6):
        rounded = {float(f"{limit:.{digits}g}") for limit in limits}
        if len(rounded) >= len(set(limits)) - 1:
            break
    if low == 0 and (values == 0).mean() > 1 / len(_RAMP) and len(above):
        rounded = {*sorted(rounded)[1:], float(above.min()) * (1 - 1e-5)}
    edges = [low, *sorted(limit for limit in rounded if low < limit <= high), np.inf]
    colours = np.take(_RAMP, np.linspace(0, len(_RAMP) - 1, len(edges) - 1).round().astype(int))
    bands = []
    for (start, stop), colour in zip(pairwise(edges), colours.tolist(), strict=True):
        held = values[(values >= start) & (values < stop)]
        if len(held):
            ends = dict.fromkeys(_number(end) for end in (held.min(), held.max()))
            lowest = start - abs(start) * 1e-5 if start == low else start
            bands.append(
                (
                    " to ".join(ends),
                    between(column, float(lowest), stop if stop < np.inf else None),
                    colour,
                )
            )
    return bands


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _classes(column: str, values: pd.Series, is_number: bool) -> list[tuple[str, When, str]]:
    """Return a colour for each value. Only the commonest are named in the legend."""
    counts = values.value_counts()
    named = set(counts.index[:_MOST_CLASSES])
    classes: list[tuple[str, When, str]] = []
    is_ramp = is_number and len(counts) <= len(_RAMP)
    others: dict[int, list[str | float]] = {}
    for number, value in enumerate(sorted(counts.index.tolist(), key=None if is_number else str)):
        if value in named:
            colour = _RAMP[number] if is_ramp else _pastel(len(classes))
            label = str(value).replace("[%", "[ %")  # A QGIS legend would run [% ... %].
            classes.append((label, (Condition(column, "is", (value,)),), colour))
        else:
            others.setdefault(number % _MOST_CLASSES, []).append(value)
    for number, group in others.items():
        when = (Condition(column, "is", tuple(group)),)
        classes.append(("", when, _pastel(_MOST_CLASSES + number)))
    return classes


def _pastel(number: int) -> str:
    parts = hls_to_rgb((0.08 + number * _GOLDEN_TURN) % 1, 0.62 + number % 3 * 0.09, 0.45)
    return "#" + bytes(round(255 * part) for part in parts).hex()
