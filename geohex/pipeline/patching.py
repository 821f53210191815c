"""Rebuilding only the hexes that the latest edits can reach."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from geohex.core.arrays import find
from geohex.core.garbage import collecting_seldom
from geohex.core.progress import Progress
from geohex.core.units import Ints
from geohex.geo.grids.grid import widened
from geohex.model.atlas import Atlas
from geohex.model.layers import Layers, Query
from geohex.model.own_work import columns_of, loses_own_values, own_columns, with_own_work
from geohex.model.patches import Patch, change_between, patched
from geohex.model.realms import Realm
from geohex.model.record import Record
from geohex.model.schema import LAYERS
from geohex.pipeline.applied import (
    FAR,
    NEAR,
    SEEN,
    Applied,
    applied_edits,
    changed_keys,
    settings_digest,
)
from geohex.pipeline.homes import homes_of
from geohex.pipeline.layers.realms import (
    DRAWN_FROM,
    REALM_LAYERS,
    realm_layers,
    with_true_capitals,
)
from geohex.pipeline.piece import Piece, build_piece
from geohex.pipeline.pieces.cutting import is_one_piece, province_keys
from geohex.pipeline.pieces.workers import Workers
from geohex.pipeline.plan import Plan
from geohex.pipeline.realms import generates_realms
from geohex.pipeline.run import make_atlas, what_is_new
from geohex.pipeline.stage_order import margin_hexes
from geohex.pipeline.titles import title_of_map
from geohex.pipeline.user_work import UserWork, read_user_work
from geohex.pipeline.world import terrain_of
from geohex.store.draft import Draft

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

_NEAR_HEXES = 3
"""A hamlet bears on its neighbours' scattered folk, and a frontier on the tolls beside it."""
_LAKES_ONLY_HEXES = 3
"""Only a lake's level is felt in the last rings of the margin. A new one brings a full build."""
_WATERS = ("hex_id", "surface", "flows_to", "drained_km2")
"""Columns of `hexes` that decide the course of rivers, however far downstream."""
_FROM_AFAR = {"hexes": ("hex_id", "basin"), "rivers": ("reach_id", "next_id")}
"""A layer's naming column, and one that only a change of those waters can change."""


@collecting_seldom()
def rebuild_atlas(
    plan: Plan, progress: Progress, workers: Workers, *, is_as_written: bool
) -> Draft:
    """Return the atlas that a full build would make, by the least work.

    `is_as_written` says that no other program has touched the earlier atlas's generated layers.
    """
    dem = terrain_of(plan, progress)
    draft = _patched(plan, dem, progress) if is_as_written else None
    return draft or make_atlas(plan, dem, progress, workers)


def _patched(plan: Plan, dem: "Dem | None", progress: Progress) -> Draft | None:
    """Return None if more has changed than the edits, or if they reach too far."""
    old = plan.earlier
    # An enricher sees the whole atlas.
    if not (old and has_same_settings(plan) and not plan.options.enrich):
        return None
    work = read_user_work(plan)
    keys = reached(plan, old, old.record.applied, applied_edits(plan.tiling, work))
    if not (work.columns.empty and is_one_piece(len(keys))):
        return None
    if not len(keys):
        return draft_of_patch(plan, old, {}, record_after(plan, old, work, None), None, [])
    is_all = len(keys) == len(plan.keys)
    piece = build_piece(replace(plan, piece=None if is_all else keys), work, dem, progress)
    if (changes := _changes(old, piece)) is None:
        return None
    record = record_after(plan, old, work, piece)
    return draft_of_patch(plan, old, changes, record, piece, piece.findings.realms)


def has_same_settings(plan: Plan) -> bool:
    """Tell whether a plan differs from its earlier atlas by edits alone, as far as can be seen."""
    return bool(
        plan.earlier
        and plan.earlier.record.settings == settings_digest(plan)
        and all(file.is_local for _, file in plan.options.files())
        and plan.earlier_hexes == len(plan.keys)
    )


def record_after(plan: Plan, old: Atlas, work: UserWork, piece: Piece | None) -> Record:
    """Return an atlas's record once its edits are applied, and a piece of it is built again."""
    record = replace(
        old.record,
        inputs=plan.options.model_dump(mode="json"),
        place_rows=work.edits.place_rows(),
        applied=applied_edits(plan.tiling, work),
    )
    if piece is None:
        return record
    keys, found = set(piece.grid.keys[piece.grid.inside].tolist()), piece.findings
    return replace(
        record,
        road_steps={
            kind: sorted([x for x in record.road_steps.get(kind, ()) if keys.isdisjoint(x)] + steps)
            for kind, steps in found.road_steps.items()
        },
        renamed=sorted([x for x in record.renamed if x[0] not in keys] + found.renamed),
        warnings=found.remarks.warnings,
    )


def draft_of_patch(
    plan: Plan, old: Atlas, patch: Patch, record: Record, piece: Piece | None, realms: list[Realm]
) -> Draft:
    """Return the old atlas with a piece's changes, and with its realms and its title to match."""
    secret = {name: name not in old.record.title for name in plan.region_names}
    if piece:
        patch = patch | _realm_changes(plan, old, patch, record, realms)
        secret |= piece.findings.secret_names
    # An older atlas gains a column when an edit first fills it.
    filled = {name: change.new.dropna(axis=1, how="all") for name, change in patch.items()}
    made = {
        name: [
            *dict.fromkeys(
                [*columns, *(c for c in filled.get(name, ()) if c in LAYERS[name].columns)]
            )
        ]
        for name, columns in record.made.items()
    }
    new = patched(old, patch, record := replace(record, made=made))
    record = replace(record, title=title_of_map(plan, new, [x for x in secret if secret[x]]))
    return Draft(replace(new, record=record), patch=patch, what=what_is_new(plan, record))


def reached(plan: Plan, old: Atlas, was: Applied, now: Applied) -> Ints:
    """Return the keys of the hexes in which anything may have changed between two sets of edits."""
    margin = margin_hexes(plan.rules, generates_realms(plan.options, old.record.is_earth))
    reaches = {FAR: margin - _LAKES_ONLY_HEXES, SEEN: margin - _LAKES_ONLY_HEXES, NEAR: _NEAR_HEXES}
    near = [widened(plan.tiling, changed_keys(was, now, k), rings) for k, rings in reaches.items()]
    keys = np.unique(np.concatenate(near))
    keys = keys[find(plan.keys, keys) >= 0]
    # Qhexes are built all together.
    if "qhexes" in old.record.made:
        province = province_keys(plan) if plan.options.qhexes else plan.keys
        if np.isin(keys, province).any():
            return np.union1d(keys, province)
    return keys


def _changes(old: Atlas, piece: Piece) -> Patch | None:
    grid = piece.grid
    within, around = (Query(hex_ids=ids.tolist()) for ids in (grid.ids[grid.inside], grid.ids))
    queries = {"roads": around, "resources": around, "qhexes": Query()}
    # No edit changes the features.
    layers = {name: table for name, table in piece.layers.items() if name != "features"}
    stored, homes = {}, {}
    for name in layers.keys() & old.record.made.keys():
        rows = old.layers.rows(name, queries.get(name, within))
        home = homes_of(name, rows, grid)
        is_here = np.isin(home, grid.keys[grid.inside]) | (name == "qhexes")
        stored[name], homes[name] = rows if is_here.all() else rows[is_here], home[is_here]
    before = Atlas(Layers(stored), old.record)
    after = with_own_work(
        Atlas(Layers(layers), replace(old.record, made=columns_of(layers))), before
    )
    if any({*old.record.made.get(name, ())} != {*made} for name, made in after.record.made.items()):
        return None
    if any(
        loses_own_values(name, own, stored[name], after[name])
        for name in stored
        if (own := own_columns(before, name))
    ):
        return None  # A full build keeps a backup.
    if grid.whole_map is not None:
        waters = (_by_hex(atlas["hexes"][list(_WATERS)]) for atlas in (before, after))
        if not pd.DataFrame.equals(*waters):
            return None
        for name, (naming, column) in _FROM_AFAR.items():
            kept = after[name][naming].map(stored[name].set_index(naming)[column])
            after.layers[name] = after[name].assign(**{column: kept})
    changes = {
        name: change
        for name, rows in stored.items()
        if (
            change := change_between(
                rows, homes[name], after[name], homes_of(name, after[name], grid)
            )
        )
    }
    return None if "lakes" in changes and grid.whole_map is not None else changes


def _by_hex(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_index("hex_id").sort_index()


def _realm_changes(
    plan: Plan, old: Atlas, changes: Patch, record: Record, built: list[Realm]
) -> Patch:
    """Make the realms again if any has a new capital or overlord, or its hexes or people have changed."""
    if not set(REALM_LAYERS) <= old.record.made.keys():
        return {}
    stored = {name: old.layers.rows(name, Query()) for name in REALM_LAYERS}
    facts = stored["realms"].reindex(columns=Realm._fields).to_numpy(object, na_value=None)
    known = {row[0]: Realm(*row) for row in facts}
    hexes = [table[DRAWN_FROM] for table in changes.get("hexes", ())]
    moved = pd.concat(hexes or [pd.DataFrame(columns=DRAWN_FROM)]).drop_duplicates(keep=False)
    # A piece far from a realm knows it only by the user's claim.
    found = [
        realm
        for realm in built
        if realm.evidence != "yours" or realm.capital or realm.overlord or realm.name not in known
    ]
    new = patched(old, changes, record)
    realms = {x.name: x for x in with_true_capitals([*known.values(), *found], new)}
    if realms == known and not (realms and changes.keys() & {"hexes", "settlements"}):
        return {}
    outlines = stored["realms"].set_index("name").geometry
    drawn = outlines.drop(moved["realm"].dropna(), errors="ignore").to_dict()
    layers = realm_layers(new, plan.tiling, plan.rules, realms.values(), drawn)
    after = with_own_work(Atlas(Layers(layers), new.record), Atlas(Layers(stored), old.record))
    return {
        name: change
        for name, rows in stored.items()
        if (change := change_between(rows, range(len(rows)), after[name], range(len(after[name]))))
    }
