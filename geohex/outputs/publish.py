"""The public functions that turn an atlas into a map or another program's file."""

import os
from pathlib import Path

from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.outputs.cartography.style.atlas_styles import style_named
from geohex.outputs.formats import export_atlas
from geohex.outputs.plan_parts import blank_warnings, on_levels
from geohex.outputs.players import Listing, version_for
from geohex.outputs.targets import ExportOptions, Written


def render(
    atlas: Atlas,
    output: str | os.PathLike[str],
    *,
    style: str = "terrain",
    hex_mm: float | None = None,
    paper: str | None = None,
    level: int | None = None,
    players: bool = False,
    revealed: bool = False,
    revealed_list: Listing = None,
) -> Written:
    """Draw a finished map, as .png, .svg or .pdf. `paper`, "a4" or "letter", tiles a PDF.

    `players` leaves out all secrets. So do `revealed`, which shows only the hexes marked so, and
    `revealed_list`, which shows those named in a list or a text file. `level` takes one of a dungeon's.

    >>> import geohex
    >>> geohex.render(geohex.build("Malta"), "malta.png", players=True)["files"][0].name
    'malta.png'
    """
    from geohex.outputs.print.maps import render_map

    atlas, path = version_for(atlas, players, revealed, revealed_list), Path(output)
    atlas = atlas if level is None else on_levels(atlas, [level])
    warnings = render_map(atlas, path, style=style, hex_mm=hex_mm, paper=paper)
    return {"files": [path], "warnings": warnings + blank_warnings(atlas)}


def export(
    atlas: Atlas,
    output: str | os.PathLike[str],
    *,
    to: str,
    style: str = "terrain",
    foundry_version: int | None = None,
    level: int | None = None,
    secrets: bool = False,
    workings: bool = False,
    players: bool = False,
    revealed: bool = False,
    revealed_list: Listing = None,
) -> Written:
    """Write a format of `geohex export`, such as "web" or "geojson". Secrets are as for `render`.

    A Foundry scene is seen by the whole table, so it has the players' picture unless given `secrets`.
    `workings` adds the rules' classes, today's figures and the odds of hamlets to a book's keys.

    >>> import geohex
    >>> written = geohex.export(geohex.build("Malta"), "scene.json", to="foundry")
    >>> [path.name for path in written["files"]]
    ['scene.json', 'scene.webp']
    """
    if secrets and (to != "foundry" or players or revealed or revealed_list is not None):
        raise GeohexError(
            "`secrets` is for the game master's own Foundry scene alone. Leave it out."
        )
    version = version_for(
        atlas, players or (to == "foundry" and not secrets), revealed, revealed_list
    )
    master = None if version is atlas else atlas
    options = ExportOptions(style_named(style, version), foundry_version, master, workings)
    version = version if level is None else on_levels(version, [level])
    written = export_atlas(version, Path(output), to, options)
    return {"files": written["files"], "warnings": written["warnings"] + blank_warnings(version)}
