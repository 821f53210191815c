"""Turning the source files into the bundled Earth data. All the slow, global work is here."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import rasterio
import shapely
from geopandas import GeoDataFrame

from earth_data.backdrop import write_backdrop
from earth_data.climate import write_climate, write_floods
from earth_data.courses import read_courses
from earth_data.cover import classify_cover, wetness_of
from earth_data.lakes import find_lakes, with_table
from earth_data.levels import in_order_as_loaded, water_levels
from earth_data.naming import find_ports
from earth_data.pans import find_salt_pans
from earth_data.places import moved_ports, write_places
from earth_data.regions import write_regions
from earth_data.relief import LandSurface, find_relief
from earth_data.rivers import trace_rivers, with_deltas, write_rivers
from earth_data.sources import SourceFiles
from earth_data.tables import read_table
from geohex.core.progress import Progress, silent
from geohex.geo.raster import Raster
from geohex.geo.shapes import parts_of
from geohex.geo.window import GLOBE
from geohex.sources.earth.load import load_rivers
from geohex.sources.earth.packing import write_polygons
from geohex.sources.earth.rasters import load_climate

PARTS = ("ground", "waters", "places", "regions", "backdrop")
"""Each needs those before it to be in the target folder."""


def prepare_earth(
    source_folder: Path, target: Path, parts: Collection[str] = PARTS, progress: Progress = silent
) -> None:
    """Write the bundled files of the given parts into `target`."""
    sources = SourceFiles(source_folder)
    target.mkdir(parents=True, exist_ok=True)
    progress("Lakes and relief", 0.0)
    lakes = find_lakes(sources)
    relief = find_relief(sources, lakes)
    if "ground" in parts:
        progress("Land and cover", 0.1)
        write_polygons(target / "land.zip", _overlapped_at_180(sources.land))
        _write_raster(target / "heights.tif", relief.land_m, "int16", predictor=2)
        write_climate(target, sources, relief.land_m)
        today, natural = classify_cover(sources, relief.land_m, load_climate(GLOBE, target))
        _write_raster(target / "cover.tif", today, "uint8", predictor=1)
        _write_raster(target / "natural.tif", natural, "uint8", predictor=1)
    if "waters" in parts:
        progress("Rivers", 0.3)
        for name in _write_waters(target, sources, relief, lakes):
            progress(f"Our tables list {name}, but it fits nothing on the map", 0.6)
        write_floods(target, load_rivers(GLOBE, 0, target), load_climate(GLOBE, target))
    if "places" in parts:
        progress("Places", 0.7)
        write_places(target, sources, lakes, load_rivers(GLOBE, 0, target))
    if "regions" in parts:
        progress("Regions", 0.9)
        write_regions(target, sources, load_rivers(GLOBE, 0, target))
    if "backdrop" in parts:
        progress("Backdrop", 0.95)
        write_backdrop(target)


def _write_waters(
    target: Path, sources: SourceFiles, relief: LandSurface, lakes: GeoDataFrame
) -> list[str]:
    """Write the rivers and lakes. Return the names in our tables that found no place."""
    traced = trace_rivers(sources, relief, lakes, wetness_of(sources, relief))
    rivers, level_m = water_levels(traced.network, traced.is_line, sources, relief, lakes)
    ports, port = find_ports(rivers)
    rivers = replace(with_deltas(rivers, sources, relief), port=port)
    write_rivers(
        target / "rivers.zip", rivers, traced.is_line, moved_ports(ports, sources, lakes, rivers)
    )
    level_m = in_order_as_loaded(level_m, lakes, load_rivers(GLOBE, 0, target))
    lakes, pans = lakes.assign(level_m=level_m), with_table(find_salt_pans(sources, relief, rivers))
    pans["level_m"] = pans.known_m.fillna(pans.level_m)
    write_polygons(
        target / "lakes.zip",
        np.concatenate([lakes.geometry.to_numpy(), pans.geometry.to_numpy()]),
        **{c: [*lakes[c].tolist(), *pans[c].tolist()] for c in ("name", "level_m", "is_seasonal")},
    )
    courses = [course.name for course in read_courses()]
    lost = [
        np.delete(courses, traced.course[traced.course >= 0]),
        read_table("lake_names").name.drop([*lakes.table_row, *pans.table_row], errors="ignore"),
        set(read_table("river_ports").name) - set(ports.name),
    ]
    return [name for names in lost for name in sorted(names)]


def _overlapped_at_180(land: np.ndarray) -> np.ndarray:
    """Carry each shape that 180° cuts a little way across it."""
    land = land.copy()
    bounds = shapely.bounds(land)
    for index in np.flatnonzero((bounds[:, 0] < -179.9999) | (bounds[:, 2] > 179.9999)):
        land[index] = shapely.make_valid(
            shapely.transform(
                land[index],
                lambda xy: xy + np.sign(xy) * [0.01, 0] * (np.abs(xy[:, :1]) > 179.9999),
            )
        )
    return shapely.segmentize(parts_of(land, 2)[0], 0.25)


def _write_raster(path: Path, raster: Raster, dtype: str, predictor: int) -> None:
    rows, columns = raster.values.shape
    transform = rasterio.Affine(raster.pixel, 0, raster.west, 0, -raster.pixel, raster.north)
    layout = {"tiled": True, "compress": "deflate", "zlevel": 9, "predictor": predictor}
    with rasterio.open(
        path, "w", "GTiff", columns, rows, 1, None, transform, dtype, **layout
    ) as out:
        out.write(np.round(raster.values).astype(dtype), 1)
