"""An atlas saved by an earlier release opens whole. Never make these files again."""

import gzip
import re
import sqlite3
from contextlib import closing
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


def test_an_old_campaign_takes_an_inn_and_keeps_its_unnumbered_rivers(campaign):
    before = geohex.open(campaign).rivers.geometry.to_wkb().tolist()
    geohex.edit_place(campaign, "The Inn", at="Palermo", kind="inn")
    after = geohex.open(campaign)
    assert "The Inn" in set(after.settlements.name)
    assert after.rivers.geometry.to_wkb().tolist() == before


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


@pytest.fixture
def annotated(campaign):
    """Its owner has also taken the names `subkind`, `Text` and `my_log`."""
    with closing(sqlite3.connect(campaign)) as db, db:
        db.executescript("""
            ALTER TABLE my_places ADD subkind TEXT; ALTER TABLE my_places ADD Text TEXT;
            UPDATE my_places SET subkind = 'traitors', Text = 'They will betray the party';
            CREATE TABLE my_log (fid INTEGER PRIMARY KEY, text TEXT);
            INSERT INTO my_log VALUES (1, 'Bring crisps');
            INSERT INTO gpkg_contents (table_name, data_type) VALUES ('my_log', 'attributes');
        """)
    return campaign


def test_the_owners_subkind_text_and_log_stay_theirs(annotated):
    def theirs():
        atlas = geohex.open(annotated)
        places = atlas.my_places.dropna(subset="name")
        return places[["subkind", "Text"]].to_numpy().tolist(), atlas.my_log.to_dict("list")

    before = theirs()
    geohex.route(annotated, play=1)
    geohex.edit_place(annotated, "Newholm", at="Enna")
    atlas = geohex.open(annotated)
    assert theirs() == before
    assert atlas.settlements[["subkind", "text"]].isna().all(axis=None)
    assert [day["day"] for day in geohex.journal(annotated)["days"]] == [3]
    geohex.edit_place(annotated, "Newholm", text="Ours")
    assert theirs() == before
    assert "Ours" in str(geohex.show(annotated, "Newholm")["key"]["Built"])
    with closing(sqlite3.connect(annotated)) as db, db:
        db.execute("ALTER TABLE my_places RENAME Text TO plot")
    geohex.rebuild(annotated, grow=20).write(annotated)
    assert "Ours" in str(geohex.show(annotated, "Newholm")["key"]["Built"])


def test_a_column_filled_in_python_under_a_newer_name_stays_the_owners(campaign):
    old = geohex.open(campaign)
    old.hexes["koppen"] = "mine"
    old.write(campaign)
    geohex.rebuild(campaign).write(campaign)
    assert set(old.hexes.koppen) == {"mine"}
    assert geohex.show(campaign, "Palermo")["koppen"] == "Csa"


@pytest.fixture
def second(tmp_path):
    """Sicily in 1300, edited and played by 0.2.0. Its owner has `population` and `crossings`."""
    saved = Path(__file__).with_name("campaign-format-2.gpkg.gz")
    (tmp_path / "d.gpkg").write_bytes(gzip.decompress(saved.read_bytes()))
    return tmp_path / "d.gpkg"


def test_a_campaign_of_format_2_opens_whole_plays_on_and_is_rebuilt(second):
    def kept():
        atlas = geohex.open(second)
        assert "The host is a spy." in str(geohex.show(atlas, "The Mermaid")["key"])
        assert geohex.show(atlas, "Grimmark")["notes"] == ["The miller lies"]
        assert {group["state"] for group in geohex.economy(atlas, "Palermo")["resources"]} >= {
            "razed"
        }
        assert set(atlas.hexes.population) == {77} and set(atlas.crossings.secret) == {
            "a buried hoard"
        }
        return [day["date"] for day in geohex.journal(atlas, players=True)["days"]]

    assert kept() == ["1300-06-01", "1300-06-02", "1300-06-03"]
    assert geohex.route(second, play=1)["days"][0]["date"] == "1300-06-04"
    geohex.rebuild(second).write(second)
    assert len(kept()) == 4


def test_the_steps_of_format_2_can_be_undone(second):
    removed = geohex.history(second)["undo"][0].removeprefix("Removed ").partition(" from")[0]
    assert removed not in set(geohex.open(second).settlements.name)
    geohex.undo(second)
    assert removed in set(geohex.open(second).settlements.name)
    while geohex.history(second)["undo"]:
        geohex.undo(second)
    atlas = geohex.open(second)
    assert atlas.my_places.empty and atlas.my_party.empty
    assert {"Trapani"} == {"Trapani", "Drepanum", "The Mermaid"} & set(atlas.settlements.name)
