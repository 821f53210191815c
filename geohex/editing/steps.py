"""An edit and its rebuild as one transaction, and undoing it or anything else that play has kept.

The change is first tried and rolled back, and the atlas is rebuilt from what the trial read. The
rows and the new map are then written together, so a refusal at any point leaves the file as it was.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from geohex.core.progress import Progress, part_of, silent
from geohex.core.settings import validate
from geohex.errors import GeohexError
from geohex.geo.grids.grid import tiling_from, widened
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.options import BuildOptions
from geohex.model.seen import seen_keys
from geohex.play.results import Edited, History
from geohex.play.session import file_of
from geohex.store import history as kept
from geohex.store import metadata
from geohex.store.basis import edits_digest, require_unchanged
from geohex.store.database import Database, in_words, locked, reading
from geohex.store.edits import Editor
from geohex.store.migration import with_newer_columns
from geohex.store.read import read_atlas
from geohex.store.tables import read_table

PathLike = str | os.PathLike[str]
_KEPT_WHEN_SEEN = ("settlements", "sites", "borders")


def carry_out(
    atlas: Atlas,
    what: str,
    change: Callable[[Editor], None],
    progress: Progress,
    *,
    took: list[str | None],
    titles: tuple[str | None, str | None] | None = None,
) -> Edited:
    """Make a change to the `my_` layers, rebuild, and keep both as a step that can be undone."""
    changes: list[kept.Change] = []

    def trial(db: Database) -> list[str]:
        editor = Editor(db)
        change(editor)
        changes.extend(editor.changes())
        if not (changes or titles):
            raise GeohexError("That is how it is already, so nothing was changed.")
        return list(editor.before)

    new = _rebuilt(atlas, trial, titles, progress)
    lost = _changed_where_seen(atlas, new)

    def keep(db: Database) -> None:
        editor = Editor(db)
        change(editor)
        seen = {
            layer: {x: [*kept.rows_of(db, layer, "hex_id = ?", x).values()] for x in ids}
            for layer, ids in lost.items()
        }
        kept.record(db, kept.Step(what, editor.changes(), True, titles, seen))

    notes = _write(atlas, new, keep, progress)
    return {"done": what, "took": [note for note in took if note], "rebuilt": True, "notes": notes}


def undo(
    path: PathLike, *, redo: bool = False, skip: bool = False, progress: Progress = silent
) -> Edited:
    """Take back the last edit, mark or day of play in an atlas's file, or `redo` the last undone.

    It is refused if that would overwrite what QGIS or anything else has changed since. `skip` then
    drops the step from the history and changes nothing, so that the next can be reached.
    """
    atlas, verb = read_atlas(Path(path)), "redo" if redo else "undo"
    with reading(file_of(atlas)) as db:
        step = kept.next_step(db, redo=redo)
    if step is None:
        raise GeohexError(f"There is nothing to {verb} in {path}.")
    wanted = step if redo else step.reversed()

    def take(db: Database) -> None:
        if kept.next_step(db, redo=redo) != step:
            raise GeohexError(
                f"{path} was changed meanwhile, so nothing was written. Do this again."
            )
        if skip:
            kept.forget(db, step)
            return
        clash = kept.first_clash(db, wanted)
        title = metadata.read_record(db).inputs.get("title")
        if clash or (wanted.titles and wanted.titles[0] != title):
            part = f"row {clash.row_id} of {clash.layer}" if clash else "the title"
            raise GeohexError(
                f'To {verb} "{step.what}" would overwrite {part}, which was changed since. '
                "Give `skip` to leave this step as it is, and go on to the next."
            )
        kept.apply(db, wanted.changes)
        kept.turn(db, step)

    def trial(db: Database) -> list[str]:
        take(db)
        seen = {} if redo else step.seen
        for layer, hexes in seen.items():
            for hex_id, rows in hexes.items():
                kept.put_back(db, layer, hex_id, rows)
        return [*{change.layer for change in step.changes}, *seen]

    notes = []
    if rebuilds := step.rebuilds and not skip:
        notes = _write(atlas, _rebuilt(atlas, trial, wanted.titles, progress), take, progress)
    else:
        with in_words(file_of(atlas)), locked(file_of(atlas)) as db, db:
            take(db)
    done = f"{'Skipped' if skip else 'Redone' if redo else 'Undone'}: {step.what}"
    return {"done": done, "took": [], "rebuilt": rebuilds, "notes": notes}


def history(path: PathLike) -> History:
    """Return what `undo` would take back and what it would redo, the next of each first."""
    metadata.require_atlas(Path(path))
    with reading(Path(path)) as db:
        steps = kept.listed(db)
    return {
        "undo": [what for what, is_undone in reversed(steps) if not is_undone],
        "redo": [what for what, is_undone in steps if is_undone],
    }


def _rebuilt(
    atlas: Atlas,
    trial: Callable[[Database], list[str]],
    titles: tuple[str | None, str | None] | None,
    progress: Progress,
) -> Atlas:
    """Rebuild as if the trial had been kept. It returns the names of the layers that it changed."""
    from geohex.pipeline.patching import rebuild_atlas
    from geohex.pipeline.pieces.workers import Workers
    from geohex.pipeline.plan import plan_rebuild

    assert atlas._basis
    with in_words(file_of(atlas)), locked(file_of(atlas)) as db:
        require_unchanged(db, atlas._basis)
        basis = replace(atlas._basis, edits=edits_digest(db))
        try:
            tried = {name: read_table(db, name) for name in trial(db)}
        finally:
            db.rollback()
    for name in tried.keys() & _KEPT_WHEN_SEEN:
        tried[name] = with_newer_columns(name, tried[name].reset_index(drop=True))
    layers = read_atlas(file_of(atlas)).layers
    layers.update(tried)
    plan = plan_rebuild(replace(atlas, layers=layers), 0, None)
    if titles:
        options = validate(BuildOptions, plan.options.model_dump() | {"title": titles[1]})
        plan = replace(plan, options=options)
    new = rebuild_atlas(plan, part_of(progress, 0, 0.9), Workers())
    return replace(new, _basis=basis)


def _write(
    old: Atlas, new: Atlas, keep: Callable[[Database], None], progress: Progress
) -> list[str]:
    """Write the new map with the rows that made it. Return what the user has not yet been told."""
    assert new._basis
    progress("Writing", 0.9)
    new._basis.written_with = keep
    remarks = new.write(file_of(old))
    return [text for text in new.record.warnings if text not in old.record.warnings] + remarks


def _changed_where_seen(old: Atlas, new: Atlas) -> dict[str, list[str]]:
    """Return by layer the seen hexes whose rows differ. No later rebuild would restore them."""
    tiling, keys = tiling_from(old.record.grid), seen_keys(old)
    if not len(keys):
        return {}
    ids, near, changed = tiling.ids(keys), tiling.ids(widened(tiling, keys, 1)), {}
    for name in _KEPT_WHEN_SEEN:
        columns = [c for c in old.record.made[name] if c in new.record.made[name]]
        rows = [
            table[table.filter(["hex_id", "neighbour_id"]).isin(ids).any(axis=1)][columns]
            for table in (select(atlas, name, hex_ids=near) for atlas in (old, new))
        ]
        lone = pd.concat(rows).astype("string").drop_duplicates(keep=False)
        if len(lone):
            changed[name] = np.unique(lone["hex_id"].to_numpy(object)).tolist()
    return changed
