"""The life of a year in keys and journeys: realms, towns' peoples, wares, money and population."""

import json
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest
from atlases import CTV, altered, built, inner, land
from hypothesis import given
from hypothesis import strategies as st

import geohex
from geohex.model.arrival import our_goods
from geohex.model.communities import MAIN, QUARTER, Community, read_peoples, write_peoples
from geohex.outputs.hex_keys import keys_of
from geohex.play.arrival.goods import nearest_source
from geohex.play.keys.key import hex_key
from geohex.play.lookup import find_place
from geohex.play.money import in_coin
from geohex.play.session import Session
from geohex.play.travel.log import tell_route
from geohex.sources.earth.history.polities import usual_polity
from geohex.sources.earth.tables import read_table


def hungary():
    return built(bbox=(18.5, 45.4, 25.8, 50.2), year=1650)


def peru():
    return built(bbox=(-80, -13, -76, -7.5), year=1450)


def words(key, *headings):
    return " ".join(line for x in headings or key["key"] for line in key["key"].get(x, ()))


@cache
def markets(atlas):
    session = Session.of(inner(atlas()))
    rows = np.unique(session.rows_of(session.atlas["settlements"]["hex_id"]))[:60]
    return [hex_key(session, int(row), "summer")["arrival"]["places"][0]["market"] for row in rows]


def test_a_realm_has_its_own_key_and_then_its_capitals(cli):
    key = geohex.show(hungary(), "Transylvania")
    realm = key["realm_key"]
    assert (realm["ruler"]["name"], realm["ruler"]["is_recorded"]) == ("George II Rákóczi", True)
    assert (realm["faith"], realm["overlord"]) == ("Reformed", "Ottoman Empire")
    assert "Habsburg Monarchy" in realm["neighbours"] and "Kronstadt" in words(key, "Realm")
    assert next(iter(key["key"])) == "Realm" and key["settlements"][0]["name"] == realm["capital"]
    assert geohex.show(hungary(), realm["capital"])["realm_key"] is None
    ottomans = geohex.show(hungary(), "Ottoman Empire")["realm_key"]
    assert "Transylvania" in ottomans["vassals"]
    assert "Venice" in [enemy for war in ottomans["wars"] for enemy in war["enemies"]]
    altered(hungary()).write("h.gpkg")
    printed = cli("show", "h.gpkg", "Transylvania")[1]
    assert printed.index("Rákóczi") < printed.index("\nHex ")


def test_the_ruler_and_the_wars_are_those_of_the_date():
    later = geohex.show(hungary(), "Ottoman Empire", date="1690-06-01")["realm_key"]
    assert later["ruler"]["name"] == "Suleiman II"
    assert "Habsburg Monarchy" in [enemy for war in later["wars"] for enemy in war["enemies"]]
    fallen = geohex.show(hungary(), "Transylvania", date="1840-06-01")["realm_key"]
    assert fallen["culture"] == "Hungarian" and fallen["wars"] == []


def test_a_republic_is_given_no_invented_ruler():
    key = geohex.show(built(bbox=(12, 41.5, 13, 42.2), year=-220), "Roman Republic")
    assert key["realm_key"]["ruler"] is None and "two consuls" in words(key, "Realm")


def test_a_generated_realm_has_a_key_that_is_marked_as_invented():
    atlas = built("Sicily", realms="generate")
    row = atlas["realms"].iloc[0]
    key = geohex.show(atlas, row["name"])
    seat = key["settlements"][0]
    assert (row.culture, row.faith) == (seat["culture"], seat["faith"]) and row.coin
    assert not key["realm_key"]["is_recorded"] and "(invented)" in words(key, "Realm")


def test_a_town_has_its_own_people_and_its_realms_governor():
    towns = hungary().settlements.set_index("name")
    assert (*towns.loc["Hermannstadt", ["culture", "faith"]],) == ("German", "Lutheran")
    assert towns[["culture", "faith"]].notna().all(axis=None)
    key = geohex.show(hungary(), "Buda")
    (buda,) = key["arrival"]["places"]
    assert buda["ruler"]["title"] == "pasha" and buda["cleric"]["house"] == "mosque"
    assert all(x in words(key, "Built") for x in ("Jews", "synagogue", "Buda Castle", "Mehmed IV"))
    assert "akçes" in words(key, "Arrival") and "pennies" not in json.dumps(key)
    assert {type(line) for lines in key["key"].values() for line in lines} == {str}


def test_a_hamlet_builds_for_its_own_faith():
    hamlets = built(bbox=(27, 37.5, 30, 39.5), year=1350).settlements.dropna(subset="structure")
    mosques = hamlets.faith[hamlets.structure.str.contains("mosque")]
    assert "Orthodox" in set(hamlets.faith) and len(mosques) and "Orthodox" not in set(mosques)


@given(st.lists(st.sampled_from([x for x in read_table("communities") if x["faith"]]), max_size=5))
def test_peoples_are_read_as_they_were_written(rows):
    peoples = [
        Community(x["standing"], x["name"], x["culture"] or "Greek", x["faith"]) for x in rows
    ]
    assert (
        read_peoples(write_peoples([Community(MAIN, None, "Greek", "Orthodox"), *peoples]))
        == peoples
    )


def test_a_staple_leads_its_market_and_is_found_from_afar():
    key = geohex.show(hungary(), "49.98,20.06")
    assert "salt" in [staple["name"] for staple in key["staples"]]
    assert geohex.show(hungary(), "Kraków")["arrival"]["places"][0]["market"]["goods"][0][
        "is_famed"
    ]
    session = Session.of(inner(hungary()))
    row = find_place(session.atlas, "Kraków").row
    salt, pepper = (nearest_source(session, row, good) for good in ("salt", "pepper"))
    assert salt["miles"] < 25 and salt["hex_id"] == key["hex_id"]
    assert pepper["miles"] > 3000 and pepper["hex_id"] is None and "south" in pepper["bearing"]
    assert nearest_source(session, row, "chicha") is None


@pytest.mark.parametrize("atlas", [hungary, peru])
def test_no_good_leads_a_third_of_the_markets(atlas):
    leads = Counter(market["goods"][0]["name"] for market in markets(atlas) if market["goods"])
    assert leads.total() > 15 and max(leads.values()) < leads.total() / 3


@pytest.mark.parametrize("atlas", [hungary, peru])
def test_a_town_sells_salt_and_something_to_make_bread_of(atlas):
    towns = atlas().settlements.query("kind in ('city', 'town')").nlargest(8, "population")
    for hex_id in towns.hex_id:
        market = geohex.show(atlas(), hex_id)["arrival"]["places"][0]["market"]
        sold = {good["name"] for good in market["goods"]}
        assert "salt" in sold and sold & {"grain", "maize", "potatoes", "roots"}, hex_id


def test_the_marts_of_the_niger_sell_gold_and_the_mossi_are_their_own_people():
    atlas = built(bbox=(-5, 12, 0.3, 17), year=1350)
    for town in ("Djenné", "Timbuktu", "Gao"):
        assert re.search(r"Market[^.]*\bgold at", words(geohex.show(atlas, town), "Arrival"))
    key = geohex.show(atlas, "Mossi kingdoms")
    assert key["realm_key"]["culture"] == key["culture"] == "Mossi"
    assert "toward the Niger, in hex" in words(geohex.show(atlas, "Timbuktu"), "Lasting")


def test_the_highlands_are_not_irish_and_their_rivers_reach_the_sea():
    atlas = built(bbox=(-5, 56.2, -3, 57.7), year=1450)
    key = geohex.show(atlas, "Inverness")
    assert (key["culture"], key["settlements"][0]["culture"]) == ("Scottish Gaelic", "Scots")
    mouths = land(atlas).query("shore == 'sea' and flows_to.isna()", engine="python").hex_id
    assert len(mouths) and all(" to the sea." in words(geohex.show(atlas, x)) for x in mouths)


def test_a_key_tells_a_bridge_once_and_no_mere_respelling_of_a_name():
    assert words(geohex.show(hungary(), "Kraków")).count("the Vistula by a bridge") == 1
    atlas = built(bbox=(25, 44.7, 26, 45.3), year=1650)
    assert "today" not in words(geohex.show(atlas, "Târgoviște"), "Built")


def test_the_summary_counts_every_bridge(cli):
    printed = cli("build", "--bbox", "-1.5,51.2,0.2,52", "--year", 1300, "-o", "a.gpkg")[1]
    bridges = (geohex.open("a.gpkg")["crossings"].kind == "bridge").sum()
    assert bridges > 1 and f" {bridges} bridges" in printed


def test_goods_keep_to_their_climate_and_their_side_of_the_ocean():
    def local(atlas):
        return {x["name"] for market in markets(atlas) for x in market["goods"] if not x["from"]}

    assert "wine" in local(hungary) and not {"olive_oil", "dates", "pepper"} & local(hungary)
    assert "maize" in local(peru)
    assert not re.search("horses|iron|silk|wine|pepper|grain", json.dumps(markets(peru)))
    assert all(good.price > 0 and good.pounds > 0 for good in our_goods().values())


def test_money_boats_and_mounts_fit_the_people_in_a_journey():
    log = geohex.route(peru(), "Chan Chan", "Pachacamac", by="any", prefer="quickest")
    told = "\n".join(tell_route(log)) + words(geohex.show(peru(), "Chan Chan"))
    assert re.search("By (reed boat|balsa sailing raft)", told)
    assert "woven cloths" in told and "Nobody rides" in told
    assert not re.search(r"\bcogs?\b|horse|penn(y|ies)", told)


def test_a_house_rule_gives_every_land_one_money():
    key = geohex.show(hungary(), "Buda", rules={"realms": {"coins": "gp"}})
    assert f"a week's food at {key['arrival']['places'][0]['market']['food']} gp" in words(key)


@given(st.sampled_from([x["culture"] for x in read_table("customs")]), st.integers(1, 50_000))
def test_a_price_in_local_money_is_near_its_worth(culture, days):
    coin = usual_polity(culture, 1500).coin
    number, unit = in_coin(days, coin).split(" ", 1)
    small = coin.food_days / coin.smalls_per_unit
    each = {"day's work": 1, "days' work": 1, coin.small: small, coin.smalls: small}
    each |= {coin.unit: coin.food_days, coin.units: coin.food_days}
    assert int(number.replace(",", "")) * each[unit] == pytest.approx(days, rel=0.2, abs=small)


def test_population_holds_the_settlements_and_the_farmers_and_adds_up():
    atlas = hungary()
    hexes = atlas.hexes.set_index("hex_id")
    listed = sum(
        atlas[layer].groupby("hex_id").population.sum().reindex(hexes.index, fill_value=0)
        for layer in ("settlements", "resources")
    )
    assert (hexes.population >= listed).all()
    totals = hexes.groupby("realm").population.sum().to_dict()
    assert atlas["realms"].set_index("name").population.to_dict() == totals
    # The peopling table gives Hungary 13 to the km² in 1650.
    assert 10 < land(atlas).query("country == 'Hungary'").population.mean() / 897 < 18


def test_the_workings_are_behind_a_flag_and_in_the_json(cli):
    altered(hungary()).write("h.gpkg")
    workings = ("By the rules", "km²", "Dfb", "people today")
    assert not [x for x in workings if x in cli("show", "h.gpkg", "Buda")[1]]
    assert all(x in cli("show", "h.gpkg", "Buda", "--workings")[1] for x in workings)
    assert all(x in words(json.loads(cli("show", "h.gpkg", "Buda", "--json")[1])) for x in workings)
    for asked in (False, True):
        headings = {x for key in keys_of(inner(peru()), workings=asked) for x in key.sections}
        assert ({"Workings", "Odds"} & headings) == ({"Workings", "Odds"} if asked else set())


def test_books_have_realms_and_a_renamed_town_is_not_known_by_its_landmarks(tmp_path):
    built(bbox=(19, 49.4, 21, 50.4), year=1650).write(path := tmp_path / "a.gpkg")
    before = geohex.show(path, "Poland-Lithuania")["realm_key"]["population"]
    quarters = [
        x["name"] for x in geohex.show(path, "Kraków")["town_peoples"] if x["standing"] == QUARTER
    ]
    geohex.edit_place(path, "Kraków", rename="Dragonmount", population=90_000)
    assert geohex.show(path, "Poland-Lithuania")["realm_key"]["population"] > before + 50_000
    close_up = geohex.zoom(path, "Dragonmount")
    for to, name in [("gazetteer", "a.md"), ("web", "a.html")]:
        masters, players = (
            geohex.export(path, tmp_path / name, to=to, players=x)["files"][0].read_text("utf-8")
            for x in (False, True)
        )
        assert "John II Casimir" in masters and "John II Casimir" in players
        assert "Wawel" in masters and "people live in its lands" in masters
        assert quarters and not [x for x in ("Wawel", "people live in", *quarters) if x in players]
        assert "a castle" in players
        geohex.export(close_up, tmp_path / name, to=to, players=True)
        assert "Wawel" not in (tmp_path / name).read_text("utf-8")


def test_a_renamed_realm_keeps_its_ruler_vassals_and_wars_under_the_new_name(tmp_path):
    built(bbox=(1.8, 50, 4.6, 51.4), year=1300).write(path := tmp_path / "a.gpkg")
    geohex.edit_war(path, "France", "Holy Roman Empire", start=True, date="1300-01-01")
    before = {x: geohex.show(path, x)["realm_key"] for x in ("France", "Flanders")}
    for old, new in (("France", "Gaul"), ("Gaul", "Old France")):
        geohex.edit_realm(path, old, rename=new)
    liege, vassal = (geohex.show(path, x)["realm_key"] for x in ("Old France", "Flanders"))
    for part in ("ruler", "coin", "vassals", "wars"):
        assert str(liege[part]).replace("Old France", "France") == str(before["France"][part])
    assert vassal["overlord"] == "Old France"
    assert [war["enemies"] for war in vassal["wars"]] == [["Old France"]]
    geohex.export(path, book := tmp_path / "a.md", to="gazetteer", players=True)
    assert set(re.findall(r"(?:Old )*France", book.read_text("utf-8"))) == {"Old France"}
    for _ in range(2):
        geohex.undo(path)
    assert geohex.show(path, "Flanders")["realm_key"] == before["Flanders"]


def test_a_renamed_generated_realm_keeps_its_ruler_and_its_past(tmp_path):
    built("Sicily", realms="generate").write(path := tmp_path / "a.gpkg")
    before = geohex.show(path, name := geohex.open(path).realms.name[0])["realm_key"]
    geohex.edit_realm(path, name, rename="Grimland")
    geohex.edit_realm(path, "Grimland", capital="Messina")
    after = geohex.show(path, "Grimland")["realm_key"]
    assert before["past"] and after["capital"] == "Messina"
    for part in ("ruler", "past"):
        assert str(after[part]).replace("Grimland", name) == str(before[part])


def test_a_close_up_has_the_people_and_the_landmarks_of_its_atlas():
    far, near = (geohex.show(x, "Buda") for x in (hungary(), geohex.zoom(hungary(), "Buda")))
    for part in ("ruler", "cleric", "people", "lodging"):
        assert near["arrival"]["places"][0][part] == far["arrival"]["places"][0][part]
    for part in ("town_landmarks", "town_peoples", "realm_ruler", "coin"):
        assert near[part] == far[part] and far[part]


def test_a_close_up_has_the_people_of_the_partys_day_and_not_the_dead(tmp_path):
    built(bbox=(19, 49.4, 21, 50.4), year=1650).write(path := tmp_path / "a.gpkg")
    geohex.party(path, at="Kraków", date="1655-03-01")
    for where in ("Kraków", "Poland-Lithuania"):
        geohex.edit_person(path, "ruler", at=where, kill=True)
    geohex.zoom(path, "Kraków", levels=1).write(close := tmp_path / "z.gpkg")
    far, near = (geohex.show(x, "Kraków") for x in (path, close))
    for part in ("ruler", "cleric", "people"):
        assert near["arrival"]["places"][0][part] == far["arrival"]["places"][0][part]
    assert near["realm_ruler"] == far["realm_ruler"] and not far["realm_ruler"]["is_recorded"]


def test_an_atlas_without_the_new_columns_still_has_its_keys():
    layers = dict(hungary().layers)
    lacking = {"hexes": ["population"], "settlements": ["culture", "peoples"]}
    for name, columns in (lacking | {"realms": ["culture", "faith", "coin", "population"]}).items():
        layers[name] = layers[name].assign(**dict.fromkeys(columns))
    places = layers["settlements"]
    layers["settlements"] = places.assign(faith=places.faith.mask(places.kind.isin(CTV)))
    key = geohex.show(altered(hungary(), layers=layers), "Transylvania")
    assert key["realm_key"]["population"] is None and "Rákóczi" in words(key)
    assert (
        "None" not in words(key, "Realm", "Built", "Arrival")
        and key["arrival"]["places"][0]["market"]["goods"]
    )
