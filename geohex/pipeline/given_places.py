"""The user's files of places, checked against the map."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from geohex.errors import GeohexError
from geohex.geo.grids.grid import Grid
from geohex.geo.planets import Planet
from geohex.geo.sphere import to_vectors
from geohex.model.edits import positions
from geohex.model.world import World
from geohex.sources.files.places import read_places
from geohex.stages.people.user_places import put_ashore


def given_places(
    grid: Grid,
    world: World,
    paths: Sequence[str],
    year: int | None,
    planet: Planet | None,
    warnings: list[str],
) -> pd.DataFrame:
    """Return the places of all the files. Those that are left out are named in `warnings`."""
    tables = []
    for path in paths:
        rows = read_places(path, planet, year)
        warnings += rows.attrs["notes"]
        if rows.attrs["is_dated"]:
            # A scholar's list covers more than any one map, and the user cannot be asked to mend it.
            ashore = put_ashore(grid, world, rows, None)
            on_map = np.append(grid.inside, False)[grid.locate(positions(rows))]
            if not grid.is_on_map(positions(rows)).any():
                warnings.append(f"{path} has no town of that year on this map.")
            if len(adrift := rows["row"][on_map & ~rows["row"].isin(ashore["row"])]):
                warnings.append(f"{path} row {_listed(adrift)}: left out, as in open water.")
        else:
            warnings += _off_the_map(grid, rows, path)
            ashore = put_ashore(grid, world, rows, path)
        tables.append(ashore.assign(path=path))
    rows = pd.concat(tables, ignore_index=True)
    hexes = grid.locate(positions(rows))
    by_size = rows.assign(hex=hexes)[grid.inside[hexes]].sort_values(
        "population", ascending=False, kind="stable"
    )
    for path, crowded in by_size[by_size.duplicated("hex")].groupby("path", sort=False):
        warnings.append(
            f"{path} row {_listed(crowded['row'])}: left out for a larger place in its hex."
        )
    return rows.drop(columns="path")


def _off_the_map(grid: Grid, rows: pd.DataFrame, path: str) -> list[str]:
    lon, lat = rows["lon"].to_numpy(), rows["lat"].to_numpy()
    on_map = grid.is_on_map(positions(rows))
    would_be = grid.is_on_map(to_vectors(lat, np.clip(lon, -90, 90))) & (np.abs(lon) <= 90)
    swapped = ~on_map & would_be & rows.attrs["may_be_swapped"]
    warnings = []
    if swapped.any():
        message = (
            f"{path} row {_listed(rows['row'][swapped])}: latitude and longitude look swapped."
        )
        if not on_map.any():
            raise GeohexError(f"{message} Swap the two columns.")
        warnings.append(f"{message} As given, that is off the map.")
    if (outside := ~on_map & ~swapped).any():
        warnings.append(f"{path} row {_listed(rows['row'][outside])}: off the map.")
    return warnings


def _listed(rows: pd.Series) -> str:
    return ", ".join(map(str, rows[:8])) + (f" and {len(rows) - 8} more" if len(rows) > 8 else "")
