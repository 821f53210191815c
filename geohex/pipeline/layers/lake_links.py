"""Linking rivers through a lake, where their way leaves the map or the piece that is built."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import lookup
from geohex.core.units import Floats, Shapes
from geohex.geo.hydrology.linked_lines import hair
from geohex.geo.hydrology.trees import roots


class LakeEnds(NamedTuple):
    """Each table has a `lake`, which is known by its bounds."""

    leaving: pd.DataFrame
    entering: pd.DataFrame
    touching: pd.DataFrame
    """With an `arm`: a bay or basin that is mapped as a lake of its own."""


def lake_ends(rivers: GeoDataFrame, lakes: Shapes, crs: str) -> LakeEnds:
    """Return the reaches that leave or enter a lake."""
    rivers = rivers[rivers["reach_id"].notna()]
    lines = shapely.get_geometry(rivers.geometry.to_numpy(), 0)
    names = np.array([str(bounds) for bounds in shapely.bounds(lakes).tolist()], object)
    reaches = pd.DataFrame(rivers[["reach_id", "width_yd", "points"]])

    def at(vertex: int) -> pd.DataFrame:
        points = shapely.STRtree(shapely.get_point(lines, vertex))
        lake, reach = points.query(lakes, "dwithin", hair(crs))
        return reaches.iloc[reach].assign(lake=names[lake])

    lake, arm = names[shapely.STRtree(lakes).query(lakes, "intersects")]
    return LakeEnds(at(0), at(-1), pd.DataFrame({"lake": lake, "arm": arm}))


def through_lakes(rivers: pd.DataFrame, ends: list[LakeEnds]) -> Floats:
    """Return each reach's `next_id`. One that ended in a lake now has its outflow, if there is one.

    A reach that a seen hex has kept from an older version has no number, and stays unlinked.
    """
    is_numbered = rivers["reach_id"].notna().to_numpy()
    ids, next_ids = pd.Index(rivers["reach_id"][is_numbered]), np.full(len(rivers), np.nan)
    onward = ids.get_indexer(rivers["next_id"][is_numbered])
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
    next_ids[is_numbered] = lookup(ids.to_numpy(float), onward, np.nan)
    return next_ids
