"""`geohex undo`."""

import json
from typing import Annotated

import typer

from geohex.cli.arguments import AsJson, AtlasPath
from geohex.cli.commands.edit import run_step


def undo(
    atlas_path: AtlasPath,
    redo: Annotated[bool, typer.Option("--redo", help="Do again what was last undone.")] = False,
    skip: Annotated[
        bool, typer.Option("--skip", help="Leave this step as it is, and drop it from the list.")
    ] = False,
    as_list: Annotated[
        bool, typer.Option("--list", help="List the steps, the latest last, and change nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Take back the last edit, mark, rebuild or day of play. Run it again to go further back."""
    import geohex

    if not as_list:
        run_step(geohex.undo, atlas_path, as_json=as_json, redo=redo, skip=skip)
        return
    steps = geohex.history(atlas_path)
    lines = [*steps["undo"][::-1], *(f"(undone) {what}" for what in steps["redo"])]
    print(json.dumps(steps, indent=2) if as_json else "\n".join(lines) or "Nothing has been done.")


def register(app: typer.Typer) -> None:
    app.command()(undo)
