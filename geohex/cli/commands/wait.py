"""`geohex wait`."""

import json
from typing import Annotated

import typer

from geohex.cli.arguments import AsJson, AtlasPath
from geohex.cli.play_options import PartyName, RulesFile


def wait(
    atlas_path: AtlasPath,
    days: Annotated[int, typer.Option(metavar="N", help="How long they stay.")] = 7,
    party: PartyName = None,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Let the party stay where it is, and tell that time in a page."""
    import geohex

    told = geohex.wait(atlas_path, days=days, party=party, rules=rules)
    print(json.dumps(told, indent=2) if as_json else "\n".join(told["lines"]))


def register(app: typer.Typer) -> None:
    app.command()(wait)
