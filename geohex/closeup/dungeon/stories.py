"""What a hex's key says of a dungeon, lair, ruin or hideout, in the terms that a floor plan needs."""

from geohex.closeup.dungeon.stocking import Level, Story, word_tags
from geohex.play.arrival.wording import Teller
from geohex.play.rows import Facts

_WET_SHARES = {"flooded": 0.45, "wet": 0.2, "dry": 0}


def _level(teller: Teller, what: str, holder: str, aim: str = "") -> Level:
    here = teller.where(*word_tags("level", what))
    return Level(here.last("dug_forms"), what, holder, aim, _WET_SHARES.get(here.last("damp"), 0))


def dungeon_story(site: Facts, told: Facts, teller: Teller) -> Story:
    """`site` is its row of `sites`, and `told` what `play.arrival.sites.dungeon` returns."""
    has_pit = "pit" in (site["form"] or "")
    teller = teller.where(*word_tags("named", site["name"] or ""), *["pit"] * has_pit)
    levels = [_level(teller, x["what"], x["holder"], x["aim"]) for x in told["levels"]]
    found = teller.where(*word_tags("rumour", site["rumour"] or "")).last("rumours_found")
    prizes = [
        f"As the rumour says, {found}"
        if found
        else f"Here is what the rumour told of: {site['rumour']}"
    ]
    prizes = prizes * bool(site["rumour"]) + [f"People come for this: {told['lure']}"]
    prizes += ["A stair goes on down, and nobody knows how far"] * told["goes_deeper"]
    lines = [f"Made by {told['builder']}", *[f"Rumour: {site['rumour']}"] * bool(site["rumour"])]
    entrance = told["entrance"] + "; it narrows as it falls" * has_pit
    name = site["name"] or "The dungeon"
    return Story(name, "dungeon", lines, levels, prizes, told["builder"], entrance, has_pit)


def lair_story(told: Facts, creature: Facts | None, teller: Teller) -> Story:
    name = told["name"] or "The lair"
    holder = (
        f"{creature['name']}: {creature['what']}"
        if creature
        else f"the dweller of the {name.lower()}"
    )
    if told["cleared"]:
        return Story(
            name, "lair", ["It stands empty"], [_level(teller.where("lair"), name, "")], []
        )
    level = _level(teller.where("lair"), name, holder)
    return Story(name, "lair", [f"It {told['state']}"], [level], [told["hoard"]])


def ruin_story(told: Facts, teller: Teller) -> Story:
    level = _level(teller.where("ruin"), told["what"], "")
    return Story(f"The {told['title']}", "ruin", [told["what"]], [level], [told["secret"]])


def hideout_story(told: Facts, teller: Teller) -> Story:
    band = f"{told['number']} {told['band']} under {told['leader']}"
    level = _level(teller.where("hideout"), told["where"], band)
    return Story(
        f"{told['leader']}'s band", "hideout", [f"In {told['where']}"], [level], [told["plan"]]
    )
