"""Rules of one's own."""

import numpy as np
import pytest
from atlases import built, land
from hypothesis import given
from hypothesis import strategies as st

import geohex
from geohex import GeohexError
from geohex.model.conditions import holds
from geohex.model.rules import load_rules


def corsica(**rule):
    return geohex.build("Corsica", rules={"house": {"mine": rule}})


def test_a_rule_scales_the_chance_of_hamlets_and_show_explains_it():
    old, atlas = (
        land(built("Corsica")),
        corsica(where="elev_ft < 2000 and ctv_distance > 1", hamlets=0.25),
    )
    new, fits = land(atlas), ((old.elev_ft < 2000) & (old.ctv_distance > 1)).fillna(False)
    assert new.house_rules.notna().tolist() == fits.tolist()
    scaled = fits & old.ac_chance.between(0.01, 0.99)
    assert scaled.any() and np.allclose(new.ac_chance[scaled], old.ac_chance[scaled] / 4)
    assert new.ac_chance[~fits].equals(old.ac_chance[~fits])
    assert "(house rule mine)" in " ".join(
        geohex.show(atlas, new.label[scaled].iloc[0])["key"]["Hamlets"]
    )


def test_vegetation_that_a_rule_sets_has_its_consequences():
    hexes = land(corsica(where="river_points == 1 and landscape != 'ice'", vegetation="erg"))
    changed = hexes[hexes.river_points == 1]
    assert set(changed.landscape) == {"dunes"} and changed.ac_count.sum() == 0


def test_a_tag_on_a_column_of_ones_own_opens_a_row_of_a_table(tmp_path):
    built("Corsica").write(path := tmp_path / "a.gpkg")
    atlas = geohex.open(path)
    atlas.hexes["dread"] = range(len(atlas.hexes))
    atlas.write(path)
    rules = {
        "house": {"north": {"where": "dread >= 20", "tag": "haunted"}},
        "tables": {"animals": {"wisps": [1000, "haunted", "Pale lights."]}},
    }
    new = geohex.rebuild(path, rules=rules)
    assert new.hexes.tags.notna().tolist() == [row >= 20 for row in range(len(new.hexes))]
    odds = [geohex.show(new, new.hexes.label[row])["rolls"]["animals"]["odds"] for row in (19, 20)]
    assert ["wisps" in chances for chances in odds] == [False, True]
    geohex.export(new, tmp_path / "p.md", to="gazetteer", players=True)
    assert "haunted" not in (tmp_path / "p.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "where",
    [
        "__import__('os')",
        "elev_ft.real",
        "label[0]",
        "9 ** 9 ** 9",
        "[x for x in label]",
        "lambda: 1",
        "f'{lat}'",
        "[0] * 999",
        "elev_ft = 3",
        "vegetation == 'grasland'",
        "elev_ft > '9'",
        "elev_ft < 2,000",
        "country == 'France' or 'Italy'",
        "\"country\" == 'France'",
        "country == ['France', 'Italy']",
    ],
)
def test_what_is_no_condition_is_refused_on_reading(where):
    with pytest.raises(GeohexError, match=r"house\.mine\.where"):
        load_rules({"house": {"mine": {"where": where, "tag": "x"}}})


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("elev_fr > 1", "Did you mean elev_ft"),
        ("has_road", "worked out later"),
        ("koppen > 3", "mixes text"),
    ],
)
def test_a_condition_that_cannot_be_judged_says_why(where, cause):
    with pytest.raises(GeohexError, match=cause):
        corsica(where=where, vegetation="bog")


@given(st.lists(st.none() | st.integers(-3, 3), min_size=1).filter(any), st.integers(-3, 3))
def test_a_null_is_neither_above_nor_below(values, limit):
    found = holds(f"x > {limit} or x <= {limit}", {"x": np.array(values, object)}, len(values))
    assert found.tolist() == [value is not None for value in values]


@pytest.mark.parametrize(
    ("where", "fits"),
    [
        ("river_name in ('Loire')", [True, False, False]),
        ("river_name not in 'Loire'", [False, True, True]),
        ("'Loir' in river_name", [True, True, False]),
        ("river_name in province", [True, True, False]),
        ("river_points in (5)", [True, False, False]),
    ],
)
def test_one_value_after_in_is_a_list_of_one(where, fits):
    columns = {
        "river_name": ["Loire", "Loir", None],
        "province": ["Loiret"] * 3,
        "river_points": [5, 2, 0],
    }
    assert holds(where, columns, 3).tolist() == fits
