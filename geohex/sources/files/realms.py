"""The user's realms, from polygons with a name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import shapely

from geohex.errors import GeohexError
from geohex.geo.planets import Planet
from geohex.model.realms import DrawnRealms
from geohex.model.years import year_name
from geohex.sources.files.features import Features, read_shapes
from geohex.sources.files.table import tidy

_FIELDS = {
    "name": ("name", "realm", "name_en", "polity", "state", "label", "title"),
    "capital": ("capital",),
    "overlord": ("overlord", "subjecto", "memberof"),
}


def read_realms(
    paths: Sequence[str], year: int | None, planet: Planet | None, notes: list[str]
) -> DrawnRealms:
    """Return the polygons of the files that stood in `year`."""
    shapes, tables = [], []
    for path in paths:
        features = read_shapes([path], "realms", 2, planet)
        notes += features.notes
        stands = _standing(features, year)[features.row]
        shapes.append(features.shapes[stands])
        tables.append(_described(features).iloc[features.row[stands]])
    if year is not None and not sum(map(len, shapes)):
        raise GeohexError(
            f"`realms` {', '.join(paths)}: FromYear and ToYear leave no realm in {year_name(year)}. "
            "Give another `year`."
        )
    table = pd.concat(tables)
    drawn = DrawnRealms.from_table(np.concatenate(shapes), table)
    # Where a union and its member have the same shape, or nearly, the member must seem the smaller.
    area = pd.Series(shapely.area(drawn.shapes))
    whole = area.groupby(table["name"].fillna("").to_numpy()).transform("sum")
    is_lord = table["name"].isin(table.get("overlord", ())).to_numpy()
    return replace(drawn, sizes=(area * whole**0.02 * np.where(is_lord, 1.02, 1)).to_numpy())


def _described(features: Features) -> pd.DataFrame:
    fields = {column: features.first_of(*names) for column, names in _FIELDS.items()}
    if not fields["name"]:
        listed = ", ".join(list(features.table)[:20]) or "none"
        raise GeohexError(
            f"{features.label} has no field called name. Its fields are: {listed}. Rename one."
        )
    table = pd.DataFrame({c: features.table[field] for c, field in fields.items() if field})
    texts = table.convert_dtypes().astype("string").map(tidy, na_action="ignore")
    # Cliopatria puts the name of a union in brackets. Azgaar gives state 0 to land that has none.
    return texts.replace(r"^\(([^()]*)\)(;.*)?$", r"\1", regex=True).replace("0", None)


def _standing(features: Features, year: int | None) -> np.ndarray:
    """Return which rows hold in the year. A blank FromYear or ToYear is no limit."""
    stands = np.ones(len(features.table), bool)
    for names, is_beyond in (
        (("FromYear", "from_year"), np.greater),
        (("ToYear", "to_year"), np.less),
    ):
        if field := features.first_of(*names):
            limits = features.numbers(field)
            if year is not None:
                stands &= ~is_beyond(limits, year)
            elif np.isfinite(limits).any():
                raise GeohexError(f"{features.label} dates its realms with {field}. Give `year`.")
    return stands
