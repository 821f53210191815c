"""Inputs given as Python objects. Each is saved as a file, of which the atlas keeps a copy."""

import hashlib
import json
import re
import warnings
from pathlib import Path
from typing import Any
from uuid import uuid4

from geohex.core.scratch import scratch_folder
from geohex.model.input_files import InputFile

_COPY_NAME = re.compile(r"from-python-[0-9a-f]{12}\.(?:gpkg|tif|csv)")


def is_copy(path: str) -> bool:
    """Return whether a path names a saved object."""
    return bool(_COPY_NAME.search(path))


def found_in_scratch(file: InputFile) -> InputFile:
    """Return a saved object as it lies in this process's scratch folder, and any other file as it is."""
    return file.looked_for_in(scratch_folder()) if is_copy(file.path) else file


def title_of(name: str) -> str:
    """Return what to call a map that is made from this file: its name, if the user gave it one."""
    return "" if is_copy(name) else Path(InputFile.parse(name).path).stem


def copies_named_in(inputs: dict[str, Any]) -> list[str]:
    """Return the file names of the saved objects among an atlas's inputs."""
    return sorted(set(_COPY_NAME.findall(json.dumps(inputs))))


def saved_as_file(value: Any) -> str:
    """Return a file that holds a table, shapes or an open raster. Raise ValueError for all else."""
    import geopandas
    import pandas as pd
    import shapely
    from rasterio.io import DatasetReaderBase

    draft = scratch_folder() / uuid4().hex
    if isinstance(value, DatasetReaderBase):
        return _saved_raster(value, draft.with_suffix(".tif"))
    if isinstance(value, shapely.Geometry):
        value = geopandas.GeoSeries(shapely.get_parts(value), crs="EPSG:4326")
    if isinstance(value, geopandas.GeoSeries):
        value = geopandas.GeoDataFrame(geometry=value)
    if isinstance(value, geopandas.GeoDataFrame) and value.active_geometry_name:
        return _saved_features(value, draft.with_suffix(".gpkg"))
    if isinstance(value, pd.DataFrame):
        value.to_csv(draft.with_suffix(".csv"), index=any(value.index.names))
        return _named_by_content(draft.with_suffix(".csv"))
    raise ValueError("give a path, a GeoDataFrame, a shapely geometry or an open rasterio dataset")


def _saved_raster(dataset: Any, draft: Path) -> str:
    from rasterio.io import DatasetReader
    from rasterio.shutil import copy

    if type(dataset) is DatasetReader and not dataset.name.startswith("/vsimem"):
        return str(dataset.name)  # It is a file already.
    if dataset.closed:
        raise ValueError("the dataset is closed. Give it while it is open")
    copy(dataset, draft, driver="GTiff", tiled=True, compress="deflate", bigtiff="if_safer")
    return _named_by_content(draft)


def _saved_features(frame: Any, draft: Path) -> str:
    if frame.empty:
        raise ValueError("it has no rows. Give some, or leave it out")
    if (frame.crs is None or frame.crs.is_geographic) and abs(frame.total_bounds).max() > 361:
        raise ValueError("it is not in degrees. Give a GeoDataFrame or GeoSeries that has its CRS")
    spare_shapes = frame.select_dtypes("geometry").columns.drop(frame.active_geometry_name)
    frame = frame.drop(columns=spare_shapes).rename(columns=str)
    # Through WKB, a LinearRing becomes a LineString. As it is, it would crash GDAL.
    frame[frame.active_geometry_name] = frame.geometry.from_wkb(
        frame.geometry.to_wkb(), crs=frame.crs
    )
    with warnings.catch_warnings(action="ignore"):  # A frame with no CRS is read as degrees.
        frame.to_file(
            draft,
            layer="features",
            index=any(name and name not in frame for name in frame.index.names),
            layer_options={"FID": "geohex_row", "GEOMETRY_NAME": "geohex_shape"},
        )
    return _named_by_content(draft)


def _named_by_content(draft: Path) -> str:
    with draft.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return str(draft.replace(draft.with_stem(f"from-python-{digest[:12]}")))
