"""The public functions that write maps, books and other programs' files."""

from collections.abc import Callable
from typing import Any, Concatenate

from geohex.api.atlas import AtlasOrPath, open, value_of
from geohex.api.calls import Options, asks, published
from geohex.api.parents import up_to_date
from geohex.model import atlas as model
from geohex.outputs import journal as journals
from geohex.outputs import publish
from geohex.outputs.targets import Written


def _shows(
    function: Callable[Concatenate[model.Atlas, Options], Written],
) -> Callable[Concatenate[AtlasOrPath, Options], Written]:
    """Publish an output. One for the players obeys the present secrets of the atlas above."""

    def show(atlas: AtlasOrPath, *args: Any, **options: Any) -> Written:
        is_scene = options.get("to") == "foundry" and not options.get("secrets")
        is_theirs = is_scene or options.get("players") or options.get("revealed")
        read = up_to_date if is_theirs or options.get("revealed_list") is not None else value_of
        return function(read(open(atlas)), *args, **options)

    return published(show, function)


render = _shows(publish.render)
export = _shows(publish.export)
journal = asks(journals.journal)
