"""Deciding which hexes to build, on which grid, and which older atlas they carry on."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from geohex.core.scratch import scratch_folder
from geohex.core.settings import validate
from geohex.core.units import KM_PER_MILE, Ints
from geohex.errors import GeohexError
from geohex.geo.grids.grid import cover, outline_of, tiling_from, widened
from geohex.geo.grids.tiling import Tiling
from geohex.geo.sphere import distance_km, middle_of, to_lonlat
from geohex.model.atlas import Atlas
from geohex.model.edits import stored_keys
from geohex.model.input_copies import is_copy
from geohex.model.options import BuildOptions, RuleSet
from geohex.model.rules import Rules, load_rules
from geohex.sources.regions import Region
from geohex.store.input_copies import unpack_copies

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

REGION_OPTIONS = ("place", "bbox", "around", "radius", "area")
_GRID_OPTIONS = ("grid", "hex_miles", "h3_res")
_JOINS_HEXES = 10


@dataclass(frozen=True)
class Plan:
    title: str
    options: BuildOptions
    rules: Rules
    tiling: Tiling
    keys: Ints
    notes: list[str]
    earlier: Atlas | None = None
    """The atlas whose edits apply."""


def plan_new(options: BuildOptions, rules: Rules, region: Region | None, dem: "Dem | None") -> Plan:
    """Plan an atlas of the region, or else of the DEM's footprint."""
    region = region or _footprint(dem)
    origin = options.origin
    if origin is None:
        lon, lat = to_lonlat(middle_of(outline_of(region.shape, 50)))
        is_global = (
            region.shape.bounds[2] - region.shape.bounds[0] == 360 and region.shape.area > 32_400
        )
        origin = (0.0, 0.0) if is_global else (float(np.round(lat)) + 0, float(np.round(lon)) + 0)
    tiling = tiling_from(
        {"kind": options.grid, "origin": origin}
        | options.model_dump(include={"hex_miles", "h3_res"})
    )
    return Plan(region.title, options, rules, tiling, _keys_of(tiling, region), region.notes)


def carry_on(
    earlier: Atlas, options: BuildOptions, region: Region | None, dem: "Dem | None"
) -> Plan | None:
    """Plan to build over an atlas, keeping its hexes and their numbers. None if this is another map."""
    record, region, old = earlier.record, region or _footprint(dem), stored_options(earlier)
    given = options.model_dump(include=options.model_fields_set | set(REGION_OPTIONS))
    is_other_grid = any(
        given.get(name, value) != value for name, value in old if name in _GRID_OPTIONS
    )
    is_other_world = dem is not None and dem.is_earth != record.is_earth
    if (
        is_other_grid
        or is_other_world
        or options.origin not in (None, tuple(record.grid["origin"]))
    ):
        return None
    if (
        "zoom" in record.grid
        or (not record.is_earth and options.dem not in ((), old.dem))
        or (options.place and not record.is_earth)
    ):
        return None
    tiling, old_keys = tiling_from(record.grid), stored_keys(earlier)
    # A region on the far side of the globe cannot even be laid on this grid.
    old_at, new_at = tiling.centres(old_keys), outline_of(region.shape, 20)
    radii_km = sum(distance_km(at, middle_of(at)).max() for at in (old_at, new_at))
    if distance_km(middle_of(old_at), middle_of(new_at)) > radii_km + _JOINS_HEXES * tiling.hex_km:
        return None
    keys = _keys_of(tiling, region)
    if not np.isin(widened(tiling, old_keys, _JOINS_HEXES), keys).any():
        return None
    # The old hexes must come out the same, so whatever was not asked for afresh stays as it was.
    options = validate(BuildOptions, old.model_dump() | given)
    rules = load_rules(given.get("rules", record.rules))
    notes = [
        *region.notes,
        "Kept the old atlas's hexes, numbers, edits and other settings. For a new map, use `force`.",
    ]
    return Plan(record.title, options, rules, tiling, np.union1d(old_keys, keys), notes, earlier)


def plan_rebuild(earlier: Atlas, grow_miles: float, rules: RuleSet | list[RuleSet] | None) -> Plan:
    """Plan the same atlas again, wider by `grow_miles` all round."""
    record = earlier.record
    if not 0 <= grow_miles <= 12_000:
        raise GeohexError(f"`grow` {grow_miles:g}: give a distance in miles, from 0 to 12,000.")
    if "zoom" in record.grid:
        raise GeohexError("A close-up cannot be rebuilt. Rebuild its atlas, and zoom again.")
    tiling = tiling_from(record.grid)
    keys = widened(
        tiling, stored_keys(earlier), int(np.ceil(grow_miles * KM_PER_MILE / tiling.hex_km - 1e-9))
    )
    return Plan(
        record.title,
        stored_options(earlier),
        load_rules(record.rules, rules),
        tiling,
        keys,
        [],
        earlier,
    )


def stored_options(atlas: Atlas) -> BuildOptions:
    """Return an atlas's options. An input that has moved is looked for beside the atlas."""
    options = validate(BuildOptions, atlas.record.inputs)
    unpack_copies(atlas)
    if atlas.path:
        options = options.looked_for_in(atlas.path.parent)
    return options.with_files(
        lambda file: file.looked_for_in(scratch_folder()) if is_copy(file.path) else file
    )


def _footprint(dem: "Dem | None") -> Region:
    assert dem is not None
    return Region(dem.name, dem.footprint() if dem.is_earth else dem.extent())


def _keys_of(tiling: Tiling, region: Region) -> Ints:
    keys = cover(tiling, region.shape)
    if not region.border_rings:
        return keys
    # Go out a ring too far and back again, which fills small holes and narrow notches.
    wide = widened(tiling, keys, region.border_rings + 1)
    around = tiling.neighbours(wide)
    return wide[(np.isin(around, wide) | (around < 0)).all(axis=1)]
