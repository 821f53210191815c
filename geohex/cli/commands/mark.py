"""`geohex mark`."""

from typing import Annotated

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AtlasPath, Hex


def mark(
    atlas_path: AtlasPath,
    where: Hex,
    note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Add a note. Players never see it.")
    ] = None,
    reveal: Annotated[bool, typer.Option("--reveal", help="The party has seen this hex.")] = False,
    hide: Annotated[
        bool, typer.Option("--hide", help="Take it off the players' map again.")
    ] = False,
    pin: Annotated[
        bool, typer.Option("--pin", help="Keep its hamlets through every rebuild.")
    ] = False,
    rewrite: Annotated[
        bool,
        typer.Option("--rewrite", help="Put the note in place of the old; with none, remove it."),
    ] = False,
) -> None:
    """Write a note on a hex, reveal it or pin it. Any of these keeps its hamlets as they are."""
    import geohex

    marked = geohex.mark(
        atlas_path, where, note=note, reveal=reveal, hide=hide, pin=pin, rewrite=rewrite
    )
    if marked["took"]:
        print(marked["took"])
    print(f"{marked['spot']}: {' and '.join(marked['done'])}.")


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(mark)
