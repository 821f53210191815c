"""`geohex journal`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from geohex.cli.arguments import AsJson, AtlasPath
from geohex.cli.play_options import PartyName


def journal(
    atlas_path: AtlasPath,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.md", help="Write it there.")
    ] = None,
    party: PartyName = None,
    players: Annotated[
        bool, typer.Option("--players", help="Leave out the dice, and where they were when lost.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print the days that a party has played, as a journal in Markdown."""
    import geohex

    told = geohex.journal(atlas_path, output, party=party, players=players)
    words = f"Wrote {output}" if output else told["markdown"].rstrip()
    print(json.dumps(told, indent=2) if as_json else words)


def register(app: typer.Typer) -> None:
    app.command()(journal)
