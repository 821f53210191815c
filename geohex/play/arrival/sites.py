"""A hex's landmark, ruin and hideout, and the inside of its dungeon."""

import re

from geohex.model.cultures import COMMON
from geohex.model.folklore import creature_at, tradition_of
from geohex.play.arrival.setting import Setting
from geohex.play.arrival.wording import sentence, with_dice
from geohex.play.rows import Facts

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_LEVELS_TOLD = 12
"""The most, and as many as an uncounted dungeon has before it goes on into the unknown."""


def landmark(setting: Setting, row: int) -> str | None:
    """A landmark of the game master's takes the place of ours."""
    session = setting.session
    if not (session.rules.arrival.landmarks and setting.tags["land"][row]):
        return None
    if any(x["kind"] == "landmark" and not x.get("is_secret") for x in session.held("sites", row)):
        return None
    teller = setting.teller(row, "landmark")
    what = teller.roll("landmarks", setting.turn(row, "landmarks"))
    note = teller.roll("landmark_notes", setting.turn(row, "landmark_notes"))
    return sentence("; ".join(filter(None, [what, note]))) if what else None


def ruin(setting: Setting, row: int) -> Facts | None:
    """Return its `name`, its `title`, `what` is left and its `secret`."""
    if not setting.has_ruin[row]:
        return None
    teller = setting.teller(row, "ruin", is_wild=True)
    name = teller.names.make("places", teller.luck)
    parts = {"what": "ruins", "secret": "ruin_secrets"}
    told = {part: teller.about(part).roll(table) for part, table in parts.items()}
    title = f"{'old camp' if 'mobile' in teller.tags else 'ruin'} of {name}"
    return {"name": name, "title": title} | told if told["what"] else None


def ruin_name(setting: Setting, row: int) -> str:
    """Return the name that `ruin` gives, without rolling the rest."""
    teller = setting.teller(row, "ruin", is_wild=True)
    return teller.names.make("places", teller.luck)


def band_name(setting: Setting, row: int) -> str:
    """Return what the band of `hideout` is called, without rolling the rest."""
    return f"{setting.teller(row, 'hideout', is_wild=True).person()[0]}'s band"


def hideout(setting: Setting, row: int) -> Facts | None:
    """Return the `number` in a `band`, its `leader`, `where` it hides and its `plan`."""
    if not setting.has_hideout[row]:
        return None
    teller = setting.teller(row, "hideout", is_wild=True)
    told = {"leader": teller.person()[0], "number": int(with_dice("3d6+2", teller.luck))}
    parts = {"band": "bands", "where": "hiding_places", "plan": "band_plans"}
    told |= {part: teller.roll(table) for part, table in parts.items()}
    return told if told["band"] else None


def lair(setting: Setting, row: int, site: Facts) -> Facts | None:
    """Return its `name`, `state` and `hoard`. None if it is the game master's own."""
    is_ours = site["kind"] == "lair" and not (site.get("text") or site.get("subkind"))
    if not (is_ours and setting.session.rules.arrival.dungeons):
        return None
    teller = setting.teller(row, "lair")
    return {
        "name": site["name"],
        "state": teller.roll("lair_truths"),
        "hoard": teller.roll("lair_hoards"),
    }


def creature(setting: Setting, row: int, site: Facts) -> Facts | None:
    """Return the `name` of the creature of folklore whose `home` a site is, and `what` it is."""
    if site["kind"] not in ("lair", "enclave") or site.get("text") or site.get("subkind"):
        return None
    lineage = setting.names_of(setting.session.hexes[row].get("culture")).culture.lineage
    found = creature_at(site["name"], tradition_of(lineage, setting.session.rules.wilds.creatures))
    return {"home": found.home, "name": found.name, "what": found.what} if found else None


def as_hamlet(site: Facts) -> Facts:
    """Return another people's hamlet as a row of `settlements`. Its names are not the land's."""
    return site | {"kind": "authority", "culture": COMMON, "faith": "their own gods"}


def findable(setting: Setting, row: int) -> list[Facts]:
    """Return the `name` and `kind` of a hex's ruin and hideout, for a party that searches it."""
    old, band = ruin(setting, row), hideout(setting, row)
    found = [{"name": old["name"], "kind": "ruin"}] if old else []
    return found + ([{"name": band_name(setting, row), "kind": "hideout"}] if band else [])


def dungeon(setting: Setting, row: int, site: Facts) -> Facts | None:
    """Return its `builder`, `entrance`, `lure` and `levels`. None if it has the game master's text."""
    if site["kind"] != "dungeon" or site.get("text") or not setting.session.rules.arrival.dungeons:
        return None
    tags = [f"named_{word}" for word in (site["name"] or "").lower().split()]
    tags += ["pit"] if "pit" in (site["form"] or "") else []
    teller = setting.teller(row, "dungeon").where(*tags)
    parts = {"builder": "builders", "entrance": "entrances", "lure": "lures"}
    told = {part: teller.about(part).roll(table) for part, table in parts.items()}
    count, levels = _count_levels(site["size"] or "three"), []
    for depth in range(1, (count or _LEVELS_TOLD) + 1):
        here = teller.where("lowest" if depth == count else "upper" if depth <= 2 else "middle")
        parts = {"what": "levels", "holder": "holders", "aim": "holder_aims"}
        levels.append({part: here.roll(table) for part, table in parts.items()})
    return {"name": site["name"], **told, "levels": levels, "goes_deeper": count is None}


def _count_levels(size: str) -> int | None:
    for word in re.findall(r"\w+", size.lower()):
        if word in _NUMBERS:
            return _NUMBERS.index(word) + 1
        if word.isdecimal() and 0 < int(word[:9]) <= _LEVELS_TOLD:
            return int(word)
    return None
