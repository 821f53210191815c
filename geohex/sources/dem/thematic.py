"""Rasters of anything but heights, opened so that they can be read as a DEM is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from geohex.errors import GeohexError
from geohex.geo.planets import Planet, is_of_earth
from geohex.geo.sphere import LONLAT
from geohex.sources.dem.datasets import open_raster, plain_tile, split_crs
from geohex.sources.dem.files import Files, Source, find_rasters
from geohex.sources.dem.mosaic import Mosaic, join_tiles
from geohex.sources.dem.tile import Tile, gdal_settings

_UNDECLARED_NODATA = (-32768, -32767, -9999, -99999, -999999)
_LARGEST_VALUE = 1e30


@dataclass(frozen=True)
class Thematic:
    mosaics: list[Mosaic]
    """Finest first."""
    files: Files
    notes: list[str]


def open_thematic(
    names: Iterable[str], option: str, planet: Planet | None, band: int | None = None
) -> Thematic:
    """Return the rasters that an option names. `planet` places those with another planet's CRS."""
    files, notes = find_rasters(names, option), list[str]()
    with gdal_settings():
        tiles = [_tile(source, band, notes) for source in files.sources]
    mosaics = [
        mosaic if is_of_earth(mosaic.crs) else replace(mosaic, planet=planet)
        for mosaic in join_tiles(tiles)
    ]
    mosaics.sort(key=lambda mosaic: float(f"{np.prod(mosaic.pixel_km):.2g}"))
    return Thematic(mosaics, files, notes[:1])


def _tile(source: Source, band: int | None, notes: list[str]) -> Tile:
    with open_raster(source) as (source, dataset):
        if dataset.transform.is_identity or dataset.transform.is_degenerate:
            raise GeohexError(f"{source} has no georeference. Give it one in a GIS.")
        if band and band > dataset.count:
            raise GeohexError(f"{source} has no band {band}. Give 1 to {dataset.count}.")
        if dataset.count > 1 and not band:
            notes.append(f"{source.label} has {dataset.count} bands; the first was taken.")
        index = (band or 1) - 1
        if dataset.dtypes[index].startswith("complex"):
            raise GeohexError(f"{source} holds complex numbers. Give a raster of real ones.")
        if dataset.crs and (dataset.crs.is_geographic or dataset.crs.is_projected):
            crs = split_crs(dataset.crs.to_wkt(version="WKT2_2019"))[0]
        elif (np.abs(dataset.bounds) <= np.array([360, 90, 360, 90]) + max(dataset.res)).all():
            crs = LONLAT
            notes.append(f"{source.label} names no CRS; its degrees were taken as WGS 84.")
        else:
            raise GeohexError(f"{source} has no CRS, and is not in degrees. Save it with its CRS.")
        declared = dataset.nodatavals[index]
        nodata = _UNDECLARED_NODATA if declared is None else [declared]
        return replace(
            plain_tile(source, dataset, dataset.transform, crs, nodata),
            band=index + 1,
            dtype=dataset.dtypes[index],
            scale=dataset.scales[index] or 1.0,
            offset=dataset.offsets[index],
            limit=_LARGEST_VALUE,
        )
