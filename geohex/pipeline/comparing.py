"""Finding what an edit changes by building the hexes round it twice: without it, and with it.

This serves an atlas that today's build would not make again, such as one of an older version. Only the
difference between the two builds is carried over to it, so none of the newer data comes in.
"""

from dataclasses import replace

import numpy as np

from geohex.core.garbage import collecting_seldom
from geohex.core.progress import Progress, part_of
from geohex.geo.grids.grid import widened
from geohex.model.atlas import Atlas
from geohex.model.patches import NEW_ROW_IDS, Patch, carried_over, change_between
from geohex.pipeline.applied import applied_edits
from geohex.pipeline.homes import homes_of
from geohex.pipeline.patching import draft_of_patch, reached, record_after
from geohex.pipeline.piece import Piece, build_piece
from geohex.pipeline.plan import Plan
from geohex.pipeline.user_work import read_user_work
from geohex.pipeline.world import terrain_of
from geohex.store.draft import Draft
from geohex.version import __version__

_HELD_RINGS = 8
"""How far beyond the piece the old towns and roads are held to, for those within it to agree."""


@collecting_seldom()
def edited_by_comparing(plan: Plan, before: Atlas, progress: Progress) -> Draft:
    """Return the stored atlas `before`, changed as the edits of `plan.earlier` differ from its own."""
    assert plan.earlier
    was = applied_edits(plan.tiling, read_user_work(replace(plan, earlier=before)))
    now = applied_edits(plan.tiling, work := read_user_work(plan))
    keys = reached(plan, before, was, now)
    if not len(keys):
        return draft_of_patch(plan, before, {}, record_after(plan, before, work, None), None, [])
    # Another version would place other towns and hamlets, so the stored ones are all held to.
    is_older = before.record.geohex_version != __version__
    held = widened(plan.tiling, keys, _HELD_RINGS) if is_older else None
    works = [
        read_user_work(
            replace(plan, earlier=replace(x, record=replace(x.record, applied=was))), held
        )
        for x in (before, plan.earlier)
    ]
    works[0] = replace(works[0], seen=replace(works[0].seen, repainted=works[1].seen.repainted))
    part, dem = (
        replace(plan, piece=None if len(keys) == len(plan.keys) else keys),
        terrain_of(plan, progress),
    )
    old, new = (
        build_piece(part, x, dem, part_of(progress, n / 2, (n + 1) / 2))
        for n, x in enumerate(works)
    )
    patch = carried_over(_difference(old, new), before)
    realms = [realm for realm in new.findings.realms if realm not in old.findings.realms]
    return draft_of_patch(plan, before, patch, record_after(plan, before, work, new), new, realms)


def _difference(old: Piece, new: Piece) -> Patch:
    patch = {}
    for name in old.layers.keys() & new.layers.keys():
        was = old.layers[name].set_axis(NEW_ROW_IDS + np.arange(len(old.layers[name])))
        now = new.layers[name]
        if change := change_between(
            was, homes_of(name, was, old.grid), now, homes_of(name, now, new.grid)
        ):
            patch[name] = change
    return patch
