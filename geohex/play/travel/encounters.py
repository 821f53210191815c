"""What is met, once the encounter die has said that something is."""

from collections.abc import Collection

from geohex.model.hex_tags import Tags, choose
from geohex.play.arrival.meetings import particulars, tell_particulars
from geohex.play.rows import Facts
from geohex.play.session import Session, roll
from geohex.play.weather.day_tags import table_for


def roll_encounter(
    session: Session,
    row: int,
    kind: str,
    tags: Tags,
    keys: tuple[int, ...],
    barred: Collection[str] = (),
) -> Facts:
    """Return a meeting with `people` or a `beast`, from any `row` of its table but the `barred`.

    `tags` are those of the place, on that day.
    """
    name = "people" if kind == "people" else "animals"
    table = {entry: x for entry, x in table_for(session, name, tags).items() if entry not in barred}
    words = choose(table, tags, session.dice.uniform(name, *keys))[0]
    return {
        "kind": kind,
        "row": next((entry for entry, x in table.items() if x[2] == words), None),
        "hour": roll(session.dice, session.rules.travel.qhex_hours, "hour", *keys),
        **particulars(session, row, name, words, tags, keys),
    }


def tell_encounter(met: Facts) -> str:
    """Return what follows "Hour 2, beast:" in a log."""
    what = (met["what"] or "something unseen").rstrip(".")
    more = tell_particulars(met)
    return f"{what[0].lower()}{what[1:]}{f' ({more})' if more else ''}."
