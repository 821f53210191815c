"""`geohex plan`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath
from geohex.cli.commands.render import Level, report
from geohex.cli.play_options import Date, RulesFile
from geohex.errors import GeohexError

if TYPE_CHECKING:
    from geohex.api.atlas import Atlas


def plan(
    atlas_path: AtlasPath,
    where: Annotated[
        str, typer.Argument(metavar="PLACE", help="A town, hamlet, dungeon, lair, ruin or hideout.")
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="PLAN.gpkg|png|svg|pdf", help="The plan to write."),
    ],
    players: Annotated[
        bool, typer.Option("--players", help="Leave out all secrets, and the rooms not yet seen.")
    ] = False,
    revealed_list: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE|ROOM,ROOM", help="As --players, and these rooms have been seen."
        ),
    ] = None,
    date: Date = None,
    level: Level = None,
    style: Annotated[str, typer.Option(metavar="terrain|ink", help="Of a picture.")] = "terrain",
    paper: Annotated[
        str | None, typer.Option(metavar="a4|letter", help="Of a PDF's pages.")
    ] = None,
    rules: RulesFile = None,
    force: Annotated[
        bool, typer.Option("--force", help="Write over a file that is not this plan.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Draw a town's districts and buildings, or a dungeon's rooms, with their key.

    geohex plan poland.gpkg Kraków -o krakow.pdf
    """
    import geohex
    from geohex.api.atlas import value_of
    from geohex.outputs.plan_parts import blank_warnings
    from geohex.outputs.targets import check_output
    from geohex.play.keys.plan_key import plan_entries, preface
    from geohex.play.session import Session

    is_atlas = output.suffix.lower() == ".gpkg"
    if not is_atlas:
        check_output(output, (".png", ".svg", ".pdf", ".gpkg"), "a plan")
    elif level is not None or paper or style != "terrain":
        raise GeohexError(f"`level`, `style` and `paper` are for a picture, not for {output.name}.")
    made = geohex.plan(
        atlas_path, where, players=players, revealed_list=revealed_list, date=date, rules=rules
    )
    value = value_of(made)
    if is_atlas:
        _check_old(output, atlas_path, made, force)
        warnings = [*made.write(output, force=force), *blank_warnings(value)]
    else:
        warnings = geohex.render(made, output, style=style, paper=paper, level=level)["warnings"]
    if as_json:
        session = Session.of(value)
        told = {
            "title": made.record.title,
            "kind": made.record.plan["kind"],
            "text": preface(session),
        }
        entries = [{"layer": x.layer, **x.facts, "key": x.lines} for x in plan_entries(session)]
        print(
            json.dumps(
                told | {"files": [str(output)], "warnings": warnings, "entries": entries}, indent=2
            )
        )
        return
    print(*made.record.notes, "This plan is invented.", sep="\n")
    report([output], warnings)


def _check_old(output: Path, atlas_path: Path, made: "Atlas", force: bool) -> None:
    """A plan keeps the notes and marks of the file that it replaces, so that must be the same plan."""
    import geohex
    from geohex.store.target import check_target

    check_target(output, force)
    if output.exists() and output.samefile(atlas_path):
        raise GeohexError(f"{output} is the atlas itself. Give the plan another name.")
    old = geohex.open(output).record if output.exists() and not force else None
    if old and (
        not old.plan or (old.title, old.for_players) != (made.record.title, made.record.for_players)
    ):
        raise GeohexError(f"{output} holds another map. Choose another name, or give --force.")
    if output.exists() and force and made.record.for_players:
        raise GeohexError(f"{output} may hold your notes. Give the players' plan another name.")


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(plan)
