"""Ready-to-play hex atlases from real terrain.

The names in ``__all__`` are the public interface, with those of `geohex.twisty` and
`geohex.coastlines`. Every other submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from geohex.errors import GeohexError

if TYPE_CHECKING:
    from geohex.api import build, open, rebuild
    from geohex.closeup.zoom import zoom
    from geohex.editing.lands import edit_hex, edit_realm, edit_title
    from geohex.editing.places import edit_place
    from geohex.editing.roads import edit_road
    from geohex.editing.steps import history, undo
    from geohex.model.atlas import Atlas
    from geohex.outputs.journal import journal
    from geohex.outputs.publish import export, render
    from geohex.play.campaign.marks import mark
    from geohex.play.campaign.parties import party
    from geohex.play.economy import economy
    from geohex.play.keys.key import show
    from geohex.play.travel.navigation import navigate
    from geohex.play.travel.routing import route, ways
    from geohex.play.weather.report import weather
    from geohex.sources.invented.geotiff import invent

__version__ = "0.3.0"
__all__ = [
    "Atlas",
    "GeohexError",
    "build",
    "economy",
    "edit_hex",
    "edit_place",
    "edit_realm",
    "edit_road",
    "edit_title",
    "export",
    "history",
    "invent",
    "journal",
    "mark",
    "navigate",
    "open",
    "party",
    "rebuild",
    "render",
    "route",
    "show",
    "undo",
    "ways",
    "weather",
    "zoom",
]

# Imported on first use, so that `geohex --help` does not wait for GDAL.
_HOMES = {
    "Atlas": "model.atlas",
    "build": "api",
    "open": "api",
    "rebuild": "api",
    "invent": "sources.invented.geotiff",
    "zoom": "closeup.zoom",
    "show": "play.keys.key",
    "navigate": "play.travel.navigation",
    "route": "play.travel.routing",
    "ways": "play.travel.routing",
    "party": "play.campaign.parties",
    "weather": "play.weather.report",
    "journal": "outputs.journal",
    "economy": "play.economy",
    "mark": "play.campaign.marks",
    "edit_place": "editing.places",
    "edit_road": "editing.roads",
    "edit_hex": "editing.lands",
    "edit_realm": "editing.lands",
    "edit_title": "editing.lands",
    "undo": "editing.steps",
    "history": "editing.steps",
    "render": "outputs.publish",
    "export": "outputs.publish",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'geohex' has no attribute {name!r}")
    return getattr(import_module(f"geohex.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
