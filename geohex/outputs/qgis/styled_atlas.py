"""An atlas as QGIS opens it: a GeoPackage that holds its styles, and a project beside it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from geohex.model.own_work import added_columns
from geohex.model.steps import Step
from geohex.outputs.cartography.style.atlas_styles import hex_styles
from geohex.outputs.cartography.style.palette import relief_rgba
from geohex.outputs.cartography.view import MOST_ROWS, relief_in_view
from geohex.outputs.qgis.project import project_files
from geohex.outputs.qgis.project_file import write_project
from geohex.outputs.qgis.styles import stored_styles
from geohex.store.commit import Written
from geohex.store.draft import Draft
from geohex.store.file import AtlasFile
from geohex.store.history import Turn
from geohex.store.target import check_target
from geohex.store.whole_map import Styling


def save_map(
    file: AtlasFile, draft: Draft, steps: Sequence[Step] | Turn = (), *, force: bool = False
) -> Written:
    """Write a map with the steps that made it: only its patch if that will do, or else both files."""
    check_target(file.named, force)
    if not (draft.basis and draft.basis.path == file.path and file.path.exists()):
        replaces = None if draft.is_opened else "Wrote another build over the map."
        draft = replace(draft, patch=None, what=replaces)
    # The title is in the file's descriptions and its project too.
    is_titled = draft.patch is not None and file.read().record.title == draft.atlas.record.title
    if is_titled and file.named.with_suffix(".qgz").exists() and not force:
        return file.commit(draft.basis, steps, draft)

    relief = relief_in_view(atlas := draft.atlas)
    of_hexes = hex_styles(atlas, MOST_ROWS)
    styles_of = partial(
        stored_styles,
        hex_miles=atlas.record.hex_miles,
        of_hexes=of_hexes,
        added_to_hexes=added_columns(atlas),
    )
    draft = replace(draft, atlas=replace(atlas, read_relief=lambda: relief))
    styling = Styling(styles_of, relief_rgba().tobytes())
    written = file.commit(draft.basis, steps, draft, styling, force=force)
    kept = written.atlas or atlas
    if added_columns(kept) or added_columns(atlas):  # The old file may have brought its own.
        of_hexes = hex_styles(kept, MOST_ROWS)
    project = project_files(kept, file.named.name, of_hexes)
    try:
        notes = write_project(file.named, project, old_one_fits=written.same_grid)
    except OSError as error:
        notes = [f"The atlas is written, but not its QGIS project: {error.strerror}."]
    return written._replace(notes=[*written.notes, *notes])
