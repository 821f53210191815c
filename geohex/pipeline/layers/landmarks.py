"""The names on the land: the `features` layer, and the areas, country and province of each hex."""

import numpy as np
from geopandas import GeoDataFrame

from geohex.core.units import M_PER_FT, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import points_at
from geohex.geo.sphere import to_lonlat
from geohex.model.frames import frame
from geohex.sources.earth.provinces import provinces_at
from geohex.stages.land.landmarks import Landmarks
from geohex.stages.land.result import Land
from geohex.stages.land.surface import SEA

_KM_PER_DEGREE_AT_60 = 55


def feature_layer(grid: Grid, landmarks: Landmarks) -> GeoDataFrame:
    """Return the features, the highest first, so that those are the first to be lettered."""
    order = np.argsort(-np.nan_to_num(landmarks.features.elev_m), kind="stable")
    features = landmarks.features.where(order)
    columns = {
        "hex_id": grid.ids[landmarks.hex[order]],
        "name": features.name,
        "kind": features.kind,
        "elev_ft": features.elev_m / M_PER_FT,
    }
    return frame("features", columns, points_at(features.at, grid.tiling.crs), grid.tiling.crs)


def landmark_columns(land: Land, landmarks: Landmarks) -> dict[str, Texts]:
    """Return `named_areas`, and on Earth the `country` and `province` at, or nearest, the centre."""
    grid, columns = land.grid, {"named_areas": landmarks.areas}
    if land.coasts.is_known is None:
        hexes = np.flatnonzero(grid.inside & (land.surface.kind != SEA))
        reach_deg = grid.tiling.hex_km / _KM_PER_DEGREE_AT_60
        found = provinces_at(*to_lonlat(grid.centres[hexes]), reach_deg)
        for column, names in (("country", found.country), ("province", found.name)):
            columns[column] = np.full(len(grid), None)
            columns[column][hexes] = names
    return columns
