"""The cheapest way through a graph, against a trial of every way."""

import numpy as np
import pytest

from geohex.play.travel.paths import cheapest


def costs_of_every_way(edges, here, goal, visited=()):
    if here == goal:
        return [0]
    return [
        cost + rest
        for start, end, cost in edges
        if start == here and end not in visited
        for rest in costs_of_every_way(edges, end, goal, (*visited, here))
    ]


@pytest.mark.parametrize("seed", range(20))
def test_no_way_is_cheaper_than_the_cheapest(seed):
    # Among seven nodes, many of the edges are doubled, some are loops and some cost nothing.
    rng = np.random.default_rng(seed)
    start, end = rng.integers(7, size=(2, 18))
    cost = rng.integers(10, size=18).astype(float)
    ways = costs_of_every_way(list(zip(start, end, cost, strict=True)), 0, 6)
    path = cheapest(start, end, cost, 0, 6)
    assert (None if path is None else cost[path].sum()) == min(ways, default=None)
    assert path is None or [0, *end[path]] == [*start[path], 6]
