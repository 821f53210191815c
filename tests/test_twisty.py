"""Each rule of twisty lines and coasts, with given dice."""

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import LineString, Point

from geohex.coastlines import drop_coast, grow_coast, outline_coast
from geohex.twisty import dice, twist_coast, twist_edge, twist_river, twist_road, twist_tongue

EAST = LineString([(0, 0), (16, 0)])


class Given:
    """Dice that show these faces in turn, and note which dice were asked for."""

    def __init__(self, *faces):
        self.faces, self.asked = list(faces), []

    def __call__(self, sides):
        self.asked.append(sides)
        assert 1 <= self.faces[0] <= sides
        return self.faces.pop(0)


def points(shape):
    return [tuple(xy) for xy in shapely.get_coordinates(shape).round(2).tolist()]


def test_the_first_quarter_stays_two_d12_steer_and_the_last_runs_to_the_old_end():
    roll = Given(12, 3)
    river = twist_river(EAST, roll)
    assert points(river.line) == [(0, 0), (4, 0), (4, 4), (8, 4), (16, 0)]
    assert roll.asked == [12, 12]
    assert [(kind, points(at)) for kind, at in river.marks] == [
        ("high ground", [(5, 0)]),
        ("high ground", [(4, 5)]),
    ]


def test_a_curved_first_quarter_is_kept_as_it_is():
    line = LineString([(0, 0), (0, 2), (14, 2)])
    assert points(twist_river(line, Given(3, 3)).line)[:3] == [(0, 0), (0, 2), (2, 2)]


def test_lengths_may_be_a_d4():
    assert points(twist_river(EAST, Given(12, 1, 3, 3), lengths="d4").line)[2:4] == [(4, 1), (7, 1)]


def test_a_roll_straight_back_is_ignored():
    assert twist_river(EAST, Given(9, 12, 3)).line == twist_river(EAST, Given(12, 3)).line


def test_or_it_makes_a_lake_and_rolls_for_the_outlet():
    river = twist_river(EAST, Given(9, 12, 3), lakes=True)
    assert points(river.lakes[0].centroid) == [(4, 0)]
    assert points(river.line)[2] == (4, 4)


def test_or_it_ends_a_road():
    road = twist_road(EAST, Given(3, 9), dead_ends=True)
    assert points(road.line) == [(0, 0), (4, 0), (8, 0)]
    assert [(kind, points(at)) for kind, at in road.marks] == [("dead end", [(8, 0)])]


@pytest.mark.parametrize(
    ("clock", "start"), [(11, (2, 3.46)), (10, (0.54, 2)), (7, (2, -3.46)), (8, (0.54, -2))]
)
def test_on_a_turn_of_120_or_150_degrees_another_line_joins(clock, start):
    river = twist_river(EAST, Given(clock, 3))
    assert points(river.line) == [(x, 0) for x in range(0, 17, 4)]
    assert [points(branch) for branch in river.branches] == [[start, (4, 0)]]


def test_a_river_is_one_hex_wide_but_where_it_meets_larger_water():
    plain, widening = (
        twist_river(EAST, Given(3, 3), meets_water=meets).water for meets in (False, True)
    )
    across = [LineString([(x, -5), (x, 5)]) for x in (8, 16)]
    assert shapely.length(shapely.intersection(plain, across)) == pytest.approx([1, 1])
    assert shapely.length(shapely.intersection(widening, across)) == pytest.approx([1, 2])


def test_a_d8_names_what_turns_a_road_and_people_may_stand_at_the_bend():
    roll = Given(12, 3, 2, 1, 8, 3)
    road = twist_road(EAST, roll)
    assert roll.asked == [12, 12, 8, 6, 8, 6]
    assert [(kind, *points(at)) for kind, at in road.marks] == [
        ("crag", (5, 0)),
        ("hamlet", (4, 0)),
        ("beast's den", (4, 5)),
        ("outpost", (4, 4)),
    ]
    assert road.water is None


def test_a_tongue_is_twisted_twice_with_half_d4_lengths():
    roll = Given(12, 4, 3, 4, 6, 4, 3, 4)
    tongue = twist_tongue(EAST, roll)
    assert roll.asked == [12, 4] * 4
    widths = shapely.length(
        shapely.intersection(tongue, [LineString([(x, -9), (x, 9)]) for x in (2, 5)])
    )
    assert widths == pytest.approx([1, 5])


def test_an_edge_takes_2d12_and_2d4_for_each_side_that_no_tongue_leaves():
    roll = Given(1, 2, 3, 2)
    edge = twist_edge(LineString([(0, 0), (16, 0), (16, -16)]), roll, tongues=[1])
    assert roll.asked == [12, 4, 12, 4]
    assert points(edge) == [(0, 0), (4, 0), (5, 1.73), (7, 1.73), (16, 0), (16, -16)]


def test_a_roll_that_leaves_the_land_is_rolled_again():
    land = shapely.box(-1, -1, 17, 9)
    assert (
        twist_river(EAST, Given(6, 3, 12, 3), within=land).line
        == twist_river(EAST, Given(12, 3)).line
    )


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_no_line_crosses_itself_or_leaves_its_land(seed):
    land, shore = shapely.box(-1, -5, 17, 5), Point(0, 0).buffer(20).exterior
    for twist in (
        twist_river(EAST, dice(seed), lakes=True, within=land),
        twist_road(EAST, dice(seed), within=land),
    ):
        assert twist.line.is_simple and land.covers(
            shapely.union_all([twist.line, *twist.branches])
        )
    assert land.covers(twist_tongue(EAST, dice(seed), within=land))
    coast = twist_coast(shore, dice(seed), hex_size=1)
    assert coast.is_ring and coast.length > shore.length


def test_light_dice_are_spits_and_cliffs_and_dark_ones_coves_and_inlets():
    row = [face for die in range(16) for face in (1 + 2 * (die % 8) + die // 8, 1 + 5 * (die % 2))]
    roll = Given(*row, *[12, 6, 12, 6, 12] * 16)
    coast = outline_coast(Point(0, 0).buffer(100), roll)
    assert roll.asked == [100, 6] * 16 + [12] * 80
    assert [kind for kind, _ in coast.marks] == ["cliff", "cove", "spit", "inlet"] * 4
    cliff, cove, spit, inlet = (at.distance(Point(0, 0)) for _, at in coast.marks[:4])
    assert inlet < cove < 100 < cliff < spit


def test_an_outline_is_repeated_for_finer_detail_or_walked():
    rough = Point(0, 0).buffer(100)
    lengths = [outline_coast(rough, dice(3), depth=depth).land.length for depth in (0, 1, 2)]
    assert lengths == sorted(set(lengths))
    roll = Given(*[50, 1] * 16, *[3] * 999)
    outline_coast(rough, roll, square=1)
    assert roll.asked.count(12) == pytest.approx(rough.length / 4, rel=0.15)


def test_a_grown_coast_closes_into_an_island():
    roll = Given(2, 2, 2, 2, 2)
    assert grow_coast(roll).land.area == pytest.approx(3**0.5 / 2)
    assert roll.asked == [2] * 5


def test_or_leaves_the_map():
    faces = iter([1, 2] * 99)
    land = grow_coast(lambda sides: next(faces), radius=8).land
    assert 0.2 < land.area / (np.pi * 64) < 0.8
    assert land.contains(Point(0, 0)) and not land.contains(Point(1, 0))


def test_a_dropped_coast_runs_round_the_dice():
    roll = Given(5, 5, 10, 11, 6, 15, 17, 10, 11, 1, *[12, 6] * 200)
    land = drop_coast(roll, dice=2).land
    high, low = Point(-27.5, 0), Point(27.5, 0)
    assert land.contains(high) and land.contains(low)
    assert land.exterior.distance(high) > land.exterior.distance(low)


@pytest.mark.parametrize(
    "method",
    [lambda roll: outline_coast(Point(0, 0).buffer(9), roll, depth=2), grow_coast, drop_coast],
)
def test_every_method_gives_valid_land_with_its_marks_on_the_shore(method):
    coasts = [method(dice(seed)) for seed in range(10)]
    for coast in coasts:
        assert coast.land.is_valid and coast.land.geom_type == "Polygon"
        assert all(coast.land.boundary.distance(at) < 1e-9 for _, at in coast.marks)
    assert {kind for coast in coasts for kind, _ in coast.marks} == {
        "spit",
        "cliff",
        "cove",
        "inlet",
    }
