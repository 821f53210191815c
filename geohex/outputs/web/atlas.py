"""One HTML file that holds the map, its keys and the modules that show them."""

from base64 import b64encode
from pathlib import Path

from geohex.model.atlas import Atlas
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.hex_keys import pages_of
from geohex.outputs.targets import ExportOptions, Written, write_text
from geohex.outputs.web.map_data import map_data
from geohex.outputs.web.pages import MAP_FOLDER, fill_template, map_css
from geohex.outputs.web.places import places_of
from geohex.outputs.web.scenery import Json, Numbered, plate_of


def write(atlas: Atlas, path: Path, options: ExportOptions) -> Written:
    parts = contents(atlas, options)
    page = fill_template("web.html", atlas.record, css=map_css(), modules=_import_map(), **parts)
    write_text(path, page)
    return {"files": [path], "warnings": []}


def contents(atlas: Atlas, options: ExportOptions) -> Json:
    """Return the map's `data`, the `places` that a search finds, and the `book` of keys."""
    sentences = Numbered()
    keys = [
        [
            sentences[title],
            [[sentences[name], label] for name, label in links.items()],
            *([sentences[text] for text in (tab, head, *lines)] for tab, head, lines in sections),
        ]
        for title, sections, links in pages_of(atlas, options.master, workings=options.workings)
    ]
    return {
        "data": map_data(plate_of(chart_of(atlas), options.style), options.style, Numbered()),
        "places": places_of(atlas),
        "book": {"keys": keys, "sentences": [*sentences]},
    }


def _import_map() -> Json:
    """A page on disk may import no file, so it holds each module as an address."""
    imports = {}
    for file in sorted(MAP_FOLDER.glob("*.js")):
        source = file.read_bytes().replace(b' from "./', b' from "map/')
        imports[f"map/{file.name}"] = f"data:text/javascript;base64,{b64encode(source).decode()}"
    return {"imports": imports}
