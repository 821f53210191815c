"""The styles that depend on what is in an atlas: its realms, its basins and the user's columns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from geohex.errors import GeohexError, did_you_mean
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.own_work import added_columns
from geohex.outputs.cartography.style import Condition, Style, When, between, unless, where
from geohex.outputs.cartography.style.hex_styles import BASINS, HEX_STYLES, REALMS, Key, keyed_style
from geohex.outputs.cartography.style.palette import PALE_TINTS, RAMP, TINTS, UNTINTED, pastel
from geohex.outputs.cartography.style.tinting import tints_of

_MOST_CLASSES, _MOST_REALMS_LISTED = 24, 14
_Class = tuple[str, When, str]
"""A label, the rows that it covers, and their colour."""


def style_named(text: str, atlas: Atlas) -> str:
    """Return the style of the hexes that a user means by `river-basins`, or by a column's name."""

    def plain(name: str) -> str:
        return name.strip().lower().replace(" ", "-").replace("_", "-")

    styles = [*HEX_STYLES, *added_columns(atlas)]
    names = {plain(name): name for name in reversed(styles)}
    if text in styles:
        return text
    if plain(text) not in names:
        cure = did_you_mean(plain(text), names) or f" Use one of {', '.join(map(plain, styles))}."
        raise GeohexError(f"`style` {text}: there is no such style.{cure}")
    return names[plain(text)]


def hex_styles(atlas: Atlas, most_rows: int | None = None) -> dict[str, Style]:
    """Return our styles of the hexes, and then one named after each of the user's columns.

    Realms and basins are found in a sample of `most_rows` hexes.
    """
    added = added_columns(atlas)
    columns = ["lon", "lat", "label", "surface", "realm", "basin", "river_name", "drained_km2"]
    hexes = select(atlas, "hexes", [c for c in columns if c not in added], most_rows=most_rows)
    touching = []
    if "frontiers" in atlas.layers:
        sides = select(atlas, "frontiers", ["realm", "neighbour"])
        touching = sides.reindex(columns=["realm", "neighbour"]).dropna().to_numpy().tolist()
    realms = tints_of(hexes, "realm", touching=touching)
    listed = _classes("realm", realms, {name: name for name in realms}, _MOST_REALMS_LISTED)
    keys = {REALMS: _tinted("realm", realms, listed), BASINS: _basins(hexes)}
    named = [n for n in added if isinstance(n, str) and n not in HEX_STYLES]
    own = {n: _own(n, select(atlas, "hexes", [n, "surface"])) for n in named}
    return HEX_STYLES | keys | own


def realm_tints(of_hexes: Mapping[str, Style]) -> dict[str, str]:
    """Return the colour that the Realms style gives each realm."""
    return {
        str(name): getattr(entry.paints[0], "colour", "")
        for entry in of_hexes[REALMS].entries
        for column, test, names in entry.when
        if (column, test) == ("realm", "is")
        for name in names
    }


def _key(classes: list[_Class]) -> Key:
    """Return classes by label. A QGIS legend would run [% ... %], so that is broken up."""
    key: Key = {}
    for label, when, colour in classes:
        label = label.replace("[%", "[ %").strip() or "Empty"
        key[f"{label} ({len(key) + 1})" if label in key else label] = when, colour
    return key


def _classes(
    column: str, tints: dict[Any, str], names: dict[Any, str], most: int, rest: str = ""
) -> Iterator[_Class]:
    """Yield a class for each of the first `most` values, then one for each colour of the rest."""
    groups = defaultdict(list)
    for number, (value, tint) in enumerate(tints.items()):
        groups[min(number, most), tint].append(value)
    for (number, tint), (first, *more) in groups.items():
        label = rest * (number == most) + names[first] + f" and {len(more)} more" * bool(more)
        yield label, where(**{column: (first, *more)}), tint


def _tinted(column: str, tints: dict[Any, str], classes: Iterator[_Class]) -> Style:
    """Return the style of realms or basins. One that an edit adds later is still not blank."""
    unlisted = (Condition(column, "known"), *unless(column, *tints))
    others = [(f"Any other {column}", unlisted, UNTINTED)] if tints else []
    return keyed_style(_key([(f"No {column}", where(**{column: None}), ""), *classes, *others]))


def _basins(hexes: pd.DataFrame) -> Style:
    """Colour the largest basins, and leave the rest grey. Each is named after its largest river."""
    tints, columns = tints_of(hexes, "basin", PALE_TINTS), ["basin", "label", "river_name"]
    rows = hexes.reindex(columns=[*columns, "drained_km2"]).sort_values("drained_km2")
    downstream = rows[columns].to_numpy(object).tolist()
    names = {basin: f"Draining by hex {label}" for basin, label, _ in downstream}
    names |= {basin: river for basin, _, river in downstream if isinstance(river, str)}
    return _tinted("basin", tints, _classes("basin", tints, names, len(TINTS), "Lesser basins: "))


def _own(column: str, hexes: pd.DataFrame) -> Style:
    """Colour the land by the user's column; or the water, if only that has values."""
    on_land = hexes[column][(hexes["surface"] == "land").to_numpy(bool)].dropna()
    values = on_land if len(on_land) else hexes[column].dropna()
    values = values if values.dtype.kind in "biuf" else values.astype(str)
    is_number, counts = values.dtype.kind in "iuf", values.value_counts().sort_index()
    if is_number and (len(counts) > _MOST_CLASSES or values.dtype.kind == "f"):
        classes = _bands(column, values.to_numpy(float))
    else:
        is_common = counts.rank(method="first", ascending=False) <= _MOST_CLASSES
        order = [*counts.index[is_common].tolist(), *counts.index[~is_common].tolist()]
        is_ramp = is_number and len(order) <= len(RAMP)
        tints = {
            value: RAMP[n] if is_ramp else pastel(min(n, _MOST_CLASSES + n % len(TINTS)))
            for n, value in enumerate(order)
        }
        classes = _classes(column, tints, {value: str(value) for value in order}, _MOST_CLASSES)
    key = _key([("No value", where(**{column: None}), ""), *classes])
    return keyed_style(key, on_water=not len(on_land))


def _bands(column: str, values: np.ndarray) -> Iterator[_Class]:
    """Yield ranges with round limits, each of which holds about as many hexes."""
    if not len(values := values[np.isfinite(values)]):
        return
    low, high = values.min(), values.max()
    above = values[values > low]
    # Many hexes may share the lowest value, as they share 0 in a count.
    limits = np.quantile(above, np.linspace(0, 1, len(RAMP) + 1)[1:-1]) if len(above) else []
    for digits in (2, 3, 4, 6):
        rounded = {float(f"{limit:.{digits}g}") for limit in limits}
        if len(rounded) >= len(set(limits)) - 1:
            break
    if low == 0 and (values == 0).mean() > 1 / len(RAMP) and len(above):
        rounded = {*sorted(rounded)[1:], float(above.min()) * (1 - 1e-5)}
    edges = [low - abs(low) * 1e-5, *sorted(x for x in rounded if low < x <= high), np.inf]
    colours = np.take(RAMP, np.linspace(0, len(RAMP) - 1, len(edges) - 1).round().astype(int))
    for (start, stop), colour in zip(pairwise(edges), colours.tolist(), strict=True):
        if len(held := values[(values >= start) & (values < stop)]):
            ends = (f"{x:,.0f}" if abs(x) >= 100 else f"{x:.3g}" for x in (held.min(), held.max()))
            when = between(column, float(start), stop if stop < np.inf else None)
            yield " to ".join(dict.fromkeys(ends)), when, colour
