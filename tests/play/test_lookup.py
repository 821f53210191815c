"""Commands, edits, lists and the browser's search all know the same names."""

import pytest
from atlases import built

import geohex
from geohex.api.atlas import value_of
from geohex.core.names import fold
from geohex.outputs.web.places import places_of
from geohex.play.lookup import find_place


@pytest.fixture(scope="module")
def sicily():
    return value_of(built("Sicily", year=1300))


def test_all_that_the_search_lists_is_found_by_name_and_hex(sicily):
    labels, seen = sicily["hexes"]["label"], set()
    for name, kind, row, *_ in places_of(sicily):
        if kind not in seen:
            seen.add(kind)
            assert find_place(sicily, f"{name}, {labels[row]}").row == row
    assert seen >= {
        "city",
        "hamlet",
        "ruin",
        "hideout",
        "realm",
        "volcano",
        "today's town",
    }


def test_a_river_is_found_as_the_search_finds_it():
    assert geohex.show(built("Alps"), "River Inn")["river_name"] == "Inn"


def test_a_road_and_a_bridge_are_found_by_the_names_on_the_map():
    atlas = built(bbox=(4.4, 50.2, 6, 51), year=1300)
    assert geohex.show(atlas, "Via Belgica")["road_name"] == "Via Belgica"
    bridge, town = (geohex.show(atlas, x)["label"] for x in ("Pont de Jambes", "Namur"))
    assert bridge == town
    assert {"road", "bridge"} <= {kind for _, kind, *_ in places_of(value_of(atlas))}


def test_a_ruin_can_be_zoomed_into_and_listed(sicily, tmp_path):
    name, row = next((x[0], x[2]) for x in places_of(sicily) if x[1] == "ruin")
    label = sicily["hexes"]["label"][row]
    assert geohex.zoom(sicily, f"ruin of {name}", levels=1).record.title.startswith(f"Hex {label}")
    geohex.export(sicily, tmp_path / "book.md", to="gazetteer", revealed_list=[name])
    assert label in (tmp_path / "book.md").read_text(encoding="utf-8")


def test_a_saint_is_a_saint_anywhere_in_a_name():
    assert fold("st edmunds") in fold("Bury St. Edmunds")
    england = built("England")
    assert "Bury St Edmunds" in geohex.show(england, "Bury Saint Edmunds")["took"]
    with pytest.raises(geohex.GeohexError, match=r"Did you mean \w+ St Mary"):
        geohex.show(england, "st mary")


def test_among_namesakes_a_caller_says_which(tmp_path):
    built("Sicily", year=1300).write(path := tmp_path / "a.gpkg")
    one, two, three = (geohex.show(path, town)["label"] for town in ("Enna", "Catania", "Palermo"))
    geohex.edit_place(path, "The Bell", at=one, kind="inn")
    geohex.edit_place(path, f"The Bell, {two}", at=two, kind="shrine")
    assert f'write "The Bell, {one}"' in geohex.show(path, "the bell")["took"]
    for which in (two, "shrine", "37.5,15.1", f"shrine, {two}"):
        assert geohex.show(path, f"The Bell, {which}")["label"] == two
    with pytest.raises(geohex.GeohexError, match=f'Say which, as in "The Bell, {one}"'):
        geohex.edit_place(path, "The Bell", at=three)
    with pytest.raises(geohex.GeohexError, match=f'No The Bell on this map fits "{three}"'):
        geohex.edit_place(path, f"The Bell, {three}", at=one)
    geohex.edit_place(path, f"The Bell, {two}", at=three)
    assert geohex.show(path, "The Bell, shrine")["label"] == three
    assert geohex.show(path, "The Bell, inn")["label"] == one
