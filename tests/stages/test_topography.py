import numpy as np
import pytest
from atlases import built, land

import geohex
from geohex.model.rules import load_rules
from geohex.stages.land.topography import label_topography


def labels_of(centre_ft, *, among, **changes):
    elev_ft = np.array([centre_ft, *among], dtype=float)
    neighbours = np.full((len(elev_ft), 6), -1)
    neighbours[0, : len(among)] = range(1, len(elev_ft))
    masks = label_topography(elev_ft, neighbours, load_rules({"topography": changes}).topography)
    return {label for label, mask in masks.items() if mask[0]}


def test_the_hex_at_750_is_plain_and_nothing_else():
    assert labels_of(750, among=[600, 850, 900, 950, 1200, 1400]) == {"plain"}


@pytest.mark.parametrize(
    ("height_ft", "labels"),
    [
        (400, {"plain"}),
        (401, {"hills"}),
        (799, {"hills"}),
        (800, {"hills", "highlands"}),
        (1199, {"hills", "highlands"}),
        (1200, {"hills", "highlands", "mountains"}),
    ],
)
def test_each_label_begins_at_its_limit(height_ft, labels):
    assert labels_of(height_ft, among=[0] * 6) == labels


@pytest.mark.parametrize(
    ("among", "labels"),
    [
        ([1300] * 4 + [0] * 2, {"mountains", "valley"}),
        ([-1300] * 3 + [0] * 3, {"mountains", "highlands"}),
        ([500] * 5 + [0], {"hills", "valley"}),
        ([50] * 6, {"plain", "depression"}),
        ([1300] * 6, {"mountains", "depression"}),
    ],
)
def test_the_combinations_of_the_post_all_occur(among, labels):
    assert labels <= labels_of(0, among=among)


def test_a_valley_has_four_or_five_neighbours_over_200_ft_higher():
    found = ["valley" in labels_of(0, among=[201] * n + [0] * (6 - n)) for n in range(7)]
    assert found == [False, False, False, False, True, True, False]
    assert "valley" not in labels_of(0, among=[200] * 5 + [0])


def test_rolling_is_what_is_left_and_a_rule_counts_hills_on_both_sides():
    among = [500, 500, -500, -500, 0, 0]
    assert labels_of(0, among=among) == {"rolling"}
    assert labels_of(0, among=among, hills_both_sides=True) == {"hills"}


def test_a_rule_counts_mountains_on_one_side():
    among = [1300, 1300, -1300, -1300, 0, 0]
    assert "mountains" in labels_of(0, among=among)
    assert "mountains" not in labels_of(0, among=among, mountains_both_sides=False)


def test_a_pentagon_can_be_a_depression():
    assert labels_of(0, among=[100] * 5) == {"plain", "depression"}


def test_the_benchmark_is_the_mean_or_by_a_rule_the_lowest():
    mean = land(built("Alps"))
    lowest = land(geohex.build("Alps", rules={"elevation": {"benchmark": "lowest"}}))
    assert mean.elev_ft.between(mean.elev_min_ft, mean.elev_max_ft).all()
    assert (mean.elev_ft > mean.elev_min_ft).mean() > 0.95
    assert (lowest.elev_ft == lowest.elev_min_ft).all()
