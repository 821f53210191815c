"""The atlas's points, put into subhexes."""

import numpy as np
import pandas as pd
import shapely

from geohex.closeup.parent import Parent
from geohex.core.units import Bools, Ints, Shapes
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import vectors_of
from geohex.stages.land.result import Land


def carried(parent: Parent, land: Land, layer: str, among: Bools) -> pd.DataFrame:
    """Return the atlas's rows that lie in the parent's subhexes, each with its `cell` and `point`.

    One that is not in a subhex of `among` is moved just inside the nearest.
    """
    grid, rows = land.grid, pd.DataFrame(parent.reaching(layer))
    cells = cells_of(grid, rows["geometry"].to_numpy())
    is_here = np.append(grid.inside, False)[cells]
    rows, cells = rows[is_here], cells[is_here]
    points = rows.pop("geometry").to_numpy().copy()
    fits = grid.inside & (among if (among & grid.inside).any() else True)
    choices = np.flatnonzero(fits)
    for index in np.flatnonzero(~np.append(fits, False)[cells]):
        cells[index] = cell = choices[
            (
                grid.centres[choices] @ vectors_of(points[index : index + 1], grid.tiling.crs)[0]
            ).argmax()
        ]
        dry = (
            land.surface.land[cell] if land.surface.land_fraction[cell] > 0 else grid.polygons[cell]
        )
        inner = dry.buffer(-np.sqrt(dry.area) / 8)
        points[index] = (
            shapely.point_on_surface(dry)
            if inner.is_empty
            else shapely.get_point(shapely.shortest_line(inner, points[index]), 0)
        )
    return rows.assign(cell=cells, point=points)


def moved_onto(
    grid: Grid, rows: pd.DataFrame, which: pd.Series, ground: shapely.Geometry
) -> pd.DataFrame:
    """Return carried rows, with some moved to the nearest point of the close-up's own lines."""
    if ground.is_empty or not which.any():
        return rows
    points = shapely.get_point(shapely.shortest_line(ground, rows["point"][which].to_numpy()), 0)
    rows = rows.copy()
    rows.loc[which, "point"], rows.loc[which, "cell"] = points, cells_of(grid, points)
    return rows


def cells_of(grid: Grid, points: Shapes) -> Ints:
    """Return the subhex at each point, or -1."""
    return grid.locate(vectors_of(points, grid.tiling.crs))
