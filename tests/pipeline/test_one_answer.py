"""Systems differ in the last bit of a sine or a projection. No atlas may."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from atlases import built

import geohex
from geohex.geo import sphere

ICELAND = str(Path(__file__).parents[2] / "sample_dem" / "iceland.tif")


@pytest.fixture
def other_system(monkeypatch):
    """Return a function that makes each such result one ulp higher or lower, by its own bits."""

    def switch(salt):
        def nudged(values):
            values = np.asarray(values, float)
            bits = values.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15 + 2 * salt) >> np.uint64(
                63
            )
            moved = np.nextafter(values, np.where(bits, np.inf, -np.inf))
            return np.where(np.isfinite(values) & (values != 0), moved, values)

        def inexact(function):
            return lambda *args: nudged(function(*args))

        def transformer(*systems, exact=sphere.transformer):
            return SimpleNamespace(
                transform=lambda x, y: tuple(nudged(exact(*systems).transform(x, y)))
            )

        trigonometry = {
            name: inexact(getattr(np, name)) for name in ("sin", "cos", "arcsin", "arctan2")
        }
        monkeypatch.setattr(sphere, "np", SimpleNamespace(**vars(np) | trigonometry))
        monkeypatch.setattr(sphere, "transformer", transformer)

    return switch


def assert_same_but_for_rounding(one, other):
    for name, layer in one.layers.items():
        assert len(layer) == len(other[name]), name
        tables = (
            pd.DataFrame(t).drop(columns="geometry", errors="ignore") for t in (layer, other[name])
        )
        pd.testing.assert_frame_equal(*tables, rtol=1e-9, obj=name)
        if "geometry" in layer and len(layer):
            metre = 1e-5 if layer.crs.is_geographic else 1
            assert np.abs(layer.bounds - other[name].bounds).max(axis=None) < metre, name


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("salt", "options"),
    [
        (0, {"place": "Alps"}),
        (1, {"place": "Netherlands", "places": "generate"}),
        (2, {"bbox": "19,34,30,42", "grid": "h3"}),
        (3, {"dem": ICELAND}),
        (4, {"dem": ICELAND, "no_earth": True}),
    ],
)
def test_a_nudge_of_one_ulp_changes_no_result(other_system, salt, options):
    atlas = built(**options)
    other_system(salt)
    assert_same_but_for_rounding(atlas, geohex.build(**options))
