"""The public functions. The command line, batches and the QGIS plugin are thin covers over them."""

import os
import re
from pathlib import Path
from typing import Any

from geohex.core.progress import Progress, silent
from geohex.errors import GeohexError
from geohex.model.atlas import Atlas

PathLike = str | os.PathLike[str]


def build(
    place: str | None = None,
    *,
    over: PathLike | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Atlas:
    """Build an atlas. The options are the flags of `geohex build`, with `_` for `-`.

    `over` is the file that it will be written to. If that is an atlas of the same or neighbouring
    ground, the new one extends it: its hexes, their numbers and the user's edits all carry on,
    and so does any option that is left out.

    >>> atlas = build("Malta")
    >>> "land" in set(atlas.hexes.surface)
    True
    """
    from geohex.core.settings import validate
    from geohex.model.options import BuildOptions
    from geohex.model.rules import load_rules
    from geohex.pipeline.inputs import open_terrain
    from geohex.pipeline.plan import carry_on, plan_new
    from geohex.pipeline.run import make_atlas
    from geohex.sources.regions import region_of

    # None stands for the default, even over an atlas that was built with something else.
    fields = BuildOptions.model_fields
    given = {
        name: fields[name].default if value is None and name in fields else value
        for name, value in (options | {"place": place}).items()
    }
    try:
        checked = validate(BuildOptions, given).relative_to(Path.cwd())
    except GeohexError as error:
        raise GeohexError(re.sub(r"^(\w+) = ", r"`\1` ", str(error))) from None
    rules = load_rules(checked.rules)
    region, dem = region_of(checked), open_terrain(checked)
    earlier = _atlas_at(over)
    plan = earlier and carry_on(earlier, checked, region, dem)
    if plan and plan.options.dem != checked.dem:
        dem = open_terrain(plan.options)
    return make_atlas(plan or plan_new(checked, rules, region, dem), dem, progress)


def rebuild(
    path: PathLike,
    *,
    grow: float = 0,
    rules: PathLike | dict[str, Any] | None = None,
    progress: Progress = silent,
) -> Atlas:
    """Build an atlas again from its stored settings and the user's edits. The file is not changed.

    `grow` widens it by that many miles all round. `rules` go on top of the stored ones.
    """
    from geohex.pipeline.inputs import open_terrain
    from geohex.pipeline.plan import plan_rebuild
    from geohex.pipeline.run import make_atlas

    plan = plan_rebuild(
        open(path), grow, os.fspath(rules) if isinstance(rules, os.PathLike) else rules
    )
    return make_atlas(plan, open_terrain(plan.options), progress)


def open(path: PathLike) -> Atlas:
    """Open an atlas. Each layer is read when it is first used."""
    from geohex.store.read import read_atlas

    return read_atlas(Path(path))


def _atlas_at(path: PathLike | None) -> Atlas | None:
    try:
        return None if path is None else open(path)
    except GeohexError:
        return None  # Writing to it will say what is wrong with it, if that matters.
