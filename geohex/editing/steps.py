"""An edit and its rebuild as one transaction, and undoing it or anything else that has been kept.

The change is first tried and rolled back, and the atlas is rebuilt from what the trial read. The
rows and the new map are then written together, so a refusal at any point leaves the file as it was.
"""

from dataclasses import replace

from geohex.core.progress import Progress, part_of
from geohex.core.settings import validate
from geohex.editing.edit import Edit
from geohex.editing.losses import left_for_a_rebuild, losses
from geohex.errors import GeohexError
from geohex.model.edits import InOpenWaterError
from geohex.model.options import BuildOptions
from geohex.model.steps import Step
from geohex.play.results import Edited
from geohex.store.draft import Basis, Draft
from geohex.store.file import AtlasFile
from geohex.store.history import Turn


def carry_out(file: AtlasFile, basis: Basis, edit: Edit, progress: Progress) -> Edited:
    """Write an edit's rows and the map that follows from them, as a step that can be undone."""
    notes = []
    if edit.rebuilds:
        try:
            draft = replace(_rebuilt(file, edit.step, progress), basis=basis)
        except InOpenWaterError as error:
            layer, row = error.row
            if layer != "my_places" or row in file.read()[layer].index:
                raise
            raise GeohexError("That spot is open water. Choose one on land.", option="at") from None
        notes = losses(old := file.read(), draft, edit.step) + left_for_a_rebuild(old, draft)
        notes += _saved(file, draft, edit.step, progress)
    else:
        file.commit(basis, [edit.step])
    return {
        "done": edit.step.what,
        "took": [*filter(None, edit.took)],
        "rebuilt": edit.rebuilds,
        "notes": notes,
    }


def take_back(file: AtlasFile, progress: Progress, *, redo: bool, skip: bool) -> Edited:
    """Undo or redo a step. Its map is taken from the history if that has it, or else is built."""
    basis, step, notes = file.basis(), file.next_step(redo=redo), []
    if step is None:
        raise GeohexError(f"There is nothing to {'redo' if redo else 'undo'} in {file.named}.")
    turn = Turn(step, skip)
    if rebuilds := step.rebuilds and not skip:
        draft = file.across(step) or _rebuilt(file, turn, progress)
        notes = _saved(file, replace(draft, basis=basis), turn, progress)
    else:
        file.commit(None, turn)
    done = f"{'Skipped' if skip else 'Redone' if redo else 'Undone'}: {step.what}"
    return {"done": done, "took": [], "rebuilt": rebuilds, "notes": notes}


def _rebuilt(file: AtlasFile, change: Step | Turn, progress: Progress) -> Draft:
    from geohex.pipeline.comparing import edited_by_comparing
    from geohex.pipeline.patching import has_same_settings, rebuild_atlas
    from geohex.pipeline.pieces.workers import Workers
    from geohex.pipeline.plan import plan_rebuild

    atlas, differs = file.tried(change)
    titles = (change if isinstance(change, Step) else change.wanted).titles
    if not (differs or titles):
        raise GeohexError(
            "That is how it is already, so nothing was changed."
            if isinstance(change, Step)
            else f'The map from the other side of "{change.step.what}" is no longer kept. '
            "Give `skip` to leave this step as it is, and go on to the next."
        )
    plan = plan_rebuild(atlas, 0, None)
    if titles:
        options = validate(BuildOptions, plan.options.model_dump() | {"title": titles[1]})
        plan = replace(plan, options=options)
    building = part_of(progress, 0, 0.9)
    if has_same_settings(plan) and file.is_as_written():
        return rebuild_atlas(plan, building, Workers(), is_as_written=True)
    return edited_by_comparing(plan, file.read(), building)


def _saved(file: AtlasFile, draft: Draft, change: Step | Turn, progress: Progress) -> list[str]:
    """Write the new map with the rows that made it. Return what the user has not yet been told."""
    from geohex.outputs.qgis.styled_atlas import save_map

    progress("Writing", 0.9)
    told = file.read().record.warnings
    written = save_map(file, draft, [change] if isinstance(change, Step) else change)
    return [*(text for text in draft.atlas.record.warnings if text not in told), *written.notes]
