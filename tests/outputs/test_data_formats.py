"""GeoJSON and GeoParquet, read back."""

import json

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from atlases import built

import geohex


@pytest.mark.parametrize("grid", ["flat", "h3"])
def test_geojson_is_in_degrees_and_cut_at_180(tmp_path, grid):
    atlas = built("Fiji", grid="h3") if grid == "h3" else built("Fiji")
    geohex.export(atlas, tmp_path, to="geojson")
    for name in atlas.layers:
        collection = json.loads((tmp_path / f"{name}.geojson").read_text("utf-8"))
        assert "crs" not in collection and len(collection["features"]) == len(atlas[name])
        shapes = [shapely.geometry.shape(g) for f in collection["features"] if (g := f["geometry"])]
        west, _, east, _ = shapely.bounds(parts := shapely.get_parts(shapes or None)).T
        assert (west >= -180).all() and (east <= 180).all() and (east - west < 10).all(), name
        if name == "hexes":
            assert (
                len(parts) > len(shapes) and shapely.is_ccw(shapely.get_exterior_ring(parts)).all()
            )
            centres = shapely.points(atlas.hexes[["lon", "lat"]].to_numpy(float))
            assert shapely.intersects(shapes, centres).all()


@pytest.mark.parametrize("grid", ["flat", "h3"])
def test_geojson_keeps_the_hex_on_a_pole_whole(tmp_path, grid):
    geohex.export(built(around=(-90, 0), radius=30, grid=grid), tmp_path, to="geojson")
    hexes = geopandas.read_file(tmp_path / "hexes.geojson")
    ring = shapely.points(np.arange(-175, 180, 10), -89.99)
    assert hexes.is_valid.all() and all(hexes.intersects(point).sum() == 1 for point in ring)


def test_geoparquet_keeps_values_and_the_coordinate_system(cli, campaign, tmp_path):
    assert cli("export", campaign.path, "--to", "geoparquet", "-o", "data")[0] == 0
    hexes = geopandas.read_parquet(tmp_path / "data/hexes.parquet")
    assert hexes.crs == campaign.atlas.hexes.crs
    pd.testing.assert_frame_equal(
        hexes, campaign.atlas.hexes, check_dtype=False, check_column_type=False
    )
    assert len(pd.read_parquet(tmp_path / "data/borders.parquet")) == len(campaign.atlas.borders)
    assert campaign.atlas.record.credits[0] in (tmp_path / "data/CREDITS.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("to", "read"), [("geojson", geopandas.read_file), ("geoparquet", pd.read_parquet)]
)
def test_players_get_no_secrets_nor_those_of_an_older_export(campaign, tmp_path, to, read):
    def words(written):
        return "".join(read(path).to_csv() for path in written["files"][:-1])

    secrets = ("doppelganger", "Wyrm of the Aare", "Door of Nod")
    whole = words(geohex.export(campaign.atlas, tmp_path, to=to))
    written = geohex.export(campaign.atlas, tmp_path, to=to, players=True)
    known = words(written)
    assert all(secret in whole and secret not in known for secret in secrets) and "Bern" in known
    assert not [*tmp_path.glob("my_*")] and not written["warnings"]
