"""Two builds of one new file at once: one is written, and the other says that it was not."""

import pytest

import geohex
from geohex.errors import GeohexError
from geohex.store import swap


@pytest.mark.parametrize("rival_ends", ["before the write", "during the write"])
def test_the_second_build_is_refused(tmp_path, monkeypatch, rival_ends):
    path = tmp_path / "atlas.gpkg"
    first, second = (geohex.build("Malta", seed=seed, over=path) for seed in (1, 2))
    write_draft = swap._write_draft

    def let_the_rival_in(*arguments):
        monkeypatch.undo()
        write_draft(*arguments)
        first.write(path)

    if rival_ends == "before the write":
        first.write(path)
    else:
        monkeypatch.setattr(swap, "_write_draft", let_the_rival_in)
    with pytest.raises(GeohexError, match="another program wrote it meanwhile"):
        second.write(path)
    assert geohex.open(path).record.seed == 1
    assert sorted(file.name for file in tmp_path.iterdir()) == ["atlas.gpkg", "atlas.qgz"]
    first.write(path)
