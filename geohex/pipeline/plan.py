"""Deciding which hexes to build, on which grid, and which older atlas they carry on."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from geohex.core.settings import validate
from geohex.core.units import KM_PER_MILE, Floats, Ints
from geohex.errors import GeohexError
from geohex.geo.grids.grid import cover, outline_of, tiling_from, widened
from geohex.geo.grids.tiling import GridFacts, Tiling
from geohex.geo.sphere import distance_km, middle_of, to_lonlat
from geohex.model.atlas import Atlas
from geohex.model.edits import stored_keys
from geohex.model.options import BuildOptions, RuleSet
from geohex.model.rules import Rules, load_rules
from geohex.sources.regions import Region

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

REGION_OPTIONS = ("place", "bbox", "around", "radius", "area")
GRID_OPTIONS = ("grid", "hex_miles", "h3_res")
_JOINS_HEXES = 10


@dataclass(frozen=True)
class Plan:
    region_names: list[str]
    """As in `Record`."""
    options: BuildOptions
    rules: Rules
    tiling: Tiling
    keys: Ints
    notes: list[str]
    earlier: Atlas | None = None
    """The atlas whose edits apply."""
    earlier_hexes: int = 0
    piece: Ints | None = None
    """The keys to build now, if not all."""


def plan_new(
    options: BuildOptions, rules: Rules, regions: list[Region], grid: GridFacts | None
) -> Plan:
    """Plan an atlas of the regions, on a neighbour's `grid` or on one of its own."""
    tiling = tiling_from(grid) if grid else new_tiling(options, regions)
    names = list(dict.fromkeys(region.title for region in regions))
    return Plan(names, options, rules, tiling, keys_of(tiling, regions), _notes_of(regions))


def new_tiling(options: BuildOptions, regions: list[Region]) -> Tiling:
    """Return the tiling that the options ask for. With no `origin`, it is centred on the regions."""
    origin = options.origin
    if origin is None:
        lon, lat = to_lonlat(middle_of(_outline_of(regions, 50)))
        is_global = any(
            r.shape.bounds[2] - r.shape.bounds[0] == 360 and r.shape.area > 32_400 for r in regions
        )
        origin = (0.0, 0.0) if is_global else (float(np.round(lat)) + 0, float(np.round(lon)) + 0)
    return tiling_from(
        GridFacts(
            kind=options.grid, origin=[*origin], hex_miles=options.hex_miles, h3_res=options.h3_res
        )
    )


def same_map_keys(
    earlier: Atlas, options: BuildOptions, regions: list[Region], is_earth: bool | None
) -> Ints | None:
    """Return the regions' keys on an atlas's grid; None if they would make another map.

    `is_earth` is what the DEM says, if there is one.
    """
    record, old = earlier.record, stored_options(earlier)
    is_other_grid = any(
        getattr(options, name) != getattr(old, name)
        for name in options.model_fields_set.intersection(GRID_OPTIONS)
    )
    if (
        is_other_grid
        or is_earth not in (None, record.is_earth)
        or options.origin not in (None, tuple(record.grid["origin"]))
    ):
        return None
    if (
        record.is_close_up
        or (not record.is_earth and options.dem not in ((), old.dem))
        or (options.place and not record.is_earth)
    ):
        return None
    tiling, old_keys = tiling_from(record.grid), stored_keys(earlier)
    # A region on the far side of the globe cannot even be laid on this grid.
    old_at, new_at = tiling.centres(old_keys), _outline_of(regions, 20)
    radii_km = sum(distance_km(at, middle_of(at)).max() for at in (old_at, new_at))
    if distance_km(middle_of(old_at), middle_of(new_at)) > radii_km + _JOINS_HEXES * tiling.hex_km:
        return None
    keys = keys_of(tiling, regions)
    return keys if np.isin(widened(tiling, old_keys, _JOINS_HEXES), keys).any() else None


def carry_on(
    earlier: Atlas, options: BuildOptions, regions: list[Region], is_earth: bool | None
) -> Plan | None:
    """Plan to build over an atlas, keeping its hexes and their numbers. None if this is another map."""
    if (keys := same_map_keys(earlier, options, regions, is_earth)) is None:
        return None
    record, old_keys = earlier.record, stored_keys(earlier)
    # The old hexes must come out the same, so whatever was not asked for afresh stays as it was.
    given = options.model_dump(include=options.model_fields_set | set(REGION_OPTIONS))
    options = validate(BuildOptions, stored_options(earlier).model_dump() | given)
    rules = load_rules(given.get("rules", record.rules))
    notes = [
        *_notes_of(regions),
        "Kept the old atlas's hexes, numbers, edits and other settings. For a new map, use `force`.",
    ]
    names, new_names = record.region_names, [region.title for region in regions]
    if not np.isin(keys, old_keys).all():
        is_engulfed = any(new_names) and np.isin(old_keys, keys).all()
        names = list(dict.fromkeys(new_names if is_engulfed else names + new_names))
    tiling, keys = tiling_from(record.grid), np.union1d(old_keys, keys)
    return Plan(names, options, rules, tiling, keys, notes, earlier, len(old_keys))


def plan_rebuild(earlier: Atlas, grow_miles: float, rules: RuleSet | list[RuleSet] | None) -> Plan:
    """Plan the same atlas again, wider by `grow_miles` all round."""
    record = earlier.record
    if not 0 <= grow_miles <= 12_000:
        raise GeohexError(f"`grow` {grow_miles:g}: give a distance in miles, from 0 to 12,000.")
    if record.is_close_up:
        raise GeohexError("A close-up cannot be rebuilt. Rebuild its atlas, and zoom again.")
    tiling = tiling_from(record.grid)
    old_keys = stored_keys(earlier)
    keys = widened(tiling, old_keys, int(np.ceil(grow_miles * KM_PER_MILE / tiling.hex_km - 1e-9)))
    return Plan(
        list(dict.fromkeys([*record.region_names, *([""] if grow_miles else [])])),
        stored_options(earlier),
        load_rules(record.rules, rules),
        tiling,
        keys,
        [],
        earlier,
        len(old_keys),
    )


def stored_options(atlas: Atlas) -> BuildOptions:
    """Return an atlas's options. An input that has moved is looked for beside the atlas."""
    return validate(BuildOptions, atlas.record.inputs).with_files(atlas.find_input)


def _notes_of(regions: list[Region]) -> list[str]:
    return [note for region in regions for note in region.notes]


def _outline_of(regions: list[Region], step_km: float) -> Floats:
    return np.concatenate([outline_of(region.shape, step_km) for region in regions])


def footprint_of(dem: "Dem | None") -> Region:
    """Return the region of a build that names none."""
    assert dem is not None
    return Region(dem.name, dem.footprint() if dem.is_earth else dem.extent())


def keys_of(tiling: Tiling, regions: list[Region]) -> Ints:
    """Return the sorted keys of the regions' hexes."""
    return np.unique(np.concatenate([_keys_of_one(tiling, region) for region in regions]))


def _keys_of_one(tiling: Tiling, region: Region) -> Ints:
    keys = cover(tiling, region.shape)
    if not region.border_rings:
        return keys
    # Go out a ring too far and back again, which fills small holes and narrow notches.
    wide = widened(tiling, keys, region.border_rings + 1)
    around = tiling.neighbours(wide)
    return wide[(np.isin(around, wide) | (around < 0)).all(axis=1)]
