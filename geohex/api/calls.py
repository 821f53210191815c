"""Making a public function of one that reads an atlas: it takes a path too, and saves what it asks."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, get_args

from geohex.api.atlas import Atlas, AtlasOrPath, file_of, is_in_memory, open, value_of
from geohex.model import atlas as model
from geohex.model.frames import python_strings
from geohex.model.steps import Outcome
from geohex.play.travel.paths import NoWayError
from geohex.play.vicinity import DETOUR_HEXES, LARGE_HEXES, ROUND_A_HEX, vicinity
from geohex.store.database import ChangedMeanwhileError
from geohex.store.migration import with_estimates

Options = ParamSpec("Options")
Answer = TypeVar("Answer")

_PLACES = ("where", "start", "end")
_MOST_TRIES = 50
"""Of several programs that write at once, one succeeds each time."""


def asks(
    function: Callable[Concatenate[model.Atlas, Options], Answer], *, nearby: bool = False
) -> Callable[Concatenate[AtlasOrPath, Options], Answer]:
    """Publish a question. Of a large file, one that is answered `nearby` gets only those hexes."""

    def ask(atlas: AtlasOrPath, *args: Any, **options: Any) -> Answer:
        opened = open(atlas)
        return _answer(function, value_of(opened), nearby and _is_large(opened), args, options)

    return published(ask, function)


def plays(
    function: Callable[Concatenate[model.Atlas, Options], Outcome[Answer]], *, nearby: bool = False
) -> Callable[Concatenate[AtlasOrPath, Options], Answer]:
    """Publish a function of play. If another program writes meanwhile, it is asked again."""

    def attempt(opened: Atlas, args: tuple[Any, ...], options: dict[str, Any]) -> Answer:
        basis = file_of(opened).basis() if opened.path and opened.path.exists() else None
        answer, steps = _answer(
            function, value_of(opened), nearby and _is_large(opened), args, options
        )
        if steps:
            if is_in_memory(opened):  # Play is kept in the file, so it starts from the file.
                stored = with_estimates(file_of(opened).read())
                answer, steps = _answer(function, stored, False, args, options)
            file_of(opened, to_write=True).commit(basis, steps)
        return answer

    def play(atlas: AtlasOrPath, *args: Any, **options: Any) -> Answer:
        opened = open(atlas)
        for _ in range(_MOST_TRIES - 1):
            with suppress(ChangedMeanwhileError):
                return attempt(opened, args, options)
        return attempt(opened, args, options)

    return published(play, function, get_args(function.__annotations__["return"])[0])


def published(
    call: Callable[..., Any], function: Callable[..., Any], returns: Any = None, **more: Any
) -> Any:
    """Give `call` the name, the words and the signature that `help` is to show.

    `more` are further options, with their defaults.
    """
    signature = inspect.signature(function)
    first, *others = signature.parameters.values()
    added = [inspect.Parameter(x, inspect.Parameter.KEYWORD_ONLY, default=more[x]) for x in more]
    returns = returns or signature.return_annotation
    public: Any = wraps(function)(python_strings()(call))
    public.__module__ = "geohex"
    public.__annotations__ = function.__annotations__ | {"atlas": AtlasOrPath, "return": returns}
    public.__signature__ = signature.replace(
        parameters=[first.replace(annotation=AtlasOrPath), *others, *added],
        return_annotation=returns,
    )
    return public


def _is_large(atlas: Atlas) -> bool:
    is_stored = atlas.path and atlas.path.exists() and not atlas.layers.is_loaded("hexes")
    return bool(is_stored) and file_of(atlas).count("hexes") > LARGE_HEXES


def _answer(
    function: Callable[..., Answer],
    atlas: model.Atlas,
    nearby: bool,
    args: tuple[Any, ...],
    options: dict[str, Any],
) -> Answer:
    if not nearby or options.get("head") or options.get("follow"):
        return function(atlas, *args, **options)
    given = inspect.signature(function).bind(atlas, *args, **options).arguments
    places = [given[name] for name in _PLACES if given.get(name) is not None]

    def within(rings: int) -> Answer:
        near = vicinity(atlas, places, rings, is_journey=given.get("where") is None)
        return function(near, *args, **options)

    try:
        return within(ROUND_A_HEX)
    except NoWayError:
        return within(DETOUR_HEXES)
