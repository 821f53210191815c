"""Telling what an edit took away that nobody asked it to, and what it could not bring."""

import pandas as pd

from geohex.core.plurals import counted
from geohex.model.atlas import Atlas
from geohex.model.edits import ticked
from geohex.model.excerpts import select
from geohex.model.steps import Step
from geohex.model.terms import CTV_KINDS
from geohex.play.lookup import labels_of
from geohex.store.draft import Draft
from geohex.version import __version__

_MOST_NAMED = 12


def losses(old: Atlas, draft: Draft, step: Step) -> list[str]:
    """Return a sentence on the places and roads that are gone, but for those that the step names."""

    def gone(layer: str, columns: list[str]) -> pd.DataFrame:
        if draft.patch is None:
            was, now = (select(atlas, layer, columns) for atlas in (old, draft.atlas))
        else:
            was, now = draft.patch.get(layer) or [select(old, layer, columns, most_rows=0)] * 2
        rows = pd.DataFrame(was[columns]).merge(
            now[columns[:3]].drop_duplicates(), "left", indicator=True
        )
        return rows[rows["_merge"] == "left_only"]

    columns = ["hex_id", "name", "subkind", "kind"]
    places = pd.concat([gone(layer, columns) for layer in ("settlements", "sites")])
    lost = [
        (name, subkind or kind.replace("authority", "hamlet"), hex_id)
        for hex_id, name, subkind, kind in places[columns].to_numpy(object, na_value=None)
        if name and not step.what.startswith((f"{name}:", f"Removed {name} from"))
    ]
    told = [
        f"{name} ({kind}, hex {labels_of(old, [at])[0]})" for name, kind, at in lost[:_MOST_NAMED]
    ]
    if len(lost) > _MOST_NAMED:
        told.append(f"{len(lost) - _MOST_NAMED} more places")
    roads = ticked(gone("borders", ["hex_id", "neighbour_id", "has_road"])["has_road"]).sum()
    if roads and not any(write.layer == "my_roads" for write in step.writes):
        told.append(f"{counted(roads, 'hex', 'hexes')} of road")
    if not told:
        return []
    return [
        f"That also took away {', '.join(told)}. To keep what a hex holds, undo this and pin the hex."
    ]


def left_for_a_rebuild(old: Atlas, draft: Draft) -> list[str]:
    """Return a sentence if a hex of an older version's atlas has gained a town, and so no roads."""
    if old.record.geohex_version == __version__ or "settlements" not in (draft.patch or {}):
        return []
    was, now = (
        select(atlas, "settlements", ["hex_id", "name", "kind"], among=("kind", CTV_KINDS))
        for atlas in (old, draft.atlas)
    )
    return [
        f"{name} has no new roads or hamlets, since geohex {old.record.geohex_version} made this "
        "map and only a rebuild brings in today's. Rebuild it, or draw a road of your own."
        for name in now["name"][~now["hex_id"].isin(was["hex_id"])]
    ]
