"""`geohex show`."""

import json

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath, Hex
from geohex.cli.play_options import Date, PartyName, RulesFile, Season, Seed


def show(
    atlas_path: AtlasPath,
    where: Hex,
    season: Season = None,
    date: Date = None,
    party: PartyName = None,
    seed: Seed = None,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Tell what is in a hex, and roll its weather and its living things."""
    import geohex

    facts = geohex.show(
        geohex.open(atlas_path),
        where,
        season=season,
        date=date,
        party=party,
        seed=seed,
        rules=rules,
    )
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    if facts["took"]:
        print(facts["took"])
    when = f"{'on ' + facts['date'] + ', ' if facts['date'] else ''}in {facts['season']}"
    print(f"Hex {facts['label']} ({facts['lat']:.2f},{facts['lon']:.2f}), {when}")
    for heading, lines in facts["key"].items():
        print(f"  {heading:8}" + f"\n{'':10}".join(lines))


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(show)
