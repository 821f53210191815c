"""What a party finds on arrival: its fit, its variety, its secrets, and house rules for it."""

import json
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest
from atlases import built, island_m, land, write_dem
from pyproj import Geod

import geohex
from geohex.errors import GeohexError
from geohex.geo.sphere import COMPASS
from geohex.model.arrival import TAGS, crop_tag, culture_tag, groups, our_goods, our_tables
from geohex.model.cultures import bundled
from geohex.model.folklore import all_creatures
from geohex.model.hex_tags import tags_at
from geohex.model.rules import load_rules
from geohex.model.rules.arrival import PARTS
from geohex.model.rules.play import check_tags
from geohex.outputs.hex_keys import keys_of
from geohex.outputs.players import without_secrets
from geohex.play.arrival.wording import luck_of, with_dice
from geohex.play.keys.key import hex_key
from geohex.play.session import Session
from geohex.play.travel.encounters import roll_encounter, tell_encounter
from geohex.play.travel.log import tell_route

CLIMATES = {
    "temperate": {"place": "Alps"},
    "desert": {"bbox": (30, 24, 33.5, 27), "year": -300},
    "tropical": {"bbox": (-91, 16, -88, 19), "year": 800},
    "arctic": {"bbox": (21, 67, 29, 69.5)},
}


@cache
def fifty(climate):
    return first_fifty(atlas_in(climate))


def first_fifty(atlas):
    session = Session.of(atlas)
    return [hex_key(session, row, "summer") for row in land(session.atlas).index[:50]]


def atlas_in(climate):
    options = dict(CLIMATES[climate])
    return built(options.pop("place")) if "place" in options else built(**options)


def places(climate):
    return [(key, place) for key in fifty(climate) for place in key["arrival"]["places"]]


@pytest.mark.parametrize("climate", [*CLIMATES, "invented"])
def test_no_sentence_comes_up_in_more_than_three_of_fifty_keys(climate, tmp_path):
    if climate == "invented":
        keys = first_fifty(geohex.build(dem=write_dem(tmp_path / "isle.tif", island_m())))
    else:
        keys = fifty(climate)
    seen = Counter()
    for key in keys:
        rolled = ("Sights", "Arrival", "Secret", "Passing", "Living")
        lines = [x for head in rolled for x in key["key"].get(head, []) if not x.startswith(" ")]
        seen.update({sentence for line in lines for sentence in re.split(r"(?<=\.) ", line)})
        assert not re.search(r"[{}|]|\dd\d|\bNone\b|  |\b[Aa] [aeio]", " ".join(lines))
    assert len(keys) == 50 and len(seen) > 100
    assert seen.most_common(1)[0][1] <= 3, seen.most_common(3)


@pytest.mark.parametrize("climate", CLIMATES)
def test_every_hex_has_a_landmark_and_every_place_all_its_parts(climate):
    for key in fifty(climate):
        assert key["arrival"]["landmark"]
        hamlets = [site for site in key["sites"] if site["kind"] == "enclave"]
        assert len(key["arrival"]["places"]) == len(key["settlements"]) + len(hamlets)
    for _, place in places(climate):
        assert place["ruler"]["name"] and place["lodging"]["what"] and place["trouble"]
        assert len(place["market"]["goods"]) >= 1 and all(x["wants"] for x in place["people"])
        names = [place["ruler"]["name"], *(who["name"] for who in place["people"])]
        assert len(set(names)) == len(names) >= 3
    json.dumps(fifty(climate))


def test_what_is_told_fits_the_land_the_people_and_the_year():
    @cache
    def told(climate):
        # A desert's first fifty hexes hold too few markets to show what is sold there.
        session = Session.of(atlas_in(climate))
        settled = np.unique(session.rows_of(session.atlas["settlements"]["hex_id"]))[:25]
        keys = fifty(climate) + [hex_key(session, row, "summer") for row in settled.tolist()]
        return json.dumps([key["arrival"] for key in keys])

    assert not re.search(r"horses|iron tools|coins|inn |mayor|furs|castle", told("tropical"))
    assert not re.search(r"furs|church|chapel|castle|windmill|khan|frost", told("desert"))
    assert "cacao" in told("tropical") and "furs" in told("arctic") and "camels" in told("desert")
    for key, place in places("temperate"):
        heads = {x["name"]: x["head"] for x in key["settlements"]}
        ruler = place["ruler"]
        assert heads[place["name"]] in (None, f"{ruler['name']}, the {ruler['title']}")


def test_a_rumour_gives_the_true_way_to_a_real_site_and_is_marked_rightly():
    atlas, truths = built("Alps"), Counter()
    session, rows = Session.of(atlas), dict(zip(atlas.hexes.hex_id, atlas.hexes.index, strict=True))
    towns, sites = atlas.settlements.to_crs(4326), atlas.sites.to_crs(4326)
    for key, place in places("temperate")[:40]:
        start = towns[
            (towns.hex_id == key["hex_id"]) & (towns.name == place["name"])
        ].geometry.iloc[0]
        for rumour in place["rumours"]:
            there = hex_key(session, rows[rumour["hex_id"]], "summer")
            end = there["lon"], there["lat"]
            if rumour["kind"] in ("dungeon", "lair"):
                site = sites[(sites.hex_id == rumour["hex_id"]) & (sites.name == rumour["name"])]
                end = site.geometry.iloc[0].coords[0]
            degrees, _, metres = Geod(ellps="WGS84").inv(start.x, start.y, *end)
            assert rumour["miles"] == pytest.approx(metres / 1609.344, rel=0.01, abs=0.1)
            assert abs((45 * COMPASS.index(rumour["bearing"]) - degrees + 180) % 360 - 180) < 23.5
            assert (rumour["says"] in " ".join(there["key"]["Secret"])) == rumour["is_true"]
            assert {name: rumour[name] for name in ("name", "kind", "hex_id", "label")} in key[
                "links"
            ]
            truths[rumour["is_true"]] += 1
    assert truths[True] > truths[False] > 3


def test_prices_follow_the_harvest_and_goods_cost_more_from_afar():
    atlas = built("Alps")
    session, row = Session.of(atlas), int(np.flatnonzero(atlas.hexes.habitation == "city")[0])
    years = [hex_key(session, row, "winter", 365 * year) for year in range(20)]
    food = {
        m["harvest"]: m["food"] for m in (key["arrival"]["places"][0]["market"] for key in years)
    }
    assert food["a rich year"] < food["a fair year"] < food["a lean year"]
    usual = {words: price for price, _, words in our_tables()["goods"].values()}
    ratios = {True: [], False: []}
    for _, place in places("temperate"):
        for good in place["market"]["goods"]:
            ratios[bool(good["from"])].append(good["price"] / usual[good["what"]])
    assert np.mean(ratios[False]) < 1 < np.mean(ratios[True])


def test_a_dungeon_has_as_many_levels_as_its_size_and_is_found_by_name():
    atlas = built("Alps")
    for site in atlas.sites.query("kind == 'dungeon'").itertuples():
        key = geohex.show(atlas, site.name.removeprefix("The "))
        (inside,) = key["arrival"]["dungeons"]
        count = {"three": 3, "five": 5, "nine": 9, "uncounted": 12}[site.size.split()[0]]
        assert key["hex_id"] == site.hex_id and len(inside["levels"]) == count
        assert inside["builder"] and inside["lure"] and all(x["holder"] for x in inside["levels"])
        assert ("shaft" in inside["entrance"]) == (site.form == "an open pit")


def test_a_realm_is_found_by_name():
    atlas = atlas_in("desert")
    realm = atlas.realms.name.iloc[0]
    key = geohex.show(atlas, realm.upper())
    assert key["realm"] == realm and realm in key["took"]


def secrets_of(finds):
    yield from ([finds["ruin"]["secret"]] if finds["ruin"] else [])
    yield from ([finds["hideout"]["plan"], "Hideout"] if finds["hideout"] else [])
    for dungeon in finds["dungeons"]:
        yield from (dungeon["builder"], dungeon["lure"], "Level 1")
    yield from (lair["hoard"] for lair in finds["lairs"])
    for place in finds["places"]:
        yield from (place["trouble"], *(who["wants"] for who in place["people"]))
        yield from (f"Rumour ({str(x['is_true']).lower()})" for x in place["rumours"])


@pytest.mark.parametrize(
    ("to", "name"), [("web", "a.html"), ("gazetteer", "a.md"), ("geojson", "data")]
)
def test_no_secret_is_in_a_players_export(tmp_path, to, name):
    atlas = atlas_in("tropical")
    keys = [
        *fifty("tropical"),
        geohex.show(atlas, atlas.sites.query("kind == 'dungeon'").hex_id.iloc[0]),
    ]
    finds = [key["arrival"] for key in keys]

    def exported(**flags):
        files = geohex.export(atlas, tmp_path / name, to=to, **flags)["files"]
        return "".join(path.read_text("utf-8") for path in files).replace("\\u0027", "'")

    secrets = {secret for found in finds for secret in secrets_of(found)}
    assert {"Hideout", "Level 1", "Rumour (false)"} <= secrets
    labels = [key["label"] for key in keys]
    for players in (exported(players=True), exported(revealed_list=labels)):
        assert not [secret for secret in secrets if secret in players]
        assert to == "geojson" or all(found["landmark"] in players for found in finds)
    if to != "geojson":
        masters = exported()
        assert all(secret in masters for secret in secrets)


def test_a_players_atlas_rolls_nothing_by_itself():
    headings = {x for key in keys_of(without_secrets(atlas_in("arctic"))) for x in key.sections}
    assert not [x for x in headings if x in ("Sights", "Hidden") or x.startswith("At ")]


def test_an_edit_elsewhere_changes_nothing_in_a_revealed_hex_and_text_replaces_ours(tmp_path):
    key, rumour = next(
        (key, rumour)
        for key, place in places("arctic")
        for rumour in place["rumours"]
        if rumour["kind"] == "dungeon" and rumour["miles"] > 50
    )
    atlas_in("arctic").write(path := tmp_path / "a.gpkg")
    geohex.mark(geohex.open(path), key["label"], reveal=True, note="Mine")
    # A city next to a dungeon would drive it out, if nobody had heard of it.
    session = Session.of(geohex.open(path))
    around = [
        session.hexes[row]
        for row in session.neighbours[session.row_of(rumour["hex_id"])]
        if row >= 0
    ]
    at = next(
        x["label"] for x in around if x["habitation"] in ("scattered", "wilderness", "authority")
    )
    geohex.edit_place(path, "Newtown", at=at, population=90_000, text="All mine.")
    after = geohex.show(atlas := geohex.open(path), key["label"])
    assert after["arrival"] == key["arrival"] and next(iter(after["key"])) == "Notes"
    assert "Newtown" not in [x["name"] for x in geohex.show(atlas, "Newtown")["arrival"]["places"]]


def test_each_part_can_be_switched_off_and_leaves_the_rest_alone():
    atlas = built("Alps")
    whole = geohex.show(atlas, "Innsbruck")["arrival"]["places"][0]
    for switch, part in {"rulers": "ruler", "troubles": "trouble", "markets": "market"}.items():
        less = geohex.show(atlas, "Innsbruck", rules={"arrival": {switch: False}})
        assert less["arrival"]["places"][0] == whole | {part: None} | (
            {"course": None} if part == "trouble" else {}
        )
    session = Session.of(atlas, rules={"arrival": dict.fromkeys(PARTS, False)})
    for row in land(atlas).index[:50]:
        key = hex_key(session, row, "summer")
        assert not key["key"].keys() & {"Sights", "Arrival"} and not key["arrival"]["hideout"]


def test_a_table_can_be_replaced_and_its_dice_and_tables_are_rolled():
    tables = {
        "troubles": {"replace": True, "own": [1, "town", "{ruler} owes 3d1x10 {beasts} {odd}"]},
        "beasts": {"one": [1, "", "{geese|geese}"]},
        "landmarks": {"replace": True, "loop": [1, "", "a {landmarks}{landmarks}"]},
    }
    rules = {
        "arrival": {"tables": tables},
        "tables": {"plants": {"replace": True, "x": [1, "", "2d1+1 yews"]}},
    }
    key = geohex.show(built("Alps"), "Munich", rules=rules)
    place = key["arrival"]["places"][0]
    assert place["trouble"] == f"{place['ruler']['name']} owes 30 geese {{odd}}"
    assert key["rolls"]["plants"]["result"] == "3 yews"
    for wrong, said in (
        ({"truobles": {}}, "troubles"),
        ({"wants": {"a": [1, "twon", ""]}}, "town"),
    ):
        with pytest.raises(GeohexError, match=f"Did you mean {said}"):
            load_rules({"arrival": {"tables": wrong}})


def test_our_tables_use_only_known_tags_tables_and_rows():
    cultures, rules = [*map(culture_tag, bundled())], load_rules()
    goods = {x.name: (1, f"{x.famed} {x.sold}", "") for x in our_goods().values()}
    tales = {creature.tradition for creature in all_creatures()}
    crops = map(crop_tag, rules.settlement.crop_needs)
    check_tags(our_tables() | {"trade": goods}, [*TAGS, *cultures, *crops, *tales])
    called = set(re.findall(r"\{(\w+)\}", str(our_tables())))
    assert called <= {*our_tables(), "someone", "ruler", "first", "second", "crop"} | {
        *("day", "place", "what", "who", "role", "heir", "realm", "title", "side", "foe", "mark")
    }
    assert {*groups("ways"), *groups("homes")} <= set(cultures)
    assert {*groups("numbers"), *groups("sizes")} <= {
        *rules.tables["people"],
        *rules.tables["animals"],
    }


def test_dice_in_words_cover_their_range():
    luck = luck_of(1, "test")
    assert {with_dice("1d4+1", luck) for _ in range(200)} == {"2", "3", "4", "5"}
    assert with_dice("a d6, A4d6, 2d1-1, 5d1x1000", luck) == "a d6, A4d6, 1, 5,000"


def test_an_encounter_has_a_number_a_distance_a_mood_and_a_doing():
    session = Session.of(built("Alps"))
    row = int(land(session.atlas).index[100])
    tags = tags_at(session.tags("summer"), row)

    def met(kind, **more):
        return [roll_encounter(session, row, kind, tags | more, (n,)) for n in range(40)]

    for one in met("people") + met("beast"):
        assert one["number"] >= 1 and one["yards"] > 0 and one["mood"] and one["doing"]
        assert one["doing"] in tell_encounter(one) and "yards off" in tell_encounter(one)
    in_fog = max(one["yards"] for one in met("people", fog=np.array([True])))
    assert in_fog <= 30 < max(one["yards"] for one in met("people"))


def test_the_log_names_hamlets_and_tells_the_land_as_the_key_does():
    atlas = built("Alps")
    log = geohex.route(atlas, "Innsbruck", "Geneva")
    session, words = Session.of(atlas), "\n".join(tell_route(log))
    assert "(hamlet)" in words
    for label, land_told in re.findall(
        r"^  (\d{4})  (.+?)(?: \(\w+ going\))?, by road", words, re.M
    )[:12]:
        row = int(np.flatnonzero(atlas.hexes.label == label)[0])
        assert hex_key(session, row, "summer")["key"]["Lasting"][0].startswith(land_told)


def test_a_search_finds_the_ruin_that_the_key_tells_of(tmp_path):
    key = next(key for key in fifty("arctic") if key["arrival"]["ruin"])
    atlas_in("arctic").write(path := tmp_path / "a.gpkg")
    geohex.party(geohex.open(path), at=key["label"])
    sure = {"wayfinding": {"search_chance": 1}}
    log = geohex.route(geohex.open(path), search=True, play=1, rules=sure)
    assert f"{key['arrival']['ruin']['name']} (ruin)" in "\n".join(tell_route(log))


def test_every_rumoured_ruin_and_band_is_found_by_the_name_that_is_told():
    atlas = built("Sicily")
    places = geohex.show(atlas, "Palermo")["arrival"]["places"]
    places += geohex.show(atlas, "Catania")["arrival"]["places"]
    told = [x for place in places for x in place["rumours"] if x["kind"] in ("ruin", "hideout")]
    assert told
    for rumour in told:
        assert rumour["label"] in geohex.show(atlas, rumour["name"].upper())["took"]
    with pytest.raises(geohex.GeohexError, match="No place"):
        geohex.show(atlas, "ruin of Nowhere")
