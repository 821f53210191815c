"""New atlases: what the form offers and foretells, and the jobs that make them."""

from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageColor
from pydantic import BaseModel, ConfigDict

import geohex
from geohex.api.building import checked_options
from geohex.app.folder import ENDINGS, UPLOADS, Folder
from geohex.app.jobs import Json, Reporter
from geohex.app.shelf import inner_file
from geohex.core.progress import Progress, part_of
from geohex.errors import GeohexError
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT
from geohex.geo.window import Window
from geohex.model.options import FILE_OPTIONS, NOT_FILES, OPTIONS
from geohex.model.rules import load_rules
from geohex.model.terms import VEGETATIONS
from geohex.outputs.cartography.style import palette
from geohex.pipeline.plan import plan_new
from geohex.sources.earth.load import load_land
from geohex.sources.earth.rasters import load_raster
from geohex.sources.regions import region_of

_INVENTING_SHARE = 0.3
_PIXELS_PER_DEGREE = 10
_FORETOLD = ("place", "bbox", "around", "radius", "grid", "hex_miles", "h3_res", "origin", "year")


class Order(BaseModel):
    """Options of `build`, in which a file is the name of an upload. With a `size`, those of `invent` too."""

    model_config = ConfigDict(extra="allow", allow_inf_nan=False)

    size: float | None = None
    latitude: float | None = None

    def options(self, folder: Folder) -> Json:
        """Return the options of `build`, with no file but the folder's own."""
        options = {name: x for name, x in (self.model_extra or {}).items() if x is not None}
        for name in options.keys() - {option.name for option in OPTIONS}:
            raise GeohexError(f"`{name}` is no option of a build.")
        for name in options.keys() & FILE_OPTIONS:
            given = options[name] if isinstance(options[name], list) else [options[name]]
            options[name] = [_uploaded(folder, name, str(value)) for value in given]
        if "beside" in options:
            options["beside"] = folder.file(str(options["beside"]))
        return options

    def uploads(self, folder: Folder) -> list[tuple[str, Path]]:
        """Return each file, with the option that names it."""
        options = self.options(folder)
        return [
            (name, folder.path / UPLOADS / Path(value).name)
            for name in options.keys() & FILE_OPTIONS
            for value in options[name]
        ]


def _uploaded(folder: Folder, option: str, value: str) -> str:
    if (option, value) in NOT_FILES:
        return value
    column, sign, name = value.rpartition("=") if option == "layer" else ("", "", value)
    if "=" in column or not folder.file(name, UPLOADS).is_file():
        raise GeohexError(f"`{option}` {value} was not uploaded. Choose the file again.")
    return f"{column}{sign}{folder.file(name, UPLOADS)}"


def offered() -> list[Json]:
    """Return the options of `build` for the form, with the `endings` of any files, or `words` instead."""
    return [
        option._asdict()
        | {"endings": ENDINGS.get(option.kind)}
        | {"words": sorted(word for name, word in NOT_FILES if name == option.name)}
        for option in OPTIONS
    ]


def foretell(order: Order) -> Json:
    """Return how many `hexes` a region makes, its `rings` in degrees, and `notes` on what was taken."""
    options = checked_options(order.model_dump(include={*_FORETOLD}, exclude_none=True))
    if (region := region_of(options)) is None:
        raise GeohexError("`place` is empty. Name a region.")
    plan = plan_new(options, load_rules(None), [region], None)
    west, south, east, north = region.shape.bounds
    outline = region.shape.simplify(min(east - west, north - south) / 300)
    rings = shapely.get_rings(shapely.get_parts(outline))
    return {
        "hexes": len(plan.keys),
        "notes": plan.notes,
        "rings": [shapely.get_coordinates(ring).round(3).tolist() for ring in rings],
    }


@cache
def world_picture() -> bytes:
    """Return a JPEG of the Earth, in degrees, to draw a box on."""
    world, shape = Window(-180, -90, 180, 90), np.multiply((180, 360), _PIXELS_PER_DEGREE)
    pixels = Raster(np.empty(shape, np.uint8), -180, 90, 1 / _PIXELS_PER_DEGREE)
    cover = load_raster("cover.tif", world).nearest(*pixels.centres())
    colours = [*(palette.VEGETATION[name] for name in VEGETATIONS), palette.SEA]
    natural = np.where(cover < len(VEGETATIONS), cover, VEGETATIONS.index("grassland"))
    codes = np.where(pixels.burn(load_land(world, LONLAT)), natural, len(VEGETATIONS))
    picture = np.array([*map(ImageColor.getrgb, colours)], np.uint8)[codes]
    Image.fromarray(picture).save(file := BytesIO(), "jpeg", quality=85)
    return file.getvalue()


def build(folder: Folder, order: Order, report: Reporter) -> Json:
    """Build a new atlas, in a file of its own. With a `size`, invent its world first."""
    options, begun = order.options(folder), 0.0
    if order.size is not None:
        seed, begun = options.get("seed", 0), _INVENTING_SHARE
        shape = order.model_dump(include={"size", "latitude"}, exclude_none=True)
        with folder.claimed(f"world {seed}", ".tif", UPLOADS) as options["dem"]:
            report.begins(options["dem"])
            checked_options(options)
            geohex.invent(options["dem"], seed=seed, progress=part_of(report, 0, begun), **shape)
    try:
        atlas = geohex.build(**options, progress=part_of(report, begun, 0.9))
    except GeohexError as error:  # A mistake within a file belongs to the option that gave it.
        blamed = (option for option, file in order.uploads(folder) if str(file) in str(error))
        error.option = error.option or next(blamed, None)
        raise
    with folder.claimed(atlas.record.title, ".gpkg") as path:
        report.begins(path, path.with_suffix(".qgz"))
        return _written(atlas, path, report)


def grow(path: Path, miles: float, progress: Progress) -> Json:
    """Rebuild an atlas, wider by some miles all round."""
    atlas = geohex.rebuild(path, grow=miles, progress=part_of(progress, 0, 0.9))
    return _written(atlas, path, progress)


def look_into(folder: Folder, path: Path, label: str, place: str | None, report: Reporter) -> Json:
    """Make the close-up of a hex, or the plan of a place in it. An earlier one keeps its notes."""
    if not (target := inner_file(folder, path, label, place)).exists():
        report.begins(target, target.with_suffix(".qgz"))
    elif not geohex.open(target).record.is_close_up:
        raise GeohexError(f"{target} is an atlas of its own, and is in the way. Rename its file.")
    if place:
        report("Drawing the plan", 0.3)
        return _written(geohex.plan(path, f"{place}, {label}"), target, report)
    return _written(geohex.zoom(path, label, progress=part_of(report, 0, 0.9)), target, report)


def _written(atlas: geohex.Atlas, path: Path, progress: Progress) -> Json:
    progress("Writing", 0.9)
    return {"file": path.name, "notes": [*atlas.record.warnings, *atlas.write(path)]}
