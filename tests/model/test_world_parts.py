"""Animals and plants keep to their part of the world and their time."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from atlases import built

from geohex.model.hex_tags import odds, tags_of
from geohex.model.rules import load_rules
from geohex.store import superseded_rules

RULES = load_rules()


def living(lon, lat, **when):
    """Return all that is met if the Alps, or their lakes as seas, are moved to a position."""
    hexes = built("Alps").hexes.assign(lon=lon, lat=lat)
    hexes.loc[::9, "surface"] = "sea"
    tags = tags_of(hexes, RULES.tags, **when)
    tables = RULES.tables["animals"], RULES.tables["plants"]
    return {name for t in tables for name in np.array(list(t))[odds(t, tags).any(axis=0)]}


@pytest.mark.parametrize(
    ("lon", "lat", "year", "met", "absent"),
    [
        (138.7, 35.4, None, "macaques bamboo", "beavers sheep"),
        (20, 57, 1650, "herring beavers", "sharks whale"),
        (-84, 39, 1400, "turkeys maples", "sheep oxen orchard boar wild_horses"),
        (-84, 39, 1800, "sheep oxen orchard", "kangaroos"),
        (148, -35, 1700, "kangaroos gums", "sheep deer wolves bear"),
        (172, -43, 1300, "moa kiwi", "deer viper otters"),
        (172, -43, 1600, "kiwi", "moa"),
    ],
)
def test_each_land_has_its_own(lon, lat, year, met, absent):
    found = living(lon, lat, year=year)
    assert set(met.split()) <= found
    assert not set(absent.split()) & found


def test_off_earth_longitude_does_not_count():
    assert (
        living(172, -43, is_earth=False) == living(-70, -43, is_earth=False) >= {"wolves", "sheep"}
    )


def test_old_defaults_give_way_but_the_users_changes_stay():
    old = tomllib.loads(Path(superseded_rules.__file__).with_suffix(".toml").read_text())
    old["tables"]["animals"]["wolves"] = [9, "land", "Wargs."]
    old["structures"]["desert"] = [["tent"], ["tent"], ["tent"]]
    stored = {"tables": old["tables"], "settlement": {"structures": old["structures"]}}
    rules = load_rules(superseded_rules.without_superseded(stored))
    assert rules.tables["animals"]["beavers"] == RULES.tables["animals"]["beavers"]
    assert rules.tables["animals"]["wolves"] == (9, "land", "Wargs.")
    assert list(rules.settlement.structures) == ["desert"]
    chosen = {"beavers": old["tables"]["animals"]["beavers"]}
    rules = load_rules({"tables": {"animals": chosen}})
    assert list(rules.tables["animals"]["beavers"]) == chosen["beavers"]
