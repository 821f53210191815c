"""A folder with a file for each layer, and the credits."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from geohex.model.atlas import Atlas
from geohex.model.schema import LAYERS
from geohex.outputs.targets import Written, check_output, write_text, writing
from geohex.store.migration import without_estimates
from geohex.store.taken_names import with_stored_names

_DTYPES = {"text": "string", "int": "Int64", "float": "float64", "bool": "boolean"}


def write_layers(
    atlas: Atlas,
    folder: Path,
    ending: str,
    save: Callable[[pd.DataFrame, str, Path], None],
    master: Atlas | None,
) -> Written:
    """Call `save` with each layer's table, its name and a file to write.

    For the players, an earlier export's files of the `master`'s layers go first, in either format.
    """
    atlas = with_stored_names(without_estimates(atlas))
    paths = {name: folder / f"{quote(name, safe=' ')}{ending}" for name in atlas.layers}
    for path in paths.values():
        check_output(path, (ending,), "a layer")
    if master:
        for name in {*LAYERS, *with_stored_names(master).layers}:
            for other in (".geojson", ".parquet") if _is_an_export(folder) else ():
                (folder / f"{quote(name, safe=' ')}{other}").unlink(missing_ok=True)
    for name, path in paths.items():
        with writing(path) as draft:
            save(_typed(atlas[name], name), name, draft)
    credits = folder / "CREDITS.txt"
    write_text(
        credits, "".join(f"{line}\n" for line in ("Made with geohex", *atlas.record.credits))
    )
    warnings = []
    if others := sorted({*folder.glob(f"*{ending}")} - {*paths.values()}):
        warnings.append(
            f"{folder} also holds {', '.join(path.name for path in others)}, which this export did "
            "not write. Look at them before you hand the folder out."
        )
    return {"files": [*paths.values(), credits], "warnings": warnings}


def _is_an_export(folder: Path) -> bool:
    credits = folder / "CREDITS.txt"
    return credits.is_file() and credits.read_bytes().startswith(b"Made with geohex")


def _typed(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Give a column that is all NULL, as secrets are, its declared type."""
    columns = LAYERS[name].columns if name in LAYERS else {}
    empty = [column for column in columns if column in table and table[column].isna().all()]
    table = table.astype({column: _DTYPES[columns[column].kind] for column in empty})
    return table.reset_index(drop=True)
