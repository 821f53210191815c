"""The peoples of other worlds, each with its language, faith, customs and forms of state.

There are some two thousand, in families, and a world's seed chooses among them. So a people's name is
all that an atlas need store: the rest is made again from it, in a close-up or a players' copy too.
"""

import re
import tomllib
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from geohex.model.invented_peoples.languages import Language, Sounds, one, some

FAMILIES, BRANCHES = 128, 4
"""A family has so many branches for each of the `ZONES`."""
ZONES = ("cold", "temperate", "dry", "tropical")
_FAMILY_WAYS = 0.65
"""The chance that a people keeps its family's faith, and likewise its way of naming people."""


class Belief(NamedTuple):
    house: str
    cleric: str
    teaching: str


class People(NamedTuple):
    name: str
    family: int
    lists: dict[str, Any]
    """As a culture's file has them."""
    features: dict[str, str]
    """What each of the commonest parts of its place names means."""
    custom: str
    home: str
    """The part of the Earth whose boats, arms and wares are like its own."""
    states: dict[str, list[str]]
    """Its forms of state, `great` and `small`."""
    title: str
    """Of its sovereigns, as his/hers."""
    governor: str
    coins: tuple[str, str]
    """Its unit of money, and its small change."""


def people_name(family: int, zone: str, branch: int) -> str:
    return _names()[(family * len(ZONES) + ZONES.index(zone)) * BRANCHES + branch]


@cache
def people_called(name: str) -> People | None:
    """Return the invented people of that name, if there is one."""
    if name not in _names():
        return None
    family, branch = divmod(_names().index(name), len(ZONES) * BRANCHES)
    parts, kin, own = _parts(), Random(f"ways {family}"), Random(f"ways {family} {branch}")
    speech = Language(family, branch, _sounds(family), parts["shifts"].split(), parts["rude"])
    ways = parts["ways"][ZONES[branch // BRANCHES]]

    def inherited(choices: list[str]) -> str:
        shared, other = one(choices, kin), one(choices, own)
        return shared if own.random() < _FAMILY_WAYS else other

    features = speech.words("features", len(parts["features"]), 1)
    lists = _names_in(speech, features, inherited(parts["forms"]))
    faiths = [
        _faith(family, kin),
        one([*parts["faiths"]], own).format(speech.word("god", 2).title()),
    ]
    lists |= {
        key: some(ways[key], len(ways[key]) * 3 // 4, own) for key in ("near", "remote", "far")
    }
    lists |= {
        "faiths": faiths[own.random() >= _FAMILY_WAYS],
        "titles": [inherited(parts["heads"]), one(parts["heads"], own)],
        "crops": [*some(ways["crops"][:-1], 4, own), ways["crops"][-1]],
    }
    states = {
        size: [inherited(forms), one(forms, own)]
        for size in ("great", "small")
        if (forms := [form for form, (fits, _) in parts["states"].items() if fits == size])
    }
    title, hers = speech.word("sovereign", 2), speech.words("her", 1, 1, is_open=True)[0]
    unit, small = speech.words("coins", 2, 2, is_open=True)
    return People(
        name,
        family,
        lists,
        dict(zip(features, parts["features"], strict=True)),
        inherited(parts["customs"]),
        one(ways["homes"], kin),
        states,
        f"{title}/{title}{hers}",
        inherited(parts["governors"]),
        (unit, small),
    )


def belief_of(faith: str) -> Belief | None:
    """Return the ways of an invented faith, which its name gives."""
    ways = _parts()["faiths"].get(f"{faith.rpartition(' ')[0]} {{}}")
    return Belief(*ways) if ways else None


def state_in(realm: str) -> tuple[str, str] | None:
    """Return the form of state that a realm's name gives, and how the ruler of one is chosen."""
    states = _parts()["states"]
    forms = [form for form in states if re.search(rf"\b{form}\b", realm)]
    return (form := max(forms, key=len), states[form][1]) if forms else None


def _faith(family: int, luck: Random) -> str:
    """Return a family's faith, whose god has one name in all its languages."""
    god = "".join(_sounds(family).word(2, luck))
    if re.search(_parts()["rude"], god):
        return _faith(family, luck)
    return str(one([*_parts()["faiths"]], luck).format(god.title()))


def _names_in(speech: Language, features: list[str], form: str) -> dict[str, Any]:
    """Return a language's lists of names for places and for people."""

    def stems(topic: str, short: int, long: int) -> list[str]:
        words = speech.words(topic, short, 1) + speech.words(f"long {topic}", long, 2, is_open=True)
        return [word.title() for word in dict.fromkeys(words)]

    given = stems("names", 14, 6)
    pairs = {
        "places": (stems("places", 16, 20), features),
        "lands": (stems("lands", 12, 18), speech.words("land endings", 8, 1)),
        "people": (given, speech.words("men", 6, 1)),
        "women": (given, speech.words("women", 4, 1, is_open=True)),
        "surnames": (stems("surnames", 8, 12), speech.words("clans", 3, 1)),
    }
    lists = {key: ["+".join(map("|".join, pair))] for key, pair in pairs.items()}
    lists["places"] += [
        "@+" + "|".join(features),
        "+ +".join(["|".join(stems("towns", 0, 20)), "|".join(stems("quarters", 3, 0))]),
    ]
    spelt = ("".join(x) for pair in (*pairs.values(), (given, features)) for x in product(*pair))
    particle, suffix = speech.words("of", 2, 1, is_open=True)
    return lists | {
        "barred": [name for name in spelt if re.search(_parts()["rude"], name.lower())],
        "forms": [form.replace("{particle}", particle).replace("{suffix}", suffix)],
    }


@cache
def _names() -> list[str]:
    """Return the name of every people, by family, zone and branch."""
    names: dict[str, None] = {}
    rude = re.compile(_parts()["rude"])
    for family in range(FAMILIES):
        luck, sounds = Random(f"peoples {family}"), _sounds(family)
        while len(names) < (family + 1) * len(ZONES) * BRANCHES:
            stem = "".join(sounds.word(3, luck, is_open=True)[:-1])
            if not rude.search(name := stem + one(_parts()["endings"], luck)):
                names[name.title()] = None
    return [*names]


@cache
def _sounds(family: int) -> Sounds:
    sets = [*_parts()["sounds"].values()]
    return Sounds.drawn_from(sets[family % len(sets)], Random(f"sounds {family}"))


@cache
def _parts() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("parts.toml").read_text(encoding="utf-8"))
