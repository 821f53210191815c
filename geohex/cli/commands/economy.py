"""`geohex economy`."""

import json
from typing import Annotated, Any

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath
from geohex.cli.play_options import Date, PartyName, RulesFile, Seed


def _marking(verb: str) -> Any:
    text = f"{verb} resources, and keep the mark: a hex, a kind, or all. Repeatable."
    return typer.Option(metavar="WHAT", help=text, show_default=False)


def economy(
    atlas_path: AtlasPath,
    city: Annotated[str, typer.Argument(metavar="CITY", help="A city, or its hex.")],
    years: Annotated[int, typer.Option(metavar="N", help="How many years to play.")] = 1,
    disrupt: Annotated[list[str] | None, _marking("Disrupt")] = None,
    raze: Annotated[list[str] | None, _marking("Raze")] = None,
    restore: Annotated[list[str] | None, _marking("Restore")] = None,
    date: Date = None,
    party: PartyName = None,
    seed: Seed = None,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Play a city's year: its harvests, its hunger and its tax."""
    import geohex
    from geohex.play.campaign.calendar import in_words

    told = geohex.economy(
        atlas_path,
        city,
        years=years,
        disrupt=disrupt or (),
        raze=raze or (),
        restore=restore or (),
        date=date,
        party=party,
        seed=seed,
        rules=rules,
    )
    if as_json:
        print(json.dumps(told, indent=2))
        return
    if told["took"]:
        print(told["took"])
    refugees = f" and {told['refugees']:,} refugees" if told["refugees"] else ""
    print(f"{told['city']} has {told['population']:,} townsfolk{refugees}.")
    if told["date"]:
        print(f"It is {in_words(told['date'])}, in {told['season']}.")
    if told["land_feeds"] < told["population"]:
        print(
            f"Even in peace, the land within its reach feeds only {told['land_feeds']:,} of them. "
            "The rest need food from afar, which is not counted below."
        )
    for group in told["resources"]:
        state = "" if group["state"] == "sound" else f", {group['state']}"
        print("  {label}  {count:>3} {kind:13}{people:>8,} people".format(**group) + state)
    for year in told["years"]:
        print(f"\nYear {year['year']:<19}Harvest    Food   Ratio  Score")
        for s in year["seasons"]:
            print(
                f"  {s['season']:7}from {s['begins']:12}{s['harvest']:>5}{s['food']:>8.0f}"
                f"{s['ratio']:>8.2f}  {s['score']} {s['grade']}"
                + (" (now)" if (year["year"], s["season"]) == (1, told["season"]) else "")
            )
        print(f"  Tax: {year['tax']:.0%} of the most that it could raise.")


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(economy)
