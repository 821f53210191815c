"""Our tables for arrival and encounters. They are read only in play, and no atlas stores them."""

import csv
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from geohex.model.folklore import creature_tables

_LISTS = ("ways", "homes", "numbers", "sizes", "tempers", "leaves", "sequels", "roamers")
TAGS = (
    *("flat", "undulating", "hilly", "mountainous", "frosty", "warm", "vines", "barren"),
    *("foragers", "herders", "mobile", "civic", "coin", "christian", "muslim", "outpost"),
    *("woman", "minority", "mediterranean", "kin"),
    *("pit", "upper", "lowest", "beast", "small", "blind"),
    *("hunter", "lurker", "shy", "touchy", "bold", "busy", "swarm", "tempered"),
    *("lair", "ruin", "hideout", "halls", "temple", "tomb", "mine", "caves", "shallow", "deep"),
    *("in_market", "in_citadel", "in_harbour", "in_temple", "in_noble", "in_crafts"),
    *("in_quarter", "in_poor", "in_farms"),
)
"""Those that these tables may use, besides the cultures' names and the tags of any table."""


class Good(NamedTuple):
    """Something that a market deals in. `goods.csv` explains the fields."""

    name: str
    what: str
    measure: str
    kind: str
    price: float
    """In days' food."""
    pounds: float
    demand: float
    made: str
    famed: str
    sold: str

    @property
    def words(self) -> str:
        """Such as "salt, a bag"."""
        return ", ".join(filter(None, (self.what, self.measure)))


@cache
def our_goods() -> dict[str, Good]:
    """Return every good by its name."""
    lines = Path(__file__).with_name("goods.csv").read_text(encoding="utf-8").splitlines()
    rows: list[dict[str, Any]] = [*csv.DictReader(x for x in lines if not x.startswith("#"))]
    for row in rows:
        row.update({number: float(row[number]) for number in ("price", "pounds", "demand")})
    return {row["name"]: Good(**row) for row in rows}


@cache
def _everything() -> dict[str, Any]:
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
    return {name: table for file in files for name, table in file.items()}


def our_tables() -> dict[str, dict[str, Any]]:
    """Return each table's rows by name: a weight, the tags that must hold, and the words."""
    goods = {name: [good.price, good.made, good.words] for name, good in our_goods().items()}
    tables = {name: x for name, x in _everything().items() if name not in _LISTS}
    return tables | creature_tables() | {"goods": goods}


@cache
def groups(name: str) -> dict[str, str]:
    """Return the group of each word in one of `_LISTS`."""
    return {word: group for group, words in _everything()[name].items() for word in words.split()}


def crop_tag(crop: str) -> str:
    """Return the tag that holds where the climate suits a crop, such as `grows_sugar_cane`."""
    return f"grows_{culture_tag(crop)}"


def culture_tag(culture: str) -> str:
    """Return the tag that holds where a culture lives, such as `north_indian`."""
    return culture.lower().replace(" ", "_")
