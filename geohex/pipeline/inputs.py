"""Reading all that a build starts from: the world, the user's files and their edits."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from geohex.core.dice import Dice
from geohex.core.progress import Progress
from geohex.core.units import Floats
from geohex.errors import GeohexError
from geohex.geo.grids.grid import Grid, lay_grid
from geohex.geo.sphere import to_vectors
from geohex.model.edits import Edits, positions, read_edits
from geohex.model.options import BuildOptions
from geohex.model.seen import Seen, read_seen
from geohex.model.world import Places, World
from geohex.pipeline.plan import Plan
from geohex.sources.earth.load import land_heights_m, load_earth
from geohex.sources.regions import find_region
from geohex.stages.people.town_choice import TownPlan
from geohex.stages.people.towns import dominant
from geohex.stages.people.user_places import places_from, put_ashore
from geohex.stages.travel.road_lines import RoadPlan

if TYPE_CHECKING:
    from geohex.sources.dem import Dem


@dataclass(frozen=True)
class Inputs:
    """All that was read from files."""

    world: World
    dem: "Dem | None"
    towns: TownPlan
    settled_at: Floats
    """The positions whose hexes must be land, however little of it they have."""
    roads: RoadPlan
    edits: Edits
    seen: Seen
    province: shapely.Geometry | None
    """In degrees, the only part that gets qhexes."""


def open_terrain(options: BuildOptions) -> "Dem | None":
    """Return the user's DEM, if the options name one."""
    dem = None
    if options.dem:
        from geohex.sources.dem import open_dem

        dem = open_dem(options, None if options.no_earth else land_heights_m)
    if options.sea_level is not None and (dem is None or dem.is_earth):
        raise GeohexError(
            "`sea_level` floods another world, and Earth's coasts are fixed. Add `no_earth`."
        )
    return dem


def read_world(
    plan: Plan, margin: int, dem: "Dem | None", dice: Dice, progress: Progress
) -> tuple[Grid, World]:
    """Lay the grid, with `margin` more rings, and return it with the world round it."""
    keys = plan.keys
    if dem is None or dem.is_earth:
        grid = lay_grid(plan.tiling, keys, margin)
        return grid, load_earth(grid)
    from geohex.sources.invented.world import make_world

    other = make_world(
        dem, plan.tiling, (plan.options.sea_level or 0) * dem.metres_per_unit, dice, progress
    )
    if not len(keys := np.intersect1d(keys, other.keys)):
        raise GeohexError(
            f"{dem.name} has no data in that region. Leave the region out to build all of it."
        )
    grid = lay_grid(plan.tiling, keys, margin)
    return grid, replace(other.world, is_known=np.isin(grid.keys, other.keys))


def read_inputs(
    grid: Grid, world: World, dem: "Dem | None", plan: Plan, warnings: list[str]
) -> Inputs:
    """Read the user's files and edits. What they should be warned of is added to `warnings`."""
    options, edits = plan.options, read_edits(plan.earlier) if plan.earlier else Edits()
    seen = read_seen(plan.earlier, edits) if plan.earlier else Seen()
    is_earth, given = world.is_known is None, Edits().towns
    if options.places not in (None, "generate"):
        given = _given_places(grid, world, str(options.places), warnings)
    added = edits.roads_added
    if options.roads:
        from geohex.sources.files.shapes import read_lines

        added = np.concatenate([read_lines(options.roads), added])
    ashore = {}
    for name, rows in (("towns", edits.towns), ("hamlets", edits.hamlets)):
        removes = rows["remove"].astype(bool)
        placed = put_ashore(grid, world, rows[~removes], "my_places") if len(rows) else rows
        ashore[name] = pd.concat([rows[removes], placed]).sort_values("row") if len(rows) else rows
    is_usual = options.places is None or options.keep_real_places
    province = find_region(options.qhexes) if options.qhexes else None
    edits = replace(edits, towns=ashore["towns"], hamlets=ashore["hamlets"])
    real = dominant(world.places, grid.tiling.hex_km, plan.rules.towns)
    large = world.places.population >= plan.rules.surface.place_population
    founded = edits.towns[~edits.towns["remove"].astype(bool)]
    own = [positions(rows) for rows in (given, founded, edits.hamlets, seen.towns, seen.hamlets)]
    return Inputs(
        world,
        dem,
        TownPlan(
            real=real if is_usual else Places.none(),
            invent=options.places == "generate" or (not is_earth and is_usual),
            given=places_from(given),
            seen=seen,
        ),
        settled_at=np.concatenate([world.places.at[large], real.at, *own]),
        roads=RoadPlan(options.roads is None, added, edits.roads_removed, seen),
        edits=edits,
        seen=seen,
        province=province.shape if province else None,
    )


def _given_places(grid: Grid, world: World, path: str, warnings: list[str]) -> pd.DataFrame:
    from geohex.sources.files.places import read_places

    rows = read_places(path)
    lon, lat = rows["lon"].to_numpy(), rows["lat"].to_numpy()
    is_inside = np.append(grid.inside, False)
    on_map = is_inside[grid.locate(positions(rows))]
    swapped = (
        ~on_map
        & (np.abs(lon) <= 90)
        & is_inside[grid.locate(to_vectors(lat, np.clip(lon, -90, 90)))]
    )
    if swapped.any():
        message = (
            f"{path} row {_listed(rows['row'][swapped])}: latitude and longitude look swapped."
        )
        if not on_map.any():
            raise GeohexError(f"{message} Swap the two columns.")
        warnings.append(f"{message} As given, that is off the map.")
    if (outside := ~on_map & ~swapped).any():
        warnings.append(f"{path} row {_listed(rows['row'][outside])}: off the map.")
    rows = put_ashore(grid, world, rows, path)
    hexes = grid.locate(positions(rows))
    by_size = rows.assign(hex=hexes)[grid.inside[hexes]].sort_values(
        "population", ascending=False, kind="stable"
    )
    if (crowded := by_size.duplicated("hex")).any():
        warnings.append(
            f"{path} row {_listed(by_size['row'][crowded])}: left out for a larger place in its hex."
        )
    return rows


def _listed(rows: pd.Series) -> str:
    return ", ".join(map(str, rows[:8])) + (f" and {len(rows) - 8} more" if len(rows) > 8 else "")
