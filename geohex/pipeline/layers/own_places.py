"""The user's own sites, and the `subkind` and `text` that `my_places` gives to any place."""

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from geohex.core.units import Bools
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import points_at, vectors_of
from geohex.geo.sphere import distance_km
from geohex.model.edits import HAMLET_REACH_HEXES, Edits, positions
from geohex.model.frames import frame
from geohex.model.terms import CTV_KINDS, HAMLET_KINDS

_SAME_SPOT_KM = 0.05


def own_settlements(grid: Grid, settlements: GeoDataFrame, edits: Edits) -> GeoDataFrame:
    """A town is found by its hex, and a hamlet by its position."""
    _describe(grid, settlements, edits.towns, CTV_KINDS, np.inf)
    _describe(
        grid, settlements, edits.hamlets, HAMLET_KINDS, HAMLET_REACH_HEXES * grid.tiling.hex_km
    )
    return settlements


def own_sites(grid: Grid, sites: GeoDataFrame, edits: Edits) -> GeoDataFrame:
    """A site of the user's takes the place of one of its kind on the same spot, or removes it."""
    _describe(grid, sites, edits.dungeons, ("dungeon",), _SAME_SPOT_KM)
    crs = grid.tiling.crs
    for index in range(len(edits.sites)):
        row = edits.sites.iloc[index : index + 1]
        sites = sites[~_meant(grid, sites, row, tuple(row["kind"]), _SAME_SPOT_KM)]
        if not row["remove"].iloc[0] and row["key"].iloc[0] in grid.keys[grid.inside]:
            columns = row[["kind", "name", "population", "subkind", "text"]].assign(
                hex_id=grid.tiling.ids(row["key"].to_numpy()),
                is_secret=row["is_secret"]
                .astype("boolean")
                .fillna(row["kind"].iloc[0] != "landmark"),
            )
            own = frame("sites", columns, points_at(positions(row), crs), crs)
            sites = pd.concat([sites, own], ignore_index=True)
    return sites.reset_index(drop=True)


def _describe(
    grid: Grid, places: GeoDataFrame, rows: pd.DataFrame, kinds: tuple[str, ...], reach_km: float
) -> None:
    """Set what the rows say of the places that they mean. Later rows overrule earlier ones."""
    for index in range(len(rows)):
        row = rows.iloc[index : index + 1]
        is_meant = _meant(grid, places, row, kinds, reach_km)
        for column in places.columns.intersection(["subkind", "text", "is_secret"]):
            if not row["remove"].iloc[0] and pd.notna(value := row[column].iloc[0]):
                places.loc[is_meant, column] = value


def _meant(
    grid: Grid, places: GeoDataFrame, row: pd.DataFrame, kinds: tuple[str, ...], reach_km: float
) -> Bools:
    """Return the nearest place of these kinds in the row's hex, if it is within reach."""
    hex_id = grid.tiling.ids(row["key"].to_numpy())[0]
    fits = np.flatnonzero(places["hex_id"].isin([hex_id]) & places["kind"].isin(kinds))
    at = vectors_of(places.geometry.to_numpy()[fits], grid.tiling.crs)
    gap_km = distance_km(at, positions(row))
    nearest = gap_km.argsort()[:1]
    return np.isin(np.arange(len(places)), fits[nearest][gap_km[nearest] <= reach_km])
