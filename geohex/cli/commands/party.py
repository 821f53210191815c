"""`geohex party`."""

import json
from math import ceil
from typing import Annotated

import typer

from geohex.cli import play_options as play
from geohex.cli.arguments import AsJson, AtlasPath
from geohex.cli.flags import with_flags

Days = Annotated[float | None, typer.Option(metavar="DAYS", help="What they have, for them all.")]


def party(
    atlas_path: AtlasPath,
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Left out, the one that was last played.")
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="HEX", help="Put them there. A new name makes a new party."),
    ] = None,
    date: play.Date = None,
    food: Days = None,
    water: Days = None,
    fodder: Days = None,
    money: Annotated[
        float | None, typer.Option(metavar="N", help="Their money, in days' food.")
    ] = None,
    fatigue: Annotated[
        int | None, typer.Option(metavar="N", help="The slots that it fills.")
    ] = None,
    by: play.By = None,
    prefer: play.Prefer = None,
    pace: play.Pace = None,
    people: play.People = None,
    load: play.Load = None,
    pack_animals: play.PackAnimals = None,
    evasive: play.Evasive = None,
    carpenter: play.Carpenter = None,
    directions: play.Directions = None,
    map: play.HasMap = None,
    navigator: play.Navigator = None,
    rename: Annotated[str | None, typer.Option(metavar="NEW", help="Another name.")] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take them away. Their log stays.")
    ] = False,
    rules: play.RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Show the parties, or place or change one.

    geohex party france.gpkg "The Red Hand" --at Lyon --date 1300-03-25 --people 6
    """
    options = {k: v for k, v in locals().items() if k not in ("atlas_path", "as_json")}

    import geohex
    from geohex.core.plurals import counted
    from geohex.play.campaign.calendar import in_words
    from geohex.play.travel.log import going, tell_supplies

    told = geohex.party(atlas_path, **options)
    if as_json:
        print(json.dumps(told, indent=2))
        return
    for note in (
        told["took"] if told["parties"] else ["There is no party. Place one with `at` HEX."]
    ):
        print(with_flags(note))
    for one in told["parties"]:
        how, place = one["options"], one["whereabouts"]
        place += "" if one["place"].startswith("hex ") else f" (hex {one['label']})"
        print(f"{one['name']}: {place} on {in_words(one['date'])}, in {one['season']}.")
        if one["thinks_label"]:
            print(f"  Astray: they think that they are in hex {one['thinks_label']}.")
        if one["goal"]:
            left = one["miles_left"] and f", with {counted(ceil(one['miles_left']), 'mile')} to go"
            print(f"  Bound for {one['goal']}{left or ''}.")
        means = going(str(how["by"]), str(how["prefer"]))
        has = [flag.replace("_", " ") for flag, value in how.items() if value is True]
        print(
            f"  {how['people']:,} {means}, pace {how['pace']}, load {how['load']}, fatigue "
            f"{one['fatigue']}, navigator d{how['navigator']}{''.join(f', {x}' for x in has)}."
        )
        if one["supplies"]:
            print(f"  {tell_supplies(one['supplies'], one['purse'])}")
        if one["goods"]:
            print(f"  Goods: {', '.join(f'{name} {n:,}' for name, n in one['goods'].items())}.")
        if one["sky"]:
            print(f"  {one['sky']['text']}")


def register(app: typer.Typer) -> None:
    app.command()(party)
