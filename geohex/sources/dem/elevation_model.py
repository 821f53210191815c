"""An opened DEM."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from geohex.core.progress import Progress, silent
from geohex.core.units import Floats, Shapes
from geohex.geo.planets import Planet, degrees_of
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT
from geohex.sources.dem.files import Files
from geohex.sources.dem.outline import on_map, rectangles, traced
from geohex.sources.dem.probe import thumbnail
from geohex.sources.dem.scan import JudgedMosaic, ZoneHeights, scan

_FOOTPRINT_PIXELS = 400


@dataclass(frozen=True)
class Dem:
    """Any number of rasters, understood and checked, but not yet decoded."""

    name: str
    notes: list[str]
    """What was assumed, in sentences."""
    is_earth: bool
    metres_per_unit: float
    _mosaics: list[JudgedMosaic]
    """Finest first."""
    _files: Files

    @property
    def credits(self) -> list[str]:
        return self._files.credits

    @property
    def planet(self) -> Planet | None:
        """How its ground was laid on our globe, if its CRS is another planet's."""
        return self._mosaics[0].mosaic.planet

    @property
    def pixel_km(self) -> float:
        """The side of a square as large as the finest pixel."""
        return float(np.sqrt(np.prod(self._mosaics[0].mosaic.pixel_km)))

    @property
    def longest_pixel_km(self) -> float:
        """The longer side of the finest pixel."""
        return max(self._mosaics[0].mosaic.pixel_km)

    @property
    def pixel_deg(self) -> float | None:
        """The height of the finest pixel, if the rasters lie in rows of latitude."""
        mosaic = self._mosaics[0].mosaic
        is_in_degrees = mosaic.period and mosaic.crs == degrees_of(mosaic.crs)
        return round(abs(mosaic.transform.e) * 3600, 4) / 3600 if is_in_degrees else None

    def extent(self) -> shapely.Geometry:
        """Return the ground that the rasters span, with or without data, as `footprint` does."""
        return self._outline(trace=False)

    def footprint(self) -> shapely.Geometry:
        """Return roughly where there is data, sea included, in degrees and split at 180°."""
        return self._outline(trace=True)

    def _outline(self, *, trace: bool) -> shapely.Geometry:
        outlines = []
        for mosaic, _, is_cut_out in self._mosaics:
            outline = rectangles([placed.box for placed in mosaic.tiles])
            if is_cut_out and trace:
                side = max(16, int(_FOOTPRINT_PIXELS / len(mosaic.tiles) ** 0.5))
                known = [
                    traced(~np.isnan(thumbnail(replace(tile, sea=None), side)), box)
                    for tile, box in mosaic.tiles
                ]
                parts = shapely.get_parts(shapely.union_all(known))
                outline = shapely.union_all(_without_voids(parts)) if len(parts) else outline
            outlines.append(on_map(mosaic, outline, LONLAT, mosaic.cap[1] / 100))
        return shapely.union_all(outlines)

    def scan(
        self,
        zones: Shapes,
        crs: str,
        floor_m: Floats,
        overview: Raster,
        progress: Progress = silent,
        valleys: Raster | None = None,
    ) -> ZoneHeights:
        """Return the heights of `zones`, and fill the NaN pixels of `overview`, in one pass.

        Both are in `crs`, in degrees or metres. The overview's pixel sets how finely a coarse DEM
        is shared between zones. Pixels at or below a zone's `floor_m` are sea, and left out.
        On Earth, what is plainly sea is left out of the overview too. The pixels of `valleys` get
        their lowest ground, where those of the overview get their mean.
        """
        assert crs == overview.crs
        zones = np.asarray(zones, dtype=object)
        return scan(
            self._mosaics, zones, np.asarray(floor_m, dtype=float), overview, progress, valleys
        )


def _without_voids(polygons: Shapes) -> list[shapely.Polygon]:
    return [
        shapely.Polygon(
            polygon.exterior,
            [hole for hole in polygon.interiors if shapely.Polygon(hole).area > polygon.area / 50],
        )
        for polygon in polygons
    ]
