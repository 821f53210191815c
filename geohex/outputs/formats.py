"""The formats of `geohex export`.

To add one, write a module with a function `write(atlas, path, options) -> Written`, and a line in
`FORMATS`. Another package adds one through the entry points of `geohex.exporters`.
"""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from geohex.core.plugins import installed, run_plugin
from geohex.errors import GeohexError, did_you_mean
from geohex.model.atlas import Atlas
from geohex.outputs.targets import ExportOptions, Written, check_folder, check_output

EXPORTERS = "geohex.exporters"


class Format(NamedTuple):
    """With no `endings`, it is a folder. `drawn` are the endings that hold a picture."""

    module: str
    endings: tuple[str, ...] = ()
    drawn: tuple[str, ...] = ()


FORMATS = {
    "web": Format("web.atlas", (".html",), drawn=(".html",)),
    "gazetteer": Format("gazetteer", (".md", ".html"), drawn=(".html",)),
    "foundry": Format("tabletop.foundry", (".json",), drawn=(".json",)),
    "textmapper": Format("tabletop.textmapper", (".txt",)),
    "geojson": Format("data.geojson"),
    "geoparquet": Format("data.geoparquet"),
}


def export_atlas(
    atlas: Atlas, path: Path, to: str, options: ExportOptions | None = None
) -> Written:
    """Write one of our formats, or an installed exporter's."""
    options, form = options or ExportOptions(), FORMATS.get(to)
    if not form and to not in installed(EXPORTERS):
        names = [*FORMATS, *installed(EXPORTERS)]
        cure = did_you_mean(to.lower(), names) or f" Use one of {', '.join(names)}."
        raise GeohexError(f"`to` {to}: there is no such format.{cure}")
    if form and not form.endings:
        check_folder(path, f"`to` {to}")
    else:
        check_output(path, form.endings if form else None, f"`to` {to}")
    if options.style != ExportOptions().style and not (form and path.suffix.lower() in form.drawn):
        raise GeohexError(
            f"`style` {options.style}: {path.name} holds no picture. Leave the style out."
        )
    if options.foundry_version is not None and to != "foundry":
        raise GeohexError(f"`foundry_version` means nothing to {to}. Leave it out.")
    if form:
        return import_module(f"geohex.outputs.{form.module}").write(atlas, path, options)
    run_plugin(EXPORTERS, to, atlas, path)
    return {"files": [path], "warnings": []}
