"""`geohex app`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer


def app(
    path: Annotated[
        Path, typer.Argument(metavar="ATLAS_OR_FOLDER", help="An atlas, or a folder of them.")
    ] = Path(),
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65_535, help="If it is in use, another is taken.")
    ] = 8620,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    share: Annotated[
        bool,
        typer.Option("--share", help="Let the players' phones on this network follow the game."),
    ] = False,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="With --share, which address of this computer to use."
        ),
    ] = None,
) -> None:
    """Make, edit and play atlases in the browser."""
    from geohex.app.serving import serve

    with suppress(KeyboardInterrupt):
        serve(path, port=port, share=share, host=host, browser=not no_browser)


def register(program: typer.Typer) -> None:
    program.command()(app)
