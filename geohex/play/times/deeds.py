"""What the table has done to the world: the dated rows of `my_deeds`, which overrule the dice."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from geohex.errors import GeohexError
from geohex.model.steps import Step
from geohex.play.campaign.calendar import iso_date, parse_date
from geohex.play.rows import Facts
from geohex.play.session import Session

_COLUMNS = ["date", "kind", "hex_id", "subject", "details"]
_TYPES: dict[str, Any] = {"sides": list} | dict.fromkeys(("name", "text", "role"), str | None)
"""Of the details that are not checked where they are used."""


class Deed(NamedTuple):
    date: int
    kind: str
    """person, met, trouble, site, war or deal."""
    hex_id: str
    """Blank for a realm's."""
    subject: str
    details: Facts


def deeds_in(session: Session, kind: str, hex_id: str = "") -> list[Deed]:
    """Return the deeds of one kind in a hex, or with none those of realms, the earliest first."""
    return session.once(_deeds)(kind, hex_id)


def hexes_with(session: Session, kind: str) -> list[int]:
    """Return the rows of the hexes on this map that have a deed of one kind."""
    return session.once(_deed_hexes).get(kind, [])


def _deed_hexes(session: Session) -> dict[str, list[int]]:
    table = session.atlas["my_deeds"]
    rows = pd.DataFrame({"kind": table["kind"], "row": session.rows_of(table["hex_id"])})
    rows = rows[rows["row"] >= 0].drop_duplicates()
    return {str(kind): own["row"].tolist() for kind, own in rows.groupby("kind")}


def record(step: Step, deed: Deed, what: str) -> None:
    """Add a deed to a step. `what` tells it to whoever reads the table."""
    details = json.dumps(deed.details, ensure_ascii=False)
    row = deed._replace(hex_id=deed.hex_id or None)._asdict()  # type: ignore[arg-type]
    row |= {"date": iso_date(deed.date), "text": what, "details": details}
    step.append("my_deeds", pd.DataFrame([row]))


def _deeds(session: Session) -> Callable[[str, str], list[Deed]]:
    """A long campaign has many, so a row is read only when its hex is asked about."""
    table = session.atlas["my_deeds"]
    if kept := session.atlas.record.origin.get("my_deeds"):  # A close-up has its realms' deeds.
        table = pd.DataFrame([deed for deed in kept if not deed["hex_id"]], columns=_COLUMNS)
    rows: dict[tuple[str, str], list[tuple[int, list[str]]]] = {}
    for number, row in zip(table.index, table[_COLUMNS].to_numpy(object, na_value=""), strict=True):
        rows.setdefault((row[1], row[2]), []).append((number, row.tolist()))

    @cache
    def deeds(kind: str, hex_id: str) -> list[Deed]:
        return sorted((_read(*x) for x in rows.get((kind, hex_id), ())), key=lambda x: x.date)

    return deeds


def _read(number: int, row: list[str]) -> Deed:
    date, kind, hex_id, subject, details = row
    try:
        facts = {**json.loads(details or "{}")}
        for part, value in facts.items():
            if not isinstance(value, dict if kind == "met" else _TYPES.get(part, object)):
                raise TypeError(part)
        return Deed(parse_date(date), kind, hex_id, subject, facts)
    except (GeohexError, ValueError, TypeError):
        raise GeohexError(
            f"my_deeds row {number}: its date or its details cannot be read. Mend or delete the row."
        ) from None
