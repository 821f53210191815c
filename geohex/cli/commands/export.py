"""`geohex export`."""

from pathlib import Path
from typing import Annotated

import typer

from geohex.cli.arguments import AtlasPath
from geohex.cli.commands.render import Level, Players, Revealed, RevealedList, Style, report
from geohex.outputs.formats import FORMATS

_FORMATS = ", ".join(
    f"{name} ({' or '.join(form.endings) or 'a folder'})" for name, form in FORMATS.items()
)


def export(
    atlas_path: AtlasPath,
    to: Annotated[
        str, typer.Option(metavar="FORMAT", help=f"{_FORMATS}, or an installed exporter.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file or folder to write.")
    ],
    style: Style = "terrain",
    foundry_version: Annotated[
        int | None,
        typer.Option(metavar="12|13|14", help="The scene's version. Default 12."),
    ] = None,
    level: Level = None,
    secrets: Annotated[
        bool, typer.Option("--secrets", help="Give a Foundry scene the game master's picture.")
    ] = False,
    workings: Annotated[
        bool,
        typer.Option("--workings", help="Give keys the rules' classes and the odds of hamlets."),
    ] = False,
    players: Players = False,
    revealed: Revealed = False,
    revealed_list: RevealedList = None,
) -> None:
    """Write a web atlas, a gazetteer, a map for a virtual tabletop, or the layers as data.

    geohex export alps.gpkg --to web -o alps.html

    geohex export alps.gpkg --to gazetteer --revealed -o journal.md
    """
    import geohex

    written = geohex.export(
        atlas_path,
        output,
        to=to,
        style=style,
        foundry_version=foundry_version,
        level=level,
        secrets=secrets,
        workings=workings,
        players=players,
        revealed=revealed,
        revealed_list=revealed_list,
    )
    files = written["files"]
    report(files if len(files) <= 2 else [f"{len(files)} files in {output}"], written["warnings"])


def register(app: typer.Typer) -> None:
    app.command()(export)
