"""The way that a river would take between two pixels."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from geohex.core.units import Floats, Ints


def cheapest_path(effort: Floats, start: int, end: int, width: float = 1) -> Ints:
    """Return the rows and columns, shaped (2, steps), of the path of least effort, with its ends.

    Pixels are numbered row by row, and are `width` times as wide as they are tall.
    """
    # Older scipy searches only graphs whose indexes have 32 bits.
    number = np.arange(effort.size, dtype=np.int32).reshape(effort.shape)
    slant = np.hypot(1, width)
    steps = [
        (number[:, :-1], number[:, 1:], width),
        (number[:-1], number[1:], 1),
        (number[:-1, :-1], number[1:, 1:], slant),
        (number[:-1, 1:], number[1:, :-1], slant),
    ]
    a = np.concatenate([step[0].ravel() for step in steps])
    b = np.concatenate([step[1].ravel() for step in steps])
    length = np.repeat([step[2] for step in steps], [step[0].size for step in steps])
    graph = coo_array((length * (effort.flat[a] + effort.flat[b]), (a, b)), (effort.size,) * 2)
    onward, path = dijkstra(graph, False, end, return_predecessors=True)[1], [start]
    while path[-1] != end:
        path.append(onward[path[-1]])
    return np.array(np.divmod(path, effort.shape[1]))
