"""An atlas saved by an earlier release opens whole. Never make these files again."""

import gzip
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
