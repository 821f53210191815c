"""`geohex zoom`."""

from pathlib import Path
from typing import Annotated

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AtlasPath, Hex
from geohex.errors import GeohexError


def zoom(
    atlas_path: AtlasPath,
    where: Hex,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DETAIL.gpkg", help="The close-up to write.")
    ],
    levels: Annotated[
        int, typer.Option(metavar="N", help="Each level is four subhexes across.")
    ] = 2,
    neighbours: Annotated[
        bool, typer.Option("--neighbours", help="Add the hexes around it.")
    ] = False,
    dem: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Real heights, in place of dice. Repeatable."),
    ] = None,
    dem_units: Annotated[
        str | None,
        typer.Option(metavar="m|ft", help="The unit of its heights, if it does not say."),
    ] = None,
    dem_crs: Annotated[
        str | None, typer.Option(metavar="CRS", help="Its coordinate system, if it does not say.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Write over a file that is not a close-up.")
    ] = False,
) -> None:
    """Map the inside of a hex, in subhexes."""
    import geohex
    from geohex.cli.display import progress_bar
    from geohex.cli.summary import print_summary
    from geohex.store.target import check_target

    atlas = geohex.open(atlas_path)
    check_target(output, force)
    if output.exists() and output.samefile(atlas_path):
        raise GeohexError(f"{output} is the atlas itself. Give the close-up another name.")
    if output.exists() and not force and not geohex.open(output).record.is_close_up:
        raise GeohexError(
            f"{output} is an atlas, not a close-up. Choose another name, or give --force."
        )
    with progress_bar() as progress:
        detail = geohex.zoom(
            atlas,
            where,
            levels=levels,
            neighbours=neighbours,
            dem=dem,
            dem_units=dem_units,
            dem_crs=dem_crs,
            progress=progress,
        )
        remarks = detail.write(output, force=force)
    print_summary(detail, output, remarks)


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(zoom)
