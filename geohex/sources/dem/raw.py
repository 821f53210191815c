"""Heightmaps with no header, as World Machine, Gaea, Unity and Unreal save them."""

import math
from pathlib import Path

import numpy as np
import rasterio

from geohex.errors import GeohexError

_DTYPES = {".r16": ["u2"], ".r32": ["f4"], ".r8": ["u1"], ".raw": ["u2", "f4", "u1"]}
RAW_SUFFIXES = tuple(_DTYPES)
_MAX_BYTES = 1 << 30


def described(path: Path, named: str, folder: Path) -> str:
    """Return a GeoTIFF, written in `folder`, of a square heightmap.

    Of the number types and byte orders that make a square, the smoothest is the true one.
    """
    size = path.stat().st_size
    if size > _MAX_BYTES:
        raise GeohexError(f"{named} is over 1 GB, too large for a raw file. Save it as a GeoTIFF.")
    readings = []
    for code in _DTYPES[path.suffix.lower()]:
        side = math.isqrt(size // np.dtype(code).itemsize)
        if side > 1 and side * side * np.dtype(code).itemsize == size:
            readings += [np.memmap(path, order + code, "r", shape=(side, side)) for order in "<>"]
    if not readings:
        raise GeohexError(
            f"{named} has no header, and its {size:,} bytes make no square. Save it as a 16-bit PNG."
        )
    values = min(readings, key=_roughness)
    copy, dtype = folder / f"{path.stem}.tif", values.dtype.newbyteorder("=")
    with rasterio.open(copy, "w", "GTiff", *values.shape, count=1, dtype=dtype.name) as target:
        target.write(values.astype(dtype), 1)
    return str(copy)


def _roughness(values: np.ndarray) -> float:
    """Return the mean step between neighbouring pixels, as a share of the values' spread."""
    with np.errstate(all="ignore"):
        rows = values[:: len(values) // 64 + 1].astype(float)
        roughness = np.abs(np.diff(rows)).mean() / rows.std()
    return float(roughness) if np.abs(rows).max() < 1e6 and np.isfinite(roughness) else np.inf
