"""What a raster's header and the user's flags say of it, before any height is compared."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import rasterio
from affine import Affine
from pyproj import CRS
from pyproj.exceptions import CRSError
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.errors import RasterioIOError
from rasterio.io import DatasetReader

from geohex.core.units import KM_PER_MILE, M_PER_FT
from geohex.errors import GeohexError
from geohex.geo.sphere import LONLAT
from geohex.model.options import BuildOptions
from geohex.sources.dem.files import Source
from geohex.sources.dem.tile import Box, Tile

HEIGHTMAP_ORIGIN = (45.0, 0.0)
MAX_HEIGHTMAP_MILES = 10_000

_UNDECLARED_NODATA = (-32768, -32767, 32767, 65535, -9999, -99999, -999999)
_ENCODINGS = {
    "terrarium": ((256, 1, 1 / 256), 1.0, -32768.0),
    "terrain-rgb": ((65536, 256, 1), 0.1, -10000.0),
}
_UNITS_M = {
    r"m|met(er|re)s?\b.*|m .*": 1.0,
    r"(us|u\.s\.).*(ft|foot|feet)|(ft|foot|feet).?us": 1200 / 3937,
    r"(international )?(ft|foot|feet)\b.*": M_PER_FT,
    r"km|kilomet(er|re)s?": 1000.0,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
}
_HEIGHT_VARIABLE = re.compile(r"z|band1|dem|dtm|alt.*|elev.*|height.*|topo.*|orog.*|surface", re.I)
_TILE_NUMBERS = re.compile(r"(?<!\d)(\d{1,2})[/\\_-](\d+)[/\\_-](\d+)(?:@\dx)?\.\w+(?:\?.*)?$")
_WEB_MERCATOR_M = 2 * np.pi * 6_378_137


@dataclass
class Headers:
    """Reads headers, and gathers what had to be assumed on the way."""

    options: BuildOptions
    notes: list[str] = field(default_factory=list)
    unconfirmed: set[Source] = field(default_factory=set)
    """Files taken as WGS 84 only because their coordinates could be degrees."""
    is_placeless: bool = False
    is_invented: bool = False

    def read(self, source: Source) -> Tile:
        """Return the tile that `source` holds."""
        try:
            with rasterio.open(source.path) as dataset:
                if dataset.count:
                    return self._describe(source, dataset)
                variable = _height_variable(source, dataset.subdatasets)
        except RasterioIOError as error:
            raise GeohexError(f"`dem` {source.label} {_why_not_a_raster(source, error)}") from None
        return self.read(Source(variable, source.label))

    def _describe(self, source: Source, dataset: DatasetReader) -> Tile:
        self.is_invented |= dataset.tags().get("GEOHEX_WORLD") == "invented"
        weights, greys, scale, offset = self._coding(source, dataset)
        transform, crs = self._place(source, dataset)
        crs, vertical_unit_m, direction = _split_crs(crs)
        is_south_up = transform.e > 0 and transform.b == transform.d == 0
        if is_south_up:
            transform = transform @ Affine.translation(0, dataset.height) @ Affine.scale(1, -1)
        is_picture = self.options.dem_range or self.options.dem_encoding
        nodata = [] if is_picture else list(_UNDECLARED_NODATA)
        if dataset.nodata is not None and len(weights) == 1:
            nodata.append(dataset.nodata)
        flags = dataset.mask_flag_enums[0]
        stated_m = 1.0 if self.options.dem_encoding else _band_unit_m(dataset) or vertical_unit_m
        is_vrt = dataset.driver == "VRT"
        return Tile(
            source=source,
            box=Box(0, 0, *dataset.shape),
            block=(512, 8192) if is_vrt else dataset.block_shapes[0],
            is_stream=source.path.startswith(("/vsizip", "/vsigzip"))
            or not (is_vrt or (dataset.driver == "GTiff" and dataset.block_shapes[0][0] <= 4096)),
            is_south_up=is_south_up,
            transform=transform,
            crs=crs,
            dtype=dataset.dtypes[0],
            nodata=tuple(value for value in nodata if abs(value) < 1e30),
            has_mask=MaskFlags.per_dataset in flags,
            band_weights=weights,
            greys=greys,
            scale=scale * direction,
            offset=offset * direction,
            stated_unit_m=stated_m,
            unit_m=stated_m or 1.0,
        )

    def _coding(
        self, source: Source, dataset: DatasetReader
    ) -> tuple[tuple[float, ...], tuple[int, ...] | None, float, float]:
        """Return the band weights, the palette's greys, the scale and the offset."""
        dem = f"`dem` {source.label}"
        dtype, encoding = dataset.dtypes[0], self.options.dem_encoding
        has_colours = dataset.count >= 3 and (
            dtype == "uint8" or dataset.colorinterp[0] == ColorInterp.red
        )
        if dtype.startswith("complex"):
            raise GeohexError(f"{dem} holds complex numbers, not heights. Give a DEM.")
        if encoding and not has_colours:
            raise GeohexError(f"{dem} is not a colour picture. Leave out `dem_encoding`.")
        if encoding:
            weights, scale, offset = _ENCODINGS[encoding]
            return weights, None, scale, offset
        greys = _palette_greys(dataset)
        if greys == () or (has_colours and not _is_grey(dataset)):
            raise GeohexError(
                f"{dem} is a colour picture. If its colours encode heights, give "
                "`dem_encoding` terrarium or terrain-rgb; a map or a photograph is not a DEM."
            )
        if dataset.count > 1 and not has_colours and ColorInterp.alpha not in dataset.colorinterp:
            self.notes.append(f"The DEM has {dataset.count} bands; the first was taken as heights.")
        if not self.options.dem_range:
            return (1,), greys, dataset.scales[0] or 1.0, dataset.offsets[0]
        lowest, highest = self.options.dem_range
        given = f"`dem_range` {lowest:g},{highest:g}"
        if lowest >= highest:
            raise GeohexError(f"{given}: the first is not below the second. Give LOWEST,HIGHEST.")
        if dtype not in ("uint8", "uint16"):
            raise GeohexError(
                f"{given} is for 8- and 16-bit pictures, and {source.label} holds {dtype} "
                "heights. Leave it out."
            )
        bits = 8 if greys else dataset.tags(1, "IMAGE_STRUCTURE").get("NBITS", dtype[4:])
        self.notes.append(
            f"Black in the heightmap is {lowest:g} and white is {highest:g} "
            f"{self.options.dem_units or 'm'}."
        )
        return (1,), greys, (highest - lowest) / (2 ** int(bits) - 1), lowest

    def _place(self, source: Source, dataset: DatasetReader) -> tuple[Affine, str]:
        dem = f"`dem` {source.label}"
        transform = dataset.transform
        if self.options.dem_width_miles:
            if dataset.crs and not transform.is_identity:
                raise GeohexError(f"{dem} has its own position. Leave out `dem_width_miles`.")
            return self._place_heightmap(source, dataset, self.options.dem_width_miles)
        if transform.is_identity or transform.is_degenerate:
            if self.options.dem_encoding:
                return _place_web_tile(source, dataset), "EPSG:3857"
            heights = " and `dem_range` LOWEST,HIGHEST" if _is_shades(dataset) else ""
            raise GeohexError(
                f"{dem} has no georeference. If it is a heightmap, give `dem_width_miles`{heights}."
            )
        if self.options.dem_crs:
            return transform, _given_crs(self.options.dem_crs)
        if dataset.crs and (dataset.crs.is_geographic or dataset.crs.is_projected):
            return transform, dataset.crs.to_wkt(version="WKT2_2019")
        west, south, east, north = dataset.bounds
        slack = max(dataset.res)
        if max(abs(west), abs(east)) > 360 + slack or max(abs(south), abs(north)) > 90 + slack:
            raise GeohexError(
                f"{dem} has no CRS, and its corner ({west:.0f}, {north:.0f}) is not in degrees. "
                "Give `dem_crs`, such as EPSG:32632."
            )
        if not any(value.startswith("degree") for value in dataset.tags().values()):
            self.unconfirmed.add(source)
        self.notes.append("The DEM names no CRS; its degrees were taken as WGS 84.")
        return transform, LONLAT

    def _place_heightmap(
        self, source: Source, dataset: DatasetReader, width_miles: float
    ) -> tuple[Affine, str]:
        if _is_shades(dataset) and not (self.options.dem_range or self.options.dem_encoding):
            raise GeohexError(
                f"`dem` {source.label} holds shades of grey, not heights. "
                "Give `dem_range` LOWEST,HIGHEST: the heights of black and of white."
            )
        longest_miles = width_miles * max(1, dataset.height / dataset.width)
        if longest_miles > MAX_HEIGHTMAP_MILES:
            raise GeohexError(
                f"`dem_width_miles` {width_miles:g} makes a side of {longest_miles:,.0f} miles, "
                f"and the limit is {MAX_HEIGHTMAP_MILES:,}. Give a whole globe a CRS in degrees."
            )
        self.is_placeless = True
        lat, lon = self.options.origin or HEIGHTMAP_ORIGIN
        self.notes.append(
            f"The heightmap is a world of its own, centred on {lat:g},{lon:g}. "
            "`origin` moves it, and so sets its climate."
        )
        pixel_m = width_miles * KM_PER_MILE * 1000 / dataset.width
        corner = (-dataset.width * pixel_m / 2, dataset.height * pixel_m / 2)
        transform = Affine(pixel_m, 0, corner[0], 0, -pixel_m, corner[1])
        return transform, f"+proj=laea +lat_0={lat} +lon_0={lon} +datum=WGS84 +type=crs"


def _why_not_a_raster(source: Source, error: Exception) -> str:
    path = Path(source.path)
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
        raise GeohexError(f"`dem` {source.label} holds no raster. Give a DEM.")
    variables = ", ".join(name.rpartition(":")[2] for name in names[:8])
    raise GeohexError(
        f"`dem` {source.label} holds several rasters ({variables}). "
        f"Name the heights, as in `dem` {(heights or names)[0]}"
    )


def _is_shades(dataset: DatasetReader) -> bool:
    return dataset.dtypes[0] in ("uint8", "uint16")


def _is_grey(dataset: DatasetReader) -> bool:
    bands = dataset.read([1, 2, 3], out_shape=(3, min(dataset.height, 64), min(dataset.width, 64)))
    return bool((bands == bands[0]).all())


def _palette_greys(dataset: DatasetReader) -> tuple[int, ...] | None:
    """Return the grey of each index; None without a palette, and () if it has colours."""
    if dataset.colorinterp[0] != ColorInterp.palette:
        return None
    colours = list(dataset.colormap(1).values())
    return tuple(c[0] for c in colours) if all(c[0] == c[1] == c[2] for c in colours) else ()


def _place_web_tile(source: Source, dataset: DatasetReader) -> Affine:
    numbers = _TILE_NUMBERS.search(source.label)
    zoom, x, y = map(int, numbers.groups()) if numbers else (0, 1, 1)
    if max(x, y) >= 2**zoom:
        raise GeohexError(
            f"`dem` {source.label} has no georeference, and its name gives no tile. "
            "Name it ZOOM/X/Y.png or ZOOM_X_Y.png."
        )
    side_m = _WEB_MERCATOR_M / 2**zoom
    west, north = x * side_m - _WEB_MERCATOR_M / 2, _WEB_MERCATOR_M / 2 - y * side_m
    return Affine(side_m / dataset.width, 0, west, 0, -side_m / dataset.height, north)


@cache
def _given_crs(text: str) -> str:
    try:
        crs = CRS.from_user_input(text)
    except CRSError:
        crs = None
    if crs is None or not (crs.is_geographic or crs.is_projected):
        raise GeohexError(f"`dem_crs` {text} is not a known CRS. Give a code such as EPSG:32632.")
    return crs.to_wkt()


@cache
def _split_crs(text: str) -> tuple[str, float | None, int]:
    """Return the horizontal CRS, the vertical unit in metres, and -1 for depths or else 1."""
    crs = CRS.from_user_input(text)
    upright = [axis for axis in crs.axis_info if axis.direction in ("up", "down")]
    flat = crs.to_2d() if upright else crs
    name = LONLAT if flat.equals(LONLAT, ignore_axis_order=True) else flat.to_wkt()
    if not upright:
        return name, None, 1
    return name, upright[0].unit_conversion_factor, -1 if upright[0].direction == "down" else 1


def _band_unit_m(dataset: DatasetReader) -> float | None:
    unit = (dataset.units[0] or dataset.tags(1).get("units", "")).strip().lower()
    return next((m for pattern, m in _UNITS_M.items() if re.fullmatch(pattern, unit)), None)
