"""Getting lost: the party goes on as it planned, but one hex to the side of where it thinks. Ours."""

from dataclasses import replace

from geohex.geo.sphere import normalised
from geohex.play.session import Session
from geohex.play.travel.overland import ground_of
from geohex.play.travel.paths import Step, stand_in


def easy_borders(session: Session) -> set[frozenset[int]]:
    """Return the pairs of rows that one can walk between without noticing a river."""
    borders, is_land = session.atlas["borders"], session.tags("summer")["land"]
    is_easy = (
        borders["river_points"].to_numpy(float, na_value=0) < session.rules.travel.stream_points
    )
    borders = borders[is_easy & borders["can_walk"].to_numpy(bool, na_value=False)]
    a, b = session.rows_of(borders["hex_id"]), session.rows_of(borders["neighbour_id"])
    is_dry = is_land[a] & is_land[b]
    return set(map(frozenset, zip(a[is_dry].tolist(), b[is_dry].tolist(), strict=True)))


def displaced(session: Session, step: Step, here: int, side: int) -> Step | None:
    """Return the step that a party takes from `here` in place of the one that it means, if it can."""
    row = int(session.neighbours[step.row, side])
    if row != here and frozenset((here, row)) not in session.once(easy_borders):
        return None
    at = normalised(step.at + session.centres[row] - session.centres[step.row])
    cell = stand_in(session, row, ground_of(session, row))
    return replace(step, row=row, at=at, cell=cell, via=[], reaches=[row] if row != here else [])


def wrong_turn(
    session: Session, ahead: list[Step], here: int, lead: int, is_blind: bool, keys: tuple[int, ...]
) -> int | None:
    """Return the side to which a failed test leads the party off its next step, or None."""
    how = session.rules.wayfinding
    chance = (
        how.stray_chance[min(-lead, 2) - 1] * (how.blind_factor if is_blind else 1)
        if lead < 0
        else 0
    )
    if len(ahead) < 2 or session.dice.uniform("stray", *keys) >= chance:
        return None
    on_the_way = {here, *(step.row for step in ahead)}
    steps = {side: displaced(session, ahead[0], here, side) for side in range(6)}
    sides = [side for side, step in steps.items() if step and step.row not in on_the_way]
    return (
        sides[int(session.dice.between(0, len(sides) - 1, "stray side", *keys))] if sides else None
    )
