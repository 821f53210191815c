"""Binning points, lines and polygons by hex."""

from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from geohex.core.units import KM_PER_MILE, Floats, Ints, Shapes
from geohex.errors import GeohexError
from geohex.geo.grids.grid import Grid, area_km2
from geohex.geo.grids.overlap import overlap
from geohex.geo.shapes import parts_of, reprojected, vectors_of
from geohex.geo.sphere import LONLAT, distance_km
from geohex.model.layer_option import LayerColumn
from geohex.sources.files.features import Features


def usual_method(features: Features) -> str:
    """Return the way to bin when none is given: count points, measure lines, and share polygons."""
    return ("count", "length", "share")[features.dimension]


def bin_features(column: LayerColumn, how: str, features: Features, grid: Grid) -> NDArray[Any]:
    """Return a value for each hex. With no feature in it, that is None for a majority, or else 0."""
    _check_method(column, how, features)
    feature, hexes, pieces = _pieces(features, grid)
    crs, dimension = grid.tiling.crs, features.dimension
    if how == "count":
        return np.bincount(np.unique([feature, hexes], axis=1)[1], minlength=len(grid))
    if how == "share":
        covered = _merged(pieces, hexes, len(grid))
        return np.minimum(shapely.area(covered) / shapely.area(grid.polygons), 1)
    size = _sizes(pieces, dimension, crs)
    if how == "length":
        return np.bincount(hexes, size / KM_PER_MILE, len(grid))
    if how == "sum":
        # A feature's value is shared between hexes by its length or area in each.
        dense = shapely.segmentize(features.shapes, 0.05)
        whole = np.bincount(features.row, _sizes(dense, dimension, LONLAT))
        amounts = np.nan_to_num(features.numbers(str(column.field)))
        return np.bincount(hexes, amounts[feature] * size / whole[feature], len(grid))
    values = features.field(str(column.field)).to_numpy(object, na_value=None)
    table = pd.DataFrame({"hex": hexes, "value": values[feature], "size": size})
    sizes = table.groupby(["hex", "value"], sort=False, as_index=False)["size"].sum()
    largest = sizes.loc[sizes.groupby("hex")["size"].idxmax()]
    majority = np.full(len(grid), None)
    majority[largest["hex"].to_numpy(int)] = largest["value"].to_numpy(object)
    return majority


def _check_method(column: LayerColumn, how: str, features: Features) -> None:
    if how in ("majority", "sum") and not column.field:
        fields = list(features.table) or ["FIELD"]
        raise GeohexError(
            f"{column}: {how} needs a field. Name one of {', '.join(fields[:12])}, "
            f"as in {column.name}:{how}:{fields[0]}=FILE."
        )
    if column.field:
        features.field(column.field)
        if how not in ("majority", "sum"):
            raise GeohexError(
                f"{column}: {how} takes no field. Leave out {column.field}, or use sum."
            )


def _pieces(features: Features, grid: Grid) -> tuple[Ints, Ints, Shapes]:
    """Return the feature, the hex and the shape of each piece that the hexes cut the features into."""
    parts, index = features.on_grid(grid)
    owner = features.row[index]
    if features.dimension == 2:
        cut = overlap(grid, parts)
        return owner[cut.shape], cut.hex, cut.piece
    if features.dimension == 0:
        hexes = grid.locate(vectors_of(parts, grid.tiling.crs))
        return owner[hexes >= 0], hexes[hexes >= 0], parts[hexes >= 0]
    part, hexes = grid.meeting(parts)
    lines, piece = parts_of(shapely.intersection(parts[part], grid.polygons[hexes]), 1)
    return owner[part[piece]], hexes[piece], lines


def _sizes(shapes: Shapes, dimension: int, crs: str) -> Floats:
    """Return 1 for a point, km for a line, and km² for a polygon."""
    if dimension == 0:
        return np.ones(len(shapes))
    if dimension == 2:
        return area_km2(reprojected(shapes, crs, LONLAT))
    at, line = vectors_of(shapes, crs), shapely.get_coordinates(shapes, return_index=True)[1]
    steps_km = np.where(line[1:] == line[:-1], distance_km(at[1:], at[:-1]), 0)
    return np.bincount(line[1:], steps_km, len(shapes)).astype(float)


def _merged(pieces: Shapes, hexes: Ints, size: int) -> Shapes:
    """Return the union of each hex's pieces, so that overlaps count once. `hexes` is sorted."""
    merged = np.full(size, shapely.Polygon())
    merged[hexes] = pieces
    for index in np.flatnonzero(np.bincount(hexes) > 1):
        merged[index] = shapely.union_all(
            pieces[slice(*np.searchsorted(hexes, [index, index + 1]))]
        )
    return merged
