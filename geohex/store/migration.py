"""Reading an atlas of an earlier format as one of today's. The file changes only when it is written.

Format 2 adds layers and columns, and records which of them the build made.
"""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from geohex.model.atlas import Record
from geohex.model.frames import typed
from geohex.model.schema import LAYERS

_FORMAT_1 = {
    "hexes": "hex_id label h3 lon lat surface land_fraction elev_ft elev_min_ft elev_max_ft "
    "topography flows_to drained_km2 basin river_points river_class river_name is_wadi "
    "drop_ft rapids navigation water_features shore shore_height_ft coast_access harbour "
    "vegetation vegetation_type farmed_fraction has_road is_crossroads is_bridge is_pass "
    "ctv_distance ctv_name ctv_hexes ac_chance ac_max ac_count habitation parent_id "
    "source",
    "fringes": "hex_id surface vegetation elev_ft",
    "rivers": "hex_id name points width_yd depth_ft navigation is_wadi source",
    "rapids": "hex_id drop_ft rapids passes points",
    "lakes": "name level_ft is_seasonal",
    "coast": "hex_id shore coast_access harbour",
    "settlements": "hex_id name population kind population_today serfs elite children structure",
    "roads": "from_hex to_hex miles",
    "sites": "hex_id kind name size form rumour population is_secret",
    "resources": "hex_id city city_hex_id kind population",
    "qhexes": "qhex_id hex_id level ground vegetation holds person_density beast_density",
    "borders": "hex_id neighbour_id can_walk can_sail has_road miles climb_ft river_points "
    "river_name",
}
NEWER_NAMES = ("my_log", "my_places.subkind", "my_places.text", "my_places.is_secret")
"""In a file of format 1, a layer or column with one of these names is its owner's."""


def migrated_record(record: Record, format_version: int) -> Record:
    """Return the record with all that its format left unsaid."""
    if format_version > 1:
        return record
    return replace(record, made={name: columns.split() for name, columns in _FORMAT_1.items()})


def with_newer_columns(
    name: str, table: pd.DataFrame, wanted: Collection[str] | None = None
) -> pd.DataFrame:
    """Return one of our layers with every `wanted` column that it lacks, empty."""
    present = {column.lower() for column in table.columns}
    lacking = {
        c: spec
        for c, spec in LAYERS[name].columns.items()
        if c not in present and (wanted is None or c in wanted)
    }
    if not lacking:
        return table
    return table.assign(**{c: typed([None] * len(table), spec.kind) for c, spec in lacking.items()})
