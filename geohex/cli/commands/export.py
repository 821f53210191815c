"""`geohex export`."""

from pathlib import Path
from typing import Annotated

import typer

from geohex.cli.arguments import AtlasPath
from geohex.cli.commands.render import Players, Revealed, RevealedList, Style, report


def export(
    atlas_path: AtlasPath,
    to: Annotated[
        str,
        typer.Option(
            metavar="FORMAT",
            help="web (.html), gazetteer (.md or .html), foundry (.json) or textmapper (.txt).",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ],
    style: Style = "terrain",
    players: Players = False,
    revealed: Revealed = False,
    revealed_list: RevealedList = None,
) -> None:
    """Write a web atlas, a gazetteer, or a map for Foundry or Text Mapper.

    geohex export alps.gpkg --to web -o alps.html

    geohex export alps.gpkg --to gazetteer --revealed -o journal.md
    """
    import geohex
    from geohex.outputs.formats import export_atlas
    from geohex.outputs.players import version_for

    atlas = version_for(geohex.open(atlas_path), players, revealed, revealed_list)
    report(*export_atlas(atlas, output, to, style))


def register(app: typer.Typer) -> None:
    app.command()(export)
