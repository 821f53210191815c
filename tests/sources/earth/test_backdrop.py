import numpy as np
import pytest
import shapely

from geohex.geo.sphere import LONLAT, wrap_lon
from geohex.geo.window import Window
from geohex.sources.earth.backdrop import load_backdrop
from geohex.sources.earth.load import load_land


@pytest.mark.parametrize("window", [Window(3, 53, 17, 64), Window(168, 58, 195, 72)])
def test_the_sea_is_what_the_bundled_land_leaves(window: Window) -> None:
    sea = shapely.union_all(load_backdrop(window, {"sea": 0})["sea"].shapes)
    lon, lat = np.random.default_rng(0).uniform(window[:2], window[2:], (2_000, 2)).T
    on_land = shapely.contains_xy(shapely.union_all(load_land(window, LONLAT)), wrap_lon(lon), lat)
    assert 0.2 < on_land.mean() < 0.8
    assert (shapely.contains_xy(sea, lon, lat) != on_land).mean() > 0.99


def test_only_what_is_large_enough_is_read_the_largest_first() -> None:
    towns = load_backdrop(Window(-5, 47, 5, 54), {"towns": 2e6})["towns"]
    assert towns.names.tolist() == ["London", "Paris"]
