"""Opening one raster with GDAL, whether it holds heights or anything else."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import rasterio
from affine import Affine
from pyproj import CRS
from rasterio.enums import MaskFlags
from rasterio.errors import RasterioIOError
from rasterio.io import DatasetReader

from geohex.errors import GeohexError
from geohex.geo.sphere import LONLAT
from geohex.model.input_files import InputFile
from geohex.sources.dem.files import Source
from geohex.sources.dem.tile import ONE_AT_A_TIME, Box, Tile

_HEIGHTS = r"z|band1|dem|dtm|alt.*|elev.*|height.*|topo.*|orog.*|surface"
_CLASSES = r"(land_?)?cover|lc|(lccs_)?class|lc_type1"
_NOT_DATA = r".*_(bnds|bounds)"
_NORTHING = re.compile(r"y|lat|latitude|degrees?_?n(orth)?|projection_y_coordinate", re.IGNORECASE)
_EXCHANGE = Affine(0, 1, 0, 1, 0, 0)
_THREAD_SAFE_DRIVERS = ("GTiff", "SRTMHGT", "AAIGrid", "EHdr", "PNG")
_THREAD_SAFE_IN_A_VRT = (".tif", ".tiff", ".hgt")


@contextmanager
def open_raster(source: Source, column: str = "") -> Iterator[tuple[Source, DatasetReader]]:
    """Open a raster or, in a file of several, the one that is meant. Yield its source too.

    `column` is the NAME:HOW of the option `layer`.
    """
    try:
        with ONE_AT_A_TIME, rasterio.open(source.path) as dataset:
            if dataset.count:
                yield source, dataset
                return
            source = source._replace(path=_variable(source, dataset.subdatasets, column))
        with ONE_AT_A_TIME, rasterio.open(source.path) as dataset:
            yield source, dataset
    except RasterioIOError as error:
        raise GeohexError(f"{source} {_why_not_a_raster(source, error)}") from None


def transform_of(dataset: DatasetReader) -> Affine:
    """Return where a raster's pixels lie, even in a NetCDF file that stores longitude first.

    GDAL takes a variable's last axis for x, and does not tell which axis that is.
    """
    name, transform = dataset.tags(1).get("NETCDF_VARNAME"), dataset.transform
    file = InputFile.parse(dataset.name)
    if dataset.driver != "netCDF" or transform.is_identity or not file.is_local:
        return transform
    import netCDF4

    with netCDF4.Dataset(file.path) as contents:
        groups = [contents]
        for group in groups:
            groups += group.groups.values()
        path = file.after.strip('":')
        variable = contents[path] if path else next(g[name] for g in groups if name in g.variables)
        last = variable.get_dims()[-1]
        axis = last.group().variables.get(last.name)
        words = [last.name, *(getattr(axis, key, "") for key in ("units", "standard_name", "axis"))]
    return _EXCHANGE @ transform if any(_NORTHING.fullmatch(str(w)) for w in words) else transform


def stated_crs(dataset: DatasetReader) -> str | None:
    """Return the CRS that a raster names, if that is one of a globe."""
    is_of_a_globe = dataset.crs and (dataset.crs.is_geographic or dataset.crs.is_projected)
    return dataset.crs.to_wkt(version="WKT2_2019") if is_of_a_globe else None


def could_be_degrees(dataset: DatasetReader, transform: Affine) -> bool:
    corners = np.abs([transform @ (0, 0), transform @ dataset.shape[::-1]])
    return bool((corners <= np.array([360, 90]) + max(dataset.res)).all())


def plain_tile(
    source: Source, dataset: DatasetReader, transform: Affine, crs: str, nodata: Iterable[float]
) -> Tile:
    """Return the tile of a raster whose first band holds its values as they are."""
    shape, block = dataset.shape, dataset.block_shapes[0]
    if is_transposed := transform.a == transform.e == 0:
        transform, shape, block = transform @ _EXCHANGE, shape[::-1], block[::-1]
    is_south_up = transform.e > 0 and transform.b == transform.d == 0
    if is_south_up:
        transform = transform @ Affine.translation(0, shape[0]) @ Affine.scale(1, -1)
    is_vrt = dataset.driver == "VRT"
    has_small_blocks = dataset.driver == "GTiff" and block[0] <= 4096
    is_thread_safe = dataset.driver in _THREAD_SAFE_DRIVERS or (
        is_vrt and all(part.lower().endswith(_THREAD_SAFE_IN_A_VRT) for part in dataset.files[1:])
    )
    return Tile(
        source=source,
        box=Box(0, 0, *shape),
        block=(512, 8192) if is_vrt else block,
        is_stream=source.path.startswith(("/vsizip", "/vsigzip"))
        or not (is_vrt or has_small_blocks),
        is_thread_safe=is_thread_safe,
        is_south_up=is_south_up,
        is_transposed=is_transposed,
        transform=transform,
        crs=crs,
        dtype=dataset.dtypes[0],
        nodata=tuple(value for value in nodata if abs(value) < 1e30),
        has_mask=MaskFlags.per_dataset in dataset.mask_flag_enums[0],
    )


def _why_not_a_raster(source: Source, error: Exception) -> str:
    path = Path(source.path)
    file = InputFile.parse(source.path)
    if file.before and file.after:
        return "names no raster in that file. Give the file alone, to see what it holds."
    if "Permission denied" in str(error):
        return "may not be read. Check its permissions."
    if path.is_file() and path.stat().st_size == 0:
        return "is empty. Download it again."
    if path.suffix.lower() == ".hgt":
        return "is not a whole SRTM tile under its own name, such as N46E007.hgt. Restore both."
    if path.suffix.lower() in (".hdr", ".prj", ".tfw", ".pgw", ".xml", ".ovr"):
        return "is a side file, not a raster. Name the raster that lies beside it."
    if "not recognized as" in str(error):
        return "is not a raster. Give a GeoTIFF, .hgt, .asc, .nc or the like, with its side files."
    return f"cannot be read as a raster ({error}). Check the file, or download it again."


def _variable(source: Source, names: list[str], column: str) -> str:
    """Of a file's rasters, return the one that is called as the column is, or as heights or cover are."""

    def called(pattern: str) -> list[str]:
        return [n for n in names if re.fullmatch(pattern, re.split("[:/]", n)[-1], re.IGNORECASE)]

    names = [name for name in names if name not in called(_NOT_DATA)]
    if not names:
        raise GeohexError(f"{source} holds no raster. Give another file.")
    meant = called({"dem": _HEIGHTS, "cover": _CLASSES}.get(source.option, column.split(":")[0]))
    if len(meant or names) == 1:
        return (meant or names)[0]
    example, cure = InputFile.parse((meant or names)[0]), "Name one"
    if source.label != source.path:  # It lies in a zip or on a server.
        example, cure = (
            replace(example, path=Path(example.path).name),
            "Save it by itself, and name one",
        )
    typed = f"{column}={example}" if column else str(example)
    quote = '"' if " " in typed and '"' not in typed else ""
    raise GeohexError(
        f"{source} holds several rasters ({', '.join(n.rpartition(':')[2] for n in names[:8])}). "
        f"{cure}, as in `{source.option}` {quote}{typed}{quote}"
    )


@cache
def split_crs(text: str) -> tuple[str, float | None, int]:
    """Return the horizontal CRS, the vertical unit in metres, and -1 for depths or else 1."""
    crs = CRS.from_user_input(text)
    upright = [axis for axis in crs.axis_info if axis.direction in ("up", "down")]
    flat = crs.to_2d() if upright else crs
    name = LONLAT if flat.equals(LONLAT, ignore_axis_order=True) else flat.to_wkt()
    if not upright:
        return name, None, 1
    return name, upright[0].unit_conversion_factor, -1 if upright[0].direction == "down" else 1
