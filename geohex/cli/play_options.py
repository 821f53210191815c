"""The options of the commands of play."""

from typing import Annotated, Any

import typer

Season = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="spring, summer, autumn or winter. Default: the party's, or summer."
    ),
]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", help="Another seed gives other rolls."),
]
RulesFile = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE", help="House rules to put on top of the stored ones."),
]
Date = Annotated[
    str | None,
    typer.Option(metavar="YYYY-MM-DD", help="The day, with a minus for BC. Default: the party's."),
]
PartyName = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which party. Default: the one last played.")
]


def _party(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Party", show_default=False)


By = Annotated[
    str | None,
    _party(
        "foot (the default), horse, wagon, sledge, boat, rowboat, barge, ketch, galley, cog, "
        "or any: whatever can be hired.",
        "WAY",
    ),
]
Prefer = Annotated[
    str | None, _party("With --by any: quickest (the default), cheapest or safest.", "WAY")
]
Pace = Annotated[int | None, _party("Qhexes a day, 1 to 3; 0 rests. Default 2.", "N")]
People = Annotated[int | None, _party("How many travel. Default 5.", "N")]
Load = Annotated[int | None, _party("The slots that each has filled. Default 6.", "N")]
PackAnimals = Annotated[bool | None, _party("They lead pack animals.")]
Evasive = Annotated[bool | None, _party("They keep out of sight.")]
Carpenter = Annotated[bool | None, _party("One of them can bridge a river.")]
Directions = Annotated[bool | None, _party("They were told the way.")]
HasMap = Annotated[bool | None, _party("They have a map.")]
Navigator = Annotated[str | None, _party("The navigator's die, such as d10. Default d8.", "DIE")]
