"""Least-cost searches from many hexes at once, each confined to its own surroundings.

scipy's Dijkstra cannot confine a search by distance, fills a table of every source by every hex,
and takes longer to import than this takes to run.
"""

from dataclasses import dataclass

import numpy as np

from geohex.core.arrays import lookup
from geohex.core.units import EARTH_RADIUS_KM, Floats, Ints
from geohex.geo.grids.grid import Grid

_TABLE_CELLS = 500_000


@dataclass(frozen=True)
class Reached:
    """One row for each source and hex that it reaches, sorted by source and then hex."""

    source: Ints
    hex: Ints
    cost: Floats
    previous: Ints
    """The hex before this one on the way, or -1 at the source."""
    hexes: int

    def steps(self, rows: Ints) -> tuple[Ints, Ints, Ints]:
        """Return every step on the ways to these rows: which way it is on, and its two hexes."""
        keys, way = self.source * self.hexes + self.hex, np.arange(len(rows))
        steps = [np.empty((3, 0), np.intp)]
        while (going := self.previous[rows] >= 0).any():
            way, rows = way[going], rows[going]
            steps.append(np.stack([way, self.hex[rows], self.previous[rows]]))
            rows = np.searchsorted(keys, self.source[rows] * self.hexes + self.previous[rows])
        way, here, there = np.hstack(steps)
        return way, here, there


def search(
    grid: Grid, starts: Ints, cost: Floats, max_cost: float, max_km: float = np.inf
) -> Reached:
    """Search from each of `starts`. `cost` is for each side of each hex, infinite where closed."""
    size = len(grid)
    cost = np.where(grid.neighbours < 0, np.inf, cost)
    least_cosine = np.cos(min(max_km / EARTH_RADIUS_KM, np.pi))
    batch = max(1, min(_TABLE_CELLS // size, len(starts)))
    best, previous = np.full(batch * size, np.inf), np.empty(batch * size, np.int32)
    found = [(np.empty(0, np.intp), np.empty(0), np.empty(0, np.int32))]
    for first in range(0, len(starts), batch):
        origins = starts[first : first + batch]
        front = np.arange(len(origins)) * size + origins
        best[front], previous[front] = 0, -1
        touched = [front]
        while len(front):
            source, here = np.divmod(front, size)
            total = best[front][:, None] + cost.take(here, axis=0)
            there = grid.neighbours.take(here, axis=0)
            cell = (source * size)[:, None] + there
            better = np.flatnonzero((total <= max_cost) & (total < best[cell]))
            if max_km < np.inf:
                ends = there.take(better), origins[source[better // 6]]
                cosine = np.einsum("nx,nx->n", *(grid.centres.take(end, axis=0) for end in ends))
                better = better[cosine >= least_cosine]
            row, cell, total = better // 6, cell.take(better), total.take(better)
            touched.append(cell[best[cell] == np.inf])
            np.minimum.at(best, cell, total)
            won = total == best[cell]
            cell, came_from = cell[won], here[row[won]]
            previous[cell] = came_from
            front = cell[previous[cell] == came_from]
        cells = np.sort(np.concatenate(touched))
        cells = cells[np.diff(cells, prepend=-1) > 0]
        found.append((cells + first * size, best[cells], previous[cells]))
        best[cells] = np.inf
    cells, costs, before = map(np.concatenate, zip(*found, strict=True))
    return Reached(*np.divmod(cells, size), costs, before, size)


def highest_within(grid: Grid, values: Floats, rings: int) -> Floats:
    """Return the highest value within `rings` steps of each hex."""
    for _ in range(rings):
        values = np.maximum(values, lookup(values, grid.neighbours, -np.inf).max(axis=1))
    return values
