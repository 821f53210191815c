import numpy as np
import pytest
from atlases import CTV, built, land

from geohex.core.dice import Dice
from geohex.model.cultures import load_culture
from geohex.model.rules import load_rules
from geohex.stages.people import hamlet_odds
from geohex.stages.travel.road_network import find_passes
from geohex.stages.water.coast_access import LAKESHORE, SEASONAL

RULES = load_rules().settlement


def odds(hexes, rise_ft=0, *, road=False, junction=False, shore=-1, vegetation=1):
    distance = hamlet_odds.ctv_distance(np.array([hexes]), np.array([rise_ft]), RULES)
    factors = hamlet_odds.chance_factors(
        *(np.array([v]) for v in (road, junction, shore, vegetation)), RULES
    )
    (chance,) = hamlet_odds.hamlet_chance(distance, factors, RULES)
    return round(100 * chance), hamlet_odds.most_hamlets(distance, RULES)[0]


def test_the_worked_examples():
    assert odds(1) == (64, 4)
    assert odds(1, shore=LAKESHORE) == (96, 4)
    assert odds(1, shore=SEASONAL) == (21, 4)
    assert odds(2, 850) == odds(2, -850) == (8, 2)


def test_only_a_full_400_ft_is_a_step():
    assert odds(1, 399) == (64, 4)
    assert odds(1, 400) == (32, 3)


def test_nobody_lives_at_distance_8():
    assert odds(7) == (1, 1)
    assert odds(8, road=True, junction=True) == (0, 0)


def test_the_factors():
    assert odds(3, road=True) == (32, 3)
    assert odds(3, road=True, junction=True) == (48, 3)
    assert odds(3, vegetation=2) == (8, 3)
    assert odds(1, road=True, vegetation=3) == (0, 4)
    assert odds(1, road=True) == (100, 4)


def roll(*, junction=False, is_pass=False):
    every = np.ones(20_000)
    masks = every * junction > 0, every * is_pass > 0
    return hamlet_odds.roll_hamlets(
        np.arange(20_000), every, np.full(20_000, 4), *masks, RULES, Dice(1)
    )


def test_the_number_is_even_from_one_to_the_most():
    count, outposts = roll()
    assert np.bincount(count) / len(count) == pytest.approx([0, 0.25, 0.25, 0.25, 0.25], abs=0.01)
    assert not outposts.any()


def test_a_crossroads_adds_one_and_has_an_outpost_half_the_time():
    count, outposts = roll(junction=True)
    assert set(count) == {2, 3, 4, 5}
    assert np.bincount(outposts) / len(count) == pytest.approx([0.5, 0.5], abs=0.01)


def test_on_a_pass_every_hamlet_is_an_outpost():
    count, outposts = roll(is_pass=True)
    assert (count == outposts).all()


@pytest.mark.parametrize(
    ("around_ft", "road_sides", "is_pass"),
    [
        ([0, 1000, 0, 0, 1000, 0], [0, 3], True),
        ([0, 1000, 0, 0, 999, 0], [0, 3], False),
        ([0, 1000, 1000, 0, 0, 0], [0, 3], False),
        ([0, 1000, 0, 0, 1000, 0], [], False),
        ([0, 1000, 0, 0, 1000, 0], [0], False),
        ([1000, 0, 1000, 0, 0, 0], [1, 5], True),
    ],
)
def test_a_pass_has_high_ground_on_each_side_of_its_road(around_ft, road_sides, is_pass):
    neighbours, sides = np.full((7, 6), -1), np.zeros((7, 6), bool)
    neighbours[0], sides[0, road_sides] = range(1, 7), True
    assert (
        find_passes(np.array([0.0, *around_ft]), neighbours, sides, load_rules().roads)[0]
        == is_pass
    )


def test_over_many_seeds_the_share_with_hamlets_is_the_chance():
    runs = [land(built("Bavaria", seed=seed)).dropna(subset="ac_chance") for seed in range(12)]
    chance = np.concatenate([run.ac_chance for run in runs])
    settled = np.concatenate([run.ac_count.to_numpy(int) > 0 for run in runs])
    for low, high in [(0, 0.2), (0.2, 0.5), (0.5, 1)]:
        these = (chance > low) & (chance < high)
        spread = np.sqrt((chance[these] * (1 - chance[these])).sum())
        assert these.sum() > 100
        assert abs(settled[these].sum() - chance[these].sum()) < 3.5 * spread
    assert settled[chance == 1].all()


def test_a_hamlet_has_its_people_and_a_building():
    places = built("France").settlements
    hamlets = places[~places.kind.isin(CTV)]
    assert (hamlets.serfs.min(), hamlets.serfs.max()) == (60, 180)
    assert (hamlets.elite.min(), hamlets.elite.max()) == (20, 50)
    assert (abs(hamlets.children - 0.17 * (hamlets.serfs + hamlets.elite)) <= 0.5001).all()
    assert (hamlets.population == hamlets.serfs + hamlets.elite + hamlets.children).all()
    assert hamlets.structure.notna().all()
    assert hamlets.name.nunique() > 0.95 * len(hamlets)


def test_a_remote_hamlet_has_a_greater_building():
    atlas = built("France")
    hamlets = atlas.settlements.query("kind == 'authority'").merge(
        atlas.hexes[["hex_id", "ctv_distance"]]
    )
    hamlets = hamlets.merge(atlas.hexes[["hex_id", "culture"]])
    far = {name: load_culture(name, {}, 1490).choices("far") for name in set(hamlets.culture)}
    is_great = [row.structure in far[row.culture] for row in hamlets.itertuples()]
    assert is_great == (hamlets.ctv_distance >= 5).tolist()
    assert any(is_great)
