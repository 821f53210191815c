"""Rebuilding only the hexes that the latest edits can reach."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from geohex.core.arrays import find
from geohex.core.garbage import collecting_seldom
from geohex.core.progress import Progress
from geohex.core.units import Ints
from geohex.geo.grids.grid import Grid, widened
from geohex.geo.shapes import middles
from geohex.geo.sphere import to_lonlat
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.layers import Layers, Query
from geohex.model.own_work import columns_of, loses_own_values, own_columns, with_own_work
from geohex.model.patches import Patch, change_between, patched
from geohex.model.realms import Realm
from geohex.pipeline.applied import (
    FAR,
    NEAR,
    SEEN,
    Applied,
    applied_edits,
    changed_keys,
    settings_digest,
)
from geohex.pipeline.layers.realms import REALM_COLUMNS, REALM_LAYERS, realm_layers
from geohex.pipeline.piece import Piece, build_piece
from geohex.pipeline.pieces.cutting import is_one_piece, province_keys
from geohex.pipeline.pieces.workers import Workers
from geohex.pipeline.plan import Plan
from geohex.pipeline.realms import generates_realms
from geohex.pipeline.run import make_atlas, what_is_new
from geohex.pipeline.stage_order import margin_hexes
from geohex.pipeline.titles import title_of_map
from geohex.pipeline.user_work import read_user_work
from geohex.pipeline.world import open_terrain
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
    dem = open_terrain(plan.options)
    draft = _patched(plan, dem, progress) if is_as_written else None
    return draft or make_atlas(plan, dem, progress, workers)


def _patched(plan: Plan, dem: "Dem | None", progress: Progress) -> Draft | None:
    """Return None if more has changed than the edits, or if they reach too far."""
    old = plan.earlier
    if not (old and _differs_only_by_edits(plan, old)):
        return None
    work = read_user_work(plan)
    applied = applied_edits(plan.tiling, work)
    keys = _reached(plan, old, applied)
    if not (work.columns.empty and is_one_piece(len(keys))):
        return None
    record = replace(
        old.record,
        inputs=plan.options.model_dump(mode="json"),
        place_rows=work.edits.place_rows(),
        applied=applied,
    )
    changes: Patch | None = {}
    secret = {name: name not in old.record.title for name in plan.region_names}
    if len(keys):
        is_all = len(keys) == len(plan.keys)
        piece = build_piece(replace(plan, piece=None if is_all else keys), work, dem, progress)
        found = piece.findings
        changes, secret = _changes(old, piece), secret | found.secret_names
        steps = [step for step in record.drawn_steps if not np.isin(step, keys).any()]
        record = replace(
            record,
            drawn_steps=sorted(steps + found.drawn_steps),
            warnings=found.remarks.warnings,
        )
    if changes is None:
        return None
    if len(keys):
        changes |= _realm_changes(plan, old, changes, piece)
    new = patched(old, changes, record)
    record = replace(record, title=title_of_map(plan, new, [x for x in secret if secret[x]]))
    return Draft(replace(new, record=record), patch=changes, what=what_is_new(plan, record))


def _differs_only_by_edits(plan: Plan, old: Atlas) -> bool:
    """An enricher sees the whole atlas, and a file behind an address cannot be seen to change."""
    return (
        old.record.settings == settings_digest(plan)
        and not plan.options.enrich
        and all(file.is_local for _, file in plan.options.files())
        and len(select(old, "hexes", ["hex_id"])) == len(plan.keys)
    )


def _reached(plan: Plan, old: Atlas, now: Applied) -> Ints:
    """Return the keys of the hexes in which anything may have changed."""
    was = old.record.applied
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
        home = _homes(name, rows, grid)
        is_here = np.isin(home, grid.keys[grid.inside]) | (name == "qhexes")
        stored[name], homes[name] = rows if is_here.all() else rows[is_here], home[is_here]
    before = Atlas(Layers(stored), old.record)
    after = with_own_work(
        Atlas(Layers(layers), replace(old.record, made=columns_of(layers))), before
    )
    if any(old.record.made.get(name) != made for name, made in after.record.made.items()):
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
                rows, homes[name], after[name], _homes(name, after[name], grid)
            )
        )
    }
    return None if "lakes" in changes and grid.whole_map is not None else changes


def _by_hex(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_index("hex_id").sort_index()


def _homes(name: str, table: GeoDataFrame, grid: Grid) -> np.ndarray:
    """Return the key of the hex that each row belongs to: the piece with that hex builds it."""
    tiling = grid.tiling
    if name == "qhexes":
        return pd.util.hash_array(table["qhex_id"].to_numpy(object)).view(np.int64)
    if "hex_id" not in table:
        return tiling.keys_at(*to_lonlat(middles(table.geometry.to_numpy(), tiling.crs)))
    keys = tiling.keys_of(table["hex_id"].to_numpy(object))
    if name == "resources":
        cities = tiling.keys_of(table["city_hex_id"].to_numpy(object))
        return np.where(find(grid.map_keys, keys) >= 0, keys, cities)
    return keys


def _realm_changes(plan: Plan, old: Atlas, changes: Patch, piece: Piece) -> Patch:
    """Draw the realms again if any has gained or lost a hex, or has a new capital or overlord."""
    if not set(REALM_LAYERS) <= old.record.made.keys():
        return {}
    stored = {name: old.layers.rows(name, Query()) for name in REALM_LAYERS}
    facts = stored["realms"][list(Realm._fields)].to_numpy(object, na_value=None)
    known = {row[0]: Realm(*row) for row in facts}
    hexes = [table[REALM_COLUMNS] for table in changes.get("hexes", ())]
    moved = pd.concat(hexes).drop_duplicates(keep=False) if hexes else piece.layers["hexes"][:0]
    # A piece far from a realm knows it only by the user's claim.
    found = [
        realm
        for realm in piece.findings.realms
        if realm.evidence != "yours" or realm.capital or realm.overlord or realm.name not in known
    ]
    realms = known | {realm.name: realm for realm in found}
    if realms == known and (moved.empty or not realms):
        return {}
    outlines = stored["realms"].set_index("name").geometry
    drawn = outlines.drop(moved["realm"].dropna(), errors="ignore").to_dict()
    new = patched(old, changes, old.record)
    layers = realm_layers(plan.tiling, select(new, "hexes", REALM_COLUMNS), realms.values(), drawn)
    after = with_own_work(Atlas(Layers(layers), new.record), Atlas(Layers(stored), old.record))
    return {
        name: change
        for name, rows in stored.items()
        if (change := change_between(rows, range(len(rows)), after[name], range(len(after[name]))))
    }
