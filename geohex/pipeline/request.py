"""From the options of a build to its atlas, whether it is new or carries on an older one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from geohex.core.progress import Progress
from geohex.errors import GeohexError
from geohex.model.atlas import Atlas, Basis
from geohex.model.options import BuildOptions
from geohex.model.rules import load_rules
from geohex.pipeline.pieces.workers import Workers
from geohex.pipeline.plan import carry_on, footprint_of, plan_new
from geohex.pipeline.run import make_atlas
from geohex.pipeline.world import open_terrain
from geohex.sources.regions import Region, region_of
from geohex.store.read import read_atlas


def build_atlas(
    options: BuildOptions,
    over: Path | None,
    progress: Progress,
    workers: Workers,
    *,
    grid: dict[str, Any] | None = None,
    parts: Sequence[BuildOptions] = (),
) -> Atlas:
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
    if beside and earlier and plan and earlier.record.grid != grid:
        raise GeohexError(
            f"`beside` {beside}: {over} has a grid and hex numbers of its own. "
            "Write to another file, or start a new map with `force`."
        )
    if plan and (plan.options.dem != options.dem or not options.dem):
        dem = open_terrain(plan.options)
    atlas = make_atlas(plan or plan_new(options, rules, regions, grid), dem, progress, workers)
    record = replace(atlas.record, warnings=[*warnings, *atlas.record.warnings])
    return replace(atlas, record=record, _basis=atlas._basis or basis)


def ground_of(options: BuildOptions) -> Region:
    """Return the region that the options name, or else their DEM's footprint."""
    return region_of(options) or footprint_of(open_terrain(options))


def _found_at(path: Path | None) -> tuple[Atlas | None, Basis | None]:
    """Return the atlas there, if any, and the state to expect when the new one is written."""
    if path is None:
        return None, None
    try:
        atlas = read_atlas(path)
    except GeohexError:
        # Writing to it will say what is wrong with it, if that matters.
        return None, Basis(path.resolve(), edition=None)
    return atlas, atlas._basis
