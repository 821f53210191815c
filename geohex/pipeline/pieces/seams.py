"""Joining what runs further than a piece can see: a river's basin, and its way through a long lake."""

import numpy as np
import pandas as pd

from geohex.geo.hydrology.trees import roots
from geohex.model.layers import Query
from geohex.pipeline.layers.lake_links import LakeEnds, through_lakes
from geohex.store.spool import Spool


def join_rivers(spool: Spool, ends: list[LakeEnds]) -> None:
    """Link each reach that its piece saw end in a lake to the lake's outflow."""
    rivers = spool.read("rivers", Query(["reach_id", "next_id"]))
    _correct(spool, "rivers", rivers["next_id"], through_lakes(rivers, ends))


def join_basins(spool: Spool) -> None:
    """Give each hex the basin of the last one on the map that its water reaches."""
    hexes = spool.read("hexes", Query(["hex_id", "flows_to", "drained_km2", "basin"]))
    hexes = hexes[hexes["drained_km2"].notna()]
    last = roots(pd.Index(hexes["hex_id"]).get_indexer(hexes["flows_to"]))
    _correct(spool, "hexes", hexes["basin"], hexes["basin"].to_numpy(float, na_value=np.nan)[last])


def _correct(spool: Spool, layer: str, old: pd.Series, new: np.ndarray) -> None:
    differs = old.to_numpy(float, na_value=-1) != np.nan_to_num(new, nan=-1)
    spool.overwrite(layer, pd.DataFrame({old.name: new[differs]}, old.index[differs]))
