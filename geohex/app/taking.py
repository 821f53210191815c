"""Prints, books and exports, each made in the folder's `exports` with something to preview."""

import zipfile
from contextlib import suppress
from glob import escape
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

import geohex
from geohex.api.atlas import value_of
from geohex.api.parents import up_to_date
from geohex.app.folder import EXPORTS, Folder
from geohex.app.jobs import Json
from geohex.core.plurals import counted
from geohex.core.progress import Progress
from geohex.errors import GeohexError
from geohex.outputs.cartography.chart import Chart
from geohex.outputs.plan_parts import blank_warnings, levels_of, on_levels
from geohex.outputs.players import version_for
from geohex.outputs.tabletop.offset_grid import columns_and_half_rows
from geohex.outputs.targets import writing

_EXCERPT_LETTERS = 3_000
_PAGES_SHOWN, _PAGE_PX = 12, 1400
_FOUNDRY_STEPS = """To use this scene in Foundry VTT:
1. Unzip it, and put {picture} at the top of Foundry's Data folder.
2. In Foundry, create a scene, right-click it and choose Import Data.
3. Give it {scene}.
If you keep the picture elsewhere, choose it as the scene's background, and keep the scene's size.
"""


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
    level: int | None = None


def offered(chart: Chart) -> Json:
    """Return the `kinds` that can be made of this atlas on this computer, and a dungeon's `levels`."""
    atlas, has_columns = chart.atlas, False
    with suppress(GeohexError):
        has_columns = bool(columns_and_half_rows(chart, ""))
    is_plan = bool(atlas.record.plan)
    can = {
        "journal": len(atlas["my_log"]) > 0,
        "foundry": has_columns or is_plan,
        "textmapper": has_columns and not is_plan,
        "geoparquet": bool(find_spec("pyarrow")),
    }
    kinds = {name: kind._asdict() for name, kind in KINDS.items() if can.get(name, True)}
    if is_plan:
        kinds["poster"]["title"] = "Plan and key, on a large sheet (PDF)"
        kinds["pages"]["title"] = "Plan and key, on office paper (PDF)"
    return {"kinds": kinds, "levels": levels_of(atlas)}


def take_away(folder: Folder, path: Path, wish: Wish, progress: Progress) -> Json:
    """Return the `file` to download, `notes` on it, and `pictures`, a `page` or `text` to preview."""
    if not (kind := KINDS.get(wish.kind)):
        raise GeohexError(f"`kind` {wish.kind}: use one of {', '.join(KINDS)}.")
    has_secrets = wish.reader == "master"
    level = f"-level-{wish.level}" if wish.level else ""
    stem = f"{path.stem}-{wish.kind}{level}-{'SECRET' if has_secrets else wish.reader}"
    atlas, output = geohex.open(path), folder.file(stem + kind.ending, EXPORTS)
    options: dict[str, Any] = {} if has_secrets else {wish.reader: True}
    options |= {"style": wish.style, "level": wish.level} if kind.has_style else {}
    progress("Drawing" if kind.has_style else "Writing", 0.2)
    files, notes, preview = [output], list[str](), Json()
    if kind.to == "journal":
        geohex.journal(atlas, output, players=not has_secrets)
    elif kind.ending == ".pdf":
        notes, preview = _pdf(atlas, output, wish, progress)
    elif kind.to == "map":
        notes = geohex.render(atlas, output, hex_mm=wish.hex_mm, **options)["warnings"]
    else:
        secrets = has_secrets and kind.to == "foundry"
        written = geohex.export(atlas, output, to=kind.to, secrets=secrets, **options)
        files, notes = written["files"], written["warnings"]
    preview = preview or _preview(files)
    if kind.to == "foundry":
        preview["steps"] = _FOUNDRY_STEPS.format(scene=files[0].name, picture=files[1].name)
    if len(files) > 1 or not kind.ending:
        output = folder.file(f"{stem}.zip", EXPORTS)
        with writing(output) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, file.name)
            if "steps" in preview:
                archive.writestr("README.txt", preview["steps"])
    about = {"file": output.name, "bytes": output.stat().st_size, "hasSecrets": has_secrets}
    return about | {"notes": notes} | preview


def _pdf(
    atlas: geohex.Atlas, output: Path, wish: Wish, progress: Progress
) -> tuple[list[str], Json]:
    """Write a PDF, and pictures of its own first pages, since a tablet's browser may show no PDF."""
    from geohex.outputs.print.maps import map_pages, write_pages
    from geohex.outputs.print.painter import fitted_picture

    whole = value_of(atlas) if wish.reader == "master" else up_to_date(atlas)
    shown = version_for(whole, wish.reader == "players", wish.reader == "revealed", None)
    shown = on_levels(shown, [wish.level]) if wish.level else shown
    paper = wish.paper if wish.kind == "pages" else None
    pages, warnings = map_pages(shown, output, wish.style, wish.hex_mm, paper)
    write_pages(pages, output, shown.record.title)
    progress("Drawing the preview", 0.6)
    for old in output.parent.glob(f"{escape(output.stem)}-page-*.jpg"):
        old.unlink()
    names = [f"{output.stem}-page-{n + 1}.jpg" for n in range(min(len(pages), _PAGES_SHOWN))]
    for name, page in zip(names, pages, strict=False):
        with writing(output.with_name(name)) as draft:
            fitted_picture(page, _PAGE_PX).save(draft, "JPEG", quality=85)
    size = f"{counted(len(pages), 'page')} of {pages[-1].width_mm:,.0f} by {pages[-1].height_mm:,.0f} mm"
    size += f", of which the first {len(names)} are shown" * (len(names) < len(pages))
    return [f"{size}.", *warnings, *blank_warnings(shown)], {"pictures": names}


def _preview(files: list[Path]) -> Json:
    match (file := files[-1]).suffix:
        case ".md" | ".txt":
            return {"text": file.read_text(encoding="utf-8")[:_EXCERPT_LETTERS]}
        case ".html":
            return {"page": file.name}
        case ".png" | ".svg" | ".webp":
            return {"pictures": [file.name]}
    return {"text": "\n".join(file.name for file in files)}
