"""An atlas as QGIS opens it: a GeoPackage that holds its styles, and a project beside it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from geohex.model.atlas import Atlas
from geohex.model.own_work import added_columns, without_clashes
from geohex.outputs.qgis.project import project_files
from geohex.outputs.qgis.project_file import write_project
from geohex.outputs.qgis.styles import stored_styles
from geohex.outputs.qgis.view import MOST_ROWS, relief_in_view
from geohex.outputs.style.column_styles import hex_styles
from geohex.outputs.style.palette import relief_rgba
from geohex.store.patch import write_changes
from geohex.store.write import Styling, check_target, write_geopackage


def write_atlas(atlas: Atlas, path: Path, *, force: bool) -> list[str]:
    """Write both files. Return what the user should know."""
    check_target(path, force)
    if path.with_suffix(".qgz").exists() and not force and write_changes(atlas, path):
        return []
    relief, of_hexes = relief_in_view(atlas), hex_styles(atlas, MOST_ROWS)
    styles_of = partial(
        stored_styles,
        hex_miles=atlas.record.grid["hex_miles"],
        of_hexes=of_hexes,
        added_to_hexes=added_columns(atlas),
    )
    styling = Styling(styles_of, relief_rgba().tobytes())
    written = write_geopackage(replace(atlas, _relief=lambda: relief), path, styling, force=force)
    kept = without_clashes(written.atlas)
    if added_columns(kept) or added_columns(atlas):  # The old file may have brought its own.
        of_hexes = hex_styles(kept, MOST_ROWS)
    project = project_files(kept, path.name, of_hexes)
    try:
        return written.notes + write_project(path, project, old_one_fits=written.same_grid)
    except OSError as error:
        return [
            *written.notes,
            f"The atlas is written, but not its QGIS project: {error.strerror}.",
        ]
