"""GeoJSON as RFC 7946 has it: in WGS 84, and cut at 180°."""

from pathlib import Path

import pandas as pd
import pyogrio
from geopandas import GeoDataFrame

from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.outputs.data.folder import write_layers
from geohex.outputs.targets import ExportOptions, Written


def write(atlas: Atlas, path: Path, options: ExportOptions) -> Written:
    return write_layers(atlas, path, ".geojson", _save)


def _save(table: pd.DataFrame, name: str, path: Path) -> None:
    if getattr(table, "crs", None) is None:
        table = GeoDataFrame(pd.DataFrame(table), geometry=[None] * len(table), crs=LONLAT)
    # With this option GDAL reprojects, cuts at 180°, and winds the rings as the standard asks.
    pyogrio.write_dataframe(table, path, name, "GeoJSON", layer_options={"RFC7946": "YES"})
