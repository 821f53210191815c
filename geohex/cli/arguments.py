"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

AtlasPath = Annotated[Path, typer.Argument(metavar="ATLAS", help="An atlas that geohex built.")]
Hex = Annotated[
    str, typer.Argument(metavar="HEX", help="A hex number, a hex_id, a town or LAT,LON.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]

TAKES_NEGATIVES = {"ignore_unknown_options": True}
"""Context settings under which -33.9,18.4 or the hex -02.07 is an argument, not an option."""

Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", help="Processes for a large map. By default one a core."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Build on this Dask cluster.")
]
