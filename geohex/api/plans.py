"""The public function that makes the plan of a town or a dungeon."""

from collections.abc import Callable
from typing import Any

from geohex.api.atlas import Atlas, AtlasOrPath, open, value_of
from geohex.api.calls import published
from geohex.api.parents import up_to_date, with_parent
from geohex.closeup import plan as plans
from geohex.outputs.players import Listing, version_for
from geohex.store.draft import Draft


def _plan(
    atlas: AtlasOrPath,
    where: str,
    *,
    players: bool = False,
    revealed_list: Listing = None,
    **options: Any,
) -> Atlas:
    parent, is_for_players = open(atlas), players or revealed_list is not None
    made = plans.plan(up_to_date(parent) if is_for_players else value_of(parent), where, **options)
    options |= {"rules": made.record.rules} if options.get("rules") else {}
    made = with_parent(made, parent, where=where, options=options)
    return Atlas(Draft(version_for(made, players, False, revealed_list)))


plan: Callable[..., Atlas] = published(_plan, plans.plan, Atlas, players=False, revealed_list=None)
