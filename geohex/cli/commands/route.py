"""`geohex route`."""

import json
from typing import Annotated, Any

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath
from geohex.cli.play_options import Navigator, RulesFile, Seed


def _party(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Party", show_default=False)


def _place(metavar: str) -> Any:
    return typer.Argument(metavar=metavar, help="A hex number, a hex_id, a town or LAT,LON.")


def route(
    atlas_path: AtlasPath,
    start: Annotated[str | None, _place("FROM")] = None,
    end: Annotated[str | None, _place("TO")] = None,
    by: Annotated[
        str | None,
        _party(
            "foot (the default), horse, wagon, boat, rowboat, barge, ketch, galley or cog.", "WAY"
        ),
    ] = None,
    pace: Annotated[int | None, _party("Qhexes a day, 1 to 3; 0 rests. Default 2.", "N")] = None,
    people: Annotated[int | None, _party("How many travel. Default 5.", "N")] = None,
    load: Annotated[int | None, _party("The slots that each has filled. Default 6.", "N")] = None,
    pack_animals: Annotated[bool | None, _party("They lead pack animals.")] = None,
    evasive: Annotated[bool | None, _party("They keep out of sight.")] = None,
    carpenter: Annotated[bool | None, _party("One of them can bridge a river.")] = None,
    directions: Annotated[bool | None, _party("They were told the way.")] = None,
    map: Annotated[bool | None, _party("They have a map.")] = None,
    navigator: Navigator = None,
    season: Annotated[
        str | None, typer.Option(metavar="NAME", help="The season of setting out. Default summer.")
    ] = None,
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
    seed: Seed = None,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Find the best way between two places, and tell the journey day by day.

    geohex route france.gpkg Paris Lyon --by wagon

    geohex route france.gpkg Paris Lyon --play 1

    geohex route france.gpkg --play 1 --pace 3
    """
    options = {k: v for k, v in locals().items() if k not in ("atlas_path", "as_json")}

    import geohex
    from geohex.play.travel.log import tell_route

    log = geohex.route(geohex.open(atlas_path), **options)
    print(json.dumps(log, indent=2) if as_json else "\n".join(tell_route(log)))


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(route)
