"""The public functions. The command line, batches and the QGIS plugin are thin covers over them."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Never, Union

from geohex.core.progress import Progress, silent
from geohex.errors import GeohexError
from geohex.model.atlas import Atlas

PathLike = str | os.PathLike[str]
Numbers = Sequence[float] | str

_OneShapes = Union[PathLike, "DataFrame", "GeoSeries", "Geometry"]
_OneRaster = Union[PathLike, "DatasetReader"]
Shapes = _OneShapes | Sequence[_OneShapes]
Rasters = _OneRaster | Sequence[_OneRaster]
HouseRules = PathLike | dict[str, Any] | Sequence[PathLike | dict[str, Any]]

if TYPE_CHECKING:
    from geopandas import GeoSeries
    from pandas import DataFrame
    from rasterio.io import DatasetReader
    from shapely import Geometry

    from geohex.model.options import BuildOptions


class _LeftOut:
    def __repr__(self) -> str:
        return "..."


_LEFT_OUT: Any = _LeftOut()
"""Stands for the option's default or, over an atlas, for the value that it was built with."""


def build(
    place: Union[str, "DataFrame", "GeoSeries", "Geometry", None] = None,
    *,
    bbox: Numbers | None = _LEFT_OUT,
    around: Numbers | None = _LEFT_OUT,
    radius: float | None = _LEFT_OUT,
    area: Shapes | None = _LEFT_OUT,
    dem: Rasters | None = _LEFT_OUT,
    dem_units: Literal["m", "ft"] | None = _LEFT_OUT,
    dem_crs: str | None = _LEFT_OUT,
    dem_encoding: Literal["terrarium", "terrain-rgb"] | None = _LEFT_OUT,
    dem_width_miles: float | None = _LEFT_OUT,
    dem_range: Numbers | None = _LEFT_OUT,
    sea_level: float | None = _LEFT_OUT,
    no_earth: bool | None = _LEFT_OUT,
    grid: Literal["flat", "h3"] | None = _LEFT_OUT,
    hex_miles: float | None = _LEFT_OUT,
    h3_res: int | None = _LEFT_OUT,
    origin: Numbers | None = _LEFT_OUT,
    beside: PathLike | None = _LEFT_OUT,
    title: str | None = _LEFT_OUT,
    year: int | None = _LEFT_OUT,
    seed: int | None = _LEFT_OUT,
    rules: HouseRules | None = _LEFT_OUT,
    places: Shapes | None = _LEFT_OUT,
    keep_real_places: bool | None = _LEFT_OUT,
    roads: Shapes | None = _LEFT_OUT,
    realms: Shapes | None = _LEFT_OUT,
    qhexes: str | None = _LEFT_OUT,
    enrich: str | Sequence[str] | None = _LEFT_OUT,
    land: Shapes | None = _LEFT_OUT,
    lakes: Shapes | None = _LEFT_OUT,
    rivers: Shapes | None = _LEFT_OUT,
    cover: Rasters | Shapes | None = _LEFT_OUT,
    layer: str | Sequence[str] | Mapping[str, Rasters | Shapes] | None = _LEFT_OUT,
    over: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **unknown: Never,
) -> Atlas:
    """Build an atlas. The options are the flags of `geohex build`, with `_` for `-`.

    The region is a named `place`, a `bbox` (W, S, E, N), `radius` miles `around` a town or
    (lat, lon), the polygons of an `area` file, or else all of the `dem`. The `grid` is "flat", with
    hexes of 20 `hex_miles`, or "h3", at `h3_res` 4. The `seed` is 0. A `year` from -500 (500 BC) to
    1850 gives the towns, realms and land of that time. `realms` may also be a file of polygons,
    "generate" (the default off Earth) or "none". `rules` are house rules, and
    `places`, `roads`, `land`, `lakes`, `rivers` and `cover` are files of your own. `layer` makes
    columns: {"rain:mean": "rain.tif"}. In place of a file, give a list of them, a GeoDataFrame, a
    shapely geometry in degrees or an open rasterio dataset. The atlas keeps a copy of such objects.
    Shapes given as the `place` are its `area`.

    `beside` names an atlas whose grid, hex numbers, seed, year, rules and input files this one
    takes. With no `title`, the map is called after its regions.

    `over` is the file that it will be written to. If that is an atlas of the same or neighbouring
    ground, the new one extends it: its hexes, their numbers and the user's edits all carry on,
    and so does any option that is left out. None puts an option back to its default.

    A large map is built in pieces, by `jobs` processes (one for each core unless given) or on the
    Dask cluster of a `scheduler`. The atlas is the same either way.

    >>> atlas = build("Malta", hex_miles=6)
    >>> "land" in set(atlas.hexes.surface)
    True
    """
    options = {name: value for name, value in locals().items() if value is not _LEFT_OUT}
    # A misspelt option goes to the validator too, which suggests the right one.
    options |= options.pop("unknown")
    del options["over"], options["progress"], options["jobs"], options["scheduler"]
    if hasattr(type(place), "__geo_interface__") and "area" not in options:
        options |= {"place": None, "area": place}
    return _build(options, over, progress, jobs, scheduler)


def _build(
    options: dict[str, Any],
    over: PathLike | None,
    progress: Progress,
    jobs: int | None,
    scheduler: str | None,
) -> Atlas:
    from geohex.pipeline.pieces.workers import Workers
    from geohex.pipeline.request import build_atlas

    path = None if over is None else Path(over)
    return build_atlas(checked_options(options), path, progress, Workers(jobs, scheduler))


def checked_options(options: dict[str, Any]) -> "BuildOptions":
    """Return the options of `build`, or refuse the first that is wrong. None is the default."""
    from geohex.core.settings import validate
    from geohex.model.options import BuildOptions

    fields = BuildOptions.model_fields
    given = {
        name: fields[name].default if value is None and name in fields else value
        for name, value in options.items()
    }
    try:
        return validate(BuildOptions, given).relative_to(Path.cwd())
    except GeohexError as error:
        raise GeohexError(re.sub(r"^(\w+) = ", r"`\1` ", str(error))) from None


def rebuild(
    path: PathLike,
    *,
    grow: float = 0,
    rules: HouseRules | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Atlas:
    """Build an atlas again from its stored settings and the user's edits. The file is not changed.

    `grow` widens it by that many miles all round. `rules` go on top of the stored ones. If only the
    edits have changed, only the hexes that they can reach are built, and only their rows written.

    >>> _ = build("Malta").write("malta.gpkg")
    >>> len(rebuild("malta.gpkg", grow=40).hexes) > len(open("malta.gpkg").hexes)
    True
    """
    from concurrent.futures import ThreadPoolExecutor

    from geohex.model.options import rule_sets
    from geohex.pipeline.patching import rebuild_atlas
    from geohex.pipeline.pieces.workers import Workers
    from geohex.pipeline.plan import plan_rebuild
    from geohex.store.patch import PatchedLayers, snapshot_of

    plan, workers = plan_rebuild(open(path), grow, rule_sets(rules)), Workers(jobs, scheduler)
    with ThreadPoolExecutor(1) as pool:
        snapshot = pool.submit(snapshot_of, Path(path))
        atlas = rebuild_atlas(plan, progress, workers)
    if isinstance(atlas.layers, PatchedLayers):
        atlas.layers.stand_alone(snapshot.result())
    return atlas


def open(path: PathLike) -> Atlas:
    """Open an atlas. Each layer is read when it is first used, and the `my_` ones follow the file."""
    from geohex.store.read import read_atlas

    return read_atlas(Path(path))
