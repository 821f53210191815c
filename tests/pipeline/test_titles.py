"""A title that we chose follows the map. The user's stays as it was given."""

import pytest
from atlases import append_rows

import geohex
from geohex.outputs.players import version_for


@pytest.fixture
def path(tmp_path):
    return tmp_path / "atlas.gpkg"


def title_after(path, place=None, **options):
    geohex.build(place, over=path, **options).write(path)
    return geohex.open(path).record.title


def test_our_title_follows_the_map(path):
    assert title_after(path, "Luxembourg") == "Luxembourg"
    assert title_after(path, "Netherlands", year=1300) == "Luxembourg and Netherlands in 1300"
    assert title_after(path, "Luxembourg", year=None) == "Luxembourg and Netherlands"
    assert geohex.rebuild(path, grow=20).record.title == "Luxembourg, Netherlands and beyond"


def test_a_region_that_holds_the_old_map_gives_it_its_name(path):
    title_after(path, around="Enna", radius=10)
    assert title_after(path, "Sicily") == "Sicily"


def test_the_users_title_stays_as_given(path):
    title = "Syracuse <&> the Deep"
    assert title_after(path, "Malta", title=title, year=1300) == title
    assert title_after(path, "Sicily") == title
    atlas = geohex.rebuild(path)
    far = atlas.hexes.label[atlas.hexes.lat.idxmax()]
    assert "Syracuse" in set(atlas.settlements.name)
    assert version_for(atlas, True, False, far).record.title == title
    assert geohex.build("Malta", over=path, title=None).record.title.endswith("Sicily in 1300")


@pytest.mark.parametrize("region", [{"around": "Paris", "radius": 30}, {"bbox": "2,48.5,3,49.2"}])
@pytest.mark.parametrize("edit", [{"name": "Lutetia"}, {"remove": True}])
def test_our_title_does_not_give_away_a_renamed_or_removed_town(path, region, edit):
    assert "Paris" in title_after(path, **region)
    paris = geohex.open(path).settlements.query("name == 'Paris'")
    append_rows(path, "my_places", paris[["geometry"]].assign(**edit))
    assert "Paris" not in geohex.rebuild(path).record.title


def test_nor_one_that_invented_towns_replace():
    assert "Paris" not in geohex.build(around="Paris", radius=30, places="generate").record.title
