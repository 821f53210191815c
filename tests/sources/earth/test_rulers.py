"""The tables of polities, reigns and wars, checked by machine and against any history book."""

from itertools import pairwise

import pytest

from geohex.model.cultures import bundled
from geohex.model.years import FIRST_YEAR, LAST_YEAR
from geohex.sources.earth.history.faiths import known_faiths
from geohex.sources.earth.history.notation import succession
from geohex.sources.earth.history.polities import polity_of, usual_polity
from geohex.sources.earth.history.realms import realm_in
from geohex.sources.earth.history.reigns import JOINT, REGENT, SOVEREIGN, reigns_of, ruler_of
from geohex.sources.earth.history.towns import name_in
from geohex.sources.earth.history.wars import parties_in, wars_in
from geohex.sources.earth.provinces import provinces_in
from geohex.sources.earth.tables import read_table


def exists(realm, first, last):
    return any(realm_in(realm, year) for year in range(int(first), int(last) + 1))


def realms_and_years():
    for names, years in {(line["names"], line["years"]) for line in read_table("realms")}:
        for year in map(int, years.split("..")):
            year = min(max(year, FIRST_YEAR), LAST_YEAR)
            yield name_in({"names": names}, year), year


def test_every_word_of_a_polity_is_known_and_in_order():
    known = {
        "people": set(bundled()),
        "faith": set(known_faiths()),
        "coin": {row["name"] for row in read_table("coins")},
        "crown": {name for line in read_table("realms") for _, name in succession(line["names"])},
    }
    for row in read_table("polities") + read_table("customs"):
        for column, cell in row.items():
            years, words = zip(*succession(cell), strict=True)
            assert list(years) == sorted(set(years)), row
            assert set(words) - {""} <= known.get(column, set(words)), row
    assert {row["culture"] for row in read_table("customs")} == set(bundled())
    assert len({row["realm"] for row in read_table("polities")}) == len(read_table("polities"))


def test_every_realm_has_a_whole_polity_from_first_to_last():
    for realm, year in realms_and_years():
        polity = polity_of(realm, year)
        assert polity and all(polity[:6]) and polity.coin.smalls_per_unit > 1, (realm, year)
        assert polity.crown != realm


@pytest.mark.parametrize(
    ("realm", "year", "people", "faith", "governor", "unit"),
    [
        ("Ottoman Empire", 1650, "Turkish", "Sunni Muslim", "pasha", "akçe"),
        ("Roman Empire", 100, "Roman", "the Roman gods", "duumvir", "denarius"),
        ("Mali Empire", 1350, "Mande", "Sunni Muslim", "farba", "mithqal of gold dust"),
        ("Inca Empire", 1450, "Andean", "Inti", "tokrikoq", "woven cloth"),
        ("England", 1500, "English", "Catholic", "mayor", "groat"),
        ("England", 1600, "English", "Anglican", "mayor", "shilling"),
    ],
)
def test_well_known_polities(realm, year, people, faith, governor, unit):
    polity = polity_of(realm, year)
    assert (*polity[:2], polity.coin.unit) == (people, faith, unit)
    assert governor in polity.governor.split("|")


def test_a_realm_that_is_not_on_record_has_nothing_but_its_peoples_customs():
    for realm, year in [("Gondor", 1400), ("Ottoman Empire", 1000)]:
        assert (polity_of(realm, year), ruler_of(realm, year)) == (None, None)
    assert usual_polity("Nahua", 1400).coin.small == "cacao bean"
    assert usual_polity("Hill Folk", 1400).coin.unit == "silver penny"


def test_every_reign_is_in_order_and_of_a_realm_of_its_time():
    rows = read_table("reigns")
    assert len(rows) >= 3000
    for row in rows:
        assert 0 <= int(row["to"]) - int(row["from"]) <= 95 and "0" not in (row["from"], row["to"])
        assert exists(row["realm"], row["from"], row["to"]), row
        assert row["name"] and row["title"] and row["sex"] in ("male", "female"), row
        assert row["role"] in ("", JOINT, REGENT), row


@pytest.mark.parametrize("role", [SOVEREIGN, REGENT])
def test_no_realm_has_two_rulers_at_once_unless_they_are_joint(role):
    for realm, year in realms_and_years():
        reigns = [reign for reign in reigns_of(realm, year) if reign.role == role]
        for earlier, later in pairwise(reigns):
            assert earlier.last_year <= later.first_year, (realm, earlier, later)


@pytest.mark.parametrize(
    ("realm", "year", "name", "title", "sex"),
    [
        ("Roman Empire", 100, "Trajan", "emperor", "male"),
        ("Eastern Roman Empire", 395, "Arcadius", "emperor", "male"),
        ("Tang Empire", 700, "Wu Zetian", "empress", "female"),
        ("England", 1066, "William the Conqueror", "king", "male"),
        ("Mongol Empire", 1265, "Kublai Khan", "great khan", "male"),
        ("Golden Horde", 1250, "Batu", "khan", "male"),
        ("Mali Empire", 1324, "Musa I", "mansa", "male"),
        ("Inca Empire", 1450, "Pachacuti", "Sapa Inca", "male"),
        ("New Spain", 1650, "Philip IV", "king", "male"),
    ],
)
def test_well_known_sovereigns(realm, year, name, title, sex):
    assert ruler_of(realm, year)[:3] == (name, title, sex)


def test_a_shogun_governs_in_the_emperors_name():
    assert ruler_of("Japan", 1640).name == "Meishō"
    assert ruler_of("Japan", 1640, REGENT)[:2] == ("Tokugawa Iemitsu", "shogun")


def test_every_war_has_two_sides_of_its_time():
    rows = read_table("wars")
    assert len({row["name"] for row in rows}) == len(rows) >= 600
    for row in rows:
        first, last = int(row["from"]), int(row["to"])
        assert first <= last and row["kind"] in ("war", "civil war", "revolt"), row
        assert not row["parts"] or len(provinces_in(row["parts"])), row
        for realm, years in parties_in(row["side"]) + parties_in(row["other_side"]):
            joined, left = map(int, years.split("..")) if years else (first, last)
            assert first <= joined <= left <= last and exists(realm, joined, left), row
        years = (first, last, *range(first, last))
        war = next(war for year in years for war in wars_in(year) if war.name == row["name"])
        assert not set(war.sides[0].realms) & set(war.sides[1].realms), row


def test_a_realm_is_at_war_only_in_its_own_years():
    def wars_of(realm, year):
        return [war for war in wars_in(year) if any(realm in side.realms for side in war.sides)]

    def enemies(realm, year):
        sides = (side for war in wars_of(realm, year) for side in war.sides)
        return {name for side in sides if realm not in side.realms for name in side.realms}

    assert "Habsburg Monarchy" in enemies("France", 1640) - enemies("France", 1625)
    assert enemies("Ottoman Empire", 1650) == {"Venice"}
    (war,) = wars_of("England", 1470)
    assert (war.name, war.kind) == ("Wars of the Roses", "civil war")
