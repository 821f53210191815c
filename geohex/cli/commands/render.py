"""`geohex render`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from geohex.cli.arguments import AtlasPath
from geohex.cli.flags import with_flags

Style = Annotated[
    str,
    typer.Option(
        "--style",
        metavar="NAME",
        help="terrain, ink, realms, climate, river-basins, elevation, topography, ruggedness, "
        "coast-access, settlement-chance, or a column of your own.",
    ),
]
Players = Annotated[bool, typer.Option("--players", help="Leave out notes, lairs and all secrets.")]
Revealed = Annotated[
    bool, typer.Option("--revealed", help="As --players, and only the hexes marked as revealed.")
]
RevealedList = Annotated[
    list[str] | None,
    typer.Option(
        "--revealed-list",
        metavar="FILE|HEX,HEX",
        help="As --players, and only these hexes. It adds to --revealed.",
    ),
]


Level = Annotated[int | None, typer.Option(metavar="N", help="One level of a dungeon's plan.")]


def report(paths: Iterable[Path | str], warnings: Iterable[str]) -> None:
    print(f"Wrote {' and '.join(map(str, paths))}")
    for warning in warnings:
        print(f"Warning: {with_flags(warning)}", file=sys.stderr)


def render(
    atlas_path: AtlasPath,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MAP.png|svg|pdf", help="The map to write.")
    ],
    style: Style = "terrain",
    hex_mm: Annotated[
        float | None,
        typer.Option(metavar="MM", help="The width of a hex on paper. Default 15 for most maps."),
    ] = None,
    paper: Annotated[
        str | None,
        typer.Option(
            metavar="a4|letter", help="Tile a PDF over pages of this size, with an index."
        ),
    ] = None,
    level: Level = None,
    players: Players = False,
    revealed: Revealed = False,
    revealed_list: RevealedList = None,
) -> None:
    """Draw a finished map, to look at or to print.

    geohex render alps.gpkg -o alps.png

    geohex render alps.gpkg --paper a4 --hex-mm 25 --players -o table.pdf
    """
    import geohex

    written = geohex.render(
        atlas_path,
        output,
        style=style,
        hex_mm=hex_mm,
        paper=paper,
        level=level,
        players=players,
        revealed=revealed,
        revealed_list=revealed_list,
    )
    report(written["files"], written["warnings"])


def register(app: typer.Typer) -> None:
    app.command()(render)
