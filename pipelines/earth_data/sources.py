"""The source files, with their known faults put right."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import geopandas
import numpy as np
import pandas as pd
import rasterio
import shapely
from geopandas import GeoDataFrame
from scipy import ndimage

from geohex.core.names import fold
from geohex.core.units import Shapes
from geohex.errors import GeohexError
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, parts_of

_GORGE_M, _GORGE_SHARE = 25, 0.25
"""A town may lie this far below the samples round it, and this share of their range more."""


class SourceFiles:
    """A folder laid out as docs/earth.md describes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, name: str) -> Path:
        if not (self._folder / name).is_file():
            raise GeohexError(
                f"{self._folder / name} is missing. See docs/earth.md for the sources."
            )
        return self._folder / name

    def raster(self, name: str) -> Raster:
        with rasterio.open(self.path(name)) as source:
            return Raster(source.read(1), source.bounds.left, source.bounds.top, source.res[0])

    def natural_earth(self, name: str) -> GeoDataFrame:
        table = geopandas.read_file(self.path(f"ne_10m_{name}.zip")).rename(columns=str.lower)
        table = table[table.geometry.notna() & ~table.geometry.is_empty].reset_index(drop=True)
        return table.set_geometry(mended(table.geometry.to_numpy()))

    def world_data_bank(self, name: str) -> GeoDataFrame:
        table = geopandas.read_file(self.path(f"wdbii_{name}.zip"))
        return table.set_geometry(mended(table.geometry.to_numpy()))

    @cached_property
    def town_heights(self) -> pd.DataFrame:
        """The `latitude`, `longitude` and `height_m` of towns, without those far below all round them."""
        table = pd.read_csv(self.path("geonames_heights.csv.gz"))
        grid, at = self.bedrock_m, (table.longitude.to_numpy(), table.latitude.to_numpy())
        low_m, high_m = (
            replace(grid, values=extreme(grid.values, 5)).nearest(*at)
            for extreme in (ndimage.minimum_filter, ndimage.maximum_filter)
        )
        return table[table.height_m > low_m - _GORGE_M - _GORGE_SHARE * (high_m - low_m)]

    @cached_property
    def bedrock_m(self) -> Raster:
        return self.raster("etopo1_bedrock_6min.tif")

    @cached_property
    def igbp(self) -> Raster:
        return self.raster("modis_igbp_2019.tif")

    @cached_property
    def features(self) -> GeoDataFrame:
        """Named ranges, deserts, deltas, islands and the like."""
        return self.natural_earth("geography_regions_polys")

    @cached_property
    def holed_land(self) -> Shapes:
        """The land, in which an inland sea is a hole."""
        land = self.natural_earth("land")
        return parts_of(land.geometry[land.featurecla != "Null island"].to_numpy(), 2)[0]

    @cached_property
    def inland_seas(self) -> Shapes:
        holes = [shapely.Polygon(ring) for part in self.holed_land for ring in part.interiors]
        return shapely.difference(holes, shapely.multipolygons(self.holed_land))

    @cached_property
    def land(self) -> Shapes:
        """The land with its inland seas filled, since those are lakes."""
        filled = shapely.polygons(shapely.get_exterior_ring(self.holed_land))
        outer, inner = shapely.STRtree(filled).query(filled, "contains_properly")
        return np.delete(filled, inner[outer != inner])


def texts(row: dict[str, Any], *columns: str) -> list[str]:
    """Return the names in a row's columns, each of which may hold none, or several joined by |."""
    values = [value for column in columns if isinstance(value := row.get(column), str)]
    return [name for value in values for name in value.split("|") if fold(name)]
