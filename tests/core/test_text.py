"""Bytes to text."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from geohex.core.text import read_text
from geohex.errors import GeohexError

WINDOWS_LETTERS = bytes(range(0x20, 0x100)).decode("cp1252", "ignore")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "a.txt"

    def read(data):
        path.write_bytes(data)
        return read_text(path)

    return read


@given(name=st.text(st.characters(categories=["L", "N", "P"]), max_size=8))
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_the_shortest_text_in_any_utf(read, encoding, mark, name):
    assert read(f"{mark}0911 {name}".encode(encoding)) == f"0911 {name}"


@given(name=st.text(WINDOWS_LETTERS, max_size=6))
def test_the_shortest_text_from_windows(read, name):
    data = f"a,{name}".encode("cp1252")
    assume(data.isascii() or "\ufffd" in data.decode("utf-8", "replace"))  # Else it is UTF-8.
    assert read(data) == f"a,{name}"


def test_line_ends_and_the_end_mark_of_dos(read):
    assert read(b"K\xf6ln\r\nBonn\r\x1a") == "Köln\nBonn\n"
    assert read(b"") == read(b"\xef\xbb\xbf") == read(b"\xff\xfe") == ""


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\x00\x00\x00\x08\x00\xff", b"name\n\x81\x8d\x90"])
def test_other_bytes_are_refused(read, data, capsys):
    with pytest.raises(GeohexError, match="not a text file"):
        read(data)
    assert not capsys.readouterr().err
