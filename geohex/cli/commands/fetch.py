"""`geohex fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from geohex.cli.flags import command_line


def fetch(
    place: Annotated[str, typer.Argument(help="A country, province, range, island or desert.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to keep the tiles.")
    ],
) -> None:
    """Download 90 m terrain (Copernicus GLO-90) for --dem. Run it again to resume."""
    from geohex.cli.display import progress_bar
    from geohex.sources.fetch import copernicus
    from geohex.sources.regions import find_region

    region = find_region(place)
    with progress_bar() as progress:
        order = copernicus.plan(copernicus.tile_names(region.shape), output, progress)
    print(
        f"{region.title}: {len(order.missing):,} tiles to download, "
        f"{order.missing_bytes / 1e6:,.1f} MB ({order.present:,} already here, "
        f"{len(order.sea):,} of open sea).",
        flush=True,
    )
    with progress_bar() as progress:
        copernicus.fetch(order, progress)
    print(f"Credit: {copernicus.CREDIT}")
    print(
        "Next:", command_line(["geohex", "build", place, "--dem", str(output), "-o", "atlas.gpkg"])
    )


def register(app: typer.Typer) -> None:
    app.command()(fetch)
