"""The source files, with their known faults put right."""

from functools import cached_property
from pathlib import Path
from typing import Any

import geopandas
import numpy as np
import rasterio
import shapely
from geopandas import GeoDataFrame

from geohex.core.names import fold
from geohex.core.units import Shapes
from geohex.errors import GeohexError
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, parts_of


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
