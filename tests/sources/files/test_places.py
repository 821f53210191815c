"""Towns from tables and vector files."""

import json
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from geohex.errors import GeohexError
from geohex.sources.files import table
from geohex.sources.files.numbers import parse_degrees, parse_people
from geohex.sources.files.places import read_places

PLAIN = "name,lat,lon,population\nZürich,47.5,8.25,12500\nSão Paulo,-23.5,-46.75,\n"
EXPECTED = pd.DataFrame(
    {
        "name": pd.Series(["Zürich", "São Paulo"], dtype=object),
        "lon": [8.25, -46.75],
        "lat": [47.5, -23.5],
        "population": [12500, np.nan],
    }
)


def read(folder: Path, text: str, encoding: str = "utf-8") -> pd.DataFrame:
    (folder / "places.csv").write_bytes(text.encode(encoding))
    return read_places(folder / "places.csv")


def assert_expected(places: pd.DataFrame) -> None:
    pd.testing.assert_frame_equal(places[EXPECTED.columns], EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings(encoding: str, line_end: str, tmp_path: Path) -> None:
    assert_expected(read(tmp_path, PLAIN.replace("\n", line_end), encoding))


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nOrt;Breite;Länge;Einwohner\nZürich;47,5;8,25;12.500\nSão Paulo;-23,5;-46,75;\n",
        "X\tY\tTown\tPop.\n8.25\t47.5\tZürich\t12 500\n−46.75\t−23.5\tSão Paulo\tn/a\n",
        "Name, Latitude (°), Longitude (°), People\n"
        'Zürich, 47.5, 8.25, "12,500"\nSão Paulo, -23.5, -46.75',
        "name|lat|lng|pop\nZürich|47°30′N|8°15'0\"E|12.5k\nSão Paulo|23.5 S|W 46 45|\n",
        "WKT,name,pop\nPOINT (8.25 47.5),Zürich,12500.000\nPOINT (313.25 -23.5),São Paulo,\n",
        "x,y,name,lat,lon,pop\n1,2,Zürich,47.5,8.25,12500\n3,4,São Paulo,-23.5,-46.75,\n",
        PLAIN + "Total,24,-38.5,12500\n\nSource: the parish rolls\n",
    ],
)
def test_the_ways_people_write_a_table(text: str, tmp_path: Path) -> None:
    assert_expected(read(tmp_path, text))


def test_rows_are_numbered_as_in_a_spreadsheet(tmp_path: Path) -> None:
    places = read(tmp_path, "My towns, by size\n\n" + PLAIN.replace("\nSão", "\n,,,\nSão"))
    assert_expected(places)
    assert places["row"].tolist() == [4, 6]


def test_kinds_and_absent_columns(tmp_path: Path) -> None:
    places = read(tmp_path, "lat,lon,type\n1,2,City\n3,4,ruin\n5,6,hamlet")
    assert places["kind"].tolist() == ["city", None, "village"]
    assert places["name"].tolist() == [None] * 3
    assert places["population"].isna().all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,lat,lon\nOslo,60,11\nTokyo,139.7,35.7", "row 3: .* swapped"),
        ("name,lat,lon\nOslo,11E,60N", "row 2: lon '60N' is N, not E or W"),
        ("name,y,x\nOslo,6643000,597000", "row 2: .* Give degrees"),
        ("name,lat,lon\nOslo,60,11\nBergen,,", "row 3: lon '' is not a number"),
        ("name,lat,lon,pop\nOslo,60,11,12,500", "row 2 has 5 cells under 4 headings"),
        ("name,lat,lon\nOslo,59,9,10,7", "row 2 has 5 cells"),
        ("name,lat,lon,pop\nOslo,60,11,many", "row 2: pop 'many' is not a number of people"),
        ("name,lat,lon,pop\nOslo,60,11,-5", "row 2: pop '-5'"),
        ("name,lat,lon,kind\nOslo,60,11,ctiy", "row 2: kind 'ctiy' is not city"),
        (
            "name,lat,lon,poplation\nOslo,60,11,5",
            "unknown column poplation. Did you mean population",
        ),
        ("Oslo,60,11", "no columns named lat and lon"),
        ("name,lat,lon\n", "holds no places"),
    ],
)
def test_a_fault_is_reported_with_its_row(text: str, message: str, tmp_path: Path) -> None:
    with pytest.raises(GeohexError, match=message):
        read(tmp_path, text)


def test_too_many_rows(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(table, "MAX_ROWS", 100)
    with pytest.raises(GeohexError, match="the limit is 100"):
        read(tmp_path, PLAIN + "A,1,2,3\n" * 200)


@pytest.mark.parametrize("name", ["a.gpkg", "a.geojson", "a.shp", "a.shp.zip", "a.fgb"])
def test_vector_files_in_any_crs(name: str, tmp_path: Path) -> None:
    points = shapely.points(EXPECTED["lon"], EXPECTED["lat"])
    frame = geopandas.GeoDataFrame(EXPECTED[["name", "population"]], geometry=points, crs=4326)
    frame.to_crs(3857).to_file(tmp_path / name)
    assert_expected(
        read_places(tmp_path / name).sort_values("name", ascending=False, ignore_index=True)
    )


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_spreadsheets(name: str, tmp_path: Path) -> None:
    import pyogrio

    pyogrio.write_dataframe(EXPECTED, tmp_path / name)
    places = read_places(tmp_path / name)
    assert_expected(places)
    assert places["row"].tolist() == [2, 3]


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 10**8), st.sampled_from(["", ",", ".", " ", "'", "\u202f"]))
def test_people_with_any_mark_for_thousands(people: int, mark: str) -> None:
    assert parse_people(f"{people:,}".replace(",", mark), set()) == people


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.floats(-180, 180), st.sampled_from(".,"))
def test_degrees_with_either_decimal_mark(degrees: float, mark: str) -> None:
    assert parse_degrees(repr(degrees).replace(".", mark), "EW") == degrees


def points(path: Path, *properties: dict, kind: str = "Feature") -> Path:
    point = {"type": "Point", "coordinates": [11.4, 47.2]}
    features = [{"type": kind, "properties": one, "geometry": point} for one in properties]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


@pytest.mark.parametrize(
    "properties",
    [
        {"record": {"name": "Aldwick", "rank": "town"}},
        {"a": {"tags": {"name": "Aldwick"}}, "id": "node/1"},
        {"names": {"primary": "Aldwick"}},
        {"tags": '{"name": "Aldwick"}'},
        {"wof:name": "Aldwick"},
        {"name": "Aldwick", "county": {"name": "Wessex"}},
    ],
)
def test_a_name_inside_a_record(properties: dict, tmp_path: Path) -> None:
    assert read_places(points(tmp_path / "a.geojson", properties)).name.tolist() == ["Aldwick"]


def test_names_under_an_unknown_heading_are_not_passed_over(tmp_path: Path) -> None:
    path = tmp_path / "a.geojson"
    with pytest.raises(GeohexError, match="its helynev holds text such as 'Eger'"):
        read_places(points(path, {"helynev": "Eger"}, {"helynev": "Gyula"}))
    assert read_places(points(path, {"helynev": "Eger", "name": ""})).name.tolist() == [None]
    assert (
        "its land holds text"
        in read_places(points(path, *[{"land": "Tyrol"}] * 3)).attrs["notes"][0]
    )


def test_a_feature_that_gdal_would_skip_is_refused(tmp_path: Path) -> None:
    with pytest.raises(GeohexError, match="only 0 of its 1 features"):
        read_places(points(tmp_path / "a.geojson", {}, kind="feature"))


@pytest.mark.parametrize(
    "position", ["representative_latitude,representative_longitude", "reprLat,reprLong"]
)
def test_pleiades_with_its_unlocated_places(position: str, tmp_path: Path) -> None:
    rows = 'A port.,Ostia,41.75,12.29,"POLYGON ((12 41, 13 41, 13 42, 12 41))"\n"Lost, in Latium.",Apiolae,,,'
    (path := tmp_path / "places.csv").write_text(
        f"description,title,{position},bounding_box_wkt\n{rows}"
    )
    places = read_places(path)
    assert places[["name", "lat", "lon"]].to_numpy().tolist() == [["Ostia", 41.75, 12.29]]
    assert "left out 1 of its places" in places.attrs["notes"][0]
