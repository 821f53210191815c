"""Opening one raster with GDAL, whether it holds heights or anything else."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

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
from geohex.sources.dem.tile import Box, Tile

_HEIGHT_VARIABLE = re.compile(r"z|band1|dem|dtm|alt.*|elev.*|height.*|topo.*|orog.*|surface", re.I)


@contextmanager
def open_raster(source: Source) -> Iterator[tuple[Source, DatasetReader]]:
    """Open a raster or, in a file of several, the one of heights. Yield its source too."""
    try:
        with rasterio.open(source.path) as dataset:
            if dataset.count:
                yield source, dataset
                return
            source = source._replace(path=_height_variable(source, dataset.subdatasets))
        with rasterio.open(source.path) as dataset:
            yield source, dataset
    except RasterioIOError as error:
        raise GeohexError(f"{source} {_why_not_a_raster(source, error)}") from None


def plain_tile(
    source: Source, dataset: DatasetReader, transform: Affine, crs: str, nodata: Iterable[float]
) -> Tile:
    """Return the tile of a raster whose first band holds its values as they are."""
    is_south_up = transform.e > 0 and transform.b == transform.d == 0
    if is_south_up:
        transform = transform @ Affine.translation(0, dataset.height) @ Affine.scale(1, -1)
    is_vrt = dataset.driver == "VRT"
    has_small_blocks = dataset.driver == "GTiff" and dataset.block_shapes[0][0] <= 4096
    return Tile(
        source=source,
        box=Box(0, 0, *dataset.shape),
        block=(512, 8192) if is_vrt else dataset.block_shapes[0],
        is_stream=source.path.startswith(("/vsizip", "/vsigzip"))
        or not (is_vrt or has_small_blocks),
        is_south_up=is_south_up,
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


def _height_variable(source: Source, names: list[str]) -> str:
    heights = [name for name in names if _HEIGHT_VARIABLE.fullmatch(name.rpartition(":")[2])]
    if len(heights) == 1:
        return heights[0]
    if not names:
        raise GeohexError(f"{source} holds no raster. Give another file.")
    variables = ", ".join(name.rpartition(":")[2] for name in names[:8])
    raise GeohexError(
        f"{source} holds several rasters ({variables}). "
        f"Name one, as in `{source.option}` {(heights or names)[0]}"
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
