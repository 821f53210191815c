"""New atlases: what the form offers and foretells, and the jobs that make them."""

from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from PIL import Image, ImageColor
from pydantic import BaseModel, ConfigDict

import geohex
from geohex.api.building import checked_options
from geohex.app.folder import UPLOADS, Folder
from geohex.app.jobs import Json
from geohex.core.progress import Progress, part_of
from geohex.errors import GeohexError
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT
from geohex.geo.window import Window
from geohex.model.rules import load_rules
from geohex.model.terms import VEGETATIONS
from geohex.outputs.cartography.style import palette
from geohex.pipeline.plan import plan_new
from geohex.sources.earth.load import load_land
from geohex.sources.earth.rasters import load_raster
from geohex.sources.regions import region_of

_INVENTING_SHARE = 0.3
_PIXELS_PER_DEGREE = 10


class Order(BaseModel):
    """The options of `build` and `invent` that the form has. Only `dem` names a file: an upload."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    place: str | None = None
    bbox: str | None = None
    dem: list[str] | None = None
    dem_units: str | None = None
    dem_width_miles: float | None = None
    dem_range: str | None = None
    no_earth: bool | None = None
    hex_miles: float | None = None
    year: str | None = None
    title: str | None = None
    seed: int | None = None
    size: float | None = None
    latitude: float | None = None


def foretell(order: Order) -> Json:
    """Return how many `hexes` a region makes, its `rings` in degrees, and `notes` on what was taken."""
    given = order.model_dump(include={"place", "bbox", "hex_miles", "year"}, exclude_none=True)
    options = checked_options(given)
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


def build(folder: Folder, order: Order, progress: Progress) -> Json:
    """Build a new atlas, in a file of its own. With a `size`, invent its world first."""
    options: dict[str, Any] = order.model_dump(exclude_none=True)
    options["dem"] = [folder.file(name, UPLOADS) for name in order.dem or ()] or None
    invented = None
    try:
        if order.size is not None:
            invented = folder.unused(f"world {order.seed or 0}", ".tif", UPLOADS)
            shape = {name: options.pop(name) for name in ("size", "latitude") if name in options}
            inventing = part_of(progress, 0, _INVENTING_SHARE)
            geohex.invent(invented, seed=order.seed or 0, progress=inventing, **shape)
            options["dem"], progress = invented, part_of(progress, _INVENTING_SHARE, 1)
        atlas = geohex.build(**options, progress=part_of(progress, 0, 0.9))
    except BaseException:
        if invented:
            invented.unlink(missing_ok=True)
        raise
    return _written(atlas, folder.unused(atlas.record.title, ".gpkg", also=(".qgz",)), progress)


def grow(path: Path, miles: float, progress: Progress) -> Json:
    """Rebuild an atlas, wider by some miles all round."""
    atlas = geohex.rebuild(path, grow=miles, progress=part_of(progress, 0, 0.9))
    return _written(atlas, path, progress)


def close_up(folder: Folder, path: Path, label: str, progress: Progress) -> Json:
    """Make the close-up of a hex. An earlier one is made again, and keeps its notes."""
    atlas = geohex.zoom(geohex.open(path), label, progress=part_of(progress, 0, 0.9))
    target = folder.file(f"{path.stem}-hex-{label}.gpkg")
    if target.exists() and not geohex.open(target).record.is_close_up:
        raise GeohexError(f"{target} is an atlas, not a close-up. Rename it.")
    return _written(atlas, target, progress)


def _written(atlas: geohex.Atlas, path: Path, progress: Progress) -> Json:
    progress("Writing", 0.9)
    return {"file": path.name, "notes": [*atlas.record.warnings, *atlas.write(path)]}
