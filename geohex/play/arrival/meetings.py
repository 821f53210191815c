"""How many are met, how far off, in what mood, and at what."""

import re

from geohex.model.arrival import groups
from geohex.model.hex_tags import Tags, tags_at
from geohex.model.terms import SEASONS
from geohex.play.arrival.setting import setting_of
from geohex.play.arrival.wording import with_dice
from geohex.play.rows import Facts
from geohex.play.session import Session

_BLINDING = {"fog", "blizzard", "sandstorm", "downpour"}
_USUAL_NUMBER = "2d4"


def roll_details(
    session: Session, row: int, rolls: dict[str, Facts], season: str, date: int | None
) -> dict[str, str]:
    """Return the when, the where or the how many of each of a key's rolls."""
    if not session.rules.arrival.encounters:
        return {}
    teller = session.once(setting_of).teller(row, f"details {season} {date}")
    tables = ("plants", "diseases", *(("weather", "events") if date is None else ()))
    details = {table: teller.about(table).roll(f"{table}_details") for table in tables}
    tags, keys = tags_at(session.tags(season), row), (date or 0, SEASONS.index(season))
    met = particulars(session, row, "animals", rolls["animals"]["result"], tags, keys)
    return details | {"animals": tell_particulars(met) or teller.roll("tracks_details")}


def tell_particulars(met: Facts) -> str:
    """Return such as "5 in all, 60 yards off, wary". What `what` says already is left out."""
    if not met.get("number"):
        return ""
    count = "alone" if met["number"] == 1 else f"{met['number']:,} in all"
    parts = [
        None if met["what"].startswith(f"{met['number']:,} ") else count,
        met["yards"] and f"{met['yards']:,} yards off",
        met["mood"],
        None if (met["doing"] or "") in met["what"] else met["doing"],
    ]
    return ", ".join(filter(None, parts))


def particulars(
    session: Session, row: int, table: str, words: str | None, tags: Tags, keys: tuple[int, ...]
) -> Facts:
    """Return `what` is met, with its dice rolled, and its `number`, `yards`, `mood` and `doing`.

    `words` are those of a row of `table`, and `tags` those of the place on that day.
    """
    unknown = dict.fromkeys(("what", "number", "yards", "mood", "doing"))
    if not words:
        return unknown
    holding = {name for name, mask in tags.items() if mask.dtype == bool and mask[0]}
    entry = next(name for name, held in session.rules.tables[table].items() if held[2] == words)
    teller = session.once(setting_of).teller(row, f"meeting {[*map(int, keys)]}")
    what = with_dice(words, teller.luck)
    if not session.rules.arrival.encounters or groups("sizes").get(entry) == "absent":
        return unknown | {"what": what}
    holding |= {"beast"} if table == "animals" else set()
    holding |= {"blind"} if holding & _BLINDING else set()
    holding |= {groups("sizes")[entry]} if entry in groups("sizes") else set()
    if table == "animals" and entry in groups("tempers"):
        holding |= {"tempered", groups("tempers")[entry]}
    teller = teller.only_where(*holding)
    if counted := re.match(r"\d[\d,]*", what):
        number = counted[0]
    else:
        usual = "1" if re.match(r"an? ", what.lower()) else _USUAL_NUMBER
        number = with_dice(groups("numbers").get(entry, usual), teller.luck)
    yards = re.sub(r"\D", "", teller.roll("distances"))
    # Most rows say what they are at, after a comma.
    doing = what.rstrip(".").partition(", ")[2]
    if table == "people" and not re.match(r"\w+ing\b", doing):
        doing = ""
    return {
        "what": what,
        "number": int(number.replace(",", "")),
        "yards": int(yards) if yards else None,
        "mood": teller.roll("moods") or None,
        "doing": doing or teller.roll("doings") or None,
    }
