"""Joining what runs further than a piece can see: a river's basin, and its way through a long lake."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.arrays import lookup
from geohex.geo.hydrology.linked_lines import hair
from geohex.geo.hydrology.trees import roots
from geohex.model.layers import Query
from geohex.pipeline.piece import Piece
from geohex.store.spool import Spool


class LakeEnds(NamedTuple):
    """Each table has a `lake`, which is known by its bounds."""

    leaving: pd.DataFrame
    entering: pd.DataFrame
    touching: pd.DataFrame
    """With an `arm`: a bay or basin that is mapped as a lake of its own."""


def lake_ends(piece: Piece) -> LakeEnds:
    """Return the reaches that leave or enter a lake."""
    rivers = piece.layers["rivers"]
    lines = shapely.get_geometry(rivers.geometry.to_numpy(), 0)
    names = np.array([str(bounds) for bounds in shapely.bounds(piece.lakes).tolist()], object)
    reaches = pd.DataFrame(rivers[["reach_id", "width_yd", "points"]])

    def at(vertex: int) -> pd.DataFrame:
        points = shapely.STRtree(shapely.get_point(lines, vertex))
        lake, reach = points.query(piece.lakes, "dwithin", hair(piece.grid.tiling.crs))
        return reaches.iloc[reach].assign(lake=names[lake])

    lake, arm = names[shapely.STRtree(piece.lakes).query(piece.lakes, "intersects")]
    return LakeEnds(at(0), at(-1), pd.DataFrame({"lake": lake, "arm": arm}))


def join_rivers(spool: Spool, ends: list[LakeEnds]) -> None:
    """Link each reach that its piece saw end in a lake to the lake's outflow, if it has one."""
    rivers = spool.read("rivers", Query(["reach_id", "next_id"]))
    ids = pd.Index(rivers["reach_id"])
    onward = ids.get_indexer(rivers["next_id"])
    leaving, entering, touching = (pd.concat(tables) for tables in zip(*ends, strict=True))
    leaving = leaving.assign(outflow=ids.get_indexer(leaving["reach_id"]))
    entering = entering[["lake"]].assign(row=ids.get_indexer(entering["reach_id"]))
    in_arms = entering.merge(touching.drop_duplicates())[["row", "arm"]]
    # A lake's own outflow comes before that of a lake that it touches.
    for inflows in (entering, in_arms.rename(columns={"arm": "lake"})):
        inflows = inflows[onward[inflows["row"]] < 0]
        last = leaving.assign(row=roots(onward)[leaving["outflow"]])
        ways_out = leaving[~leaving["outflow"].isin(last.merge(inflows)["outflow"])]
        links = inflows.merge(ways_out).sort_values(["points", "width_yd", "reach_id"])
        largest = links.groupby("row")["outflow"].last()
        onward[largest.index] = largest.to_numpy()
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
