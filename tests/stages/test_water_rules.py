import numpy as np
import pytest

from geohex.model.rules import load_rules
from geohex.model.terms import COAST_ACCESSES, HARBOURS, NAVIGATIONS, RAPIDS
from geohex.stages.water.coast_access import (
    LAKESHORE,
    SEASHORE,
    Shores,
    grade_access,
)
from geohex.stages.water.drainage import grade_rapids, largest_craft, river_points
from geohex.stages.water.harbours import grade_harbours

RULES = load_rules()


@pytest.mark.parametrize(
    ("area_km2", "points"),
    [(1, 1), (1793, 1), (1794, 2), (3588, 3), (9_948, 4), (44_320, 6), (160_800, 8)],
)
def test_a_point_for_each_doubling(area_km2, points):
    assert river_points(np.array([area_km2]), RULES.rivers) == [points]


def test_400_is_calm_401_and_600_are_rapids_601_is_impassable():
    grades = grade_rapids(np.array([400, 401, 600, 601]), RULES.rivers)
    assert [RAPIDS[grade] for grade in grades] == ["none", "rapids", "rapids", "impassable"]


@pytest.mark.parametrize(
    ("rapids", "crafts"),
    [
        ("none", ["none", "rowboats", "keeled_boats", "galleys", "ships", "ships"]),
        ("rapids", ["none", *["rowboats"] * 5]),
        ("impassable", ["none"] * 6),
    ],
)
def test_what_each_size_carries(rapids, crafts):
    codes = largest_craft(
        np.array([1, 2, 3, 4, 5, 9]), np.full(6, RAPIDS.index(rapids)), RULES.rivers
    )
    assert [NAVIGATIONS[code] for code in codes] == crafts


@pytest.mark.parametrize(
    ("height_ft", "water", "town", "access", "harbour"),
    [
        (11, SEASHORE, None, "tidal", "good"),
        (11, LAKESHORE, None, "good", "good"),
        (12, SEASHORE, None, "good", "good"),
        (99, SEASHORE, None, "good", "good"),
        (100, SEASHORE, None, "moderate", "poor"),
        (499, SEASHORE, "town", "moderate", "poor"),
        (500, SEASHORE, None, "difficult", "none"),
        (500, SEASHORE, "town", "difficult", "poor"),
        (500, SEASHORE, "city", "difficult", "good"),
    ],
)
def test_access_and_harbour(height_ft, water, town, access, harbour):
    height_ft, kind = np.array([height_ft]), np.array([water])
    shores = Shores(kind, height_ft, grade_access(height_ft, kind, RULES.shores), np.array([-1]))
    (grade,) = grade_harbours(shores, np.array([town is not None]), np.array([town == "city"]))
    assert (COAST_ACCESSES[shores.access[0]], HARBOURS[grade]) == (access, harbour)
