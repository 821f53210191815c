"""The subhexes of one hex."""

from dataclasses import dataclass

import numpy as np
import shapely

from geohex.core.arrays import count_off
from geohex.core.units import Ints, Texts
from geohex.errors import GeohexError
from geohex.geo.grids.flat import FlatTiling
from geohex.geo.grids.grid import Grid, lay_grid
from geohex.geo.grids.tiling import Tiling

MAX_SUBHEXES = 1_100_000
_SMALLEST_M = 1


@dataclass(frozen=True)
class Nest:
    """The arrays run over the grid's `inside` cells."""

    grid: Grid
    labels: Texts
    cluster: Ints
    """The key of the cell one level up."""
    outline: shapely.Geometry


def check_depth(tiling: Tiling, hexes: int, levels: int) -> None:
    """Refuse a zoom that is too deep."""
    if levels < 1:
        raise GeohexError(f"`levels` {levels}: give 1 or more.")
    brood = 16 if isinstance(tiling, FlatTiling) else 7
    deepest = int(np.log(MAX_SUBHEXES / hexes) / np.log(brood))
    if levels > deepest:
        raise GeohexError(
            f"`levels` {levels} would pass the limit of {MAX_SUBHEXES:,} subhexes. "
            f"Give {deepest} at most, and zoom again into the result."
        )
    if tiling.hex_km * 1000 / brood ** (levels / 2) < _SMALLEST_M:
        raise GeohexError(
            f"`levels` {levels} would make subhexes under {_SMALLEST_M} m across. Give fewer."
        )


def nest(tiling: Tiling, key: int, label: str, levels: int, margin_rings: int) -> Nest:
    """Return a hex's subhexes. On the flat grid, each level adds its number, 01 to 16, to the label."""
    keys, labels = np.array([key]), np.array([label], object)
    for _ in range(levels):
        cluster, (keys, parent) = keys, tiling.children(keys)
        number = count_off(np.bincount(parent))[1]
        labels = labels[parent] + np.array([f"-{n:02d}" for n in range(1, 17)], object)[number]
        tiling = tiling.finer()
    order = np.argsort(keys)
    grid = lay_grid(tiling, keys[order], margin_rings)
    labels = labels[order] if isinstance(tiling, FlatTiling) else tiling.labels(keys[order])
    rim = shapely.union_all(grid.polygons[grid.inside & grid.beside(~grid.inside)])
    is_whole = isinstance(rim, shapely.Polygon)
    outline = (
        shapely.Polygon(rim.exterior) if is_whole else shapely.union_all(grid.polygons[grid.inside])
    )
    return Nest(grid, labels, cluster[parent][order], outline)
