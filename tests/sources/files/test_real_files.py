"""Places as other programs save them."""

import zipfile

import geopandas
import pytest
import shapely

import geohex
from geohex.errors import GeohexError
from geohex.sources.files.places import read_places
from geohex.sources.files.shapes import read_area

TOWNS = geopandas.GeoDataFrame(
    {"name": ["Ashford", "Brill"], "population": [21_000, 900]},
    geometry=shapely.points([11.4, 11.16], [47.27, 46.67]),
    crs=4326,
)
EXPECTED = [["Ashford", 47.27, 21_000], ["Brill", 46.67, 900]]
BORDER = "<Polygon><outerBoundaryIs><LinearRing><coordinates>10,46 12,46 12,48 10,46</coordinates></LinearRing></outerBoundaryIs></Polygon>"  # noqa: E501


def read(path, text=None):
    if text is not None:
        path.write_text(text)
    return read_places(path)[["name", "lat", "population"]].fillna(0).to_numpy().tolist()


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def kml(path, *folders):
    marks = [[f"<Placemark><name>{n}</name>{shape}</Placemark>" for n, shape in f] for f in folders]
    body = "".join(f"<Folder><name>Layer</name>{''.join(folder)}</Folder>" for folder in marks)
    path.write_text(
        f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>'
    )
    return path


def pin(lat):
    return f"<Point><coordinates>11,{lat},0</coordinates></Point>"


@pytest.mark.parametrize(
    "others", [('"Esh', 'Br"'), ('"Esh', "Br"), ("Esh", '"Br'), ('Esh"', '"Br')]
)
def test_stray_quotes_between_tabs_join_no_rows(others, tmp_path):
    text = (
        "name\talso\tlat\tlon\tpop\nAshford\t{}\t47.27\t11.4\t21000\nBrill\t{}\t46.67\t11.16\t900\n"
    )
    assert read(tmp_path / "a.tsv", text.format(*others)) == EXPECTED


def test_a_stray_quote_between_commas_names_its_row_but_a_long_note_is_read(tmp_path):
    text = (
        'name,lat,lon,pop,note\nAshford,47.27,11.4,21000,"Old,\na, 12{}\nBrill,46.67,11.16,900,\n'
    )
    assert read(tmp_path / "a.csv", text.format('"')) == EXPECTED
    with pytest.raises(GeohexError, match="row 2 runs on"):
        read(tmp_path / "a.csv", text.format(""))


@pytest.mark.parametrize(
    ("sizes", "people"),
    [
        (("3", "1"), 0),
        (("large", "small"), 0),
        (("12.5", "8"), 0),
        (("21000", "90"), 21_000),
        (("21k", ""), 21_000),
    ],
)
def test_a_size_counts_only_if_it_is_people(sizes, people, tmp_path):
    text = "name,lat,lon,size\nAshford,47.27,11.4,{}\nBrill,46.67,11.16,{}\n".format(*sizes)
    assert read(tmp_path / "a.csv", text)[0][2] == people
    assert bool(read_places(tmp_path / "a.csv").attrs["notes"]) == (people == 0)


def test_a_geonames_dump_plain_or_zipped_gives_its_towns_alone(tmp_path):
    row = '1\t{0}\t{0}\t"x\t{1}\t11.4\t{2}\tPPL\tAT\t\t07\t\t\t\t{3}\t\t600\tEurope/Vienna\t2020-01-01\n'
    rows = [("Ashford", 47.27, "P", 21000), ("Horn", 47, "T", 0), ("Brill", 46.67, "P", 900)]
    dump = "".join(row.format(*cells) for cells in rows)
    assert read(tmp_path / "AT.txt", dump) == EXPECTED
    assert read(zipped(tmp_path / "AT.zip", {"readme.txt": "Hello", "AT.txt": dump})) == EXPECTED


@pytest.mark.parametrize("name", ["towns.shp", "towns.gpkg", "towns.geojson"])
def test_a_file_zipped_in_its_folder(name, tmp_path):
    TOWNS.to_file(tmp_path / name)
    files = {f"My maps/{path.name}": path.read_bytes() for path in tmp_path.iterdir()}
    assert read(zipped(tmp_path / "a.zip", files | {f"__MACOSX/._{name}": "junk"})) == EXPECTED


def test_all_folders_of_a_kml_are_read_and_only_pins_are_places(tmp_path):
    path = kml(
        tmp_path / "a.kml",
        [("Ashford", pin(47)), ("Vale", BORDER)],
        [("Brill", pin(46))],
        [("Fen", BORDER)],
    )
    assert read(path) == [["Ashford", 47, 0], ["Brill", 46, 0]]
    assert "left out 1 of its shapes" in read_places(path).attrs["notes"][0]
    assert read_area(path).area == 2


def test_outlines_are_places_in_a_file_with_no_points(tmp_path):
    assert [row[0] for row in read(kml(tmp_path / "a.kml", [("Vale", BORDER)]))] == ["Vale"]


def test_projected_points_are_never_called_swapped(tmp_path):
    TOWNS.set_geometry(shapely.points([10, 10.1], [5, 5.1]), crs=4326).to_crs(32632).to_file(
        tmp_path / "a.gpkg"
    )
    (warning,) = geohex.build(
        bbox=(4.5, 9.5, 5.5, 10.5), places=tmp_path / "a.gpkg"
    ).record.warnings
    assert warning.endswith("row 1, 2: off the map.")
