"""The peoples, languages and states of another world."""

import re
from difflib import SequenceMatcher
from itertools import product
from statistics import mean

import pytest
from atlases import island_m, write_dem

import geohex
from geohex.model.cultures import bundled, load_culture
from geohex.model.invented_peoples import BRANCHES, FAMILIES, ZONES, people_called, people_name
from geohex.play.arrival.wording import Names, luck_of
from geohex.sources.earth.history.faiths import faith_called
from geohex.store.migration import migrated_record

SMALL = {"settlement": {"culture_hexes": 4}, "realms": {"capital_spacing_hexes": 2}}


@pytest.fixture(scope="module")
def dem(tmp_path_factory):
    return write_dem(tmp_path_factory.mktemp("isle") / "isle.tif", island_m())


@pytest.fixture(scope="module")
def world(dem):
    return geohex.build(dem=dem, no_earth=True, seed=11, rules=SMALL)


def test_the_names_that_atlases_store_do_not_change_and_are_not_earths():
    names = [people_name(*x) for x in product(range(FAMILIES), ZONES, range(BRANCHES))]
    assert len(set(names)) == 2048 and not set(names) & set(bundled())
    assert (names[0], names[1000], names[-1]) == ("Vathasic", "Mipahan", "Pirevan")


def test_every_family_can_name_a_country_and_has_its_own_worship():
    for family in range(0, FAMILIES, 5):
        culture = load_culture(people_name(family, ZONES[family % 4], 1), {}, 1490)
        names, luck = Names(culture), luck_of(1, "test")
        people = [names.person(luck, ())[0] for _ in range(300)]
        assert len(set(people)) > 270
        assert all(re.fullmatch(r"[A-Z][A-Za-z -]+", name) for name in people)
        assert faith_called(culture.choices("faiths")[0]).house != "shrine"


def test_kindred_languages_are_alike_but_not_the_same():
    def likeness(family, other):
        a, b = (people_called(people_name(n, "dry", i)) for i, n in enumerate((family, other)))
        return mean(
            SequenceMatcher(None, *x).ratio() for x in zip(a.features, b.features, strict=True)
        )

    kin, strangers = (mean(likeness(n, n + step) for n in range(12)) for step in (0, 12))
    assert 0.9 > kin > 1.5 * strangers


def test_a_world_has_its_own_peoples_and_states_whose_pasts_agree(world):
    cultures = set(world.hexes.culture.dropna())
    assert len(cultures) > 2 and all(map(people_called, cultures))
    assert len({people_called(name).family for name in cultures}) < len(cultures)
    keys = {name: geohex.show(world, name)["realm_key"] for name in world.realms.name}
    assert len({key["form"] for key in keys.values()}) > 1
    assert any(key["neighbours"] for key in keys.values())
    for name, key in keys.items():
        assert name == f"{key['form'].title()} of {key['capital']}"
        assert key["ruler"]["name"] and key["ways"]["teaching"] and key["ways"]["succession"]
        assert len(key["past"]) == 2 + len(key["neighbours"])
        for other in key["neighbours"]:
            (shared,) = [event for event in key["past"] if event in keys[other]["past"]]
            assert name in shared["what"] and other in shared["what"]


def test_earths_cultures_stay_a_choice_and_an_older_atlas_keeps_them(dem):
    atlas = geohex.build(
        dem=dem, no_earth=True, seed=11, rules={"settlement": {"peoples": "earth"}}
    )
    assert set(atlas.hexes.culture.dropna()) <= set(bundled())
    rules = migrated_record(vars(atlas.record) | {"rules": {"cultures": {}}}, 2).rules
    assert (rules["settlement"]["peoples"], rules["wilds"]["creatures"]) == ("earth", "fantasy")
