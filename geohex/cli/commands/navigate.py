"""`geohex navigate`."""

import json
from typing import Annotated

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath, Hex
from geohex.cli.play_options import Date, Directions, HasMap, Navigator, PartyName, RulesFile, Seed
from geohex.core.plurals import counted


def navigate(
    atlas_path: AtlasPath,
    where: Hex,
    navigator: Navigator = None,
    directions: Directions = None,
    map: HasMap = None,
    least_minutes: Annotated[
        int, typer.Option(metavar="N", help="No crossing here is quicker than this.")
    ] = 0,
    encounter: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What is certain to be met here.")
    ] = None,
    date: Date = None,
    party: PartyName = None,
    seed: Seed = None,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Roll the navigator's die against the ground's: are we lost?"""
    import geohex
    from geohex.play.travel.navigation import tell_test

    test = geohex.navigate(
        atlas_path,
        where,
        navigator=navigator,
        directions=directions,
        map=map,
        least_minutes=least_minutes,
        encounter=encounter,
        date=date,
        party=party,
        seed=seed,
        rules=rules,
    )
    if as_json:
        print(json.dumps(test, indent=2))
        return
    if test["took"]:
        print(test["took"])
    here, home = (
        test["district"] or f"Hex {test['label']}",
        "the market" if test["district"] else "a settlement",
    )
    print(f"{here}, {counted(test['sectors'], 'sector')} from {home}")
    print(f"  {tell_test(test, 'minutes to cross')}")
    if test["encounter"]:
        print(f"  Certain encounter: {test['encounter']}")


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(navigate)
