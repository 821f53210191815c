"""An atlas as QGIS opens it: a GeoPackage that holds its styles, and a project beside it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from geohex.model.atlas import Atlas
from geohex.outputs.qgis.project import project_xml
from geohex.outputs.qgis.project_file import write_project
from geohex.outputs.qgis.styles import stored_styles
from geohex.outputs.qgis.view import relief_in_view
from geohex.outputs.style.palette import relief_rgba
from geohex.store.write import Styling, check_target, write_geopackage


def write_atlas(atlas: Atlas, path: Path, *, force: bool) -> list[str]:
    """Write both files. Return what the user should know."""
    check_target(path, force)
    # An atlas that was opened from this very file must be read before the file changes.
    relief = relief_in_view(atlas)
    atlas = replace(atlas, layers=dict(atlas.layers), _relief=lambda: relief)
    project = project_xml(atlas, path.name)
    styles_of = partial(stored_styles, hex_miles=atlas.record.grid["hex_miles"])
    notes, same_grid = write_geopackage(
        atlas, path, Styling(styles_of, relief_rgba().tobytes()), force=force
    )
    try:
        return notes + write_project(path, project, old_one_fits=same_grid)
    except OSError as error:
        return [*notes, f"The atlas is written, but not its QGIS project: {error.strerror}."]
