"""Notes, reveals and pins, written into `my_hexes`."""

from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.errors import GeohexError
from geohex.geo.grids.grid import tiling_from
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.model.edits import located, ticked
from geohex.model.steps import Outcome, Step
from geohex.play.lookup import find_place
from geohex.play.plans import spot_at
from geohex.play.results import Marked


def mark(
    atlas: Atlas,
    where: str,
    *,
    note: str | None = None,
    reveal: bool = False,
    hide: bool = False,
    pin: bool = False,
    rewrite: bool = False,
) -> Outcome[Marked]:
    """Write a note on a hex, reveal it to the players, `hide` it again or pin it, in the atlas's file.

    A note goes under any that is there, so nothing is lost. To `rewrite` puts it in that one's
    place or, with no note, removes that.

    >>> import geohex
    >>> _ = geohex.build("Malta").write("malta.gpkg")
    >>> atlas = geohex.open("malta.gpkg")
    >>> geohex.mark(atlas, "Valletta", note="The harbour chain is up.", reveal=True)["done"]
    ['noted', 'revealed']
    >>> atlas.my_hexes.note.tolist()
    ['The harbour chain is up.']
    """
    asked = {
        "noted": (note or "").strip() or rewrite,
        "revealed": reveal,
        "hidden": hide,
        "pinned": pin,
    }
    if reveal and hide:
        raise GeohexError("`reveal` and `hide` undo each other. Give one.")
    if not (done := [word for word, is_asked in asked.items() if is_asked]):
        raise GeohexError("There is nothing to mark. Give `note` TEXT, `reveal`, `hide` or `pin`.")
    found = find_place(atlas, where)
    here = atlas["hexes"].iloc[found.row]
    spot, rows = spot_at(atlas, found.row)
    keys = tiling_from(atlas.record.grid).keys_of(
        atlas["hexes"]["hex_id"].iloc[rows].to_numpy(object)
    )
    step = Step(f"{spot}: {' and '.join(done)}.")
    marks = located(atlas, "my_hexes")
    marks = marks[marks["key"].isin(keys)]
    values: dict[str, list[Any]] = {name: [True] for name in ("revealed", "pinned") if asked[name]}
    if rewrite:
        values["note"] = [(note or "").strip() or None]
    elif note and asked["noted"]:
        values["note"] = ["\n".join([*marks["note"].iloc[-1:].dropna(), note])]
    if hide:
        if not len(shown := marks.index[ticked(marks["revealed"])]):
            raise GeohexError(f"`hide`: {spot} is not revealed.")
        step.update("my_hexes", pd.DataFrame({"revealed": False}, shown))
    if len(marks):
        step.update("my_hexes", pd.DataFrame(values, index=marks.index[-1:]))
    else:
        centre = shapely.Point(here["lon"], here["lat"])
        step.append("my_hexes", GeoDataFrame(values, geometry=[centre], crs=LONLAT))
    told: Marked = {
        "hex_id": here["hex_id"],
        "label": here["label"],
        "spot": spot,
        "took": found.note,
        "done": done,
    }
    return Outcome(told, [step])


def marked(atlas: Atlas, column: str) -> pd.Series:
    """Return the values in a column of `my_hexes`, indexed by their rows of `hexes`."""
    if not len(marks := atlas["my_hexes"].dropna(subset=column)):
        return pd.Series()
    hexes = atlas["hexes"]
    points = shapely.centroid(marks.geometry.to_crs(hexes.crs).to_numpy())
    number, row = shapely.STRtree(hexes.geometry.to_numpy()).query(points, "intersects")
    number, first = np.unique(number, return_index=True)
    return marks[column].iloc[number].set_axis(row[first])
