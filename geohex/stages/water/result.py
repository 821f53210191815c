"""What the stages of the water hand on."""

from dataclasses import dataclass

from geohex.core.units import Bools
from geohex.stages.water.coast_access import Shores
from geohex.stages.water.drainage import Drainage
from geohex.stages.water.waterline import Waterline


@dataclass(frozen=True)
class Water:
    drainage: Drainage
    features: dict[str, Bools]
    """Deltas, marshes and braided channels."""
    waterline: Waterline
    shores: Shores
