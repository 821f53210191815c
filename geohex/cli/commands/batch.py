"""`geohex batch`."""

from pathlib import Path
from typing import Annotated

import typer

from geohex.errors import GeohexError


def batch(
    config: Annotated[Path, typer.Argument(help="A TOML file of defaults and regions.")],
    jobs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Regions at once. By default one a core, up to 8."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Build on this Dask cluster.")
    ] = None,
) -> None:
    """Build every region of a batch file that is not up to date."""
    from geohex.batch import read_batch, run_batch
    from geohex.batch.display import board, closing_table
    from geohex.cli.flags import with_flags
    from geohex.model.options import BuildOptions

    if jobs and scheduler:
        raise GeohexError("--jobs is for this machine, and --scheduler for a cluster. Give one.")
    regions = read_batch(config)
    with board(len(regions)) as shown:
        outcomes = run_batch(
            regions, at_once=jobs, scheduler=scheduler, report=shown.report, ended=shown.ended
        )
    # A batch file's keys are named as they are written there. Any other option is a flag.
    keys = {*BuildOptions.model_fields, "output", "force", "preview"}
    print(with_flags(closing_table(regions, outcomes), keys))
    statuses = {outcome.status for outcome in outcomes}
    raise typer.Exit(130 if "not finished" in statuses else int("failed" in statuses))


def register(app: typer.Typer) -> None:
    app.command()(batch)
