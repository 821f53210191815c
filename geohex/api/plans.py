"""The public function that makes the plan of a town or a dungeon."""

from collections.abc import Callable
from typing import Any

from geohex.api.atlas import Atlas, AtlasOrPath, open, value_of
from geohex.api.calls import published
from geohex.closeup import plan as plans
from geohex.outputs.players import Listing, version_for
from geohex.store.draft import Draft


def _plan(
    atlas: AtlasOrPath,
    *args: Any,
    players: bool = False,
    revealed_list: Listing = None,
    **options: Any,
) -> Atlas:
    made = plans.plan(value_of(open(atlas)), *args, **options)
    return Atlas(Draft(version_for(made, players, False, revealed_list)))


plan: Callable[..., Atlas] = published(_plan, plans.plan, Atlas, players=False, revealed_list=None)
