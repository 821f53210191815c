"""Giving each hex that the party has seen the ground that it had, whatever the data now says."""

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.units import Bools, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.hydrology.linked_lines import hair
from geohex.geo.hydrology.trees import roots
from geohex.geo.shapes import mended
from geohex.model.frames import as_built
from geohex.model.schema import LAYERS
from geohex.model.seen import Seen
from geohex.model.terms import CTV_KINDS

_TABS = LAYERS["hexes"].columns_by_tab()
_GROUND = [c for tab in ("Land", "Water", "Coast", "Climate") for c in _TABS[tab] if c != "basin"]
_FOLLOWS = {
    "vegetation": ("vegetation_type", "farmed_fraction", "landscape", "fringes"),
    "rapids": ("rapids_evidence", "navigation", "rapids", "rivers"),
    "coast_access": ("harbour", "harbour_evidence", "coast"),
    "harbour": ("harbour_evidence", "coast"),
}
"""The columns and layers that change with a column that is painted. All change with the height."""


def with_seen_ground(
    grid: Grid, layers: dict[str, GeoDataFrame], seen: Seen
) -> dict[str, GeoDataFrame]:
    """Return a piece's layers, with the old rows of the seen hexes but for what an edit there changes."""
    if not seen.ground:
        return layers
    new, old = layers["hexes"], seen.ground["hexes"]
    rows = pd.Index(new["hex_id"]).get_indexer(old["hex_id"])
    old, rows = old[rows >= 0], rows[rows >= 0]
    freed = _freed(grid, old, new.iloc[rows], seen)

    def is_kept(part: str) -> Bools:
        causes = (c for c in freed if part in (c, *_FOLLOWS.get(c, (part,))))
        return ~np.any([freed[cause] for cause in causes], axis=0)

    columns = {}
    for column in old.columns.intersection(_GROUND):
        columns[column], keeps = new[column].array.copy(), is_kept(column)
        columns[column][rows[keeps]] = old[column].array[keeps]
    kept = {"hexes": _without_loops(new.assign(**columns), new["flows_to"])}
    for name in seen.ground.keys() & layers.keys() - {"hexes", "lakes"}:
        hex_ids = old["hex_id"][is_kept(name)]
        if name == "rivers":
            hex_ids = hex_ids[~hex_ids.isin(_cut_short(seen.ground[name], layers[name], grid))]
        kept[name] = _swapped(name, layers[name], seen.ground[name], hex_ids)
    kept["rivers"] = _linked(kept.get("rivers", layers["rivers"]), layers["rivers"])
    cells = new.geometry.to_numpy()[rows[is_kept("lakes")]]
    kept["lakes"] = _without_new_lakes(layers["lakes"], seen.ground.get("lakes"), cells)
    return layers | kept


def _freed(grid: Grid, old: pd.DataFrame, new: pd.DataFrame, seen: Seen) -> dict[str, Bools]:
    """Return, for each column that can be painted, the seen hexes in which an edit changes it."""
    keys = grid.tiling.keys_of(old["hex_id"].to_numpy(object))
    freed = {column: np.isin(keys, painted) for column, painted in seen.repainted.items()}

    def differs(column: str) -> Bools:
        return old[column].fillna("").to_numpy(object) != new[column].fillna("").to_numpy(object)

    has_town = [table["habitation"].isin(CTV_KINDS).to_numpy(bool) for table in (old, new)]
    is_refounded = differs("habitation") & np.any(has_town, axis=0)
    is_barren = old["vegetation_type"].to_numpy(float, na_value=0) == 3
    # A town has a harbour and a clearing, and any settlement makes its hex land.
    freed["harbour"] |= is_refounded
    freed["vegetation"] |= is_refounded & is_barren
    is_settled = has_town[1] | (new["ac_count"].to_numpy(float, na_value=0) > 0)
    freed["elev_ft"] |= differs("surface") & is_settled
    return freed


def _without_loops(hexes: GeoDataFrame, fresh: pd.Series) -> GeoDataFrame:
    """Where old and new `flows_to` would send water round in a ring, take the new."""
    while True:
        down: Ints = pd.Index(hexes["hex_id"]).get_indexer(hexes["flows_to"])
        ends = roots(down)
        if not len(ring := np.unique(ends[down[ends] >= 0])):
            return hexes
        hexes["flows_to"] = hexes["flows_to"].mask(np.isin(np.arange(len(hexes)), ring), fresh)


def _cut_short(old: GeoDataFrame, new: GeoDataFrame, grid: Grid) -> pd.Series:
    """Return the hexes whose old reaches differ only in that a smaller map's edge had cut them."""
    old = old[~_outlines(old).isin(_outlines(new))]
    xy, reach = shapely.get_coordinates(old.geometry.to_numpy(), return_index=True)
    tree = shapely.STRtree(new.geometry.to_numpy())
    is_on = np.zeros(len(xy), bool)
    is_on[tree.query(shapely.points(xy), "dwithin", hair(grid.tiling.crs))[0]] = True
    return old["hex_id"][~old["hex_id"].isin(old["hex_id"].iloc[reach[~is_on]])]


def _swapped(name: str, new: GeoDataFrame, old: GeoDataFrame, hex_ids: pd.Series) -> GeoDataFrame:
    """Return a layer with the old rows of some hexes. One that is as it was keeps its newer columns."""
    old, is_there = as_built(name, old[old["hex_id"].isin(hex_ids)]), new["hex_id"].isin(hex_ids)
    twins = _outlines(new[is_there]).get_indexer(_outlines(old))
    fresh = new.columns.difference(old.columns.difference(["reach_id", "next_id"]))
    newer = pd.DataFrame(new[is_there][fresh]).reset_index(drop=True).reindex(twins)
    newer = newer.set_axis(old.index).fillna(old.filter(["reach_id", "next_id"])[twins < 0])
    rows = old.drop(columns=fresh, errors="ignore").join(newer)[new.columns].astype(new.dtypes)
    order = np.append(np.flatnonzero(is_there), len(new))[twins]
    whole = pd.concat([new[~is_there], rows], ignore_index=True)
    return whole.iloc[
        np.argsort(np.append(np.flatnonzero(~is_there), order), kind="stable")
    ].reset_index(drop=True)


def _outlines(table: GeoDataFrame) -> pd.MultiIndex:
    """Return what tells a row from the others of its layer: its hex and its bounds."""
    names = pd.DataFrame({"hex_id": table["hex_id"].to_numpy(object)})
    if "geometry" in table:
        names[[*"WSEN"]] = np.nan_to_num(shapely.bounds(table.geometry.to_numpy())).round(5)
    return pd.MultiIndex.from_frame(names.assign(repeat=names.groupby(list(names)).cumcount()))


def _linked(rivers: GeoDataFrame, fresh: GeoDataFrame) -> GeoDataFrame:
    """Link an old reach and a new one only where they meet."""
    is_old = ~_outlines(rivers).isin(_outlines(fresh))
    dropped = fresh["reach_id"][~_outlines(fresh).isin(_outlines(rivers))]
    leads_to_old = rivers["next_id"].isin(rivers["reach_id"][is_old]).to_numpy(bool)
    is_cut = np.where(is_old, ~leads_to_old, leads_to_old | rivers["next_id"].isin(dropped))
    lines = rivers.geometry.array
    ends, starts = (shapely.get_point(shapely.get_geometry(lines, n), n) for n in (-1, 0))
    ends, starts = pd.Index(shapely.to_wkb(ends)), pd.Index(shapely.to_wkb(starts))
    meets = rivers["reach_id"].set_axis(starts)[~starts.duplicated()].reindex(ends).array
    return rivers.assign(next_id=rivers["next_id"].mask(is_cut, meets))


def _without_new_lakes(
    new: GeoDataFrame, old: GeoDataFrame | None, cells: np.ndarray
) -> GeoDataFrame:
    """Leave out a lake that lies wholly in seen hexes, and that the party did not see."""
    if old is None or not len(new):
        return new
    shapes, ground = mended(new.geometry.to_numpy()), shapely.union_all(mended(cells))
    was_seen = shapely.STRtree(mended(old.geometry.to_numpy())).query(shapes, "intersects")[0]
    is_new = shapely.within(shapes, ground) & ~np.isin(np.arange(len(new)), was_seen)
    return new[~is_new].reset_index(drop=True)
