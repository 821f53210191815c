"""An atlas saved by an earlier release opens whole. Never make these files again."""

import gzip
import re
from pathlib import Path

import pytest

import geohex

SAVED = sorted(Path(__file__).parent.glob("format-*.gpkg.gz"))


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.name)
def test_it_opens_plays_and_rebuilds_with_its_marks(cli, tmp_path, saved):
    path = tmp_path / "old.gpkg"
    path.write_bytes(gzip.decompress(saved.read_bytes()))
    old = geohex.open(path)
    assert old.record.title == "Corsica"
    assert all(len(old[name]) for name in ("hexes", "rivers", "coast", "settlements", "qhexes"))
    assert old.relief.values.any()
    labels = old.hexes.label.tolist()
    (home,) = old.hexes.hex_id[old.hexes.contains(old.my_hexes.geometry.iloc[0])]
    hamlets = old.settlements.name[old.settlements.hex_id == home].tolist()
    assert hamlets
    for command in (["show", "Ajaccio"], ["route", "Ajaccio", "Bastia"], ["rebuild"]):
        assert cli(command[0], path, *command[1:])[0] == 0
    new = geohex.open(path)
    assert new.hexes.label.tolist() == labels
    assert new.settlements.name[new.settlements.hex_id == home].tolist() == hamlets
    assert new.my_hexes.note.tolist() == ["The miller lies"]


@pytest.fixture
def campaign(tmp_path):
    """Two days played by 0.1.0. Its owner has a column `landscape` and a layer `features`."""
    saved = Path(__file__).with_name("campaign-format-1.gpkg.gz")
    (tmp_path / "c.gpkg").write_bytes(gzip.decompress(saved.read_bytes()))
    return tmp_path / "c.gpkg"


def test_an_old_campaign_plays_on_with_the_new_columns_empty(cli, campaign):
    old = geohex.open(campaign)
    assert old.hexes.koppen.isna().all()
    assert geohex.route(old, play=1)["days"][0]["day"] == 3
    assert {group["state"] for group in geohex.economy(old, "Palermo")["resources"]} >= {"razed"}
    for command in (
        ["show", "Newholm"],
        ["zoom", "Palermo", "--levels", 1, "-o", "z.gpkg"],
        ["render", "-o", "m.svg"],
        ["export", "--to", "web", "--players", "-o", "w.html"],
    ):
        assert cli(command[0], campaign, *command[1:])[0] == 0
    page = campaign.with_name("w.html").read_text(encoding="utf-8")
    assert "my own words" not in page and "buried hoard" not in page


def test_a_newer_geohex_counts_what_it_changes_and_overwrites_nothing(cli, campaign):
    before = {
        name: len(layer) for name, layer in geohex.open(campaign).layers.items() if "my_" in name
    }
    status, said, _ = cli("rebuild", campaign)
    assert status == 0 and re.search(
        r"made by geohex 0\.1\.0.* [1-9]\d* of its \d+ hexes change", said
    )
    assert geohex.open(campaign.with_stem("c.backup-1")).record.geohex_version == "0.1.0"
    assert "backup" not in cli("rebuild", campaign)[1]
    new = geohex.open(campaign)
    assert new.hexes.koppen.notna().all() and set(new.hexes.landscape) == {"my own words"}
    assert new.features.secret.tolist() == ["a buried hoard"] * 2
    assert {name: len(new[name]) for name in before} == before
    assert geohex.route(new, play=1)["days"][0]["day"] == 3
