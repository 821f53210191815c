"""`geohex news`."""

import json
from typing import Annotated

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath
from geohex.cli.play_options import Date, PartyName, RulesFile


def news(
    atlas_path: AtlasPath,
    where: Annotated[
        str | None, typer.Argument(metavar="PLACE", help="Left out, where the party is.")
    ] = None,
    date: Date = None,
    since: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Default: 60 days before.")
    ] = None,
    party: PartyName = None,
    players: Annotated[bool, typer.Option("--players", help="Do not say what is false.")] = False,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Tell what a place has heard, and when. All of it is invented by geohex, but for wars and reigns."""
    import geohex
    from geohex.play.campaign.calendar import in_words, long_date, parse_date, parts_of_date
    from geohex.play.travel.log import tell_item

    told = geohex.news(
        atlas_path, where, date=date, since=since, party=party, players=players, rules=rules
    )
    if as_json:
        print(json.dumps(told, indent=2))
        return
    first = parse_date(told["since"])
    heading = f"Heard at {told['place']}, from {long_date(first)} to {in_words(told['date'])}:"
    print(*filter(None, [told["took"], heading]), sep="\n")
    year = parts_of_date(first)[0]
    for item in told["news"]:
        if (now := parts_of_date(day := parse_date(item["date"]))[0]) != year:
            print(long_date(day).split(" ", 2)[2])
        year = now
        print(f"  {tell_item(item, dated=True)}")
    if not told["news"]:
        print("  Nothing.")


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(news)
