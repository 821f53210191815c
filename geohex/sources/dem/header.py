"""What a raster's header and the user's flags say of it, before any height is compared."""

import re
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
from affine import Affine
from pyproj import CRS
from pyproj.exceptions import CRSError
from rasterio.enums import ColorInterp
from rasterio.io import DatasetReader

from geohex.core.units import KM_PER_MILE, M_PER_FT
from geohex.errors import GeohexError
from geohex.geo.sphere import LONLAT
from geohex.model.options import BuildOptions
from geohex.sources.dem.datasets import (
    could_be_degrees,
    open_raster,
    plain_tile,
    split_crs,
    stated_crs,
    transform_of,
)
from geohex.sources.dem.files import Source
from geohex.sources.dem.tile import Tile

HEIGHTMAP_ORIGIN = (45.0, 0.0)
GIVE_RANGE = "the heights of black and white as `dem_range`, such as -200,2500"
MAX_HEIGHTMAP_MILES = 10_000

UNDECLARED_NODATA = (-32768, -32767, 32767, 65535, -9999, -99999, -999999)
_ENCODINGS = {
    "terrarium": ((256, 1, 1 / 256), 1.0, -32768.0),
    "terrain-rgb": ((65536, 256, 1), 0.1, -10000.0),
}
_OWNER_TAGS = ("TIFFTAG_COPYRIGHT", "NC_GLOBAL#institution")
_DEEPEST_M = 11_000
_UNITS_M = {
    r"m|met(er|re)s?\b.*|m .*": 1.0,
    r"(us|u\.s\.).*(ft|foot|feet)|(ft|foot|feet).?us": 1200 / 3937,
    r"(international )?(ft|foot|feet)\b.*": M_PER_FT,
    r"km|kilomet(er|re)s?": 1000.0,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
}
_TILE_NUMBERS = re.compile(r"(?<!\d)(\d{1,2})[/\\_-](\d+)[/\\_-](\d+)(?:@\dx)?\.\w+(?:\?.*)?$")
_WEB_MERCATOR_M = 2 * np.pi * 6_378_137


@dataclass
class Headers:
    """Reads headers, and gathers what had to be assumed on the way."""

    options: BuildOptions
    notes: list[str] = field(default_factory=list)
    unconfirmed: set[Source] = field(default_factory=set)
    """Files taken as WGS 84 only because their coordinates could be degrees."""
    rights: set[str] = field(default_factory=set)
    """Whom the files name as their owner."""
    is_placeless: bool = False
    is_invented: bool = False

    def read(self, source: Source) -> Tile:
        """Return the tile that `source` holds."""
        with open_raster(source) as (source, dataset):
            self.is_invented |= dataset.tags().get("GEOHEX_WORLD") == "invented"
            self.rights |= {
                " ".join(v.split()) for k, v in dataset.tags().items() if k in _OWNER_TAGS
            }
            weights, greys, scale, offset = self._coding(source, dataset)
            transform, crs = self._place(source, dataset)
            crs, vertical_unit_m, direction = split_crs(crs)
            is_picture = self.options.dem_range or self.options.dem_encoding
            nodata = [] if is_picture else list(UNDECLARED_NODATA)
            if dataset.nodata is not None and len(weights) == 1:
                nodata.append(dataset.nodata)
            stated_m = (
                1.0 if self.options.dem_encoding else _band_unit_m(dataset) or vertical_unit_m
            )
            return replace(
                plain_tile(source, dataset, transform, crs, nodata),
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
            _check_encoding(source, dataset, encoding)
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
            raise GeohexError(f"{given}: the first is not below the second. Give the lowest first.")
        unit = self.options.dem_units or "m"
        self.notes.append(f"Black in the heightmap is {lowest:g} and white is {highest:g} {unit}.")
        if _is_fractions(dataset):
            return (1,), None, highest - lowest, lowest
        if not _is_shades(dataset):
            raise GeohexError(
                f"{given} is for 8- and 16-bit pictures and for numbers from 0 to 1, and "
                f"{source.label} holds {dtype} heights. Leave it out."
            )
        bits = int(8 if greys else dataset.tags(1, "IMAGE_STRUCTURE").get("NBITS", dtype[4:]))
        step = (highest - lowest) / (2**bits - 1)
        if bits <= 8:
            rounded = round(step) if step >= 10 else round(step, 1)
            self.notes.append(
                f"With {bits} bits, its heights come in steps of {rounded} {unit}. "
                "A 16-bit picture gives smoother ground."
            )
        return (1,), greys, step, lowest

    def _place(self, source: Source, dataset: DatasetReader) -> tuple[Affine, str]:
        dem = f"`dem` {source.label}"
        transform = transform_of(dataset)
        if self.options.dem_width_miles:
            if dataset.crs and not transform.is_identity:
                raise GeohexError(f"{dem} has its own position. Leave out `dem_width_miles`.")
            return self._place_heightmap(source, dataset, self.options.dem_width_miles)
        if transform.is_identity or transform.is_degenerate:
            if self.options.dem_encoding:
                return _place_web_tile(source, dataset), "EPSG:3857"
            heights = f", and {GIVE_RANGE}" if _needs_range(dataset) else ""
            raise GeohexError(
                f"{dem} has no georeference. If it is a heightmap, "
                f"give its width as `dem_width_miles`{heights}.",
                option="dem_width_miles",
            )
        if self.options.dem_crs:
            return transform, _given_crs(self.options.dem_crs)
        if crs := stated_crs(dataset):
            return transform, crs
        if not could_be_degrees(dataset, transform):
            raise GeohexError(
                f"{dem} has no CRS, and its corner ({transform.c:.0f}, {transform.f:.0f}) is not in degrees. "
                "Give `dem_crs`, such as EPSG:32632."
            )
        if not any(value.startswith("degree") for value in dataset.tags().values()):
            self.unconfirmed.add(source)
        self.notes.append("The DEM names no CRS; its degrees were taken as WGS 84.")
        return transform, LONLAT

    def _place_heightmap(
        self, source: Source, dataset: DatasetReader, width_miles: float
    ) -> tuple[Affine, str]:
        if _needs_range(dataset) and not (self.options.dem_range or self.options.dem_encoding):
            raise GeohexError(
                f"`dem` {source.label} holds shades of grey, not heights. Give {GIVE_RANGE}.",
                option="dem_range",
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


def _check_encoding(source: Source, dataset: DatasetReader, encoding: str) -> None:
    """Refuse colours that make heights which no ground has, if the other encoding makes true ones."""
    bands = dataset.read([1, 2, 3], out_shape=(3, min(dataset.height, 64), min(dataset.width, 64)))
    bands = bands[:, bands.any(axis=0)]  # Black is no data.
    if not bands.size:
        return
    typical_m = {
        name: np.median(np.tensordot(weights, bands, 1)) * scale + offset
        for name, (weights, scale, offset) in _ENCODINGS.items()
    }
    possible = [name for name, height_m in typical_m.items() if abs(height_m) < _DEEPEST_M]
    if possible and encoding not in possible:
        raise GeohexError(
            f"`dem_encoding` {encoding} puts {source.label} at {typical_m[encoding]:,.0f} m. "
            f"Give {possible[0]}, which puts it at {typical_m[possible[0]]:,.0f} m."
        )


def _is_shades(dataset: DatasetReader) -> bool:
    return dataset.dtypes[0] in ("uint8", "uint16")


def _is_fractions(dataset: DatasetReader) -> bool:
    """Return whether it holds floats from 0 to 1, as terrain generators save them."""
    if not dataset.dtypes[0].startswith("float"):
        return False
    shape = min(dataset.height, 256), min(dataset.width, 256)
    values = np.ma.masked_invalid(dataset.read(1, out_shape=shape, masked=True)).compressed()
    return bool(len(values) and -0.01 <= values.min() < values.max() <= 1.01)


def _needs_range(dataset: DatasetReader) -> bool:
    return _is_shades(dataset) or _is_fractions(dataset)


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


def _band_unit_m(dataset: DatasetReader) -> float | None:
    unit = (dataset.units[0] or dataset.tags(1).get("units", "")).strip().lower()
    return next((m for pattern, m in _UNITS_M.items() if re.fullmatch(pattern, unit)), None)
