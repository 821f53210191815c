"""GeoParquet, in the atlas's own coordinate system. A table with no geometry is plain Parquet."""

from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.outputs.data.folder import write_layers
from geohex.outputs.targets import ExportOptions, Written


def write(atlas: Atlas, path: Path, options: ExportOptions) -> Written:
    if not find_spec("pyarrow"):
        raise GeohexError(
            '`to` geoparquet needs pyarrow. In your clone of geohex, run: pip install ".[parquet]"'
        )
    return write_layers(atlas, path, ".parquet", _save, options.master)


def _save(table: pd.DataFrame, name: str, path: Path) -> None:
    if getattr(table, "crs", None) is None:
        table = pd.DataFrame(table).drop(columns="geometry", errors="ignore")
    table.to_parquet(path, index=False)
