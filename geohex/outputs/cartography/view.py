"""The projection and extent in which an atlas is shown, and its graticule."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE, Shapes
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT, azimuthal_crs, distance_km, project, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.outputs.cartography.style import Pen, palette

_WORLD = '+proj=eqearth +datum=WGS84 +units=m +title="Equal Earth"'
_WIDEST_AZIMUTHAL_KM = 8_000
_MOST_RELIEF_PIXELS = 4e6
MOST_ROWS = 15_000
"""A larger layer is framed, and its legend drawn, from a sample of its rows."""
GRATICULE = Pen(palette.WATER_INK, 0.13, opacity=0.5)
_GRATICULE_APART_MM = 55
_GRATICULE_STEPS_DEG = (0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30)

Box = tuple[float, ...]
"""The least x and y, then the greatest."""


class ChartLayer(NamedTuple):
    """A layer's rows, and their shapes laid flat."""

    table: pd.DataFrame
    shapes: Shapes

    def only(self, rows: np.ndarray) -> "ChartLayer":
        """Return some rows, given by a mask or by their numbers."""
        return ChartLayer(self.table.iloc[rows], self.shapes[rows])

    def of(self, **column: str) -> "ChartLayer":
        """Return the rows that have a value in a column."""
        ((name, value),) = column.items()
        return self.only(self.table[name].isin([value]).to_numpy(bool))


def layer_of(shapes: Sequence[object] | Shapes, kind: object = "", name: object = "") -> ChartLayer:
    """Return shapes as a layer of the surroundings."""
    table = pd.DataFrame({"kind": kind, "name": name}, range(len(shapes)), dtype=object)
    return ChartLayer(table, np.array(shapes, object))


class MapView(NamedTuple):
    """A projection in metres, and the west, south, east and north of the atlas in it."""

    crs: CRS
    bounds: Box


def scaled(shapes: Any, factor: float) -> Any:
    """Return a shape, or an array of them, enlarged about the origin."""
    return shapely.transform(shapes, lambda xy: xy * factor)


def hex_metres(atlas: Atlas) -> float:
    return atlas.record.hex_miles * KM_PER_MILE * 1000


def view_of(atlas: Atlas) -> MapView:
    """Return the atlas's own projection or, for one in degrees, one that keeps hexes in shape."""
    hexes = select(atlas, "hexes", ["lon", "lat", "geometry"], most_rows=MOST_ROWS)
    margin_m = hex_metres(atlas) / 2
    if hexes.crs.is_geographic:
        lon, lat = hexes["lon"].to_numpy(float), hexes["lat"].to_numpy(float)
        lat_0, lon_0 = atlas.record.grid["origin"]
        reach_km = distance_km(to_vectors(lon, lat), to_vectors(*np.array([lon_0, lat_0]))).max()
        projection = azimuthal_crs(lat_0, lon_0) if reach_km < _WIDEST_AZIMUTHAL_KM else _WORLD
        x, y = project(lon, lat, LONLAT, projection)
        crs, bounds = CRS(projection), np.array([x.min(), y.min(), x.max(), y.max()])
        margin_m *= 2.2
    else:
        crs, bounds = hexes.crs, shapely.total_bounds(hexes.geometry.to_numpy())
        if "outline" in atlas.layers:
            bounds = atlas["outline"].query("kind == 'hexagon'").total_bounds
    return MapView(crs, tuple(bounds + margin_m * np.array([-1, -1, 1, 1])))


def graticule_step(km_per_mm: float, latitude: float = 0) -> float:
    """Return the degrees between parallels or, at a latitude, between meridians."""
    least = _GRATICULE_APART_MM * km_per_mm / KM_PER_DEGREE / max(np.cos(np.radians(latitude)), 0.1)
    return next((step for step in _GRATICULE_STEPS_DEG if step >= least), _GRATICULE_STEPS_DEG[-1])


def relief_in_view(atlas: Atlas) -> Raster | None:
    """Return the relief as it should be stored.

    Around 180° or a pole, a raster in degrees rings the globe, and QGIS 3.22 takes a minute to
    project it. Such a relief is projected here, once.
    """
    relief = atlas.relief
    if relief is None or relief.crs != LONLAT or relief.bounds[2] - relief.west < 359:
        return relief
    view, pixel_m = view_of(atlas), relief.pixel * KM_PER_DEGREE * 1000
    return relief if view.crs == CRS(_WORLD) else projected_relief(relief, view, pixel_m)


def projected_relief(relief: Raster, view: MapView, finest_m: float) -> Raster:
    """Return the relief in a view's projection, and 0 where there is none."""
    west, south, east, north = view.bounds
    pixel_m = max(finest_m, ((east - west) * (north - south) / _MOST_RELIEF_PIXELS) ** 0.5)
    shape = int((north - south) / pixel_m) + 1, int((east - west) / pixel_m) + 1
    frame = Raster(np.zeros(shape, np.uint8), west, north, pixel_m, view.crs.to_wkt())
    lon, lat = frame.centres()
    covered = (lat >= relief.bounds[1]) & (lat <= relief.north)
    frame.values[covered] = relief.nearest(lon[covered], lat[covered])
    return frame
