"""The user's own elevation data: finding it, understanding it, and binning it by hex."""

from geohex.sources.dem.elevation_model import Dem
from geohex.sources.dem.opening import open_dem
from geohex.sources.dem.scan import ZoneHeights

__all__ = ["Dem", "ZoneHeights", "open_dem"]
