"""A hex's landmark, ruin and hideout, and the inside of its dungeon."""

import re

from geohex.model.folklore import creature_at, tradition_of
from geohex.play.arrival.setting import Setting
from geohex.play.arrival.wording import sentence, with_dice
from geohex.play.campaign.calendar import iso_date
from geohex.play.rows import Facts
from geohex.play.times.haunts import Tenancy, band_in, haunt, stays_of, tenancy
from geohex.play.times.offices import holder, terms_of
from geohex.play.times.spells import YEAR_DAYS, Spells

_SECRET_YEARS = 8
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


def ruin(setting: Setting, row: int, date: int) -> Facts | None:
    """Return its `name`, its `title`, `what` is left and its `secret`, which changes with the years."""
    if not setting.has_ruin[row]:
        return None
    session, teller = setting.session, setting.teller(row, "ruin", is_wild=True)
    name, here = teller.names.make("places", teller.luck), session.hexes[row]
    age = Spells(session, f"ruin {here['hex_id']}", _SECRET_YEARS * YEAR_DAYS, here["lat"]).at(date)
    what = teller.about("what").roll("ruins")
    secret = teller.about(_numbered("secret", age.number)).roll("ruin_secrets")
    title = f"{'old camp' if 'mobile' in teller.tags else 'ruin'} of {name}"
    return {"name": name, "title": title, "what": what, "secret": secret} if what else None


def ruin_name(setting: Setting, row: int) -> str:
    """Return the name that `ruin` gives, without rolling the rest."""
    teller = setting.teller(row, "ruin", is_wild=True)
    return teller.names.make("places", teller.luck)


def leader(setting: Setting, home: int, date: int, told_on: int | None = None) -> Facts:
    """Return who leads the band of a home hex, as `holder` does."""
    session, here = setting.session, setting.session.hexes[home]
    held = tenancy(session, home, "hideout", date)
    date, number = (held.cleared.date, held.number - 1) if held.cleared else (date, held.number)
    term = terms_of(session, f"band {here['hex_id']} leader", here["lat"]).at(date)

    def roll(who: str) -> Facts:
        return {"name": setting.teller(home, who, is_wild=True).person()[0]}

    first = _numbered("hideout", number, term.number)
    return holder(session, here["hex_id"], first, roll, date, told_on)


def band_name(setting: Setting, home: int, date: int) -> str:
    """Return what the band of `band` is called, without rolling the rest."""
    return f"{leader(setting, home, date)['name']}'s band"


def band(setting: Setting, home: int, date: int) -> Facts | None:
    """Return the `number` in a `band`, its `leader`, `where` it hides and its `plan`.

    One that a party has broken up has the date on which it was `cleared`.
    """
    session, chief = setting.session, leader(setting, home, date)
    held = tenancy(session, home, "hideout", date)
    date, number = (held.cleared.date, held.number - 1) if held.cleared else (date, held.number)
    kind = setting.teller(home, "band", number, is_wild=True).roll("bands")
    stay = f"hideout {number} {stays_of(session, home).at(date).number}"
    teller = setting.teller(haunt(setting, home, date), stay, is_wild=True)
    told = {"leader": chief["name"], "number": int(with_dice("3d6+2", teller.luck)), "band": kind}
    told |= {"where": teller.roll("hiding_places"), "plan": teller.roll("band_plans")}
    return told | {"text": chief.get("text")} | _cleared(held) if kind else None


def hideout(setting: Setting, row: int, date: int) -> Facts | None:
    """Return the `band` that hides in a hex on a date."""
    home = band_in(setting, row, date)
    return None if home is None else band(setting, home, date)


def lair(setting: Setting, row: int, site: Facts, date: int) -> Facts | None:
    """Return its `name`, `state` and `hoard`, and when it was `cleared`. None for the game master's own."""
    is_ours = site["kind"] == "lair" and not (site.get("text") or site.get("subkind"))
    if not (is_ours and setting.session.rules.arrival.dungeons):
        return None
    held = tenancy(setting.session, row, "lair", date)
    teller = setting.teller(row, "lair", held.number)
    told = {"state": teller.roll("lair_truths"), "hoard": teller.roll("lair_hoards")}
    return {"name": site["name"]} | (dict.fromkeys(told) if held.cleared else told) | _cleared(held)


def creature(setting: Setting, row: int, site: Facts, date: int | None = None) -> Facts | None:
    """Return the `name` of the creature of folklore whose `home` a site is, and `what` it is."""
    if site["kind"] not in ("lair", "enclave") or site.get("text") or site.get("subkind"):
        return None
    if date is not None and tenancy(setting.session, row, site["kind"], date).cleared:
        return None
    lineage = setting.names_of(setting.session.hexes[row].get("culture")).culture.lineage
    found = creature_at(site["name"], tradition_of(lineage, setting.session.rules.wilds.creatures))
    return {"home": found.home, "name": found.name, "what": found.what} if found else None


def findable(setting: Setting, row: int, date: int) -> list[Facts]:
    """Return the `name` and `kind` of a hex's ruin and hideout, for a party that searches it."""
    old, hiding = ruin(setting, row, date), hideout(setting, row, date)
    found = [{"name": old["name"], "kind": "ruin"}] if old else []
    is_there = hiding and not hiding["cleared"]
    return found + (
        [{"name": f"{hiding['leader']}'s band", "kind": "hideout"}] if hiding and is_there else []
    )


def _cleared(held: Tenancy) -> Facts:
    return {"cleared": held.cleared and iso_date(held.cleared.date)}


def _numbered(what: str, *numbers: int) -> str:
    return f"{what} {numbers}" if any(numbers) else what


def dungeon(setting: Setting, row: int, site: Facts, date: int | None = None) -> Facts | None:
    """Return its `builder`, `entrance`, `lure` and `levels`. None if it has the game master's text.

    Once it is `cleared` its levels have no holders, and later they have new ones.
    """
    if site["kind"] != "dungeon" or site.get("text") or not setting.session.rules.arrival.dungeons:
        return None
    tags = [f"named_{word}" for word in (site["name"] or "").lower().split()]
    tags += ["pit"] if "pit" in (site["form"] or "") else []
    teller = setting.teller(row, "dungeon").where(*tags)
    held = Tenancy(0, None) if date is None else tenancy(setting.session, row, "dungeon", date)
    tenants = teller.about(f"tenants {held.number}")
    parts = {"builder": "builders", "entrance": "entrances", "lure": "lures"}
    told = {part: teller.about(part).roll(table) for part, table in parts.items()}
    count, levels = _count_levels(site["size"] or "three"), []
    for depth in range(1, (count or _LEVELS_TOLD) + 1):
        where = "lowest" if depth == count else "upper" if depth <= 2 else "middle"
        parts = {"what": "levels", "holder": "holders", "aim": "holder_aims"}
        level = {part: teller.where(where).roll(table) for part, table in parts.items()}
        for part in ("holder", "aim") if held.number else ():
            level[part] = "" if held.cleared else tenants.where(where).roll(parts[part])
        levels.append(level)
    return {
        "name": site["name"],
        **told,
        "levels": levels,
        "goes_deeper": count is None,
    } | _cleared(held)


def _count_levels(size: str) -> int | None:
    for word in re.findall(r"\w+", size.lower()):
        if word in _NUMBERS:
            return _NUMBERS.index(word) + 1
        if word.isdecimal() and 0 < int(word[:9]) <= _LEVELS_TOLD:
            return int(word)
    return None
