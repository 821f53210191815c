"""The formats of `geohex export`."""

from importlib import import_module
from pathlib import Path

from geohex.errors import GeohexError, did_you_mean
from geohex.model.atlas import Atlas
from geohex.outputs.print.chart import style_named
from geohex.outputs.style.hex_styles import TERRAIN
from geohex.outputs.targets import check_output

ENDINGS = {
    "web": (".html",),
    "gazetteer": (".md", ".html"),
    "foundry": (".json",),
    "textmapper": (".txt",),
}
_MODULES = {
    "web": "web.atlas",
    "gazetteer": "gazetteer",
    "foundry": "tabletop.foundry",
    "textmapper": "tabletop.textmapper",
}


def export_atlas(
    atlas: Atlas, path: Path, to: str, style: str = TERRAIN
) -> tuple[list[Path], list[str]]:
    """Write one format. Return the files written, and what the user should be warned of."""
    if to not in ENDINGS:
        cure = did_you_mean(to.lower(), ENDINGS) or f" Use one of {', '.join(ENDINGS)}."
        raise GeohexError(f"`to` {to}: there is no such format.{cure}")
    check_output(path, ENDINGS[to], f"`to` {to}")
    style = style_named(style)
    if style != TERRAIN and path.suffix.lower() in (".md", ".txt"):
        raise GeohexError(f"`style` {style}: {path.name} holds no picture. Leave the style out.")
    writer = import_module(f"geohex.outputs.{_MODULES[to]}")
    warnings = getattr(writer, f"write_{to}")(atlas, path, style)
    return [path, writer.picture_path(path)] if to == "foundry" else [path], warnings
