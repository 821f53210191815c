"""What the benchmarks of rivers share: sizes in points, and the reaches near a place."""

import geopandas
import numpy as np
import pandas as pd
import shapely

from geohex.core.units import KM_PER_DEGREE


def points_of(area_km2: pd.Series) -> pd.Series:
    return 1 + np.floor(np.log2(np.maximum(area_km2 / 897, 1)))


def reaches_near(
    places: geopandas.GeoDataFrame, rivers: geopandas.GeoDataFrame, km: float
) -> pd.DataFrame:
    """Return a row for each place and reach within `km`, with the place's index and their `km`."""
    at, lines = (layer.to_crs(4326).geometry.to_numpy() for layer in (places, rivers))
    lon, lat = shapely.get_coordinates(at).T
    narrowing = np.cos(np.radians(lat))
    place, reach = shapely.STRtree(lines).query(at, "dwithin", km / KM_PER_DEGREE / narrowing)
    # Each reach is measured on a plane that touches the globe at its place.
    local = lines[reach].copy()
    xy, pair = shapely.get_coordinates(local, return_index=True)
    xy = (xy - np.column_stack([lon, lat])[place[pair]]) * KM_PER_DEGREE
    xy[:, 0] *= narrowing[place[pair]]
    apart_km = shapely.distance(shapely.set_coordinates(local, xy), shapely.Point(0, 0))
    near = pd.DataFrame(rivers).iloc[reach].set_axis(places.index[place]).assign(km=apart_km)
    return near[apart_km <= km]
