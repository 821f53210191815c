"""Digests of what a build was made from, by which the next one finds what has changed."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import KM_PER_DEGREE, Ints, Shapes
from geohex.errors import GeohexError
from geohex.geo.grids.grid import cover
from geohex.geo.grids.tiling import Tiling
from geohex.model.atlas import Atlas
from geohex.model.input_copies import is_copy
from geohex.model.input_files import InputFile, fingerprints
from geohex.model.options import BuildOptions
from geohex.model.schema import LAYERS
from geohex.pipeline.plan import Plan, plan_rebuild
from geohex.pipeline.user_work import UserWork, read_user_work
from geohex.version import __version__

FAR, NEAR, SEEN = "far", "near", "seen"
"""Towns, roads, dungeons and the ground bear on hexes far off. Other edits keep to their own."""
_MARKS = ("revealed", "pinned", "note")

Applied = dict[str, list[list[int]]]
"""For each kind of edit, the key of each hex that has any, and a digest of them.

Each column that can be painted is a kind too."""


def settings_digest(plan: Plan) -> str:
    """Return a digest of all that bears on every hex: the version, rules, options and input files."""
    options, rules = plan.options, plan.rules.model_dump(mode="json")
    settings = options.with_files(_by_name).model_dump(mode="json", exclude={"rules", "title"})
    found = input_fingerprints(options)
    files = [(Path(path).name, size, time) for path, size, time in found if not is_copy(path)]
    return digest_of([__version__, settings, rules, files])


def _by_name(file: InputFile) -> InputFile:
    """An atlas and its inputs may be moved together."""
    return InputFile(file.before, Path(file.path).name, file.after) if file.is_local else file


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def input_fingerprints(options: BuildOptions) -> list[tuple[str, int, int]]:
    """Return the path, size and time of each input file. Rules count by their values instead."""
    return fingerprints(
        path
        for option, file in options.files()
        if file.is_local and option != "rules"
        for path in _files_of(option, file)
    )


def _files_of(option: str, file: InputFile) -> list[Path]:
    """Return the files that a name stands for. Of a folder or a glob of rasters, only the rasters."""
    from geohex.sources.dem.files import local_rasters

    with suppress(GeohexError):  # It holds no rasters.
        return local_rasters(file, option)
    return [
        path
        for top in file.matches()
        for path in (sorted(top.iterdir()) if top.is_dir() else [top])
    ]


def applied_edits(tiling: Tiling, work: UserWork) -> Applied:
    """Return the digests of the user's edits, hex by hex."""
    edits, realms = work.edits, work.realms
    changing = [name for name in LAYERS["my_hexes"].columns if name not in _MARKS]
    ground = edits.hexes.filter(["key", *changing]).set_index("key").dropna(how="all").reset_index()
    roads = (_under_lines(tiling, lines) for lines in (edits.roads_added, edits.roads_removed))
    claims = [
        pd.DataFrame({"key": cover(tiling, shape), "claim": _digest_shape(shape, claim)})
        for shape, claim in zip(realms.shapes, realms.claims, strict=True)
    ]
    return {
        FAR: _by_hex(edits.towns, edits.dungeons, ground, *roads),
        NEAR: _by_hex(edits.hamlets, edits.sites, *claims),
        SEEN: [[key, 0] for key in work.seen.keys.tolist()],
    } | {
        column: [[key, 0] for key in paint.index.tolist()]
        for column, paint in edits.paints().items()
    }


def changed_keys(old: Applied, new: Applied, kind: str) -> Ints:
    """Return the hexes whose edits of one kind differ. To be seen changes nothing in a hex."""
    was, now = ({(key, digest) for key, digest in applied.get(kind, ())} for applied in (old, new))
    return np.unique(np.array([key for key, _ in (was - now if kind == SEEN else was ^ now)], int))


def has_new_edits(old: Applied, new: Applied) -> bool:
    return any(len(changed_keys(old, new, kind)) for kind in (FAR, NEAR))


def awaits_rebuild(atlas: Atlas) -> bool:
    """Tell whether edits were saved since the last build, and a rebuild would bring nothing else."""
    if atlas.record.geohex_version != __version__ or atlas.record.is_close_up:
        return False
    plan = plan_rebuild(atlas, 0, None)
    return has_new_edits(atlas.record.applied, applied_edits(plan.tiling, read_user_work(plan)))


def _digest_shape(shape: shapely.Geometry, *values: Any) -> str:
    return digest_of([shape.wkb_hex, *values])


def _under_lines(tiling: Tiling, lines: Shapes) -> pd.DataFrame:
    step_deg = tiling.hex_km / 4 / KM_PER_DEGREE
    xy, line = shapely.get_coordinates(shapely.segmentize(lines, step_deg), return_index=True)
    names = np.array([_digest_shape(shape) for shape in lines], object)
    return pd.DataFrame({"key": tiling.keys_at(*xy.T), "line": names[line]}).drop_duplicates()


def _by_hex(*tables: pd.DataFrame) -> list[list[int]]:
    """Rows count by their table, values and order within the hex, but not by their row ids."""
    digests: dict[int, Any] = {}
    for number, table in enumerate(tables):
        rows = table.drop(columns="row", errors="ignore").sort_index(axis=1)
        for key, row in zip(
            rows["key"].tolist(), rows.to_numpy(object, na_value=None), strict=True
        ):
            digest = digests.setdefault(key, hashlib.blake2b(digest_size=6))
            digest.update(f"{number} {row.tolist()}".encode())
    return [[key, int(digest.hexdigest(), 16)] for key, digest in digests.items()]
