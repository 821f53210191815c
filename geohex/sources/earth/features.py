"""The Earth's named features and known falls."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from geohex.core.units import Floats, Texts
from geohex.geo.sphere import to_lonlat, to_vectors
from geohex.geo.window import Window
from geohex.model.terms import FEATURES, RAPIDS
from geohex.model.world import Falls, Features
from geohex.sources.earth import DATA
from geohex.sources.earth.history.notation import word_in
from geohex.sources.earth.packing import Polygons
from geohex.sources.earth.tables import read_table

_GRADES = {"hazard": RAPIDS.index("none")} | {grade: RAPIDS.index(grade) for grade in RAPIDS[1:]}
_TODAY = 2000
_UNSEEN_LAT = -60
"""An old map names nothing south of this."""


def load_features(window: Window, year: int | None) -> Features:
    """Return every named point, and the named areas that reach into the window.

    One that had no name in the year is there without one, since a peak still has its height.
    """
    file = Polygons(DATA / "features.zip")
    columns = {name: np.array(values) for name, values in file.columns.items()}
    areas = np.unique(np.concatenate([file.touching(box) for box in window.boxes()]))
    areas = areas[np.isin(columns["kind"][areas], FEATURES)]
    rows = np.append(areas, np.flatnonzero(~columns["is_area"]))
    tabled = [*read_table("peaks"), *read_table("falls")]
    heights_m = [float(row.get("elev_m", "nan")) for row in tabled]
    at = np.vstack([to_vectors(columns["lon"][rows], columns["lat"][rows]), _positions(tabled)])
    names = [*columns["name"][rows].tolist(), *(row["name"] for row in tabled)]
    return Features(
        at=at,
        name=names_in(year, names, to_lonlat(at)[1]),
        kind=np.array(
            [*columns["kind"][rows].tolist(), *(row.get("kind", "falls") for row in tabled)], object
        ),
        elev_m=np.append(np.full(len(rows), np.nan), heights_m),
        shape=np.append(file.shapes(areas), np.full(len(rows) - len(areas) + len(tabled), None)),
    )


def load_falls(year: int | None) -> Falls:
    """Return the falls and cataracts that stop or hinder boats."""
    rows = read_table("falls")
    return Falls(
        at=_positions(rows),
        name=names_in(year, [row["name"] for row in rows]),
        rivers=[tuple(row["river"].split("|")) for row in rows],
        rapids=np.array([_GRADES[row["rapids"]] for row in rows]),
    )


def names_in(year: int | None, names: Iterable[str | None], lat: Floats | float = 0) -> Texts:
    """Return what features were called in a year, by their names in the data; None if nothing."""
    then = _renamed(year)
    named = np.array([then.get(name, name) for name in names], object)
    return np.where((year is not None) & (lat < _UNSEEN_LAT), np.array(None), named)


@cache
def _renamed(year: int | None) -> dict[str | None, str | None]:
    rows, when = read_table("dated_names"), _TODAY if year is None else year
    words = ((word_in(row["names"], when), row["features"].split("|")) for row in rows)
    return {name: word or None for word, names in words if word != "*" for name in names}


def _positions(rows: list[dict[str, str]]) -> Floats:
    return to_vectors(*(np.array([float(row[c]) for row in rows]) for c in ("lon", "lat")))
