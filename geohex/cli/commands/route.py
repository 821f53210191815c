"""`geohex route`."""

import json
from typing import Annotated, Any

import typer

from geohex.cli import play_options as flags
from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath


def _place(metavar: str) -> Any:
    return typer.Argument(metavar=metavar, help="A hex number, a hex_id, a town or LAT,LON.")


def route(
    atlas_path: AtlasPath,
    start: Annotated[str | None, _place("FROM")] = None,
    end: Annotated[str | None, _place("TO")] = None,
    by: flags.By = None,
    prefer: flags.Prefer = None,
    pace: flags.Pace = None,
    people: flags.People = None,
    load: flags.Load = None,
    pack_animals: flags.PackAnimals = None,
    evasive: flags.Evasive = None,
    carpenter: flags.Carpenter = None,
    directions: flags.Directions = None,
    map: flags.HasMap = None,
    navigator: flags.Navigator = None,
    party: flags.PartyName = None,
    date: flags.Date = None,
    season: flags.Season = None,
    head: Annotated[
        str | None, typer.Option(metavar="north", help="In place of a goal, keep to a heading.")
    ] = None,
    follow: Annotated[
        str | None, typer.Option(metavar="up|down", help="In place of a goal, follow the river.")
    ] = None,
    search: Annotated[
        bool, typer.Option("--search", help="Spend the day going over the hex.")
    ] = False,
    play: Annotated[
        int,
        typer.Option(
            metavar="DAYS",
            help="Play so many days and keep them in the atlas. The next call goes on from there.",
            show_default=False,
        ),
    ] = 0,
    save: Annotated[
        bool, typer.Option("--save", help="Add the way to the my_routes layer.")
    ] = False,
    seed: flags.Seed = None,
    rules: flags.RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Find the best way between two places, and tell the journey day by day.

    geohex route france.gpkg Paris Ajaccio --by any --date 1300-05-01

    geohex route france.gpkg Paris Lyon --play 1

    geohex route france.gpkg --play 1 --pace 3
    """
    options = {k: v for k, v in locals().items() if k not in ("atlas_path", "as_json")}

    import geohex
    from geohex.play.travel.log import tell_route

    log = geohex.route(atlas_path, **options)
    print(json.dumps(log, indent=2) if as_json else "\n".join(tell_route(log)))


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(route)
