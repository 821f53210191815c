"""The user's own elevation data: finding it, understanding it, and binning it by hex."""

from geohex.dem.model import Dem
from geohex.dem.opening import open_dem
from geohex.dem.scan import ZoneHeights

__all__ = ["Dem", "ZoneHeights", "open_dem"]
