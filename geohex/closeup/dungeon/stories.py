"""What a hex's key says of a dungeon, lair, ruin or hideout, in the terms that a floor plan needs."""

from geohex.closeup.dungeon.stocking import Level, Story, word_tags
from geohex.play.arrival.wording import Teller
from geohex.play.campaign.calendar import in_words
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
    prizes = [] if told["cleared"] else prizes
    prizes += ["A stair goes on down, and nobody knows how far"] * told["goes_deeper"]
    lines = [f"Made by {told['builder']}", *[f"Rumour: {site['rumour']}"] * bool(site["rumour"])]
    entrance = told["entrance"] + "; it narrows as it falls" * has_pit
    name = site["name"] or "The dungeon"
    story = Story(name, "dungeon", lines, levels, prizes, told["builder"], entrance, has_pit)
    return _emptied(story, told) if told["cleared"] else story


def _emptied(story: Story, told: Facts) -> Story:
    lines = [*story.lines, f"Cleared on {in_words(told['cleared'])}, and still empty"]
    levels = [level._replace(holder="", aim="") for level in story.levels]
    return story._replace(lines=lines, levels=levels, is_cleared=True)


def lair_story(told: Facts, creature: Facts | None, teller: Teller) -> Story:
    name = told["name"] or "The lair"
    holder = (
        f"{creature['name']}: {creature['what']}"
        if creature
        else f"the dweller of the {name.lower()}"
    )
    level = _level(teller.where("lair"), name, holder)
    if told["cleared"]:
        return _emptied(Story(name, "lair", [], [level], []), told)
    return Story(name, "lair", [f"It {told['state']}"], [level], [told["hoard"]])


def ruin_story(told: Facts, teller: Teller) -> Story:
    level = _level(teller.where("ruin"), told["what"], "")
    return Story(f"The {told['title']}", "ruin", [told["what"]], [level], [told["secret"]])


def hideout_story(told: Facts, teller: Teller) -> Story:
    band = f"{told['number']} {told['band']} under {told['leader']}"
    level = _level(teller.where("hideout"), told["where"], band)
    story = Story(f"{told['leader']}'s band", "hideout", [f"In {told['where']}"], [level], [])
    if told["cleared"]:
        return _emptied(story, told)
    return story._replace(prizes=[told["plan"], *filter(None, [told["text"]])])
