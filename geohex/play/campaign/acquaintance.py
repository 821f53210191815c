"""Storing the people whom a party has met, so that no later version's dice can change them."""

from collections.abc import Iterable

from geohex.model.steps import Step
from geohex.play.arrival.cast import cast_of
from geohex.play.arrival.setting import lasting
from geohex.play.session import Session
from geohex.play.times.deeds import Deed, deeds_in, record
from geohex.play.times.earshot import open_places

_NOT_KEPT = ("id", "text")


def keep_people(
    step: Step, session: Session, rows: Iterable[int], date: int, kept: set[tuple[str, str]]
) -> None:
    """Add a deed for the people of each hex who are not yet stored, nor among those just `kept`."""
    world = session.once(lasting)
    for row in rows:
        hex_id = world.hexes[row]["hex_id"]
        kept |= {(hex_id, who) for met in deeds_in(world, "met", hex_id) for who in met.details}
        # An edit has a date of its own, and can be undone, so a person is stored as the dice gave them.
        edited = {
            deed.subject for deed in deeds_in(world, "person", hex_id) if "name" in deed.details
        }
        places = [x for x in open_places(world, row) if not x.facts["text"]]
        new = {
            who: {
                part: x
                for part, x in person.items()
                if part not in _NOT_KEPT and (part != "name" or who not in edited)
            }
            for place in places
            for who, person in cast_of(world, row, place.number).everyone(date).items()
            if (hex_id, who) not in kept
        }
        if new:
            kept |= {(hex_id, who) for who in new}
            what = f"Met the people of {', '.join(x.name for x in places)}."
            record(step, Deed(date, "met", hex_id, "people", new), what)
