"""Ready-to-play hex atlases from real terrain.

The names in ``__all__`` are the public interface, with those of `geohex.twisty` and
`geohex.coastlines`. Every other submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from geohex.errors import GeohexError as GeohexError
from geohex.version import __version__ as __version__

if TYPE_CHECKING:
    from geohex.api.atlas import Atlas as Atlas
    from geohex.api.atlas import open as open
    from geohex.api.building import *  # noqa: F403
    from geohex.api.close_ups import *  # noqa: F403
    from geohex.api.edits import *  # noqa: F403
    from geohex.api.journeys import *  # noqa: F403
    from geohex.api.keys import *  # noqa: F403
    from geohex.api.outputs import *  # noqa: F403
    from geohex.api.plans import plan as plan
    from geohex.sources.invented.geotiff import invent as invent


# Each is imported on first use, so that `geohex --help` does not wait for GDAL.
_PUBLIC = {
    "errors": ["GeohexError"],
    "api.atlas": ["Atlas", "open"],
    "api.building": ["build", "rebuild"],
    "api.close_ups": ["zoom"],
    "api.plans": ["plan"],
    "api.edits": [
        *("edit_place", "edit_road", "edit_hex", "edit_realm", "edit_title"),
        *("edit_person", "edit_trouble", "edit_site", "edit_war"),
        *("undo", "history"),
    ],
    "api.journeys": ["route", "ways", "navigate", "party", "news", "wait", "trade"],
    "api.keys": ["show", "weather", "mark", "economy"],
    "api.outputs": ["render", "export", "journal"],
    "sources.invented.geotiff": ["invent"],
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'geohex' has no attribute {name!r}")
    return getattr(import_module(f"geohex.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
