"""Time passing: troubles, lives, wars, news, the table's deeds, and trade."""

import json
import re
import shutil
from collections import Counter
from functools import cache
from itertools import pairwise

import pandas as pd
import pytest
from atlases import append_rows, built, inner
from hypothesis import given, settings
from hypothesis import strategies as st

import geohex
from geohex.errors import GeohexError
from geohex.model.arrival import groups, our_tables
from geohex.play.arrival import cast, sites
from geohex.play.arrival.setting import setting_of
from geohex.play.campaign.calendar import parse_date
from geohex.play.campaign.stalls import stalls_at
from geohex.play.keys.key import key_in
from geohex.play.lookup import find_place
from geohex.play.session import Session
from geohex.play.times.earshot import chief_place
from geohex.play.times.events import side_name
from geohex.play.times.haunts import haunt
from geohex.play.times.news import hear, heard_in, told
from geohex.play.times.spells import Spells
from geohex.play.times.spread import days_from, sicknesses
from geohex.play.times.wars import War
from geohex.play.travel.party import JourneyState, Party

AT_WAR = "1659-10-01"
"""The Ottomans fought Transylvania from 1658 to 1662."""


def hungary():
    return built(bbox=(19.5, 45.8, 24.5, 48.6), year=1650)


@cache
def world():
    return Session.of(inner(hungary()))


def row_of(name):
    return find_place(world().atlas, name).row


def key(name, date, session=None):
    session = session or world()
    return key_in(session, find_place(session.atlas, name), date=date)


def town(name, date, session=None):
    return key(name, date, session)["arrival"]["places"][0]


@pytest.fixture(scope="module")
def placed(tmp_path_factory):
    hungary().write(path := tmp_path_factory.mktemp("times") / "a.gpkg")
    geohex.party(path, at="Debrecen", date="1650-06-01")
    return path


@pytest.fixture
def path(placed, tmp_path):
    return shutil.copy(placed, tmp_path / "a.gpkg")


@given(st.integers(-900_000, 900_000), st.integers(30, 9000))
def test_spells_fill_all_time_without_overlap(date, mean):
    spells = Spells(world(), "anything", mean)
    spell = spells.at(date)
    assert spell.begins <= date < spell.ends == spells.numbered(spell.number + 1).begins
    assert mean / 2 - 1 <= spell.ends - spell.begins <= 1.5 * mean + 1


def test_a_trouble_runs_its_course_and_another_follows():
    first = town("Debrecen", "1650-06-01")["course"]
    stages = [town("Debrecen", first[x])["course"] for x in ("begins", "comes_to_a_head", "ends")]
    assert [x["stage"] for x in stages] == ["brewing", "at its head", "over"]
    assert {x["cause"] for x in stages} == {first["cause"]}
    assert town("Debrecen", first["ends"])["trouble"] is None
    later = [town("Debrecen", f"{year}-06-01")["course"] for year in range(1651, 1671)]
    assert len({x["cause"] for x in later}) == 20 and any(x["is_sequel"] for x in later)
    tables = our_tables()
    assert {*tables["troubles"], "any"} == {*tables["courses"]} == {*groups("leaves"), "any"}
    assert all(words.count(" / ") == 3 for _, _, words in tables["courses"].values())


def test_people_age_and_are_succeeded_unless_time_is_switched_off():
    now, soon, late = (town("Debrecen", f"{year}-06-01") for year in (1650, 1652, 1750))
    pairs = zip([now["ruler"], *now["people"]], [soon["ruler"], *soon["people"]], strict=True)
    assert {b["age"] - a["age"] for a, b in pairs if a["name"] == b["name"]} == {2}
    assert not {x["name"] for x in now["people"]} & {x["name"] for x in late["people"]}
    assert now["ruler"]["name"] != late["ruler"]["name"] and now["rumours"] != soon["rumours"]
    assert all(20 <= x["age"] <= 80 for x in late["people"])
    still = Session.of(world().atlas, rules={"campaign": {"time": False}})
    for part in ("ruler", "people", "course", "rumours"):
        assert town("Debrecen", "1750-06-01", still)[part] == now[part]
    assert not heard_in(still, row_of("Debrecen"), parse_date("1659-01-01"), parse_date(AT_WAR))


def test_a_band_moves_and_is_in_one_hex_at_a_time():
    setting, start = world().once(setting_of), parse_date("1650-06-01")
    homes = setting.has_hideout.nonzero()[0].tolist()
    for date in (start + 1000, start + 2000):
        haunts = [haunt(setting, home, date) for home in homes]
        assert haunts != homes and len(set(haunts)) == len(homes)
        assert [x for x in range(len(world().keys)) if sites.hideout(setting, x, date)] == sorted(
            haunts
        )


def test_a_war_on_record_wastes_its_frontier_and_food_and_tax_follow():
    def year(date):
        return geohex.economy(hungary(), "Nagyvárad", date=date)

    wartime = [year(f"{x}-12-01") for x in range(1658, 1662)]
    assert {x["state"] for x in year("1652-12-01")["resources"]} == {"sound"}
    assert {"disrupted", "razed"} <= {x["state"] for told in wartime for x in told["resources"]}
    assert any(told["refugees"] for told in wartime)
    plight = key("Nagyvárad", AT_WAR)["arrival"]["plight"]
    assert plight["war"]["sides"] == [["Ottoman Empire"], ["Transylvania"]]
    peace = Session.of(
        world().atlas, rules={"times": {"razed_chance": 0.0, "disrupted_chance": 0.0}}
    )
    foods = [town("Nagyvárad", AT_WAR, x)["market"]["food"] for x in (peace, world())]
    assert foods[0] < foods[1]


def test_neighbours_that_are_not_on_record_go_to_war_and_make_peace():
    atlas = built("Alps", realms="generate")
    realm = atlas.frontiers.dropna().realm.iloc[0]
    session = Session.of(inner(atlas))
    wars = [key(realm, f"{year}-06-01", session)["realm_key"]["wars"] for year in range(1490, 1510)]
    assert not all(wars) and {war["evidence"] for some in wars for war in some} == {"invented"}


def test_sickness_keeps_to_the_roads_and_takes_time():
    first, last = parse_date("1650-01-01"), parse_date("1690-01-01")
    stays = [
        (x, row)
        for row in range(0, len(world().keys), 3)
        for x in sicknesses(world(), row, first, last)
    ]
    worst = Counter(x.outbreak for x, _ in stays).most_common(1)[0][0]
    reached = sorted((x.begins, row) for x, row in stays if x.outbreak == worst)
    assert len(reached) > 5 and reached[-1][0] - reached[0][0] > 20
    assert all(world().hexes[row]["has_road"] for _, row in reached[1:])


def test_news_takes_the_days_of_the_way_and_only_far_news_is_false():
    here, first, last = row_of("Debrecen"), parse_date("1658-01-01"), parse_date("1662-01-01")
    heard = heard_in(world(), here, first, last)
    items, days = [told(world(), x) for x in heard], days_from(world(), here)
    for x, item in zip(heard, items, strict=True):
        way = days[x.event.place.row] + x.event.delay_days
        assert way <= x.date - x.event.date < way + 1 and (way > 0 or item["is_true"])
    assert 0.03 < sum(not x["is_true"] for x in items) / len(items) < 0.4
    texts = Counter(x["text"] for x in items)
    assert len(texts) > 150 and texts.most_common(1)[0][1] <= 3
    assert not re.search(r"[{}|]|\dd\d|None|  | / ", "".join(texts))
    part = geohex.news(hungary(), "Debrecen", since="1659-03-01", date=AT_WAR)["news"]
    assert part == [x for x in items if "1659-03-01" <= x["date"] <= AT_WAR]


def test_a_wait_is_one_page_and_one_step_and_the_players_are_not_told_what_is_false(path, cli):
    rules = {"times": {"garbled_per_day": 1.0, "most_garbled": 1.0}}
    waited = geohex.wait(path, days=90, rules=rules)
    false = [x["text"] for x in waited["news"] if not x["is_true"]]
    assert false and len(waited["lines"]) < 45 and waited["date"] == "1650-08-30"
    assert len({x["text"] for x in waited["news"]}) == len(waited["news"])
    assert "(False.)" in geohex.journal(path)["markdown"]
    players = json.dumps([geohex.journal(path, players=True), geohex.news(path, players=True)])
    assert json.dumps(false[0])[1:-1] in players and not re.search("(?i)\\(false|is_true", players)
    assert "False" not in cli("news", path, "--players")[1]
    geohex.undo(path)
    assert geohex.party(path)["parties"][0]["date"] == "1650-06-01"


def test_a_secret_town_is_in_no_news(path):
    def heard():
        return str(
            geohex.news(path, "Debrecen", since="1650-01-01", date="1655-01-01", players=True)
        )

    assert "Nagyvárad" in heard()
    geohex.edit_place(path, "Nagyvárad", secret=True)
    assert "Nagyvárad" not in heard()


def test_one_person_is_killed_renamed_or_rewritten_from_a_date_and_it_can_be_undone(path):
    def now(date="1650-06-12"):
        return geohex.show(path, "Debrecen", date=date)["arrival"]["places"][0]

    before, eve = now(), now("1650-06-09")
    victim, other = before["ruler"]["name"], before["people"][2]["name"]
    assert not geohex.edit_person(path, victim, kill=True, date="1650-06-10")["rebuilt"]
    geohex.edit_person(path, other, rename="Old Tom", text="Hushword", date="1650-06-10")
    after = now()
    assert after["ruler"]["name"] != victim and now("1650-06-09") == eve
    assert (after["people"][2]["name"], after["people"][2]["text"]) == ("Old Tom", "Hushword")
    assert after["market"] == before["market"] and after["cleric"] == before["cleric"]
    far = [geohex.news(path, "Nagyvárad", date=x)["news"] for x in ("1650-06-10", "1650-06-20")]
    assert [any(after["ruler"]["name"] in x["text"] for x in news) for news in far] == [False, True]
    geohex.edit_person(path, "Old Tom", at="Debrecen", rename="Tom, the Old", date="1650-06-11")
    geohex.edit_person(path, "Tom, the Old", at="Debrecen", rename="Tom", date="1650-06-12")
    assert now()["people"][2]["name"] == "Tom"
    for _ in range(4):
        geohex.undo(path)
    assert now() == before
    with pytest.raises(GeohexError, match="Nobody is called"):
        geohex.edit_person(path, "Old Tom", at="Debrecen", kill=True)


def test_a_sovereign_dies_a_trouble_is_settled_and_wars_begin_and_end(path):
    geohex.edit_person(path, "George II Rákóczi", kill=True, text="Hushword")
    geohex.edit_trouble(path, "Debrecen", settle=True, text="The party paid.")
    geohex.edit_war(path, "Transylvania", "Habsburg Monarchy", start=True)
    geohex.edit_war(path, "Transylvania", "Ottoman Empire", end=True, date="1659-01-01")
    realm = geohex.show(path, "Transylvania", date=AT_WAR)["realm_key"]
    assert [war["enemies"] for war in realm["wars"]] == [["Habsburg Monarchy"]]
    assert not geohex.show(path, "Transylvania")["realm_ruler"]["is_recorded"]
    place = geohex.show(path, "Debrecen")["arrival"]["places"][0]
    assert place["trouble"] is None and place["course"]["end"] == "The party paid."
    heard = " ".join(x["text"] for x in geohex.news(path, date="1650-07-01")["news"])
    assert (
        "Rákóczi" in heard and "Habsburg" in heard and not re.search("Hushword|party paid", heard)
    )
    with pytest.raises(GeohexError, match="at war already"):
        geohex.edit_war(path, "Habsburg Monarchy", "Transylvania", start=True)


def test_a_cleared_hideout_is_empty_and_in_time_has_another_band(path):
    setting = world().once(setting_of)
    home = int(setting.has_hideout.nonzero()[0][0])
    old = sites.band(setting, home, parse_date("1650-06-01"))
    geohex.edit_site(path, f"{old['leader']}'s band", clear=True)
    setting = Session.of(inner(path)).once(setting_of)
    empty, new = (sites.band(setting, home, parse_date(x)) for x in ("1651-05-01", "1653-07-01"))
    assert (
        empty["cleared"] == "1650-06-01" and not new["cleared"] and new["leader"] != old["leader"]
    )


def test_a_broken_band_has_left_the_plan_of_its_hideout(path):
    rumours = (
        x for year in range(1650, 1660) for x in town("Debrecen", f"{year}-06-01")["rumours"]
    )
    name = next(x["name"] for x in rumours if x["kind"] == "hideout")
    leader = name.removesuffix("'s band")
    assert leader in geohex.plan(path, name).rooms.secret.dropna().sum()
    geohex.edit_site(path, name, clear=True)
    assert not re.search(f"{leader}|Treasure", geohex.plan(path, name).rooms.secret.dropna().sum())


@pytest.mark.parametrize(
    ("kind", "details"), [("war", '{"sides": 5}'), ("person", '{"name": 5}'), ("war", "peace")]
)
def test_a_damaged_deed_is_named_by_its_row(path, kind, details):
    row = {"date": "1650-01-01", "kind": kind, "subject": "x", "details": details}
    append_rows(path, "my_deeds", pd.DataFrame([row]))
    with pytest.raises(GeohexError, match=r"my_deeds row \d+: "):
        geohex.show(path, "Debrecen")


def test_a_title_names_someone_where_the_party_is_and_the_dead_do_nothing_more(path):
    ruler = town("Debrecen", "1650-06-01")["ruler"]["name"]
    geohex.edit_person(path, "ruler", kill=True)
    assert geohex.open(path).my_deeds.text.iloc[-1] == f"{ruler} (Debrecen) is killed."
    heard = geohex.news(path, "Debrecen", since="1650-01-01", date="1659-01-01")["news"]
    assert len(heard) > 100 and not any("the late " in x["text"] for x in heard)


def test_the_start_of_a_story_is_not_told_after_its_end():
    row = row_of("Debrecen")
    year = heard_in(world(), row, parse_date("1650-01-01"), parse_date("1652-01-01"))
    end = next(x for x in year if x.event.id.endswith("ends") and x.event.place.row == row)
    head = next(x for x in year if x.event.id == end.event.follows[-1])
    progress = JourneyState(end.date, aim=None, stores=None)
    first = told(world(), end)
    while first not in (items := hear(world(), row, end.date, progress, 1)):
        assert items
    assert told(world(), head) not in hear(world(), row, end.date, progress, 99)


@pytest.mark.parametrize(
    ("sides", "others", "names"),
    [
        ((("England",), ()), (None, "the King against Parliament"), ["the King", "Parliament"]),
        (
            (("Protectorate of Ur",), ("Venice",)),
            (None, None),
            ["the Protectorate of Ur", "Venice"],
        ),
    ],
)
def test_the_sides_of_a_war_are_named(sides, others, names):
    war = War("", "", "war", sides, others, 0, 1, "recorded")
    assert [side_name(war, side) for side in (0, 1)] == names


def test_few_of_a_towns_people_are_of_a_minority():
    places = hungary().settlements
    mixed = places[places.peoples.str.contains("minority", na=False)]
    casts = [cast.cast_of(world(), world().row_of(x), 0) for x in mixed.hex_id]
    folk = [x.person(role, 0)["of"] for x in casts for role in x.folk[2:]]
    assert len(folk) > 12 and 0 < sum(map(bool, folk)) < 0.4 * len(folk)


def test_people_who_were_met_outlast_other_dice_and_a_later_year(path, monkeypatch):
    def names(where):
        place = geohex.show(path, where)["arrival"]["places"][0]
        return [x["name"] for x in (place["ruler"], *place["people"])], place["people"][0]["wants"]

    met, unmet = names("Debrecen"), names("Szeged")
    geohex.rebuild(path, year=1700).write(path)
    assert geohex.show(path, "Szeged")["realm"] == "Habsburg Monarchy"
    assert names("Debrecen") == met
    later = geohex.show(path, "Debrecen", date="1700-06-01")["arrival"]["places"][0]
    assert later["ruler"]["name"] != met[0][0]
    geohex.undo(path)
    usual = cast.teller_of_place
    monkeypatch.setattr(
        cast, "teller_of_place", lambda s, row, n, *more: usual(s, row, n + 9, *more)
    )
    assert names("Debrecen") == met and names("Szeged") != unmet


def test_travellers_have_homes_soldiers_are_out_and_nothing_comes_twice_in_a_week():
    ends = [("Szeged", "Kolozsvár"), ("Eger", "Gyulafehérvár"), ("Debrecen", "Szeged")]
    logs = [geohex.route(hungary(), *pair, date=AT_WAR) for pair in ends]
    met = [
        [(d["day"], x["encounter"]) for d in log["days"] for x in d["moves"] if x.get("encounter")]
        for log in logs
    ]
    for one in met:
        rows = sorted((x["row"], day) for day, x in one if x["row"] != "war")
        assert all(a[0] != b[0] or b[1] - a[1] >= 7 for a, b in pairwise(rows))
    people = [x for one in met for _, x in one if x["kind"] == "people" and x["row"] != "outlaws"]
    places = set(zip(hungary().settlements.hex_id, hungary().settlements.name, strict=True))
    assert len(people) > 8 and "war" in {x["row"] for x in people}
    assert all((x["traveller"]["hex_id"], x["traveller"]["from"]) in places for x in people)
    assert any(x["traveller"]["news"] for x in people) and all(
        any(d["news"] for d in log["days"]) for log in logs
    )


def test_outlaws_are_the_band_of_a_hideout_nearby():
    table = {"replace": True, "outlaws": [1, "", "outlaws, lying in wait"]}
    log = geohex.route(hungary(), "Szeged", "Kolozsvár", rules={"tables": {"people": table}})
    met = [
        (d["date"], x["encounter"]) for d in log["days"] for x in d["moves"] if x.get("encounter")
    ]
    bands = [(date, x) for date, x in met if x["kind"] == "people"]
    assert bands
    for date, x in bands:
        assert key(x["hideout"], date)["arrival"]["hideout"]["leader"] in x["what"]


@cache
def stalls(name, date="1650-06-01"):
    return stalls_at(world(), chief_place(world(), row_of(name)), Party(), parse_date(date))


@settings(max_examples=300)
@given(
    st.sampled_from(["Debrecen", "Szeged", "Eger"]),
    st.integers(0, 999),
    st.lists(st.integers(-400, 400), max_size=6),
)
def test_no_round_trip_in_one_market_pays(name, number, deals):
    stall, gain = [*stalls(name).values()][number % len(stalls(name))], 0
    for count in filter(None, [*deals, -sum(deals)]):
        gain += -stall.cost(count) if count > 0 else stall.takings(-count)
        stall = stall.after(count)
    assert gain < 0 or not any(deals)


def test_a_staple_is_dearer_with_the_distance_and_hauling_it_pays(path):
    there, here = stalls("Szeged"), stalls("Kolozsvár")
    name = max(
        (x for x in here if here[x].stock > 10), key=lambda x: there[x].worth / here[x].worth
    )
    geohex.party(path, at="Kolozsvár", by="wagon")
    bought = geohex.trade(path, buy={name: 5})
    assert bought["cargo"] == {name: 5} and bought["money"] == 1200 - here[name].cost(5)
    geohex.party(path, at="Szeged")
    sold = geohex.trade(path, sell=f"{name}=5")
    assert sold["money"] > 1200 and not sold["cargo"]
    paid = [next(x["sell"] for x in sold["prices"] if x["good"] == name)]
    geohex.party(path, date="1650-08-01")
    paid += [next(x["sell"] for x in geohex.trade(path)["prices"] if x["good"] == name)]
    assert paid[0] < paid[1] <= there[name].takings(1)
    assert sold["done"][0] in geohex.journal(path, players=True)["days"][0]["lines"]


def test_a_deal_keeps_within_the_stock_the_purse_and_the_load(path):
    for order, said in (
        ({"buy": "salt=100000"}, "market has only"),
        ({"buy": "gold=9"}, "short"),
        ({"buy": "salt=20"}, "can carry 150"),
        ({"buy": "food=5"}, "8 days at most"),
        ({"sell": "salt"}, "have none"),
        ({"buy": "salt=-1"}, "whole number"),
        ({"buy": "slat=1"}, "Did you mean salt"),
    ):
        with pytest.raises(GeohexError, match=said):
            geohex.trade(path, **order)
    geohex.party(path, people=2)
    told = geohex.trade(path, buy=["horses=3", "salt=20"])
    assert (told["mounts"], told["cargo"]) == ({"horses": 3}, {"salt": 20})
    assert geohex.party(path)["parties"][0]["options"]["by"] == "horse"
    with pytest.raises(GeohexError, match="can carry"):
        geohex.trade(path, sell="horses=3")


def test_a_band_is_found_by_name_where_it_hides_on_the_date_that_is_asked_for():
    setting, date = world().once(setting_of), parse_date(AT_WAR)
    home = next(x for x in setting.has_hideout.nonzero()[0] if haunt(setting, x, date) != x)
    key = geohex.show(hungary(), name := sites.band_name(setting, home, date), date=AT_WAR)
    assert f"{key['arrival']['hideout']['leader']}'s band" == name


def test_a_war_shuts_the_bridge_between_enemies(tmp_path):
    built(bbox=(1.0, 49.3, 5.6, 51.4), year=1300).write(path := tmp_path / "a.gpkg")
    geohex.edit_war(path, "France", "Holy Roman Empire", start=True, date="1300-05-01")

    def crossing(date):
        days = geohex.route(path, "Dinant", "Sedan", date=date)["days"]
        return next(x for day in days for x in day["moves"] if x.get("name") == "Meuse")

    at_peace, at_war = crossing("1300-04-01"), crossing("1300-06-01")
    assert at_peace["crossing"] == at_war["is_shut"] == "bridge" != at_war["crossing"]
