"""What is met, once the encounter die has said that something is."""

from geohex.model.hex_tags import Tags, choose
from geohex.play.arrival.meetings import particulars, tell_particulars
from geohex.play.rows import Facts
from geohex.play.session import Session, roll


def roll_encounter(
    session: Session, row: int, kind: str, tags: Tags, keys: tuple[int, ...]
) -> Facts:
    """Return a meeting with `people` or a `beast`. `tags` are those of the place, on that day."""
    table = "people" if kind == "people" else "animals"
    words = choose(session.rules.tables[table], tags, session.dice.uniform(table, *keys))[0]
    return {
        "kind": kind,
        "hour": roll(session.dice, session.rules.travel.qhex_hours, "hour", *keys),
        **particulars(session, row, table, words, tags, keys),
    }


def tell_encounter(met: Facts) -> str:
    """Return what follows "Hour 2, beast:" in a log."""
    what = (met["what"] or "something unseen").rstrip(".")
    more = tell_particulars(met)
    return f"{what[0].lower()}{what[1:]}{f' ({more})' if more else ''}."
