"""What the page may ask of an open atlas. Each is one public function, less its options that name files."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import numpy as np
from pydantic import ConfigDict, create_model, validate_call

import geohex
from geohex.api.calls import asks
from geohex.app.open_atlas import OpenAtlas
from geohex.core.names import fold
from geohex.errors import GeohexError
from geohex.play.campaign.calendar import in_words
from geohex.play.campaign.saved_parties import UNNAMED, read_parties
from geohex.play.lookup import own_places
from geohex.play.travel.routing import way_ahead

ACTIONS: dict[str, Callable[..., Any]] = {}
QUESTIONS = ("ways", "ahead", "weather", "news", "prices")
"""These write nothing."""
_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))


def _action(function: Callable[..., Any]) -> Callable[..., Any]:
    ACTIONS[function.__name__] = _checked(function)
    return function


def _edit(kind: str) -> Callable[..., Any]:
    """Return a public edit as an action. Its list of hexes is an option too, and `at` may be a click."""
    function = getattr(geohex, f"edit_{kind}")
    _, *parameters = (x for x in signature(function).parameters.values() if x.name != "progress")
    fields: dict[str, Any] = {
        x.name: (list[str], [])
        if x.kind is x.VAR_POSITIONAL
        else (x.annotation, "" if x.default is x.empty else x.default)
        for x in parameters
    }
    form = create_model(kind, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **fields)

    def edit(opened: OpenAtlas, /, **options: Any) -> Any:
        if isinstance(options.get("at"), list):
            options["at"] = _position(opened, options["at"])
        given, words = dict(form(**options)), list[str]()
        for x in parameters:
            if x.kind is not x.KEYWORD_ONLY:
                words += given.pop(x.name) if x.kind is x.VAR_POSITIONAL else [given.pop(x.name)]
        return function(opened.atlas, *words, **given)

    return edit


ACTIONS |= {name[5:]: _edit(name[5:]) for name in geohex.__all__ if name.startswith("edit_")}


@_checked
def _position(opened: OpenAtlas, at: tuple[str, float, float]) -> str:
    return opened.position(at)


@_action
def new_place(opened: OpenAtlas, /, name: str = "", **options: Any) -> Any:
    """Add a place. `edit_place` would move any that has the name."""
    if own_places(opened.session.atlas, name):
        raise GeohexError(f"`name` {name} is on this map already. Choose another.")
    return ACTIONS["place"](opened, name=name, **options)


@_action
def old_place(opened: OpenAtlas, /, name: str, **options: Any) -> Any:
    """Change a place. `edit_place` would add one if it had gone meanwhile."""
    if not own_places(opened.session.atlas, name):
        raise GeohexError("That place is no longer there.")
    return ACTIONS["place"](opened, name=name, **options)


@_action
def mark(
    opened: OpenAtlas,
    /,
    where: str,
    note: str | None = None,
    reveal: bool = False,
    hide: bool = False,
    old_note: str | None = None,
) -> Any:
    """A note takes the place of the `old_note` that the page showed, and of no other."""
    rewrite = old_note is not None and old_note == opened.key(where)["note"]
    notes = []
    if old_note is not None and not rewrite:
        if not note:
            return {"done": "The note was changed elsewhere meanwhile, so it is kept."}
        notes = ["The note was changed elsewhere meanwhile, so yours is written under it."]
    marked = geohex.mark(opened.atlas, where, note=note, reveal=reveal, hide=hide, rewrite=rewrite)
    return {"done": f"{marked['spot']}: {' and '.join(marked['done'])}.", "notes": notes}


@_action
def undo(opened: OpenAtlas, /, redo: bool = False, skip: bool = False) -> Any:
    return geohex.undo(opened.atlas, redo=redo, skip=skip)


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
def new_party(opened: OpenAtlas, /, name: str = UNNAMED, **options: Any) -> Any:
    """Add a party. `party` would move any that has the name."""
    for other in read_parties(opened.session):
        if fold(other.name) == fold(name):
            raise GeohexError(f'Another party is called "{other.name}".', option="name")
    return ACTIONS["party"](opened, name=name, **options)


@_action
def ways(opened: OpenAtlas, /, party: str, goal: str, by: str, pace: int) -> Any:
    offered = geohex.ways(opened.atlas, goal, party=party, by=by, pace=pace)
    return [_laid(opened, way) for way in sorted(offered, key=lambda way: not way["is_begun"])]


@_action
def ahead(opened: OpenAtlas, /, party: str, pace: int | None = None) -> Any:
    return _laid(opened, asks(way_ahead, nearby=True)(opened.atlas, party, pace))


def _laid(opened: OpenAtlas, way: Any) -> Any:
    """Return a way with its `line` on the page's map."""
    line = opened.map.chart.from_lonlat(*np.reshape(way["line"], (-1, 2)).T)
    return way | {"line": line.round(3).tolist()}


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
    return _dated(geohex.weather(opened.atlas, where, date=date, days=days)["days"])


@_action
def news(
    opened: OpenAtlas, /, party: str, where: str | None = None, since: str | None = None
) -> Any:
    told = geohex.news(opened.atlas, where, party=party, since=since)
    labels = opened.session.atlas["hexes"].set_index("hex_id")["label"]
    return _dated([told])[0] | {
        "news": [x | {"label": labels[x["hex_id"]]} for x in _dated(told["news"])]
    }


def _dated(items: Any) -> list[Any]:
    """Return them with their dates in words, as the page writes every date."""
    return [x | {name: in_words(x[name]) for name in ("date", "since") if name in x} for x in items]


@_action
def wait(opened: OpenAtlas, /, party: str, days: int = 7) -> Any:
    return {"done": geohex.wait(opened.atlas, party=party, days=days)["lines"][0]}


@_action
def prices(opened: OpenAtlas, /, party: str) -> Any:
    return geohex.trade(opened.atlas, party=party)


@_action
def trade(opened: OpenAtlas, /, party: str, buy: dict[str, int], sell: dict[str, int]) -> Any:
    return {"done": " ".join(geohex.trade(opened.atlas, party=party, buy=buy, sell=sell)["done"])}
