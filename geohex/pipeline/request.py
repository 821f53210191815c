"""From the options of a build to its atlas, whether it is new or carries on an older one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from geohex.core.progress import Progress
from geohex.core.settings import validate
from geohex.errors import GeohexError
from geohex.geo.grids.tiling import GridFacts
from geohex.model.atlas import Atlas
from geohex.model.options import BuildOptions, rule_sets
from geohex.model.rules import load_rules
from geohex.pipeline.pieces.workers import Workers
from geohex.pipeline.plan import carry_on, footprint_of, plan_new, plan_rebuild
from geohex.pipeline.run import make_atlas
from geohex.pipeline.world import open_terrain, terrain_of
from geohex.sources.regions import Region, region_of
from geohex.store.draft import Basis, Draft
from geohex.store.file import AtlasFile
from geohex.store.target import require_unplayed


def build_atlas(
    options: BuildOptions,
    over: Path | None,
    progress: Progress,
    workers: Workers,
    *,
    grid: GridFacts | None = None,
    parts: Sequence[BuildOptions] = (),
) -> Draft:
    """Build the region of `options`, or else those of all the `parts`. A new map takes `grid`."""
    earlier, basis = _found_at(over)
    beside = options.beside
    warnings: list[str] = []
    if beside:
        from geohex.pipeline.beside import inherit

        options, grid, warnings = inherit(options, Path.cwd())
    rules = load_rules(options.rules)
    region, dem = None if parts else region_of(options), open_terrain(options)
    regions = [ground_of(part) for part in parts] or [region or footprint_of(dem)]
    plan = earlier and carry_on(earlier, options, regions, dem.is_earth if dem else None)
    if over and earlier and not plan:
        require_unplayed(earlier, over)
    if beside and earlier and plan and earlier.record.grid != grid:
        raise GeohexError(
            f"`beside` {beside}: {over} has a grid and hex numbers of its own. "
            "Write to another file, or start a new map with `force`."
        )
    plan = plan or plan_new(options, rules, regions, grid)
    if plan.options.dem != options.dem or not options.dem:
        dem = terrain_of(plan, progress)
    draft = make_atlas(plan, dem, progress, workers)
    record = replace(draft.atlas.record, warnings=[*warnings, *draft.atlas.record.warnings])
    return replace(draft, atlas=replace(draft.atlas, record=record), basis=basis)


def rebuild_file(
    file: AtlasFile,
    grow_miles: float,
    rules: Any,
    progress: Progress,
    workers: Workers,
    year: int | str | None = None,
) -> Draft:
    """Build a stored atlas again with its edits, and any more miles, `rules` or other `year`."""
    from geohex.pipeline.patching import rebuild_atlas

    basis = file.basis()
    plan = plan_rebuild(file.read(), grow_miles, rule_sets(rules))
    if year is not None:
        plan = replace(
            plan, options=validate(BuildOptions, plan.options.model_dump() | {"year": year})
        )
    draft = rebuild_atlas(plan, progress, workers, is_as_written=file.is_as_written())
    return replace(draft, basis=basis)


def ground_of(options: BuildOptions) -> Region:
    """Return the region that the options name, or else their DEM's footprint."""
    return region_of(options) or footprint_of(open_terrain(options))


def _found_at(path: Path | None) -> tuple[Atlas | None, Basis | None]:
    """Return the atlas there, if any, and the state to expect when the new one is written."""
    if path is None:
        return None, None
    file = AtlasFile(path)
    try:
        basis = file.basis()
        return file.read(), basis
    except GeohexError:
        # Writing to it will say what is wrong with it, if that matters.
        return None, Basis(file.path)
