import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.hydrology.profile import with_profile
from geohex.geo.hydrology.routing import Leaks, drain, drain_with_closed_basins
from geohex.geo.hydrology.trees import accumulate, roots, strahler_orders
from geohex.geo.sphere import to_vectors


def square(height_m, km=1.0):
    return np.full(len(height_m), km), km


def rim_of(height_m):
    return np.pad(np.zeros(np.subtract(height_m.shape, 2), bool), 1, constant_values=True)


def filled_slowly(height_m):
    filled_m = np.where(rim_of(height_m), height_m, np.inf)
    for _ in range(height_m.size):
        around = np.lib.stride_tricks.sliding_window_view(filled_m, (3, 3))
        filled_m[1:-1, 1:-1] = np.maximum(height_m[1:-1, 1:-1], around.min(axis=(2, 3)))
    return filled_m


@settings(max_examples=60, derandomize=True)
@given(arrays(float, (7, 8), elements=st.integers(0, 6)))
def test_all_water_reaches_an_outlet_over_the_lowest_rim(height_m):
    flow = drain(height_m, square(height_m), rim_of(height_m))
    is_outlet, filled_m = rim_of(height_m).ravel(), flow.filled_m(height_m).ravel()
    assert is_outlet[roots(flow.down)].all()
    assert accumulate(flow.down, np.ones(height_m.size))[0][is_outlet].sum() == height_m.size
    assert filled_m.tolist() == filled_slowly(height_m).ravel().tolist()
    assert (filled_m[~is_outlet] >= filled_m[flow.down[~is_outlet]]).all()


def test_a_raster_that_wraps_drains_across_its_edge():
    height_m = np.array([[1.0, 5, 9, 4, 2]])
    assert drain(height_m, square(height_m), height_m == 1, wraps=True).down[-1] == 0


def test_a_river_crosses_the_dam_that_counts_as_lower():
    height_m = np.array([[0.0, 30, 10, 20, 0]])
    is_sea, sill_m = height_m == 0, np.array([[0.0, 15, 10, 20, 0]])
    assert roots(drain(height_m, square(height_m), is_sea).down)[2] == 4
    assert roots(drain(height_m, square(height_m), is_sea, sill_m=sill_m).down)[2] == 0


def test_a_sink_lies_at_the_bottom_of_its_hollow_and_only_if_that_is_deep():
    def end(rim_m):
        height_m = np.array([[0.0, rim_m, 12, 14, 10, 99]])
        sink = Leaks(np.array([2]), np.array([42.0]), np.array([True]))
        return roots(drain(height_m, square(height_m), height_m == 0, leaks=sink).down)[2]

    assert (end(rim_m=60), end(rim_m=20)) == (4, 0)


def test_a_basin_overflows_in_the_wet_and_stays_closed_in_a_desert():
    bowl_m = 20.0 * np.hypot(*np.mgrid[-5:6, -5:6])
    wet, dry = (
        drain_with_closed_basins(bowl_m, square(bowl_m, 10), rim_of(bowl_m), np.full(121, wetness))
        for wetness in (1.0, 0.05)
    )
    assert wet.down[60] >= 0 and dry.down[60] == -1


def profile(ground_m, doubt_m=None):
    ground_m, steps = np.array(ground_m, float), np.arange(5.0)
    river = RiverNetwork.of(
        to_vectors(steps, 0 * steps), np.array([1, 2, 3, 4, -1]), steps, ground_m
    )
    return with_profile(river, ground_m == 0, doubt_m).height_m.round().tolist()


def test_a_river_falls_evenly_past_samples_that_missed_its_gorge():
    assert profile([400, 900, 1500, 700, 0]) == [400, 300, 200, 100, 0]


def test_a_mountainside_makes_no_falls_but_the_edge_of_a_plateau_does():
    ground_m = [400, 390, 380, 370, 0]
    assert np.abs(np.diff(profile(ground_m, np.full(5, 500)))).max() < 125
    assert profile(ground_m, np.zeros(5)) == ground_m


def test_stream_order_rises_only_where_equals_meet():
    down = np.array([2, 2, 4, 4, 7, 7, 5, -1])
    counts, brought = np.ones(8, bool), np.ones(8, int)
    assert strahler_orders(down, counts, brought).tolist() == [1, 1, 2, 1, 2, 1, 1, 2]
    brought[6] = 2
    assert strahler_orders(down, counts, brought).tolist() == [1, 1, 2, 1, 2, 2, 2, 3]
