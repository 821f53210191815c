"""The names on the land: the `features` layer, and the areas, country and province of each hex."""

import numpy as np
from geopandas import GeoDataFrame

from geohex.core.units import M_PER_FT, Texts
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import middles, points_at
from geohex.geo.sphere import to_lonlat
from geohex.model.frames import frame
from geohex.sources.earth.provinces import provinces_at
from geohex.stages.land.landmarks import Landmarks
from geohex.stages.land.result import Land
from geohex.stages.land.surface import SEA

_KM_PER_DEGREE_AT_60 = 55


def feature_layer(grid: Grid, landmarks: Landmarks, lakes: GeoDataFrame) -> GeoDataFrame:
    """Return the features and the named lakes, the highest first."""
    features, crs = landmarks.features, grid.tiling.crs
    lakes = lakes[lakes["name"].fillna("") != ""]
    lake_at = middles(lakes.geometry.to_numpy(), crs)
    columns = {
        "hex_id": grid.ids[np.append(landmarks.hex, grid.locate(lake_at))],
        "name": np.append(features.name, lakes["name"].to_numpy(object)),
        "kind": np.append(features.kind, np.full(len(lakes), "lake", object)),
        "elev_ft": np.append(
            features.elev_m / M_PER_FT, lakes["surface_ft"].to_numpy(float, na_value=np.nan)
        ),
    }
    points = points_at(np.concatenate([features.at, lake_at]), crs)
    return highest_first(frame("features", columns, points, crs))


def highest_first(features: GeoDataFrame) -> GeoDataFrame:
    """Return the features in the order in which they are lettered."""
    return features.sort_values("elev_ft", ascending=False, kind="stable", ignore_index=True)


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
