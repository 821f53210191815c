"""Putting the regions of a batch that touch on one grid, before any of them is built."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from geohex.batch.job import Job
from geohex.batch.stamp import is_up_to_date
from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE, Floats
from geohex.errors import GeohexError
from geohex.geo.grids.grid import outline_of
from geohex.geo.grids.tiling import GridFacts
from geohex.geo.sphere import distance_km, middle_of, to_vectors
from geohex.model.options import BuildOptions
from geohex.pipeline.plan import keys_of, new_tiling, same_map_keys
from geohex.pipeline.request import ground_of
from geohex.pipeline.world import open_terrain
from geohex.sources.regions import Region
from geohex.store.file import AtlasFile
from geohex.store.metadata import is_atlas

_WIDEST_KM = 70 * KM_PER_DEGREE
"""From the origin. Flat hexes stop a little further out."""
_TOUCH_HEXES = 1.2
"""A region's hexes reach about this far beyond it."""
_NAMES_SHOWN = 3


@dataclass(eq=False)
class _Ground:
    """Some ground in one world, at one size of hex. Jobs that differ only in their seed share one."""

    regions: list[Region]
    world: Hashable
    is_earth: bool | None
    options: BuildOptions
    jobs: list[Job] = field(default_factory=list)
    touches: list["_Ground"] = field(default_factory=list)

    def outline(self) -> Floats:
        return np.concatenate([outline_of(region.shape, 100) for region in self.regions])


def on_shared_grids(jobs: list[Job]) -> list[Job]:
    """Return the jobs, each with the grid of its neighbours, or a warning if it cannot have that."""
    # H3 cells are the same everywhere.
    flat = sorted((job for job in jobs if job.options.grid == "flat"), key=lambda job: job.name)
    if len(flat) < 2:
        return jobs
    grounds = _grounds(flat)
    _find_touching(grounds)
    grounds = [ground for ground in grounds if len(ground.touches) > 1 or len(ground.jobs) > 1]
    grids = {
        job.name: grid
        for ground in grounds
        for job in ground.jobs
        if (grid := _kept_grid(job, ground) or job.grid)
    }
    settled = dict(grids)
    new = [ground for ground in grounds if any(job.name not in grids for job in ground.jobs)]
    for group in _groups(new):
        grid = _grid_nearby(group, settled) or _grid_for(group)
        grids |= {j.name: grid for g in group for j in g.jobs if j.name not in settled and grid}
    changed = {}
    for ground in grounds:
        near = [(other.name, grids.get(other.name)) for g in ground.touches for other in g.jobs]
        strangers: dict[str, list[str]] = {}
        for job in ground.jobs:
            grid = grids.get(job.name)
            if str(grid) not in strangers:
                strangers[str(grid)] = [name for name, theirs in near if theirs != grid]
            warnings = _warnings(strangers[str(grid)], is_kept=job.name in settled)
            changed[job.name] = replace(job, grid=grid, warnings=(*job.warnings, *warnings))
    return [changed.get(job.name, job) for job in jobs]


def _grounds(jobs: list[Job]) -> list[_Ground]:
    grounds: dict[tuple[str, ...], _Ground] = {}
    for job in jobs:
        options, parts = job.options, job.parts or (job.options,)
        key = tuple(part.model_dump_json(exclude={"seed", "rules", "title"}) for part in parts)
        if key not in grounds:
            dem = open_terrain(options)
            planet = None if dem is None or dem.is_earth else options.dem or options.land
            regions = [ground_of(part) for part in parts]
            is_earth = dem.is_earth if dem else None
            grounds[key] = _Ground(regions, (planet, options.hex_miles), is_earth, options)
        grounds[key].jobs.append(job)
    return list(grounds.values())


def _find_touching(grounds: list[_Ground]) -> None:
    """List, for each, itself and those of its world whose hexes may be the same or adjacent."""
    owners = [index for index, ground in enumerate(grounds) for _ in ground.regions]
    regions = [region for ground in grounds for region in ground.regions]
    shapes = np.array([region.shape for region in regions])
    hexes = np.array([_TOUCH_HEXES + region.border_rings for region in regions])
    hex_km = np.array([grounds[owner].options.hex_miles for owner in owners]) * KM_PER_MILE
    lat = np.minimum(abs(shapely.bounds(shapes)[:, 1::2]).max(axis=1), 75)
    reach_deg = 2 * hexes * hex_km / KM_PER_DEGREE / np.cos(np.radians(lat))
    tree, pairs = shapely.STRtree(shapes), set()
    for turn in (-360, 0, 360):
        turned = shapely.transform(shapes, lambda xy, east=turn: xy + np.array([east, 0]))
        for one, other in tree.query(turned, "dwithin", reach_deg).T.tolist():
            pairs |= {(owners[one], owners[other]), (owners[other], owners[one])}
    for one, other in sorted(pairs):
        if grounds[one].world == grounds[other].world:
            grounds[one].touches.append(grounds[other])


def _kept_grid(job: Job, ground: _Ground) -> GridFacts | None:
    """Return the grid of the atlas that is there already, if the job will leave it on that."""
    with suppress(GeohexError):  # Then the job itself fails, and says why.
        if is_atlas(job.output):
            atlas = AtlasFile(job.output).read()
            if is_up_to_date(job.output, job.fingerprint):
                return atlas.record.grid
            keys = same_map_keys(atlas, job.all_options, ground.regions, ground.is_earth)
            return None if job.force or keys is None else atlas.record.grid
    return None


def _groups(grounds: list[_Ground]) -> list[list[_Ground]]:
    """Return the chains of touching grounds, each cut where one grid cannot serve it."""
    waiting, groups = dict.fromkeys(grounds), []
    while waiting:
        chain = [next(iter(waiting))]
        del waiting[chain[0]]
        for ground in chain:
            for other in ground.touches:
                if other in waiting:
                    del waiting[other]
                    chain.append(other)
        groups += [group for piece in _cut(chain) for group in _groups(piece)] or [chain]
    return groups


def _cut(chain: list[_Ground]) -> list[list[_Ground]]:
    """Return two pieces, if the chain asks for two origins or is too wide; otherwise none."""
    origins = list(dict.fromkeys(g.options.origin for g in chain if g.options.origin))
    if len(origins) > 1:
        last = [g for g in chain if g.options.origin == origins[-1]]
        return [last, [g for g in chain if g.options.origin != origins[-1]]]
    outlines = [ground.outline() for ground in chain]
    at = np.concatenate(outlines)
    middle = to_vectors(*np.array(origins[0][::-1])) if origins else middle_of(at)
    from_middle_km = distance_km(at, middle)
    if len(chain) == 1 or from_middle_km.max() <= _WIDEST_KM:
        return []
    far_end = at[from_middle_km.argmax()]
    order = np.argsort([distance_km(outline, far_end).mean() for outline in outlines])
    return [[chain[index] for index in half] for half in np.array_split(order, 2)]


def _grid_nearby(group: list[_Ground], settled: dict[str, GridFacts]) -> GridFacts | None:
    """Return the grid of a neighbour that has one already, if it can serve the whole group."""
    near = {job.name for ground in group for other in ground.touches for job in other.jobs}
    at = np.concatenate([ground.outline() for ground in group])
    for name in sorted(near & settled.keys()):
        lat, lon = origin = tuple(settled[name]["origin"])
        is_allowed = all(ground.options.origin in (None, origin) for ground in group)
        if is_allowed and distance_km(at, to_vectors(*np.array([lon, lat]))).max() <= _WIDEST_KM:
            return settled[name]
    return None


def _grid_for(group: list[_Ground]) -> GridFacts | None:
    """Return a grid centred on the group, and numbered from its north-west."""
    options = next((g.options for g in group if g.options.origin), group[0].options)
    regions = [region for ground in group for region in ground.regions]
    with suppress(GeohexError):  # A region is too large. Its own job says so.
        tiling = new_tiling(options, regions)
        return tiling.numbered_from(keys_of(tiling, regions)).describe()
    return None


def _warnings(strangers: list[str], *, is_kept: bool) -> list[str]:
    if not strangers:
        return []
    more = len(strangers) - _NAMES_SHOWN
    names = ", ".join(strangers[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
    if is_kept:
        return [
            f"It keeps its own grid and hex numbers, which differ from those of {names}. "
            "To put them all on one grid as new maps, set `force` for each."
        ]
    return [
        f"Its grid and hex numbers differ from those of {names}. One flat grid cannot serve "
        "atlases that have other grids already, ask for another `origin`, or span half the globe."
    ]
