"""Settings files, and the messages for what is wrong in them."""

from pathlib import Path

import pytest
from pydantic import BaseModel, ConfigDict

from geohex.core.settings import read_toml, validate
from geohex.errors import GeohexError


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Size(Strict):
    points: int


class Rivers(Strict):
    rapids_ft: int | float = 400
    sizes: tuple[Size, ...] = ()


class Settings(Strict):
    rivers: Rivers | None = None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding: str, tmp_path: Path) -> None:
    (tmp_path / "a.toml").write_bytes('# Höhen\r\nplace = "Köln"\r\n'.encode(encoding))
    assert read_toml(tmp_path / "a.toml") == {"place": "Köln"}


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("chance = 0,5", "0.5"),
        ("place = “Alps”", "straight quotes"),
        ("place = Alps", '"quotes"'),
        (r'dem = "C:\Users\me"', "single quotes"),
        ("force = True", "true or false"),
        ("place: Alps", "key = value"),
        ("seed = 2", "set twice"),
    ],
)
def test_a_slip_is_named_with_its_line_and_cure(line: str, cure: str, tmp_path: Path) -> None:
    (tmp_path / "a.toml").write_text(f"seed = 1\n{line}\n", encoding="utf-8")
    with pytest.raises(GeohexError, match=f"line 2: .*{cure}"):
        read_toml(tmp_path / "a.toml")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"rivres": {}}, "unknown key rivres. Did you mean rivers?"),
        ({"rivers": {"Rapids-FT": 1}}, "unknown key rivers.Rapids-FT. Did you mean rapids_ft?"),
        ({"rapids_ft": 1}, "unknown key rapids_ft. Did you mean rivers.rapids_ft?"),
        (
            {"rivers": {"sizes": [{"pionts": 1}]}},
            "unknown key rivers.sizes.1.pionts. Did you mean points?",
        ),
        ({"rivers": {"zzz": 1}}, "unknown key rivers.zzz. The keys here are rapids_ft, sizes."),
        ({"rivers": {"sizes": [{}]}}, "rivers.sizes.1.points is missing. Add it."),
        (
            {"rivers": {"rapids_ft": "high"}},
            "rivers.rapids_ft = 'high': should be a whole number.",
        ),
        ({"rivers": 3}, "rivers = 3: should be a [table] of keys."),
    ],
)
def test_a_wrong_key_names_itself(data: dict, message: str) -> None:
    with pytest.raises(GeohexError) as caught:
        validate(Settings, data, "house.toml")
    assert str(caught.value) == f"house.toml: {message}"


@pytest.mark.parametrize(
    "text",
    [
        "a = " + "[" * 5000 + "]" * 5000,
        "a = " + "{b = " * 5000 + "1" + "}" * 5000,
        "a" + ".b" * 2000 + " = 1",
        "a = " + "9" * 5000,
        "a = 0x" + "f" * 5000,
    ],
    ids=["lists", "tables", "keys", "digits", "hex"],
)
def test_a_monstrous_file_gets_one_line(text: str, tmp_path: Path) -> None:
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(GeohexError, match=r"nests|digits"):
        read_toml(tmp_path / "a.toml")
