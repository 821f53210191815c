"""One change to an atlas's file: its steps, its map, and what undoing them will need.

Whatever the user has added to the file is kept. If that cannot be, the old file is, as a backup.
"""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import shapely
from pyproj import CRS

from geohex.model.atlas import Atlas
from geohex.model.changes import count_changed_hexes, list_changes
from geohex.model.edits import ticked
from geohex.model.excerpts import heading_of
from geohex.model.own_work import loses_own_values, own_columns, with_own_work
from geohex.model.patches import Patch
from geohex.model.record import Record
from geohex.model.steps import Step
from geohex.store import catalogue, history, metadata, old_maps, swap, tables
from geohex.store.database import Database
from geohex.store.draft import Basis, Draft, basis_of, require_unchanged
from geohex.store.edits import stored_layer, write_step
from geohex.store.history import RowChange, SavedStep, Turn
from geohex.store.input_copies import copies_of
from geohex.store.storable import check_names, storable
from geohex.store.taken_names import YOURS, stored_names, stored_record, with_stored_names
from geohex.store.target import is_played, require_unplayed
from geohex.store.whole_map import Styling, generated_tables, write_map

_OTHER_ROOMS = (
    "This plan has other rooms than the old one, so none is marked as seen. "
    "Your notes are where they were."
)


class Written(NamedTuple):
    basis: Basis
    """The state that it left."""
    notes: Sequence[str] = ()
    """What the user should know."""
    atlas: Atlas | None = None
    """The whole map, with the user's columns from the one that it replaced."""
    same_grid: bool = False
    """It replaced an atlas with the same projection and size of hex."""


def write_rows(db: Database, record: Record, change: Step | Turn) -> list[RowChange]:
    """Change the `my_` layers, and return how."""
    if isinstance(change, Step):
        return write_step(db, record, change)
    history.take(db, change, record.own_title)
    return change.step.changes


@dataclass(frozen=True)
class Commit:
    path: Path
    basis: Basis | None
    steps: Sequence[Step] | Turn
    draft: Draft | None
    force: bool

    def in_place(self, db: Database) -> Written:
        """Write the steps and the draft's patch, in the transaction that `db` has begun."""
        old = self._begin(db)
        self._write_steps(db, old)
        if self.draft and self.draft.patch is not None:
            _write_patch(db, old, self.draft.patch)
            metadata.write_record(db, stored_record(self.draft.atlas.record))
            metadata.put(db, "edition", os.urandom(8).hex())
        return Written(basis_of(db, self.path))

    def whole(self, read_old: Callable[[], Atlas], styling: Styling) -> Written:
        """Write a new file or, over an older atlas, replace only the generated layers and our styles."""
        assert self.draft
        atlas, spool, copies = _storable(self.draft), self.draft.spool, copies_of(self.draft.atlas)
        own, is_opened, written = self.draft.own, self.draft.is_opened, list[Written]()

        def fill(db: Database, told: Written) -> None:
            assert told.atlas
            stored = with_stored_names(told.atlas)
            write_map(db, stored, spool if stored is told.atlas else None, copies, styling)
            metadata.put(db, "edition", os.urandom(8).hex())
            written[:] = [told._replace(basis=basis_of(db, self.path))]

        def revise(db: Database) -> None:
            was = self._begin(db)
            # A disk that refuses the new file has this done again, in the old one.
            told = written[0] if written else self._compared(db, read_old(), atlas)
            assert told.atlas
            stored = with_stored_names(told.atlas)
            is_new_plan = atlas.record.plan and not (self.steps or is_opened)
            unseeing = _unseeing(read_old(), atlas) if is_new_plan else []
            if unseeing and not written:
                told = told._replace(notes=[*told.notes, _OTHER_ROOMS])
            if not told.same_grid or was.grid != atlas.record.grid:
                old_maps.forget(db, whole_too=True)
                for step in unseeing:
                    write_step(db, was, step)
            elif self.basis or is_played(read_old()):
                replace(self, steps=self.steps or unseeing)._write_steps(db, was)
            for name in [*metadata.generated_layers(db), *generated_tables(stored), *own]:
                catalogue.drop(db, name)
            fill(db, told)

        fresh = Written(Basis(self.path), atlas=atlas)
        if metadata.is_atlas(self.path) or not swap.create(
            self.path, lambda db: fill(db, fresh), metadata.is_atlas
        ):
            written.clear()
            swap.revise(self.path, revise)
        return written[0]

    def _begin(self, db: Database) -> Record:
        if self.basis:
            require_unchanged(db, self.basis)
        record = metadata.read_record(db)
        metadata.write_record(db, record)  # Which names are the owner's must be noted first.
        return record

    def _write_steps(self, db: Database, old: Record) -> None:
        draft, number = self.draft, None
        if isinstance(turn := self.steps, Turn):
            write_rows(db, old, turn)
            if turn.skip and turn.step.rebuilds:
                old_maps.forget(db, whole_too=False)
            elif draft and draft.patch is None:
                old_maps.keep_map(db, turn.step.number, old_maps.packed_map(self.path))
            return
        for step in turn or ([Step(draft.what)] if draft and draft.what else []):
            if (changes := write_step(db, old, step)) or draft:
                number = history.record(db, SavedStep(step.what, changes, bool(draft), step.titles))
        if number and draft and draft.patch is not None:
            old_maps.keep_rows(db, number, draft.patch, old, stored_record(draft.atlas.record))
        elif number and draft:
            old_maps.keep_map(db, number, old_maps.packed_map(self.path))

    def _compared(self, db: Database, old: Atlas, atlas: Atlas) -> Written:
        """Take over the user's columns, and back the old atlas up if anything else would be lost."""
        was, now, same_grid = old.record, atlas.record, _has_same_grid(db, old.record, atlas)
        is_new_map = not same_grid or was.grid != now.grid
        if is_new_map and not self.force:
            require_unplayed(old, self.path)
        is_opened = bool(self.draft and self.draft.is_opened)
        if not is_new_map and not is_opened:
            atlas = with_own_work(atlas, old)
        atlas = _with_taken_names(atlas, old, [*now.taken, *was.taken])
        notes, reasons = [note for note in atlas.record.notes if note not in now.notes], []
        replaced = dict.fromkeys(
            metadata.generated_layers(db) + generated_tables(with_stored_names(atlas))
        )
        if edited := [name for name in replaced if metadata.holds_user_work(db, name)]:
            reasons.append(
                f"You had edited {', '.join(edited)}, which a build writes anew. "
                "Edits last if they are made in the my_ layers."
            )
        elif self.force and is_played(old):
            reasons.append("The old atlas has hexes that you marked.")
        for name in [] if is_opened else sorted((was.made.keys() & old.layers.keys()) - {*edited}):
            if (own := own_columns(old, name)) and (
                is_new_map
                or loses_own_values(name, own, old[name], atlas.layers.get(name, old[name][:0]))
            ):
                reasons.append(
                    f"Some rows of {name} that hold values in your own columns are gone."
                )
        if is_new_map:
            notes.append(
                f"This is a new map, in place of the atlas of {was.title} (seed {was.seed})."
            )
        elif was.geohex_version != now.geohex_version and not isinstance(self.steps, Turn):
            changed = count_changed_hexes(list_changes(old, atlas))
            reasons.append(
                f"This atlas was made by geohex {was.geohex_version}. With the data of "
                f"{now.geohex_version} and any new edits, {changed:,} of its "
                f"{len(old['hexes']):,} hexes change."
            )
        if reasons:
            notes.append(f"{' '.join(reasons)} The old atlas is kept as {_back_up(self.path)}.")
        return Written(Basis(self.path), notes, atlas, same_grid)


def _unseeing(old: Atlas, plan: Atlas) -> list[Step]:
    """Return the step, if one is needed, that keeps marks of seen rooms from falling on others."""
    was, now = (x["rooms"].geometry.to_numpy() for x in (old, plan))
    if len(was) == len(now) and shapely.equals_exact(was, now, tolerance=0.01).all():
        return []
    marks, step = old["my_hexes"], Step("Wrote a plan with other rooms, none of them seen.")
    seen = marks.loc[ticked(marks["revealed"]), ["revealed"]]
    step.update("my_hexes", seen.assign(revealed=False))
    return [step] if len(seen) else []


def _write_patch(db: Database, record: Record, patch: Patch) -> None:
    for name, (old, new) in patch.items():
        table = stored_names(record).get(name, name)
        was_edited = metadata.get(db, f"edited {table}", True)
        rows = new.rename(columns=stored_names(record, name))
        layer = stored_layer(record, name)[1]
        filled = {
            c: spec for c, spec in layer.columns.items() if c in rows and rows[c].notna().any()
        }
        tables.ensure_table(db, table, replace(layer, columns=filled), CRS(metadata.get(db, "crs")))
        rows = rows.filter([*tables.column_kinds(db, table), "geometry"])
        tables.replace_rows(db, table, old.index.tolist(), rows)
        metadata.put(db, f"edited {table}", was_edited)


def _storable(draft: Draft) -> Atlas:
    """Return the draft's atlas, read before its file changes, in types that a GeoPackage holds."""
    layers = draft.atlas.layers
    check_names(layers, "The layer")
    names = [name for name in layers if not draft.spool or layers.is_loaded(name)]
    return replace(draft.atlas, layers=layers | {x: storable(x, layers[x]) for x in names})


def _with_taken_names(atlas: Atlas, old: Atlas, names: list[str]) -> Atlas:
    """Keep those of the names that are still the owner's. A `my_` layer stays as it is stored."""

    def is_taken(name: str) -> bool:
        layer, _, own = name.rpartition(".")
        theirs = heading_of(atlas, layer) if layer in atlas.layers else ()
        return name.startswith("my_") or own + YOURS in (
            theirs if layer else [*old.layers, *atlas.layers]
        )

    taken = [name for name in dict.fromkeys(names) if is_taken(name)]
    return replace(atlas, record=replace(atlas.record, taken=taken))


def _has_same_grid(db: Database, old: Record, atlas: Atlas) -> bool:
    same_size = math.isclose(old.hex_miles, atlas.record.hex_miles, rel_tol=0.1)
    return same_size and CRS(metadata.get(db, "crs")) == heading_of(atlas, "hexes").crs


def _back_up(path: Path) -> str:
    names = (path.with_stem(f"{path.stem}.backup-{number}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    swap.copy(path, backup)
    return backup.name
