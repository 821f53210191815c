"""The public functions that make the inside of a place, as an atlas of its own."""

from collections.abc import Callable
from typing import Any, Concatenate

from geohex.api.atlas import Atlas, AtlasOrPath, open, value_of
from geohex.api.calls import Options, published
from geohex.closeup import zoom as subhexes
from geohex.model import atlas as model
from geohex.store.draft import Draft


def _makes(
    function: Callable[Concatenate[model.Atlas, Options], model.Atlas],
) -> Callable[Concatenate[AtlasOrPath, Options], Atlas]:
    def make(atlas: AtlasOrPath, *args: Any, **options: Any) -> Atlas:
        return Atlas(Draft(function(value_of(open(atlas)), *args, **options)))

    return published(make, function, Atlas)


zoom = _makes(subhexes.zoom)
