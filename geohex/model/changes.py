"""What differs between two builds of an atlas."""

import pandas as pd

from geohex.model.atlas import Atlas

# These follow from the columns that are listed, and would only repeat them.
_DERIVED = [
    "label",
    "h3",
    "lon",
    "lat",
    "basin",
    "ctv_hexes",
    "ac_max",
    "river_class",
    "vegetation_type",
]


def list_changes(old: Atlas, new: Atlas) -> dict[str, list[str]]:
    """Return, by hex number, what changed in each hex that both atlases have."""
    before, after = (atlas["hexes"].set_index("hex_id") for atlas in (old, new))
    shared = before.index.intersection(after.index)
    changes: dict[str, list[str]] = {hex_id: [] for hex_id in shared}
    was, now = (_places(atlas) for atlas in (old, new))
    for sign, places in (("loses", was - now), ("gains", now - was)):
        for hex_id, name, kind, population in sorted(places):
            changes.get(hex_id, []).append(f"{sign} {name} ({kind}, {population:,})")
    for column in before.columns.intersection(after.columns).drop(
        [*_DERIVED, "geometry"], errors="ignore"
    ):
        a, b = (_as_text(table.loc[shared, column]) for table in (before, after))
        for hex_id in shared[a != b]:
            changes[hex_id].append(f"{column} {a[hex_id]} → {b[hex_id]}")
    return {after["label"][hex_id]: lines for hex_id, lines in changes.items() if lines}


def _places(atlas: Atlas) -> set[tuple[str, str, str, int]]:
    table = atlas["settlements"][["hex_id", "name", "kind", "population"]]
    return set(
        table.fillna({"hex_id": "", "name": "", "kind": "", "population": 0}).itertuples(
            index=False, name=None
        )
    )


def _as_text(values: pd.Series) -> pd.Series:
    return values.astype("string").fillna("none")
