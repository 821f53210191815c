"""Rasters of anything but heights, opened so that they can be read as a DEM is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from geohex.errors import GeohexError
from geohex.geo.planets import Planet, is_of_earth
from geohex.geo.sphere import LONLAT
from geohex.sources.dem import datasets
from geohex.sources.dem.files import Files, Source, find_rasters
from geohex.sources.dem.mosaic import Mosaic, join_tiles
from geohex.sources.dem.plausible import stray_nodata
from geohex.sources.dem.probe import probe
from geohex.sources.dem.tile import Tile, gdal_settings

_NEVER_DATA = (
    -(2.0**31),
    1 - 2.0**31,
    2.0**31 - 1,
    2.0**31,
    2.0**32 - 1,
    -(2.0**63),
    2.0**63,
    1e20,
)
_UNDECLARED_NODATA = (-32768, -32767, -9999, -9999.9, -99999, -999999)
_LARGEST_OF = {"int16": [32767], "uint16": [65535]}
_LARGEST_VALUE = 1e30


@dataclass(frozen=True)
class Thematic:
    mosaics: list[Mosaic]
    """Finest first."""
    files: Files
    notes: list[str]


def open_thematic(
    names: Iterable[str],
    option: str,
    planet: Planet | None,
    band: int | None = None,
    column: str = "",
) -> Thematic:
    """Return the rasters that an option names. `planet` places those with another planet's CRS."""
    files, notes = find_rasters(names, option), list[str]()
    with gdal_settings():
        tiles = [_tile(source, band, column, notes) for source in files.sources]
    mosaics = [
        mosaic if is_of_earth(mosaic.crs) else replace(mosaic, planet=planet)
        for mosaic in join_tiles(tiles)
    ]
    mosaics.sort(key=lambda mosaic: float(f"{np.prod(mosaic.pixel_km):.2g}"))
    del notes[1:]
    return Thematic([_without_nines(mosaic, notes) for mosaic in mosaics], files, notes)


def _without_nines(mosaic: Mosaic, notes: list[str]) -> Mosaic:
    """Take -999 or the like for no data, if it stands apart from the other values."""
    marker = stray_nodata(probe(mosaic).heights_m)
    if marker is None or "99" not in str(marker):
        return mosaic
    notes.append(f"{marker:g} in {mosaic.label} was taken as nodata.")
    return mosaic.with_tiles(lambda tile: replace(tile, nodata=(*tile.nodata, marker)))


def _tile(source: Source, band: int | None, column: str, notes: list[str]) -> Tile:
    with datasets.open_raster(source, column) as (source, dataset):
        transform = datasets.transform_of(dataset)
        if transform.is_identity or transform.is_degenerate:
            raise GeohexError(f"{source} has no georeference. Give it one in a GIS.")
        if band and band > dataset.count:
            raise GeohexError(f"{source} has no band {band}. Give 1 to {dataset.count}.")
        if dataset.count > 1 and not band:
            notes.append(f"{source.label} has {dataset.count} bands; the first was taken.")
        index = (band or 1) - 1
        if dataset.dtypes[index].startswith("complex"):
            raise GeohexError(f"{source} holds complex numbers. Give a raster of real ones.")
        if crs := datasets.stated_crs(dataset):
            crs = datasets.split_crs(crs)[0]
        elif datasets.could_be_degrees(dataset, transform):
            crs = LONLAT
            notes.append(f"{source.label} names no CRS; its degrees were taken as WGS 84.")
        else:
            raise GeohexError(f"{source} has no CRS, and is not in degrees. Save it with its CRS.")
        declared, dtype = dataset.nodatavals[index], dataset.dtypes[index]
        usual = [*_UNDECLARED_NODATA, *_LARGEST_OF.get(dtype, [])]
        nodata = [*_NEVER_DATA, *(usual if declared is None else [declared])]
        return replace(
            datasets.plain_tile(source, dataset, transform, crs, nodata),
            precision=np.result_type(dtype, np.float32).name,
            band=index + 1,
            dtype=dtype,
            scale=dataset.scales[index] or 1.0,
            offset=dataset.offsets[index],
            limit=_LARGEST_VALUE,
        )
