"""Opening a DEM: find its files, read their headers, and check what they seem to say."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from geohex.core.units import EARTH_RADIUS_KM, M_PER_FT, Floats
from geohex.errors import GeohexError
from geohex.geo.planets import Planet, is_of_earth, radius_km
from geohex.geo.sphere import LONLAT, to_lonlat
from geohex.model.input_copies import is_copy
from geohex.model.input_files import InputFile
from geohex.model.options import BuildOptions
from geohex.sources.dem.elevation_model import Dem
from geohex.sources.dem.files import find_rasters
from geohex.sources.dem.header import GIVE_RANGE, Headers
from geohex.sources.dem.mosaic import Mosaic, join_tiles
from geohex.sources.dem.plausible import ABOVE_ANY_SHORE_M, Comparison, looks_shaded, stray_nodata
from geohex.sources.dem.probe import Probe, lattice, probe
from geohex.sources.dem.scan import JudgedMosaic
from geohex.sources.dem.tile import Sea, Tile, gdal_settings

MAX_PIXELS = 10**11
_LOWLAND_M = -2
_SEARCHED_KM = 1500
"""The radius of the largest DEM in which `lattice` is sure to meet any land below sea level."""
_HIGHEST_ON_EARTH_M = 9000
_WIDEST_PART_KM = 7000

EarthHeights = Callable[[Floats, Floats], Floats]


def open_dem(options: BuildOptions, earth_heights_m: EarthHeights | None) -> Dem:
    """Return the DEM of `options`, or say what is wrong with it.

    `earth_heights_m` gives the Earth's land heights at longitudes and latitudes, and NaN at sea.
    """
    files = find_rasters(options.dem)
    headers = Headers(options)
    with gdal_settings():
        tiles = [headers.read(source) for source in files.sources]
    _check_size(tiles, headers)
    tiles = _in_given_units(tiles, options, headers.notes)
    is_earth = not (options.no_earth or headers.is_placeless or headers.is_invented)
    judged = []
    mosaics = join_tiles(tiles)
    for mosaic in mosaics:
        _check_place(mosaic, is_earth)
    for mosaic in _at_true_size(mosaics, headers.notes):
        verdict = _judge(mosaic, headers, earth_heights_m if is_earth else None)
        judged += [verdict] if verdict else []
    if not judged:
        raise GeohexError(
            f"`dem` {options.dem[0]} holds no heights: every pixel is nodata. "
            "Check the area that was exported."
        )
    judged.sort(key=lambda verdict: float(f"{np.prod(verdict.mosaic.pixel_km):.2g}"))
    if len(judged) > 1:
        headers.notes.append("The DEM's files lie on different grids; the finest wins.")
    finest = judged[0].mosaic.tiles[0].tile
    notes = list(dict.fromkeys(headers.notes))
    if not (files.credits or headers.is_invented):
        files.credits.append(_credit(options.dem, headers.rights))
    title = "The DEM" if is_copy(options.dem[0]) else _file_name(options.dem[0]).partition(".")[0]
    return Dem(title or "DEM", notes, is_earth, finest.unit_m, judged, files)


def _at_true_size(mosaics: list[Mosaic], notes: list[str]) -> list[Mosaic]:
    """Return the mosaics of another planet with its own distances, unless they go round it."""
    if is_of_earth(mosaics[0].crs):
        return mosaics
    size = radius_km(mosaics[0].crs) / EARTH_RADIUS_KM
    centre, reach_km = max((mosaic.cap for mosaic in mosaics), key=lambda cap: cap[1])
    if reach_km * max(size, 1) > _WIDEST_PART_KM:
        notes.append(
            "The DEM spans too much of its planet to keep its true size. It lies on a globe as "
            f"large as the Earth, so distances are {1 / size:.2f} times the true ones."
        )
        return mosaics
    lon, lat = to_lonlat(centre)
    notes.append(
        f"The DEM is of another planet, and keeps its true size. Only its middle, {lat:.2f},{lon:.2f}, "
        "keeps its latitude and longitude."
    )
    return [replace(mosaic, planet=Planet(float(lon), float(lat), size)) for mosaic in mosaics]


def _file_name(name: str) -> str:
    """Return the last part of a path or an address that is no pattern. Its folders are private."""
    path = InputFile.parse(name).path.partition("?")[0]
    return ["DEM", *(part for part in PurePath(path).parts if not set(part) & set("*["))][-1]


def _credit(names: tuple[str, ...], rights: set[str]) -> str:
    """Credit a DEM that has no CREDIT.txt by its name, and by what its files say of their owner."""
    titles = list(dict.fromkeys("the author's own" if is_copy(n) else _file_name(n) for n in names))
    more = f" and {len(titles) - 3} more" if len(titles) > 3 else ""
    owners = f" ({'; '.join(sorted(rights)):.200})" if rights else ""
    return f"Heights: {', '.join(titles[:3])}{more}{owners}"


def _check_size(tiles: list[Tile], headers: Headers) -> None:
    dem = f"`dem` {headers.options.dem[0]}"
    pixels = sum(tile.box.size for tile in tiles)
    if pixels > MAX_PIXELS:
        raise GeohexError(
            f"{dem} has {pixels:,} pixels, and the limit is {MAX_PIXELS:,}. "
            "Give a coarser DEM, or only the part that the region needs."
        )
    if headers.is_placeless and len(tiles) > 1:
        raise GeohexError(
            f"{dem}: {len(tiles)} heightmaps have no positions to join them by. Give one picture."
        )


def _in_given_units(tiles: list[Tile], options: BuildOptions, notes: list[str]) -> list[Tile]:
    """Apply `dem_units` to the files that state no unit or, if all state one, to all."""
    if options.dem_units is None:
        if any(_is_feet(tile.unit_m) for tile in tiles):
            notes.append("The DEM's heights are in feet, as it says.")
        return tiles
    unit_m = M_PER_FT if options.dem_units == "ft" else 1.0
    if any(tile.stated_unit_m is None for tile in tiles):
        return [tile if tile.stated_unit_m else replace(tile, unit_m=unit_m) for tile in tiles]
    # `dem_units` overrules only metres and feet. A file in kilometres keeps its own unit.
    other_m = M_PER_FT / unit_m
    overruled = [abs(tile.unit_m - other_m) < 1e-4 for tile in tiles]
    if any(overruled):
        notes.append(
            f"The DEM states another unit, which `dem_units` {options.dem_units} overruled."
        )
    return [
        replace(t, unit_m=unit_m) if is_wrong else t
        for t, is_wrong in zip(tiles, overruled, strict=True)
    ]


def _is_feet(unit_m: float) -> bool:
    return abs(unit_m - M_PER_FT) < 1e-4


def _check_place(mosaic: Mosaic, is_earth: bool) -> None:
    dem = f"`dem` {mosaic.label}"
    if is_earth and not is_of_earth(mosaic.crs):
        raise GeohexError(f"{dem} has the CRS of another planet. Give `no_earth`.")
    lon, lat = mosaic.to_lonlat(*np.array([[mosaic.box.right], [mosaic.box.bottom]]) / 2)
    too_tall = mosaic.crs == LONLAT and abs(mosaic.transform.e) * (mosaic.box.bottom - 2) > 180
    if not (np.isfinite(lon[0]) and abs(lat[0]) <= 90 and min(mosaic.pixel_km) > 0) or too_tall:
        raise GeohexError(
            f"{dem}: its corner ({mosaic.transform.c:.0f}, {mosaic.transform.f:.0f}) is off the "
            "globe in the CRS named for it. Give the right one with `dem_crs`."
        )


def _judge(
    mosaic: Mosaic, headers: Headers, earth_heights_m: EarthHeights | None
) -> JudgedMosaic | None:
    """Return the mosaic as it should be read, or None if it is empty."""
    sample = probe(mosaic)
    first = mosaic.tiles[0].tile
    if np.isnan(sample.heights_m).all():
        return None
    marker = stray_nodata(sample.heights_m / first.unit_m)
    if marker is not None and (first.scale, first.offset) == (1, 0):
        headers.notes.append(f"{marker:g} in the DEM was taken as nodata.")
        mosaic = mosaic.with_tiles(lambda tile: replace(tile, nodata=(*tile.nodata, marker)))
        sample = probe(mosaic)
    options = headers.options
    is_unconfirmed = any(tile.source in headers.unconfirmed for tile, _ in mosaic.tiles)
    gaps_are_sea = False
    if earth_heights_m:
        around_m = np.asarray(earth_heights_m(*lattice(mosaic)))
        comparison = Comparison(sample, np.asarray(earth_heights_m(sample.lon, sample.lat)))
        # The probe can miss a thin margin of zeros. Far inland, no zero is ground.
        if comparison.has_zeros_on_land or (around_m > ABOVE_ANY_SHORE_M).all():
            mosaic = _with_sea(mosaic, "at zero")
            sample = sample._replace(heights_m=np.where(sample.heights_m, sample.heights_m, np.nan))
            comparison = Comparison(sample, comparison.earth_m)
            if np.isnan(sample.heights_m).all():
                return None
        mosaic, comparison = _settle_unit(mosaic, comparison, headers)
        _check_against_earth(mosaic, comparison, is_unconfirmed, headers)
        if np.isnan(around_m).any() or np.isnan(comparison.earth_m).any():
            mosaic = _without_sea(mosaic, comparison, around_m)
            gaps_are_sea = not comparison.lacks_land
    elif is_unconfirmed:
        raise GeohexError(
            f"`dem` {mosaic.label} has no CRS. If it is in degrees, give `dem_crs` EPSG:4326."
        )
    elif first.dtype == "uint8" and (first.scale, first.offset) == (1, 0) and not options.dem_units:
        _refuse_shades(mosaic, sample)
    is_assumed = not (options.dem_units or options.dem_range or first.stated_unit_m)
    if is_assumed and mosaic.tiles[0].tile.unit_m == 1:
        headers.notes.append("The DEM names no unit; its heights were taken as metres.")
    is_cut_out = not gaps_are_sea and np.isnan(sample.heights_m).mean() > 0.02
    return JudgedMosaic(mosaic, gaps_are_sea, bool(is_cut_out))


def _without_sea(mosaic: Mosaic, comparison: Comparison, around_m: Floats) -> Mosaic:
    """Read the sea as missing, so that nodata, zeros and depths all give the same atlas.

    Where some land lies below sea level, depths are kept: each hex's `floor_m` sorts them later.
    """
    if mosaic.cap[1] < _SEARCHED_KM and not (around_m < _LOWLAND_M).any():
        return _with_sea(mosaic, "at or below zero")
    return _with_sea(mosaic, "at zero") if comparison.has_sea_at_zero else mosaic


def _with_sea(mosaic: Mosaic, sea: Sea) -> Mosaic:
    return mosaic.with_tiles(lambda tile: replace(tile, sea=sea))


def _settle_unit(
    mosaic: Mosaic, comparison: Comparison, headers: Headers
) -> tuple[Mosaic, Comparison]:
    first = mosaic.tiles[0].tile
    options = headers.options
    if options.dem_units or options.dem_range or options.dem_encoding:
        return mosaic, comparison
    in_feet = first.unit_m == 1 and comparison.is_about(1 / M_PER_FT)
    in_metres = _is_feet(first.unit_m) and comparison.is_about(M_PER_FT)
    if not (in_feet or in_metres):
        return mosaic, comparison
    if first.stated_unit_m or not comparison.has_same_shape:
        raise GeohexError(
            f"`dem` {mosaic.label}: its heights are {comparison.ratio:.1f} times the Earth's, "
            f"as if they were in {'feet' if in_feet else 'metres'}. Give `dem_units` ft or m."
        )
    headers.notes.append(
        f"The DEM names no unit, and its numbers are {comparison.ratio:.1f} times the Earth's "
        "heights in metres, so they were taken as feet. `dem_units` overrules this."
    )
    sample = comparison.probe._replace(heights_m=comparison.probe.heights_m * M_PER_FT)
    in_feet_now = mosaic.with_tiles(lambda t: replace(t, unit_m=t.stated_unit_m or M_PER_FT))
    return in_feet_now, Comparison(sample, comparison.earth_m)


def _check_against_earth(
    mosaic: Mosaic, comparison: Comparison, is_unconfirmed: bool, headers: Headers
) -> None:
    dem, options, sample = f"`dem` {mosaic.label}", headers.options, comparison.probe
    first = mosaic.tiles[0].tile
    is_raw = (first.scale, first.offset) == (1, 0) and not options.dem_units
    if is_raw and not (comparison.matches and comparison.has_same_shape):
        if looks_shaded(sample.heights_m) and (first.dtype == "uint8" or not comparison.matches):
            _refuse_shades(mosaic, sample)
        if first.dtype == "uint8" and not comparison.matches:
            _refuse_shades(mosaic, sample)
    if comparison.matches:
        return
    if is_unconfirmed:
        raise GeohexError(
            f"{dem} has no CRS and, read as degrees, does not match the Earth there. "
            "Give `dem_crs` (EPSG:4326 for degrees)."
        )
    is_too_high = (sample.heights_m > _HIGHEST_ON_EARTH_M).mean() > 0.01
    is_rescaled = comparison.has_same_shape and not 0.02 < comparison.ratio < 6
    if is_too_high or (is_rescaled and comparison.ratio > 0):
        raise GeohexError(
            f"{dem} reaches {np.nanmax(sample.heights_m):,.0f} m, which is not the Earth's height "
            "there. Give `dem_units`, `dem_range` for a picture, or `no_earth` for another world."
        )
    headers.notes.append(
        "The DEM does not match the Earth's heights there. Check `dem_units` and `dem_crs`, "
        "or give `no_earth` for another world."
    )


def _refuse_shades(mosaic: Mosaic, sample: Probe) -> None:
    dem = f"`dem` {mosaic.label}"
    if looks_shaded(sample.heights_m):
        raise GeohexError(
            f"{dem} looks like a hillshade, a picture of light and shadow, and not like heights. "
            "Give the DEM that it was made from, or `dem_units` m if these are heights."
        )
    raise GeohexError(
        f"{dem} holds shades from 0 to 255, like a hillshade or a heightmap, and not heights. "
        f"Give the DEM itself, or {GIVE_RANGE}."
    )
