"""Taking one overview from a cloud-optimised GeoTIFF, which holds the coarsest first."""

import warnings
from pathlib import Path

import rasterio
from rasterio.enums import Resampling
from rasterio.errors import RasterioError
from rasterio.io import MemoryFile

from geohex.core.drafts import draft_of
from geohex.errors import GeohexError

HEAD_BYTES = 8192
"""Enough for the directories of a tile and its overviews."""


def bytes_needed(head: bytes, factor: int) -> int | None:
    """Return how much of a file's beginning holds its overview by `factor`. None if it has no such."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            MemoryFile(head) as file,
            file.open() as tile,
        ):
            level = tile.overviews(1).index(factor)
            with file.open(overview_level=level) as overview:
                blocks = [f"{column}_{row}" for (row, column), _ in overview.block_windows(1)]
            # GDAL ends each block with a copy of its last four bytes.
            return 4 + max(
                sum(
                    int(tile.get_tag_item(f"BLOCK_{x}_{block}", "TIFF", 1, level))
                    for x in ("OFFSET", "SIZE")
                )
                for block in blocks
            )
    except (RasterioError, ValueError, TypeError):
        return None


def save_overview(source: Path, factor: int, target: Path) -> None:
    """Write a tile, or the beginning of one, as a GeoTIFF with pixels `factor` times as large."""
    try:
        with rasterio.open(source) as tile:
            shape = tile.height // factor, tile.width // factor
            heights = tile.read(1, out_shape=shape, resampling=Resampling.average)
            transform = tile.transform @ rasterio.Affine.scale(
                tile.width / shape[1], tile.height / shape[0]
            )
            profile = {
                "crs": tile.crs,
                "nodata": tile.nodata,
                "dtype": heights.dtype,
                "compress": "deflate",
            }
    except RasterioError:
        source.unlink()
        raise GeohexError(
            f"{target.name} did not arrive as a GeoTIFF. Run the command again."
        ) from None
    with draft_of(target) as draft:
        with rasterio.open(
            draft, "w", "GTiff", *shape[::-1], 1, transform=transform, **profile
        ) as out:
            out.write(heights, 1)
        draft.replace(target)
    source.unlink()
