"""Joining what runs further than a piece can see: a river's basin, and its way through a long lake."""

import numpy as np
import pandas as pd
import shapely

from geohex.core.arrays import lookup
from geohex.geo.hydrology.trees import roots
from geohex.geo.sphere import LONLAT
from geohex.model.excerpts import Query
from geohex.pipeline.piece import Piece
from geohex.store.spool import Spool


def lake_ends(piece: Piece) -> pd.DataFrame:
    """Return the reaches that leave or enter a lake. A lake is known by its bounds."""
    rivers = piece.layers["rivers"]
    lines = shapely.get_geometry(rivers.geometry.to_numpy(), 0)
    hair = 1e-8 if piece.grid.tiling.crs == LONLAT else 1e-3
    names = np.array([str(bounds) for bounds in shapely.bounds(piece.lakes).tolist()], object)
    ends = pd.DataFrame(rivers[["reach_id", "width_yd", "points"]])
    for column, vertex in (("leaves", 0), ("enters", -1)):
        points = shapely.STRtree(shapely.get_point(lines, vertex))
        lake, reach = points.query(piece.lakes, "dwithin", hair)
        ends[column] = pd.Series(names[lake], reach).groupby(level=0).last()
    return ends.dropna(subset=["leaves", "enters"], how="all")


def join_rivers(spool: Spool, ends: pd.DataFrame) -> None:
    """Link each reach that its piece saw end in a lake to the lake's outflow, if it has one."""
    rivers = spool.read("rivers", Query(["reach_id", "next_id"]))
    ids = pd.Index(rivers["reach_id"])
    onward = ids.get_indexer(rivers["next_id"])
    ends = ends.assign(row=ids.get_indexer(ends["reach_id"]))
    enters = ends.set_index("row")["enters"]
    leaving = ends.dropna(subset="leaves")
    comes_back = enters.reindex(roots(onward)[leaving["row"]]).to_numpy() == leaving["leaves"]
    largest = (
        leaving[~comes_back].sort_values(["points", "width_yd"]).groupby("leaves")["row"].last()
    )
    outflow = enters[onward[enters.index] < 0].map(largest).dropna()
    onward[outflow.index] = outflow.to_numpy(np.intp)
    _correct(spool, "rivers", rivers["next_id"], lookup(ids.to_numpy(float), onward, np.nan))


def join_basins(spool: Spool) -> None:
    """Give each hex the basin of the last one on the map that its water reaches."""
    hexes = spool.read("hexes", Query(["hex_id", "flows_to", "drained_km2", "basin"]))
    hexes = hexes[hexes["drained_km2"].notna()]
    last = roots(pd.Index(hexes["hex_id"]).get_indexer(hexes["flows_to"]))
    _correct(spool, "hexes", hexes["basin"], hexes["basin"].to_numpy(float, na_value=np.nan)[last])


def _correct(spool: Spool, layer: str, old: pd.Series, new: np.ndarray) -> None:
    differs = old.to_numpy(float, na_value=-1) != np.nan_to_num(new, nan=-1)
    spool.overwrite(layer, pd.DataFrame({old.name: new[differs]}, old.index[differs]))
