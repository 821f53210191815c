"""The model-labelled tables of rivers, lakes and ports, checked against the bundled Earth."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree

from geohex.core.units import EARTH_RADIUS_KM
from geohex.geo.sphere import distance_km, to_vectors
from geohex.geo.window import GLOBE
from geohex.model.terms import NAVIGATIONS
from geohex.sources.earth import DATA
from geohex.sources.earth.load import load_rivers
from geohex.sources.earth.packing import Polygons, read_index

TABLES = Path(__file__).parents[3] / "pipelines" / "earth_data" / "tables"


def table(name):
    return pd.read_csv(TABLES / f"{name}.csv", comment="#", keep_default_na=False)


@pytest.fixture(scope="module")
def named():
    rivers = load_rivers(GLOBE, 0)
    return rivers.where(rivers.name.astype(bool))


def test_every_river_of_the_table_runs_by_its_places(named):
    rows, tree, strays = table("river_names"), KDTree(named.at), []
    for name, course in zip(rows.name, rows.course, strict=True):
        lat, lon = np.array([place.split()[-2:] for place in course.split(";")], float).T
        at = to_vectors(lon, lat)
        assert len(at) >= 2 and distance_km(at[:-1], at[1:]).max() < 600, name
        if not any(
            name in named.name[near] for near in tree.query_ball_point(at, 32 / EARTH_RADIUS_KM)
        ):
            strays.append(name)
    assert len(rows) >= 2500 and not strays


def test_every_lake_of_the_table_is_on_the_map_at_its_level():
    rows, lakes = table("lake_names"), pd.DataFrame(Polygons(DATA / "lakes.zip").columns)
    assert len(rows) >= 1000 and rows.name.isin(lakes.name).all()
    known = rows[rows.surface_m != ""]
    pairs = known.reset_index().merge(lakes, on="name")
    raised_m = (pairs.level_m - pairs.surface_m.astype(float)).abs().groupby(pairs["index"]).min()
    # A lake is raised to any higher one that our rivers have it feed.
    assert (raised_m > 0).sum() <= 8 and raised_m.max() <= 30


def test_every_port_is_on_its_river():
    rows, ports = table("river_ports"), read_index(DATA / "rivers.zip")["ports"]
    assert rows.name.tolist() == ports["name"] and rows.craft.isin(NAVIGATIONS[1:]).all()
