"""The options of the commands of play."""

from typing import Annotated

import typer

Season = Annotated[
    str, typer.Option(metavar="NAME", help="The local season: spring, summer, autumn or winter.")
]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", help="Another seed gives other rolls."),
]
RulesFile = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE", help="House rules to put on top of the stored ones."),
]
Navigator = Annotated[
    str | None, typer.Option(metavar="DIE", help="The navigator's die, such as d10. Default d8.")
]
Directions = Annotated[bool, typer.Option("--directions", help="The party was told the way.")]
HasMap = Annotated[bool, typer.Option("--map", help="The party has a map.")]
