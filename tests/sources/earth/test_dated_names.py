"""No modern name of an area, a peak or a lake stands on an old map."""

from atlases import built, inner

from geohex.geo.window import GLOBE
from geohex.model.years import FIRST_YEAR
from geohex.outputs.cartography.surroundings import surroundings_of
from geohex.sources.earth import DATA
from geohex.sources.earth.features import load_falls, load_features, names_in
from geohex.sources.earth.history.notation import succession
from geohex.sources.earth.packing import Polygons
from geohex.sources.earth.tables import read_table


def test_the_table_dates_known_features_once_each_and_in_order():
    known = {
        name for x in ("features", "lakes") for name in Polygons(DATA / f"{x}.zip").columns["name"]
    }
    known |= {row["name"] for x in ("peaks", "falls") for row in read_table(x)}
    rows = read_table("dated_names")
    listed = [name for row in rows for name in row["features"].split("|")]
    assert not set(listed) - known and len(set(listed)) == len(listed)
    for row in rows:
        years = [year for year, _ in succession(row["names"])]
        assert years == sorted(set(years)), row
    assert load_falls(FIRST_YEAR).name.all() and load_features(GLOBE, None).name.all()


def test_a_name_holds_from_its_year():
    today = ["Vancouver Island", "Everest", "Alps", "North European Plain"]
    assert [*names_in(1791, today)] == [None, "Chomolungma", "Alps", None]
    assert names_in(1792, today)[0] == "Vancouver Island"
    assert names_in(1400, ["Lake Victoria"])[0] == "Nalubaale"
    assert [*names_in(None, today)] == [*today[:3], "European Plain"]
    assert [*names_in(1850, ["Ross Sea"], -75), *names_in(None, ["Ross Sea"], -75)] == [
        None,
        "Ross Sea",
    ]


def test_an_old_map_has_the_old_names_and_so_has_what_lies_round_it():
    atlas = inner(built(bbox=(140.2, 41.6, 141.4, 42.6), year=1600))
    assert "Ezo, Japan" in set(atlas["hexes"].named_areas)
    around = surroundings_of(atlas, atlas["hexes"].crs.to_wkt(), (-7e5, -7e5, 7e5, 7e5), 1e5)
    names = {*around.layers["areas"].table["name"]}
    assert "Lama Sea" in names and not {"Hokkaidō", "Sea of Okhotsk", None} & names
