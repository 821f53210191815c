"""`geohex invent`."""

from pathlib import Path
from typing import Annotated

import typer


def invent(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="WORLD.tif", help="The DEM to write.")
    ],
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives another world.")] = 0,
    size: Annotated[float, typer.Option(metavar="MILES", help="The length of the land.")] = 400,
    latitude: Annotated[
        float, typer.Option(metavar="DEGREES", help="Of its middle; south is negative.")
    ] = 45,
    method: Annotated[
        str, typer.Option(metavar="outline|growth|drop", help="How to roll the coast.")
    ] = "outline",
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Roll an island or a continent that never existed, as a DEM to build on."""
    import geohex
    from geohex.cli.display import progress_bar

    with progress_bar() as progress:
        geohex.invent(
            output,
            seed=seed,
            size=size,
            latitude=latitude,
            method=method,
            force=force,
            progress=progress,
        )
    print(
        f"Wrote {output}. To settle it: geohex build --dem {output} -o {output.with_suffix('.gpkg')}"
    )


def register(app: typer.Typer) -> None:
    app.command()(invent)
