"""Conversions, and the array types that the whole package shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

M_PER_FT = 0.3048
KM_PER_MILE = 1.609344
MM_PER_PT = 25.4 / 72
EARTH_RADIUS_KM = 6371.0072
KM_PER_DEGREE = EARTH_RADIUS_KM * np.pi / 180

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Texts = NDArray[np.object_]
"""Strings, with None where a value does not apply."""
Shapes = NDArray[np.object_]
"""Shapely geometries."""
