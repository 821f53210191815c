"""`geohex show`."""

import json

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath, Hex


def show(atlas_path: AtlasPath, where: Hex, as_json: AsJson = False) -> None:
    """Tell what is in a hex."""
    import geohex
    from geohex.atlas.lookup import find_hex
    from geohex.play.describe import describe, hex_facts
    from geohex.rules import load_rules

    atlas = geohex.open(atlas_path)
    found, rules = find_hex(atlas, where), load_rules(atlas.record.rules).settlement
    facts = hex_facts(atlas, found.row, rules)
    if as_json:
        print(json.dumps(facts | {"took": found.note}, indent=2))
        return
    if found.note:
        print(found.note)
    print(f"Hex {facts['label']} ({facts['lat']:.2f},{facts['lon']:.2f})")
    for heading, lines in describe(facts, rules).items():
        print(f"  {heading:8}" + f"\n{'':10}".join(lines))


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(show)
