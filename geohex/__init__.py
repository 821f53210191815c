"""Ready-to-play hex atlases from real terrain.

The names in ``__all__`` are the public interface, with those of `geohex.twisty` and
`geohex.coastlines`. Every other submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from geohex.errors import GeohexError

if TYPE_CHECKING:
    from geohex.api import build, open, rebuild
    from geohex.atlas.model import Atlas
    from geohex.closer import zoom
    from geohex.inventing import invent
    from geohex.play.harvests import economy
    from geohex.play.key import show
    from geohex.play.navigation import navigate
    from geohex.play.routing import route

__version__ = "0.1.0"
__all__ = [
    "Atlas",
    "GeohexError",
    "build",
    "economy",
    "invent",
    "navigate",
    "open",
    "rebuild",
    "route",
    "show",
    "zoom",
]

# Imported on first use, so that `geohex --help` does not wait for GDAL.
_HOMES = {
    "Atlas": "atlas.model",
    "build": "api",
    "open": "api",
    "rebuild": "api",
    "invent": "inventing",
    "zoom": "closer",
    "show": "play.key",
    "navigate": "play.navigation",
    "route": "play.routing",
    "economy": "play.harvests",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'geohex' has no attribute {name!r}")
    return getattr(import_module(f"geohex.{_HOMES[name]}"), name)
