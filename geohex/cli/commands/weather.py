"""`geohex weather`."""

import json
from typing import Annotated

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath, Hex
from geohex.cli.play_options import Date, PartyName, RulesFile, Seed


def weather(
    atlas_path: AtlasPath,
    where: Hex,
    date: Date = None,
    days: Annotated[int, typer.Option(metavar="N", help="How many days to tell.")] = 1,
    party: PartyName = None,
    seed: Seed = None,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Tell a hex's weather, day by day, from its own climate."""
    import geohex
    from geohex.play.campaign.calendar import in_words
    from geohex.play.weather.report import light_of

    told = geohex.weather(
        atlas_path, where, date=date, days=days, party=party, seed=seed, rules=rules
    )
    if as_json:
        print(json.dumps(told, indent=2))
        return
    print(told["took"] or f"Hex {told['label']}")
    for day in told["days"]:
        print(f"{in_words(day['date'])}: {day['text']} {light_of(day)}")


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(weather)
