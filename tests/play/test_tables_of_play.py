"""Each table of parts 7 to 10, and the dice against their exact odds."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from geohex import GeohexError
from geohex.core.dice import Dice
from geohex.model.rules import load_rules
from geohex.model.terms import HOLDINGS
from geohex.play.campaign.calendar import next_season, season_of, short_date
from geohex.play.economy import feed, tax_share, yields
from geohex.play.session import roll
from geohex.play.travel.navigation import help_from, judge
from geohex.play.travel.party import Party, burden, encounter_die, fatigue_change, ford_die, meets
from geohex.stages.travel.qhexes import grade_holdings

RULES = load_rules()
TRAVEL, NAVIGATION, ECONOMY = RULES.travel, RULES.navigation, RULES.economy
PLAIN = Party(people=10, pack_animals=True)


def test_fatigue_by_pace_and_mount():
    assert [fatigue_change(Party("foot"), n, TRAVEL) for n in (1, 2, 3)] == [-1, 0, 1]
    assert [fatigue_change(Party("horse"), n, TRAVEL) for n in (1, 2, 3)] == [-2, -1, 1]


def test_nine_slots_then_three_and_three():
    states = [burden(filled, TRAVEL) for filled in (9, 10, 12, 13)]
    assert states == ["unburdened", "overloaded", "overloaded", "critically overloaded"]


@pytest.mark.parametrize(
    ("changes", "die"),
    [
        ({}, 12),
        ({"pace": 1}, 14),
        ({"evasive": True}, 14),
        ({"people": 9}, 14),
        ({"pack_animals": False}, 14),
        ({"pace": 3}, 10),
        ({"people": 40}, 12),
        ({"people": 41}, 10),
        ({"by": "wagon"}, 10),
        ({"pace": 1, "evasive": True, "people": 1, "pack_animals": False}, 24),
        ({"pace": 3, "people": 41, "by": "wagon"}, 6),
    ],
)
def test_the_encounter_die(changes, die):
    assert encounter_die(replace(PLAIN, **changes), TRAVEL) == die


@pytest.mark.parametrize(
    ("cell", "densities", "of_twelve"),
    [
        ((True, 4, True, True, True), (13, 2), (6, 1)),
        ((False, 2, True, True, True), (11, 4), (6, 2)),
        ((False, 1, False, True, True), (9, 6), (5, 3)),
        ((False, 0, True, True, True), (9, 6), (5, 3)),
        ((False, 0, False, True, True), (7, 8), (4, 4)),
        ((False, 0, False, False, True), (5, 10), (3, 5)),
        ((False, 0, False, False, False), (3, 12), (2, 6)),
    ],
)
def test_densities_and_what_a_d12_meets(cell, densities, of_twelve):
    assert RULES.qhexes.densities[HOLDINGS[grade_holdings(*map(np.array, cell))]] == densities
    met = Counter(meets(rolled, *densities) for rolled in range(1, 13))
    assert (met["people"], met["beast"]) == of_twelve


def test_the_ford_die_by_size_and_water():
    assert [ford_die(2, water, TRAVEL) for water in (-1, 0, 1)] == [3, 4, 6]
    assert [ford_die(3, water, TRAVEL) for water in (-1, 0, 1)] == [6, 8, 10]


@pytest.mark.parametrize("sides", [2, 4, 12])
def test_each_face_is_as_likely_as_another(sides):
    faces = Counter(roll(Dice(1), sides, "test", day, 7) for day in range(2400))
    assert set(faces) == set(range(1, sides + 1))
    assert all(abs(n - 2400 / sides) < 4 * (2400 / sides) ** 0.5 for n in faces.values())


def test_minutes_by_lead():
    rolls = [(16, 1), (12, 1), (9, 1), (4, 3), (3, 3), (3, 4), (3, 8), (3, 12)]
    minutes = [judge(*pair, 0, 0, NAVIGATION)["minutes"] for pair in rolls]
    assert minutes == [5, 5, 10, 20, 30, 45, 60, None]


def test_directions_a_map_and_a_least_time():
    assert [help_from(*aids, NAVIGATION) for aids in product((False, True), repeat=2)] == [
        0,
        2,
        1,
        3,
    ]
    assert judge(1, 1, 3, 0, NAVIGATION)["minutes"] == 5
    assert judge(1, 1, 3, 25, NAVIGATION)["minutes"] == 25
    assert judge(1, 12, 0, 25, NAVIGATION)["minutes"] is None


def test_odd_and_even():
    omens = [judge(*pair, 0, 0, NAVIGATION)["omen"] for pair in ((2, 1), (2, 2), (1, 1), (1, 2))]
    assert omens == ["a small lucky find", "nothing", "a small mishap", "a possible catastrophe"]


def test_harvests_sound_disrupted_and_razed():
    states = np.repeat(np.array(["sound", "disrupted", "razed"], object), 2)
    assert yields(np.tile([1, 2], 3), states, ECONOMY).tolist() == [1, 2, 0, 1, 0, 0]
    assert ECONOMY.people == {"grain": 6000, "fishery": 250, "transhumance": 500}
    assert [len(ECONOMY.seasons_of("grain", lat, None)) for lat in (5, -45, 65)] == [3, 2, 1]
    assert ECONOMY.seasons_of("fishery", 45, 7) == ["spring", "summer", "autumn"]
    assert ECONOMY.seasons_of("transhumance", 45, 7) == ["summer", "autumn"]


def test_scores_stores_and_tax():
    foods = (0, 49, 50, 99, 100, 199, 200, 299, 300)
    assert [feed(food, 100_000, ECONOMY)["score"] for food in foods] == [0, 0, 1, 1, 2, 2, 3, 3, 4]
    assert [feed(food, 10_000, ECONOMY)["store"] for food in (4, 25)] == [0, 15]
    assert [tax_share([score] * 4, ECONOMY) for score in (0, 2, 4)] == [0, 0.8, 1]


def test_seasons_turn_over_south_of_the_equator():
    assert [short_date(next_season("summer", lat, 0)) for lat in (45, -45)] == [
        "1 June",
        "1 December",
    ]
    assert [season_of(0, lat) for lat in (45, -45)] == ["winter", "summer"]


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({"tables": {"animals": {"yeti": [1, "mountians", "A yeti."]}}}, "Did you mean mountains"),
        ({"tables": {"animal": {}}}, "Did you mean animals"),
        ({"travel": {"encounter_die": 13}}, "not among the dice"),
    ],
)
def test_bad_house_rules_are_named(rules, said):
    with pytest.raises(GeohexError, match=said):
        load_rules(rules)
