"""Prints, books and exports, each made in the folder's `exports` with something to preview."""

import zipfile
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

import geohex
from geohex.app.folder import EXPORTS, Folder
from geohex.app.jobs import Json
from geohex.core.progress import Progress
from geohex.errors import GeohexError
from geohex.outputs.targets import writing

_EXCERPT_LETTERS = 3_000


class Kind(NamedTuple):
    """`to` is a format of `export`, or else "map", "pages" or "journal"."""

    title: str
    to: str
    ending: str
    has_style: bool = False


KINDS = {
    "map": Kind("Map, as a picture (PNG)", "map", ".png", True),
    "poster": Kind("Map, to print on one sheet (PDF)", "map", ".pdf", True),
    "pages": Kind("Map, over several pages (PDF)", "pages", ".pdf", True),
    "drawing": Kind("Map, for a drawing program (SVG)", "map", ".svg", True),
    "web": Kind("Web atlas, in one file", "web", ".html", True),
    "gazetteer": Kind("Gazetteer, to print", "gazetteer", ".html", True),
    "notes": Kind("Gazetteer, as Markdown", "gazetteer", ".md"),
    "journal": Kind("The party's journal", "journal", ".md"),
    "foundry": Kind("Foundry VTT scene", "foundry", ".json", True),
    "textmapper": Kind("Text Mapper", "textmapper", ".txt"),
    "geojson": Kind("GeoJSON", "geojson", ""),
    "geoparquet": Kind("GeoParquet", "geoparquet", ""),
}


class Wish(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    kind: str
    reader: Literal["master", "players", "revealed"] = "master"
    style: str = "terrain"
    paper: str = "a4"
    hex_mm: float | None = None


def take_away(folder: Folder, path: Path, wish: Wish, progress: Progress) -> Json:
    """Return the `file` to download, its `warnings`, and a `picture`, `page` or `text` to preview."""
    if not (kind := KINDS.get(wish.kind)):
        raise GeohexError(f"`kind` {wish.kind}: use one of {', '.join(KINDS)}.")
    stem = f"{path.stem}-{wish.kind}" + ("" if wish.reader == "master" else f"-{wish.reader}")
    atlas, output = geohex.open(path), folder.file(stem + kind.ending, EXPORTS)
    options: dict[str, Any] = {} if wish.reader == "master" else {wish.reader: True}
    options |= {"style": wish.style} if kind.has_style else {}
    progress("Drawing" if kind.has_style else "Writing", 0.2)
    if kind.to == "journal":
        geohex.journal(atlas, output, players=wish.reader != "master")
        files, warnings = [output], []
    else:
        if kind.to in ("map", "pages"):
            paper = wish.paper if kind.to == "pages" else None
            written = geohex.render(atlas, output, hex_mm=wish.hex_mm, paper=paper, **options)
        else:
            written = geohex.export(atlas, output, to=kind.to, **options)
        files, warnings = written["files"], written["warnings"]
    shown = files[-1]
    if kind.ending == ".pdf":  # A tablet's browser may show no PDF.
        progress("Drawing the preview", 0.6)
        geohex.render(atlas, shown := folder.file(f"{stem}-preview.png", EXPORTS), **options)
    if len(files) > 1 or not kind.ending:
        output = folder.file(f"{stem}.zip", EXPORTS)
        with writing(output) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, file.name)
    preview = _preview(shown) if kind.ending else {"text": "\n".join(f.name for f in files)}
    return {"file": output.name, "bytes": output.stat().st_size, "warnings": warnings} | preview


def _preview(file: Path) -> Json:
    if file.suffix in (".md", ".txt"):
        return {"text": file.read_text(encoding="utf-8")[:_EXCERPT_LETTERS]}
    return {"page" if file.suffix == ".html" else "picture": file.name}
