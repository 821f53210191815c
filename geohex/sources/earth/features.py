"""The Earth's named features and known falls."""

import numpy as np

from geohex.core.units import Floats
from geohex.geo.sphere import to_vectors
from geohex.geo.window import Window
from geohex.model.terms import FEATURES, RAPIDS
from geohex.model.world import Falls, Features
from geohex.sources.earth import DATA
from geohex.sources.earth.packing import Polygons
from geohex.sources.earth.tables import read_table

_GRADES = {"hazard": RAPIDS.index("none")} | {grade: RAPIDS.index(grade) for grade in RAPIDS[1:]}


def load_features(window: Window) -> Features:
    """Return every named point, and the named areas that reach into the window."""
    file = Polygons(DATA / "features.zip")
    columns = {name: np.array(values) for name, values in file.columns.items()}
    areas = np.unique(np.concatenate([file.touching(box) for box in window.boxes()]))
    areas = areas[np.isin(columns["kind"][areas], FEATURES)]
    rows = np.append(areas, np.flatnonzero(~columns["is_area"]))
    tabled = [*read_table("peaks"), *read_table("falls")]
    heights_m = [float(row.get("elev_m", "nan")) for row in tabled]
    return Features(
        at=np.vstack([to_vectors(columns["lon"][rows], columns["lat"][rows]), _positions(tabled)]),
        name=np.array([*columns["name"][rows].tolist(), *(row["name"] for row in tabled)], object),
        kind=np.array(
            [*columns["kind"][rows].tolist(), *(row.get("kind", "falls") for row in tabled)], object
        ),
        elev_m=np.append(np.full(len(rows), np.nan), heights_m),
        shape=np.append(file.shapes(areas), np.full(len(rows) - len(areas) + len(tabled), None)),
    )


def load_falls() -> Falls:
    """Return the falls and cataracts that stop or hinder boats."""
    rows = read_table("falls")
    return Falls(
        at=_positions(rows),
        name=np.array([row["name"] for row in rows], object),
        rivers=[tuple(row["river"].split("|")) for row in rows],
        rapids=np.array([_GRADES[row["rapids"]] for row in rows]),
    )


def _positions(rows: list[dict[str, str]]) -> Floats:
    return to_vectors(*(np.array([float(row[c]) for row in rows]) for c in ("lon", "lat")))
