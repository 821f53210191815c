"""`geohex mark`."""

from typing import Annotated

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AtlasPath, Hex
from geohex.errors import GeohexError


def mark(
    atlas_path: AtlasPath,
    where: Hex,
    note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Add a note. Players never see it.")
    ] = None,
    reveal: Annotated[bool, typer.Option("--reveal", help="The party has seen this hex.")] = False,
    pin: Annotated[
        bool, typer.Option("--pin", help="Keep its hamlets through every rebuild.")
    ] = False,
) -> None:
    """Write a note on a hex, reveal it or pin it. Any of these keeps its hamlets as they are."""
    import geohex
    from geohex.model.lookup import find_hex
    from geohex.play.campaign.marks import mark_hex

    done = [
        word
        for word, asked in (("noted", (note or "").strip()), ("revealed", reveal), ("pinned", pin))
        if asked
    ]
    if not done:
        raise GeohexError("There is nothing to mark. Give --note TEXT, --reveal or --pin.")
    atlas = geohex.open(atlas_path)
    found = find_hex(atlas, where)
    mark_hex(atlas, atlas_path, found.row, note=note, reveal=reveal, pin=pin)
    if found.note:
        print(found.note)
    print(f"Hex {atlas['hexes']['label'].iloc[found.row]}: {' and '.join(done)}.")


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(mark)
