import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from geohex.geo.hydrology.profile import falling_profile
from geohex.geo.hydrology.routing import drain, drain_with_closed_basins, mesh_of
from geohex.geo.hydrology.trees import accumulate, roots


def drained(height_m):
    mesh = mesh_of(np.ones(height_m.shape, bool), np.ones(len(height_m)), 1.0)
    is_outlet = np.pad(np.zeros(np.subtract(height_m.shape, 2), bool), 1, constant_values=True)
    return mesh, is_outlet.ravel()


@settings(max_examples=60)
@given(arrays(float, (7, 8), elements=st.integers(0, 6)))
def test_all_water_reaches_an_outlet_and_never_climbs_above_its_level(height_m):
    mesh, is_outlet = drained(height_m)
    drainage = drain(mesh, height_m.ravel(), is_outlet)
    assert is_outlet[roots(drainage.down)].all()
    assert accumulate(drainage.down, np.ones(height_m.size))[0][is_outlet].sum() == height_m.size
    inner = ~is_outlet
    assert (drainage.filled_m[inner] >= drainage.filled_m[drainage.down[inner]]).all()


def test_a_hollow_fills_to_its_lowest_rim():
    height_m = np.array([[9, 9, 9, 9, 9], [9, 1, 5, 2, 3], [9, 9, 9, 9, 9]], float)
    mesh, is_outlet = drained(height_m)
    assert drain(mesh, height_m.ravel(), is_outlet).filled_m[5:10].tolist() == [9, 5, 5, 3, 3]


def test_a_basin_overflows_in_the_wet_and_stays_closed_in_a_desert():
    y, x = np.mgrid[-5:6, -5:6]
    bowl_m = 20.0 * np.hypot(x, y)
    mesh, is_outlet = drained(bowl_m)
    wet, dry = (
        drain_with_closed_basins(
            mesh, bowl_m.ravel(), is_outlet, np.full(121, 100.0), np.full(121, wetness)
        )
        for wetness in (1.0, 0.05)
    )
    assert not wet.is_sink.any()
    assert np.flatnonzero(dry.is_sink).tolist() == [60]


def test_a_river_falls_evenly_past_samples_that_missed_its_gorge():
    ground_m = np.array([400, 900, 1500, 700, 0.0])
    profile = falling_profile(
        np.array([1, 2, 3, 4, -1]), ground_m, np.arange(5.0), np.ones(5), ground_m == 0
    )
    assert profile.tolist() == [400, 300, 200, 100, 0]
