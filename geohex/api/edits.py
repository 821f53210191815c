"""The public edits, and undoing them. The command line and the app offer every `edit_` function."""

from collections.abc import Callable
from typing import Any, Concatenate

from geohex.api.atlas import AtlasOrPath, file_of, is_in_memory, open
from geohex.api.calls import Options, published
from geohex.core.progress import Progress, silent
from geohex.editing import deeds, lands, places, roads
from geohex.editing.edit import Edit
from geohex.editing.steps import carry_out, take_back
from geohex.errors import GeohexError
from geohex.model import atlas as model
from geohex.model.frames import python_strings
from geohex.play.results import Edited, History
from geohex.store.file import AtlasFile
from geohex.store.migration import with_estimates


def _edits(
    function: Callable[Concatenate[model.Atlas, Options], Edit],
) -> Callable[Concatenate[AtlasOrPath, Options], Edited]:
    def edit(atlas: AtlasOrPath, *args: Any, progress: Progress = silent, **options: Any) -> Edited:
        basis = (file := _file_to_edit(atlas)).basis()
        wanted = function(with_estimates(file.read()), *args, **options)
        return carry_out(file, basis, wanted, progress)

    return published(edit, function, Edited, progress=silent)


def _file_to_edit(atlas: AtlasOrPath) -> AtlasFile:
    file = file_of(opened := open(atlas), to_write=True)
    if is_in_memory(opened):
        raise GeohexError("This atlas has changes that were made in Python. Write it first.")
    return file


edit_place = _edits(places.edit_place)
edit_road = _edits(roads.edit_road)
edit_hex = _edits(lands.edit_hex)
edit_realm = _edits(lands.edit_realm)
edit_title = _edits(lands.edit_title)
edit_person = _edits(deeds.edit_person)
edit_trouble = _edits(deeds.edit_trouble)
edit_site = _edits(deeds.edit_site)
edit_war = _edits(deeds.edit_war)


@python_strings()
def undo(
    atlas: AtlasOrPath, *, redo: bool = False, skip: bool = False, progress: Progress = silent
) -> Edited:
    """Take back the last edit, mark, rebuild or day of play, or `redo` the last that was undone.

    It is refused if that would overwrite what QGIS or anything else has changed since. `skip` then
    drops the step from the history and changes nothing, so that the next can be reached.
    """
    return take_back(_file_to_edit(atlas), progress, redo=redo, skip=skip)


def history(atlas: AtlasOrPath) -> History:
    """Return what `undo` would take back and what it would redo, the next of each first."""
    steps = file_of(open(atlas)).history()
    return {
        "undo": [what for what, is_undone in reversed(steps) if not is_undone],
        "redo": [what for what, is_undone in steps if is_undone],
    }
