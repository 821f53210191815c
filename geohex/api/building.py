"""The public functions that build an atlas."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field

from geohex.api.atlas import Atlas, AtlasOrPath, file_of, open
from geohex.core.declaring import takes
from geohex.core.progress import Progress, silent
from geohex.errors import GeohexError
from geohex.model.frames import python_strings
from geohex.model.options import OPTIONS, BuildOptions, HouseRules


class _Arguments(BuildOptions):
    """What a type checker sees of `build`: the options, and its own arguments, which no atlas keeps."""

    place: Any = Field(default=None, kw_only=False)
    over: AtlasOrPath | None = None
    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress = silent


@takes(_Arguments, OPTIONS)
def build(
    place: Any = None,
    *,
    over: AtlasOrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Atlas:
    """Build an atlas. The options are the flags of `geohex build`, with `_` for `-`.

    The region is a named `place`, a `bbox` (W, S, E, N), `radius` miles `around` a town or
    (lat, lon), the polygons of an `area` file, or else all of the `dem`. `layer` makes columns:
    {"rain:mean": "rain.tif"}. In place of a file, give a list of them, a GeoDataFrame, a shapely
    geometry in degrees or an open rasterio dataset. The atlas keeps a copy of such objects.
    Shapes given as the `place` are its `area`.

    `over` is the file that it will be written to. If that is an atlas of the same or neighbouring
    ground, the new one extends it: its hexes, their numbers and the user's edits all carry on,
    and so does any option that is left out. None puts an option back to its default.

    A large map is built in pieces, by `jobs` processes (one for each core unless given) or on the
    Dask cluster of a `scheduler`. The atlas is the same either way.

    >>> atlas = build("Malta", hex_miles=6)
    >>> "land" in set(atlas.hexes.surface)
    True
    """
    if TYPE_CHECKING:
        BuildOptions(**options)  # Jedi completes the options from this call.
    options["place"] = place
    if hasattr(type(place), "__geo_interface__") and "area" not in options:
        options |= {"place": None, "area": place}
    return _build(options, over, progress, jobs, scheduler)


@python_strings()
def _build(
    options: dict[str, Any],
    over: AtlasOrPath | None,
    progress: Progress,
    jobs: int | None,
    scheduler: str | None,
) -> Atlas:
    from geohex.pipeline.pieces.workers import Workers
    from geohex.pipeline.request import build_atlas

    path = file_of(over).path if isinstance(over, Atlas) else None if over is None else Path(over)
    return Atlas(build_atlas(checked_options(options), path, progress, Workers(jobs, scheduler)))


def checked_options(options: dict[str, Any]) -> BuildOptions:
    """Return the options of `build`, or refuse the first that is wrong. None is the default."""
    from geohex.core.settings import validate

    fields = BuildOptions.model_fields
    given = {
        name: fields[name].default if value is None and name in fields else value
        for name, value in options.items()
    }
    try:
        return validate(BuildOptions, given).relative_to(Path.cwd())
    except GeohexError as error:
        raise GeohexError(re.sub(r"^(\w+) = ", r"`\1` ", str(error))) from None


@python_strings()
def rebuild(
    atlas: AtlasOrPath,
    *,
    grow: float = 0,
    year: int | str | None = None,
    rules: HouseRules | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Atlas:
    """Build an atlas again from its stored settings and the user's edits. The file is not changed.

    `grow` widens it by that many miles all round. `year` takes it on to that year's towns and realms,
    and keeps what was seen and written. `rules` go on top of the stored ones. If only the
    edits have changed, only the hexes that they can reach are built, and only their rows written.

    >>> _ = build("Malta").write("malta.gpkg")
    >>> len(rebuild("malta.gpkg", grow=40).hexes) > len(open("malta.gpkg").hexes)
    True
    """
    from geohex.pipeline.pieces.workers import Workers
    from geohex.pipeline.request import rebuild_file

    # What is returned must not change when the file does.
    file = file_of(open(atlas)).snapshot()
    return Atlas(rebuild_file(file, grow, rules, progress, Workers(jobs, scheduler), year))
