"""`geohex build`."""

import inspect
from functools import partial, update_wrapper
from pathlib import Path
from typing import Annotated, Any

import typer

from geohex.cli.arguments import Jobs, Scheduler
from geohex.core.declaring import TYPES, Option
from geohex.model.options import OPTIONS


def build(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="ATLAS.gpkg", help="The atlas to write.")
    ],
    preview: Annotated[
        bool, typer.Option("--preview", help="Also draw the map, as a PNG beside the atlas.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    force: Annotated[
        bool, typer.Option("--force", help="Start a new map, even over an atlas or another file.")
    ] = False,
    **given: Any,
) -> None:
    """Build an atlas of a place on Earth, or from your own elevation data.

    An option that names a file may be repeated, and its files are merged.

    geohex build Alps -o alps.gpkg

    geohex build --around Kyoto --radius 150 -o kyoto.gpkg

    geohex build --dem island.tif --no-earth -o island.gpkg
    """
    options = {k: v for k, v in given.items() if v is not False and v not in (None, [])}
    options |= {"jobs": jobs, "scheduler": scheduler}

    import geohex
    from geohex.cli.display import progress_bar
    from geohex.cli.summary import print_summary
    from geohex.core.progress import part_of
    from geohex.store.target import check_target

    check_target(output, force)
    with progress_bar() as progress:
        atlas = geohex.build(
            over=None if force else output, progress=part_of(progress, 0, 0.9), **options
        )
        progress("Writing", 0.9)
        remarks = atlas.write(output, force=force)
    print_summary(atlas, output, remarks)
    if preview:
        from geohex.cli.commands.render import report
        from geohex.outputs.targets import preview_path

        picture = preview_path(output)
        report([picture], geohex.render(output, picture)["warnings"])


def _parameter(option: Option) -> inspect.Parameter:
    kind: Any = list[str] if option.repeats else TYPES.get(option.kind, str)
    shown: dict[str, Any] = {"help": option.help, "show_default": False}
    if option.name == "place":
        declared = typer.Argument(**shown)
    else:
        flag = "--" + option.name.replace("_", "-")
        declared = typer.Option(flag, metavar=option.metavar, rich_help_panel=option.group, **shown)
    annotation = Annotated[kind | None, declared]
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def register(app: typer.Typer) -> None:
    own = list(inspect.signature(build).parameters.values())[:-1]
    command = partial(build)
    command.__signature__ = inspect.Signature([*own, *map(_parameter, OPTIONS)])  # type: ignore[attr-defined]
    app.command()(update_wrapper(command, build))
