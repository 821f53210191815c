"""Our tables for arrival and encounters. They are read only in play, and no atlas stores them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_LISTS = ("ways", "homes", "numbers", "sizes")
TAGS = (
    *("flat", "undulating", "hilly", "mountainous", "frosty", "warm", "vines", "barren"),
    *("foragers", "herders", "mobile", "coin", "christian", "muslim", "outpost", "woman"),
    *("pit", "upper", "lowest", "beast", "small", "harmless", "blind"),
    *("named_mines", "named_tombs", "named_barrows", "named_temple", "named_drowned"),
)
"""Those that these tables may use, besides the cultures' names and the tags of any table."""


@cache
def _everything() -> dict[str, Any]:
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
    return {name: table for file in files for name, table in file.items()}


def our_tables() -> dict[str, dict[str, Any]]:
    """Return each table's rows by name: a weight, the tags that must hold, and the words."""
    return {name: rows for name, rows in _everything().items() if name not in _LISTS}


@cache
def groups(name: str) -> dict[str, str]:
    """Return the group of each word in `ways`, `homes`, `numbers` or `sizes`."""
    return {word: group for group, words in _everything()[name].items() for word in words.split()}


def culture_tag(culture: str) -> str:
    """Return the tag that holds where a culture lives, such as `north_indian`."""
    return culture.lower().replace(" ", "_")
