"""Notes, reveals and pins, written into `my_hexes`."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.geo.grids.grid import tiling_from
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.model.edits import located
from geohex.store.edits import append_rows, update_rows


def marks_in(atlas: Atlas, row: int) -> pd.DataFrame:
    """Return the rows of `my_hexes` that lie in the hex at `row` of the `hexes` layer."""
    key = tiling_from(atlas.record.grid).keys_of(
        np.array([atlas["hexes"]["hex_id"].iloc[row]], object)
    )
    marks = located(atlas, "my_hexes")
    return marks[marks["key"] == key[0]]


def mark_hex(
    atlas: Atlas, path: Path, row: int, *, note: str | None, reveal: bool, pin: bool
) -> None:
    """Add to a hex's marks. A note goes under any that is there, so nothing is lost."""
    marks = marks_in(atlas, row)
    values: dict[str, Any] = {
        name: [True] for name, on in (("revealed", reveal), ("pinned", pin)) if on
    }
    if note:
        values["note"] = ["\n".join([*marks["note"].iloc[-1:].dropna(), note])]
    if len(marks):
        update_rows(path, "my_hexes", pd.DataFrame(values, index=marks.index[-1:]))
    else:
        centre = shapely.Point(atlas["hexes"][["lon", "lat"]].iloc[row])
        append_rows(path, "my_hexes", GeoDataFrame(values, geometry=[centre], crs=LONLAT))
