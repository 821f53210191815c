"""A world that never existed, as a DEM."""

import os
from pathlib import Path

import numpy as np
import rasterio
import shapely
from shapely import affinity

import geohex.coastlines as coastlines
from geohex.core.dice import Dice
from geohex.core.progress import Progress, silent
from geohex.core.units import KM_PER_MILE
from geohex.errors import GeohexError
from geohex.geo.sphere import azimuthal_crs
from geohex.sources.invented.relief import raise_relief
from geohex.twisty import Roll, dice

METHODS = ("outline", "growth", "drop")
_SIZE_MILES = 20, 4000


def invent(
    path: str | os.PathLike[str],
    *,
    seed: int = 0,
    size: float = 400,
    latitude: float = 45,
    method: str = "outline",
    force: bool = False,
    progress: Progress = silent,
) -> None:
    """Write the GeoTIFF of an island or continent `size` miles long. `geohex.build` can settle it."""
    path = Path(path)
    _check(path, size, latitude, method, force)
    roll, size_m = dice(f"{seed} coast"), size * KM_PER_MILE * 1000
    land = _roll_coast(method, roll)
    west, south, east, north = land.bounds
    scale = size_m / max(east - west, north - south)
    land = affinity.affine_transform(
        land, [scale, 0, 0, scale, -scale * (west + east) / 2, -scale * (south + north) / 2]
    )
    relief_m = raise_relief(land, azimuthal_crs(latitude, 0), roll, Dice(seed), progress)

    rows, columns = relief_m.values.shape
    transform = rasterio.Affine(
        relief_m.pixel, 0, relief_m.west, 0, -relief_m.pixel, relief_m.north
    )
    with rasterio.MemoryFile() as memory:
        layout = {"tiled": True, "compress": "deflate", "predictor": 3}
        with memory.open(
            "GTiff", columns, rows, 1, relief_m.crs, transform, "float32", **layout
        ) as out:
            out.write(np.round(relief_m.values * 16).astype("float32") / 16, 1)
            out.units = ("m",)
            out.update_tags(GEOHEX_WORLD="invented", GEOHEX_SEED=seed, GEOHEX_METHOD=method)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(memory.read())
            draft.replace(path)
        except OSError as error:
            raise GeohexError(f"{path}: {error.strerror}. Choose another place for it.") from None
        finally:
            if draft.exists():
                draft.unlink()


def _check(path: Path, size: float, latitude: float, method: str, force: bool) -> None:
    if method not in METHODS:
        raise GeohexError(f"`method` {method} is unknown. Use {', '.join(METHODS)}.")
    if not _SIZE_MILES[0] <= size <= _SIZE_MILES[1]:
        raise GeohexError(
            f"`size` {size:g}: give a length of {_SIZE_MILES[0]} to {_SIZE_MILES[1]:,} miles."
        )
    if not abs(latitude) <= 80:
        raise GeohexError(f"`latitude` {latitude:g}: give degrees from -80 (south) to 80 (north).")
    if path.suffix.lower() not in (".tif", ".tiff"):
        raise GeohexError(f"{path}: a world is a GeoTIFF. End its name in .tif.")
    if path.exists() and not force:
        raise GeohexError(
            f"{path} exists, and an atlas may be built on it. Give `force` to replace it."
        )


def _roll_coast(method: str, roll: Roll) -> shapely.Polygon:
    if method == "outline":
        oval = affinity.scale(shapely.Point(0, 0).buffer(1), 1, 0.4 + roll(6) / 12)
        return coastlines.outline_coast(affinity.rotate(oval, 30 * roll(6)), roll, depth=3).land
    if method == "drop":
        land = coastlines.drop_coast(roll).land
    else:
        # Most coasts close round a few hexes, or leave the map. Grow until one makes a fair island.
        while (
            not 250 < (land := coastlines.grown(roll, 40)).area < 2000
            or land.hausdorff_distance(shapely.Point(0, 0)) > 39
        ):
            pass
        land = shapely.Polygon(land.buffer(0.7).exterior).buffer(-0.5).simplify(0.5)
    ring = shapely.get_coordinates(max(shapely.get_parts(land), key=shapely.area).exterior)[:-1]
    return shapely.make_valid(
        shapely.Polygon(coastlines.roughened(ring, roll, 2)), method="structure"
    )
