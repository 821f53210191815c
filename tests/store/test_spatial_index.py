"""The R-tree that we pack ourselves, as SQLite and GDAL find it."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from geohex.store import catalogue, spatial_index

MEETING = "SELECT id FROM rtree_t_geom WHERE minx <= ? AND maxx >= ? AND miny <= ? AND maxy >= ?"


def indexed(count, seed):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(-3e6, 3e6, (count, 2))
    bounds = np.hstack([corners, corners + rng.choice([0, 1e3, 2e5], (count, 1))])
    bounds[3::7] = np.nan
    db = sqlite3.connect(":memory:")
    catalogue.prepare(db)
    db.execute("CREATE TABLE t (fid INTEGER PRIMARY KEY, geom)")
    spatial_index.add_spatial_index(db, "t", bounds)
    return db, bounds


def check(db, bounds):
    assert db.execute("SELECT rtreecheck('rtree_t_geom')").fetchone() == ("ok",)
    for west, south, east, north in bounds[~np.isnan(bounds[:, 0])][::40].tolist():
        found = {row for (row,) in db.execute(MEETING, (east, west, north, south))}
        gap_m = np.hstack([bounds[:, :2] - [east, north], [west, south] - bounds[:, 2:]]).max(
            axis=1
        )
        assert {*np.flatnonzero(gap_m <= 0) + 1} <= found <= {*np.flatnonzero(gap_m < 1) + 1}


@settings(max_examples=15, deadline=None, derandomize=True)
@given(count=st.integers(1, 4000), seed=st.integers(0, 99))
@example(count=3500, seed=0)  # Three levels.
def test_it_finds_every_box_that_meets_another_and_outlasts_deletions(count, seed):
    db, bounds = indexed(count, seed)
    with closing(db):
        check(db, bounds)
        db.execute("DELETE FROM rtree_t_geom WHERE id % 3 != 1")
        bounds[np.arange(1, count + 1) % 3 != 1] = np.nan
        check(db, bounds)


def test_where_the_nodes_are_guarded_the_rows_are_inserted(monkeypatch: pytest.MonkeyPatch):
    def refuse(*_):
        raise sqlite3.OperationalError("table rtree_t_geom_node may not be modified")

    monkeypatch.setattr(spatial_index, "_pack_tree", refuse)
    check(*indexed(500, 0))
