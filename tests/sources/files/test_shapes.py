"""Roads and areas from vector files."""

from pathlib import Path

import geopandas
import pytest
import shapely

from geohex.errors import GeohexError
from geohex.sources.files.shapes import read_area, read_lines

ROAD = shapely.LineString([(11, 47), (11.5, 46.5)])
FIELD = shapely.box(10, 46, 12, 48)


def save(path: Path, *shapes: object, crs: int = 4326, layer: str | None = None) -> Path:
    geopandas.GeoSeries(shapes, crs=4326).to_crs(crs).to_file(path, layer=layer)
    return path


@pytest.mark.parametrize(
    ("name", "crs"), [("a.gpkg", 32632), ("a.shp", 3035), ("a.geojson", 4326), ("a.kml", 4326)]
)
def test_lines_come_singly_and_in_degrees(name: str, crs: int, tmp_path: Path) -> None:
    lines = read_lines(save(tmp_path / name, shapely.MultiLineString([ROAD, ROAD]), ROAD, crs=crs))
    assert shapely.equals_exact(lines, ROAD, 1e-6).tolist() == [True] * 3


def test_geojson_saved_by_windows_and_wkt_in_a_table(tmp_path: Path) -> None:
    (tmp_path / "a.geojson").write_text(shapely.to_geojson(ROAD), encoding="utf-16")
    (tmp_path / "a.csv").write_text(f"Roads\nname;WKT\nVia;{ROAD.wkt}\n")
    assert (
        list(read_lines(tmp_path / "a.geojson")) == list(read_lines(tmp_path / "a.csv")) == [ROAD]
    )


def test_the_layer_of_the_right_kind_is_found_or_asked_for(tmp_path: Path) -> None:
    path = save(save(tmp_path / "a.gpkg", FIELD, layer="realm"), ROAD, layer="roads")
    assert read_area(path).equals(FIELD)
    save(path, ROAD.reverse(), layer="trails")
    with pytest.raises(GeohexError, match=r"roads, trails.*\|layername=roads"):
        read_lines(path)
    assert list(read_lines(f"{path}|layername=trails")) == [ROAD.reverse()]


def test_an_area_is_mended_and_joined(tmp_path: Path) -> None:
    bow_tie = shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])
    area = read_area(save(tmp_path / "a.geojson", bow_tie, FIELD, FIELD, None, ROAD))
    assert area.is_valid
    assert area.area == pytest.approx(6)


@pytest.mark.parametrize("crs", [4326, 32760])
def test_an_area_across_180_is_split_there(crs: int, tmp_path: Path) -> None:
    area = read_area(save(tmp_path / "a.gpkg", shapely.box(178, -18, 181, -16), crs=crs))
    halves = shapely.box(178, -18, 180, -16) | shapely.box(-180, -18, -179, -16)
    assert (area ^ halves).area < 1e-6


@pytest.mark.parametrize("box", [(-180, -90, 180, -60), (-170, 0, 170, 10), (-130, 20, 60, 50)])
def test_a_wide_box_in_degrees_stays_as_drawn(box: tuple, tmp_path: Path) -> None:
    assert read_area(save(tmp_path / "a.geojson", shapely.box(*box))).equals(shapely.box(*box))


@pytest.mark.parametrize(
    ("right", "wrong"), [("11.5", '"11.5"'), ("11.5", "null"), ("Line", "Lien")]
)
def test_a_broken_feature_is_not_passed_over(right: str, wrong: str, tmp_path: Path) -> None:
    path = save(tmp_path / "a.geojson", ROAD, ROAD)
    path.write_text(wrong.join(path.read_text().rsplit(right, 1)))
    with pytest.raises(GeohexError, match="feature 2: its shape cannot be read"):
        read_lines(path)


def test_files_that_cannot_serve(tmp_path: Path) -> None:
    (tmp_path / "junk.gpkg").write_text("junk")
    save(tmp_path / "bare.shp", FIELD, crs=32632).with_suffix(".prj").unlink()
    for path, message in [
        (tmp_path / "absent.gpkg", "no such file"),
        (tmp_path / "junk.gpkg", "cannot be read as a vector file"),
        (tmp_path / "bare.shp", "with its CRS"),
        (save(tmp_path / "road.geojson", ROAD), "no polygons, only LineString"),
        (save(tmp_path / "swapped.geojson", shapely.box(35, 139, 36, 140)), "longitude first"),
    ]:
        with pytest.raises(GeohexError, match=message):
            read_area(path)
