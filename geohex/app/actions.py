"""What the page may ask of an open atlas. Each is one public function, less its options that name files."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import ConfigDict, validate_call

import geohex
from geohex.app.open_atlas import OpenAtlas
from geohex.core.names import fold, fold_all
from geohex.errors import GeohexError

ACTIONS: dict[str, Callable[..., Any]] = {}
QUESTIONS = ("ways", "weather")
"""These write nothing."""
_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))


def _action(function: Callable[..., Any]) -> Callable[..., Any]:
    ACTIONS[function.__name__] = _checked(function)
    return function


@_action
def place(
    opened: OpenAtlas,
    /,
    name: str = "",
    at: str | tuple[float, float] | None = None,
    kind: str | None = None,
    population: int | None = None,
    rename: str | None = None,
    text: str | None = None,
    secret: bool | None = None,
    remove: bool = False,
    is_new: bool = False,
) -> Any:
    for layer in ("settlements", "sites") if is_new else ():
        # `edit_place` would move the place that has the name.
        if fold(name) in fold_all(opened.atlas[layer]["name"].dropna().tolist()):
            raise GeohexError(f"`name` {name} is on this map already. Choose another.")
    return geohex.edit_place(
        opened.path,
        name,
        at=opened.position(at) if isinstance(at, tuple) else at,
        kind=kind,
        population=population,
        rename=rename,
        text=text,
        secret=secret,
        remove=remove,
    )


@_action
def road(opened: OpenAtlas, /, through: list[str], remove: bool = False) -> Any:
    return geohex.edit_road(opened.path, *through, remove=remove)


@_action
def paint(
    opened: OpenAtlas,
    /,
    hexes: list[str],
    vegetation: str | None = None,
    elev_ft: int | None = None,
    rapids: str | None = None,
    coast_access: str | None = None,
    harbour: str | None = None,
    clear: bool = False,
) -> Any:
    return geohex.edit_hex(
        opened.path,
        *hexes,
        vegetation=vegetation,
        elev_ft=elev_ft,
        rapids=rapids,
        coast_access=coast_access,
        harbour=harbour,
        clear=clear,
    )


@_action
def realm(
    opened: OpenAtlas,
    /,
    hexes: list[str],
    name: str = "",
    capital: str | None = None,
    overlord: str | None = None,
    rename: str | None = None,
    remove: bool = False,
) -> Any:
    return geohex.edit_realm(
        opened.path, name, *hexes, capital=capital, overlord=overlord, rename=rename, remove=remove
    )


@_action
def title(opened: OpenAtlas, /, title: str = "") -> Any:
    return geohex.edit_title(opened.path, title)


@_action
def mark(
    opened: OpenAtlas,
    /,
    where: str,
    note: str | None = None,
    reveal: bool = False,
    old_note: str | None = None,
) -> Any:
    """A note takes the place of the `old_note` that the page showed, and of no other."""
    rewrite = old_note is not None and old_note == opened.key(where)["note"]
    notes = []
    if old_note is not None and not rewrite:
        if not note:
            return {"done": "The note was changed elsewhere meanwhile, so it is kept."}
        notes = ["The note was changed elsewhere meanwhile, so yours is written under it."]
    marked = geohex.mark(opened.atlas, where, note=note, reveal=reveal, rewrite=rewrite)
    return {"done": f"Hex {marked['label']}: {' and '.join(marked['done'])}.", "notes": notes}


@_action
def undo(opened: OpenAtlas, /, redo: bool = False, skip: bool = False) -> Any:
    return geohex.undo(opened.path, redo=redo, skip=skip)


@_action
def party(
    opened: OpenAtlas,
    /,
    name: str | None = None,
    at: str | None = None,
    date: str | None = None,
    food: float | None = None,
    water: float | None = None,
    fodder: float | None = None,
    money: float | None = None,
    rename: str | None = None,
    remove: bool = False,
    people: int | None = None,
    navigator: str | None = None,
    pack_animals: bool | None = None,
    evasive: bool | None = None,
    map: bool | None = None,
) -> Any:
    options = {option: value for option, value in locals().items() if option != "opened"}
    return geohex.party(opened.atlas, **options)


@_action
def ways(opened: OpenAtlas, /, party: str, goal: str) -> Any:
    """Each way's `line` is on the page's map."""
    lay = opened.map.chart.from_lonlat
    return [
        {**way, "line": lay(*np.reshape(way["line"], (-1, 2)).T).round(3).tolist()}
        for way in geohex.ways(opened.atlas, goal, party=party)
    ]


@_action
def go(
    opened: OpenAtlas,
    /,
    party: str,
    start: str | None = None,
    by: str | None = None,
    prefer: str | None = None,
    pace: int | None = None,
    search: bool = False,
    play: int = 1,
) -> Any:
    """As in `route`, one place is a goal."""
    options = {option: value for option, value in locals().items() if option != "opened"}
    log = geohex.route(opened.atlas, **options)
    has_come = log["has_arrived"] and pace != 0 and not search
    return {"done": f"They have reached {log['to']}." if has_come else "", "notes": log["notes"]}


@_action
def weather(opened: OpenAtlas, /, where: str, date: str, days: int) -> Any:
    return geohex.weather(opened.atlas, where, date=date, days=days)["days"]
