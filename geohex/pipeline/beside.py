"""The option `beside`: a new atlas in the same world as another."""

from pathlib import Path
from typing import NamedTuple

from geohex.core.settings import validate
from geohex.errors import GeohexError
from geohex.geo.grids.tiling import GridFacts
from geohex.model.atlas import Atlas
from geohex.model.options import MAP_OPTIONS, BuildOptions
from geohex.model.rules import load_rules
from geohex.model.schema import LAYERS
from geohex.pipeline.plan import GRID_OPTIONS, stored_options
from geohex.pipeline.world import open_terrain
from geohex.sources.regions import region_of
from geohex.store.file import AtlasFile
from geohex.version import __version__

_DEM_OPTIONS = [name for name in BuildOptions.model_fields if name.startswith("dem")]


class Inherited(NamedTuple):
    options: BuildOptions
    """Complete in themselves, so that a rebuild does not need the other atlas."""
    grid: GridFacts | None
    warnings: list[str]


def inherit(options: BuildOptions, folder: Path) -> Inherited:
    """Take all that decides a hex from the atlas that `beside` names, unless it is given afresh."""
    if not options.beside:
        return Inherited(options, None, [])
    other = _open(folder / Path(options.beside).expanduser())
    record, asked = other.record, f"`beside` {options.beside}"
    if record.is_close_up:
        raise GeohexError(f"{asked} is a close-up. Name the atlas that it was made from.")
    old = stored_options(other)
    theirs = old.model_dump(exclude=set(MAP_OPTIONS)) | {
        "origin": tuple(record.grid["origin"]),
        "rules": record.rules,
    }
    given = options.model_dump(exclude_unset=True, exclude={"beside"})
    if given.get("rules"):
        given["rules"] = load_rules(record.rules, options.rules).model_dump(mode="json")
    changed = [name for name in theirs if given.get(name, theirs[name]) != theirs[name]]
    for name in changed:
        if name in (*GRID_OPTIONS, "origin"):
            raise GeohexError(
                f"{asked} sets the grid, and `{name}` differs from it. Leave one out."
            )
    if "dem" in changed or (record.is_earth and old.dem and _misses(old, options)):
        theirs = {name: value for name, value in theirs.items() if name not in _DEM_OPTIONS}
    # On Earth the grid carries the origin. Off it, the origin also places a heightmap.
    theirs["origin"] = None if record.is_earth else old.origin
    warnings = []
    if changed:
        listed = ", ".join(f"`{name}`" for name in changed)
        warnings.append(f"{asked} was built with another {listed}, so shared hexes may differ.")
    if record.geohex_version != __version__:
        warnings.append(
            f"{asked} was made by geohex {record.geohex_version}, so shared hexes may differ "
            "until you rebuild it."
        )
    if edited := _edited_layers(other):
        warnings.append(
            f"{asked} keeps its edits to itself, so hexes near them may differ. "
            f"Copy the rows of {', '.join(edited)} and rebuild, or build over that atlas to extend it."
        )
    return Inherited(validate(BuildOptions, theirs | given), record.grid, warnings)


def _open(path: Path) -> Atlas:
    try:
        return AtlasFile(path).read()
    except GeohexError as error:
        raise GeohexError(f"`beside` {error}") from None


def _misses(with_dem: BuildOptions, options: BuildOptions) -> bool:
    """Tell whether the other atlas's DEM lies wholly outside the new region."""
    region, dem = region_of(options), open_terrain(with_dem)
    return bool(region and dem and not region.shape.intersects(dem.footprint()))


def _edited_layers(atlas: Atlas) -> list[str]:
    """Return the layers of edits that hold more than notes."""
    names = [name for name in atlas.layers if name in LAYERS and LAYERS[name].owner == "user"]
    values = {n: atlas[n].drop(columns=["note", "geometry"], errors="ignore") for n in names}
    return [
        name
        for name, rows in values.items()
        if len(rows) and (name != "my_hexes" or rows.notna().any(axis=None))
    ]
