"""Cultures: their files, where they live, and what they give to hamlets."""

import re
from itertools import product

import numpy as np
import pytest
import shapely
from atlases import built, hex_of, land

import geohex
from geohex.core.dice import Dice
from geohex.core.names import fold
from geohex.errors import GeohexError
from geohex.geo.grids.grid import cover, lay_grid, tiling_from
from geohex.model.climate import Climate
from geohex.model.cultures import COMMON, bundled, load_culture
from geohex.model.rules import load_rules
from geohex.model.rules.cultures import OwnCulture
from geohex.pipeline.cultures import local_names
from geohex.sources.earth.history.homelands import cultures_in
from geohex.sources.earth.provinces import provinces_at, provinces_in
from geohex.sources.earth.tables import read_table
from geohex.stages.people.cultures import Cultures, scatter_cultures
from geohex.stages.people.place_names import make_names, patterns_of

KANTO = {"bbox": (138.5, 35, 140.5, 36.7)}


def hamlets_of(atlas):
    return atlas.settlements[atlas.settlements.kind.isin(["authority", "outpost"])]


def names_in(culture, count):
    cultures, zeros = Cultures(np.array([culture], object), {}, 1500), np.zeros(count, int)
    return make_names(cultures, zeros, np.arange(count), zeros, Dice(1))


def test_every_culture_is_whole_and_has_a_homeland():
    rows = read_table("homelands")
    in_towns = {row["culture"] for row in read_table("communities")}
    assert {row["culture"] for row in rows} | in_towns == set(bundled()) - {COMMON} | {""}
    for row in rows:
        assert len(provinces_in(row["parts"]))
        assert int(row["from"] or -501) < int(row["until"] or 1851)
    common = load_culture(COMMON, {}, 1500).lists
    for name in set(bundled()) - {COMMON}:
        lists = load_culture(name, {}, 1500).lists
        OwnCulture(**{key: words for key, words in lists.items() if words and key != "like"})
        own = [key for key in common if common[key] and key not in ("nicknames", "forms")]
        assert not [key for key in own if lists[key] == common[key]], name


def test_names_seldom_repeat_and_are_neither_famous_nor_rude():
    famous = {fold(row["name_today"]) for row in read_table("towns")}
    rude = re.compile(r"fuck|shit|cunt|nigg|piss|wank|twat|slut|whore|nazi")
    for name in set(bundled()) - {COMMON}:
        assert len(set(names_in(name, 100))) >= 75, name
        culture = load_culture(name, {}, 1500)
        stems = set(map("".join, product(*patterns_of(culture, "places")[0])))
        for made in map(fold, stems - set(culture.choices("barred"))):
            assert made not in famous and not rude.search(made), name
    assert "Bradford" not in names_in("English", 20_000)


@pytest.mark.parametrize(
    ("lon", "lat", "by_year"),
    [
        (-1.3, 51.8, {-100: "Celtic", 200: "Roman", 800: "Anglo-Saxon", 1300: "English"}),
        (-4.8, 37.9, {100: "Roman", 1000: "Arab", 1500: "Spanish"}),
        (32.5, 38, {100: "Greek", 1500: "Turkish"}),
        (-83, 40, {1400: "Woodland", 1850: "American Colonial"}),
        (147, -33, {1700: "Aboriginal", 1850: "Australian Colonial"}),
    ],
)
def test_a_land_changes_hands(lon, lat, by_year):
    province = provinces_at(np.array([lon]), np.array([lat]))
    assert {year: cultures_in(province, year, {})[0] for year in by_year} == by_year


def test_hamlets_follow_their_culture_and_keys_tell_of_it():
    atlas = built(**KANTO)
    hamlets, japanese = hamlets_of(atlas), load_culture("Japanese", {}, 1490)
    assert set(land(atlas).culture) == {"Japanese"}
    assert not hamlets.duplicated(["hex_id", "name"]).any()
    near = hamlets[hamlets.structure.isin(japanese.choices("near"))]
    assert len(near) > 10 and not near.duplicated(["hex_id", "structure"]).any()
    assert set(hamlets.faith) <= set(japanese.choices("faiths"))
    one = hamlets.iloc[0]
    told = " ".join(geohex.show(atlas, one.hex_id)["key"]["Built"])
    assert all(words in told for words in (one["head"], one.faith, one.crop, "Culture: Japanese"))
    assert hex_of(geohex.zoom(atlas, one.hex_id), one["name"]).culture == "Japanese"


def test_house_rules_give_names_buildings_and_cultures():
    rules = {
        "cultures": {
            "all": {"places": ["Eastwold", "Westwold"]},
            "Hill Folk": {"like": "Norse", "parts": "JP/Gunma", "faiths": "the Moon"},
        },
        "settlement": {"structures": {"outpost": [["hut"], ["hut"], ["hut"]]}},
        "house": {"moon": {"where": "culture == 'Hill Folk'", "tag": "moonlit"}},
    }
    atlas = geohex.build(**KANTO, rules=rules)
    hamlets = hamlets_of(atlas).merge(atlas.hexes[["hex_id", "culture", "tags"]])
    assert hamlets.name.str.fullmatch(r"(East|West)wold( \d+)?").all()
    assert not hamlets.duplicated(["hex_id", "name"]).any()
    assert set(hamlets[hamlets.kind == "outpost"].structure) == {"hut"}
    theirs = hamlets[hamlets.culture == "Hill Folk"]
    assert (set(theirs.faith), set(theirs.tags)) == ({"the Moon"}, {"moonlit"})


@pytest.mark.parametrize(
    ("culture", "cause"),
    [
        ({"english": {"places": "A"}}, "English"),
        ({"Elves": {"like": "Nors", "parts": "*"}}, "Norse"),
        ({"English": {"places": "A||B"}}, "blank"),
        ({"English": {"places": "Old +*"}}, "first pattern"),
    ],
)
def test_a_faulty_culture_is_refused(culture, cause):
    with pytest.raises(GeohexError, match=cause):
        load_rules({"cultures": culture})


class Rainforest:
    def at(self, lon, lat, height_m):
        return Climate(np.full((len(lon), 12), 26.0), np.full((len(lon), 12), 200.0))


def test_another_world_has_patches_that_suit_it_whatever_the_region():
    tiling = tiling_from({"kind": "flat", "origin": (0, 0), "hex_miles": 20})
    wide, narrow = (
        lay_grid(tiling, cover(tiling, shapely.box(-edge, -edge, edge, edge)), 0) for edge in (6, 2)
    )
    names, fewer = (
        scatter_cultures(g.centres, Rainforest(), tiling.hex_km, load_rules(), Dice(1))
        for g in (wide, narrow)
    )
    assert len(set(names)) >= 3 and "Norse" not in names
    assert (names[:, None] == names[wide.neighbours])[wide.neighbours >= 0].mean() > 0.85
    by_key = dict(zip(wide.keys, names, strict=True))
    assert [by_key[key] for key in narrow.keys] == list(fewer)


@pytest.mark.parametrize(
    ("own", "spelling"),
    [
        ({}, "(Kar|Nak|Ser|Ngul|Yu|Gang|Dri|Tak|Sen|Druk|Kyi|Mar|Ngön|Drak)[a-z]+"),
        ({"places": "Ash+by"}, "Ashby"),
        ({"lands": "Swift"}, "Swift"),
    ],
)
def test_another_worlds_rivers_are_named_in_its_culture(own, spelling):
    rules = load_rules({"cultures": {"Hill Folk": {"like": "Tibetan", "parts": "*", **own}}})
    names = local_names(Rainforest(), 32, rules, Dice(1), np.eye(3), "river")
    assert all(re.fullmatch(spelling, name) for name in names)
