"""`geohex rebuild`."""

from typing import Annotated

import typer

from geohex.cli.arguments import AtlasPath, Jobs, Scheduler
from geohex.cli.play_options import RulesFile


def rebuild(
    atlas_path: AtlasPath,
    grow: Annotated[
        float, typer.Option(metavar="MILES", help="Widen the map all round.", show_default=False)
    ] = 0,
    year: Annotated[
        str | None,
        typer.Option("--year", metavar="YEAR", help="Go on to that year's towns and realms."),
    ] = None,
    rules: RulesFile = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would change, and write nothing.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Apply the rules again, with your edits in my_places, my_roads and my_hexes."""
    import geohex
    from geohex.cli.display import progress_bar
    from geohex.cli.summary import print_summary
    from geohex.core.plurals import counted
    from geohex.core.progress import part_of
    from geohex.model.changes import count_changed_hexes, list_changes
    from geohex.model.edits import stored_keys
    from geohex.pipeline.pieces.workers import Workers
    from geohex.pipeline.request import rebuild_file
    from geohex.store.file import AtlasFile

    with progress_bar() as progress:
        old = (file := AtlasFile(atlas_path)).read()
        draft = rebuild_file(
            file, grow, rules, part_of(progress, 0, 0.9), Workers(jobs, scheduler), year
        )
        changes = list_changes(old, draft.atlas, draft.patch)
        added = len(stored_keys(draft.atlas)) - len(stored_keys(old)) if grow else 0
        progress("Writing", 0.9)
        new = geohex.Atlas(draft)
        remarks = [] if dry_run else new.write(atlas_path)
    total = f"{counted(count_changed_hexes(changes), 'hex', 'hexes')} changed and {added:,} added."
    if not dry_run:
        print_summary(new, atlas_path, [total, *remarks], is_brief=draft.patch is not None)
        return
    for label, lines in changes.items():
        print(f"{label}: {'; '.join(lines)}")
    print(f"A rebuild would leave {total} Nothing was written.")


def register(app: typer.Typer) -> None:
    app.command()(rebuild)
