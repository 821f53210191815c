"""The creatures that each people tells of. `folklore.toml` explains the table."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

FANTASY = "fantasy"
"""The tag that holds where the common fantasy list is used: by house rule, or for want of tales."""
KINDS = ("peoples", "packs", "monsters", "terrors")
_WEIGHTS = {"peoples": 2, "packs": 3, "monsters": 3, "terrors": 1}
_AT_HOME = 2
"""A creature that needs some ground is so many times as likely there as one that needs none."""

Rows = dict[str, tuple[float, str, str]]


class Creature(NamedTuple):
    name: str
    home: str
    """What its lair or enclave is called."""
    where: str
    what: str
    kind: str
    tradition: str

    @property
    def weight(self) -> float:
        return _WEIGHTS[self.kind] * (_AT_HOME if self.where else 1)


def tradition_of(lineage: Sequence[str], creatures: str) -> str:
    """Return the tag of the tales that a culture tells. `creatures` is the rule of that name."""
    told = (_traditions().get(name.lower().replace(" ", "_")) for name in lineage)
    return FANTASY if creatures == FANTASY else next(filter(None, told), FANTASY)


def with_folklore(table: Mapping[str, tuple[float, str, str]], name: str, tradition: str) -> Rows:
    """Return a table of the rules, with a tradition's homes added if it is `lairs` or `enclaves`.

    They stand in for the rows tagged `fantasy`, so house rules that drop all of those drop them too.
    """
    is_kept = any(weight and FANTASY in where.split() for weight, where, _ in table.values())
    if not (is_kept and name in ("lairs", "enclaves")):
        return dict(table)
    return dict(table) | {
        x.home: (x.weight, x.where, x.home)
        for x in all_creatures()
        if x.tradition == tradition and (x.kind == "peoples") == (name == "enclaves")
    }


def creature_at(home: str, tradition: str) -> Creature | None:
    """Return what lives in a lair or an enclave of that name, by the local tales if they have one."""
    found = [x for x in all_creatures() if x.home == home]
    return next((x for x in found if x.tradition == tradition), found[0] if found else None)


def creature_tables() -> dict[str, Rows]:
    """Return a table for each kind, such as `local_packs`, for the tables of arrival to call."""
    tables: dict[str, Rows] = {f"local_{kind}": {} for kind in KINDS}
    for x in all_creatures():
        row = x.weight, f"{x.tradition} {x.where}".strip(), f"{x.name} ({x.what})"
        tables[f"local_{x.kind}"][f"{x.tradition} {x.name}"] = row
    return tables


@cache
def all_creatures() -> list[Creature]:
    return [
        Creature._make([*row, kind, f"lore_{name}"])
        for name, tales in _read().items()
        for kind in KINDS
        for row in tales[kind]
    ]


@cache
def _traditions() -> dict[str, str]:
    return {
        culture: f"lore_{name}"
        for name, tales in _read().items()
        for culture in str(tales["cultures"]).split()
    }


@cache
def _read() -> dict[str, dict[str, Sequence[Sequence[str]]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
