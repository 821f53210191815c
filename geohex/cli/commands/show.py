"""`geohex show`."""

import json
import shutil
import sys
import textwrap
from typing import Annotated

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath, Hex
from geohex.cli.play_options import Date, PartyName, RulesFile, Season, Seed

_MARGIN = 11


def show(
    atlas_path: AtlasPath,
    where: Hex,
    season: Season = None,
    date: Date = None,
    party: PartyName = None,
    seed: Seed = None,
    rules: RulesFile = None,
    workings: Annotated[
        bool,
        typer.Option(
            "--workings",
            "--odds",
            help="Add the rules' classes, today's figures, and the odds of rolls and hamlets.",
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Tell what is in a hex, who is met there, and what passes. For a realm, tell of it first."""
    import geohex
    from geohex.play.campaign.calendar import in_words
    from geohex.play.keys.key import WORKINGS

    facts = geohex.show(
        atlas_path,
        where,
        season=season,
        date=date,
        party=party,
        seed=seed,
        rules=rules,
    )
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    if facts["took"]:
        print(facts["took"])
    if realm := facts["key"].pop("Realm", None):
        _print_section("Realm", realm)
    day = f"on {in_words(facts['date'])}, " if facts["date"] else ""
    if facts["season"]:  # A plan has none.
        print(
            f"Hex {facts['label']} ({facts['lat']:.2f},{facts['lon']:.2f}), {day}in {facts['season']}"
        )
    for heading, lines in facts["key"].items():
        is_rolled = heading in ("Passing", "Living")
        shown = [x for x in lines if workings or not (is_rolled and x.startswith(" "))]
        if heading == "Arrival":
            shown = [x if x.endswith(":") else f"  {x}" for x in shown]
        if shown and (workings or heading not in WORKINGS):
            _print_section(f"{heading}*" if heading in facts["ours"] else heading, shown)
    if facts["ours"]:
        print("  * Ours, as are the brackets and most secrets: see [arrival] in the house rules.")


def _print_section(heading: str, lines: list[str]) -> None:
    """Lines are wrapped for a terminal, and left whole for a file or a program."""
    if sys.stdout.isatty():
        width = max(min(shutil.get_terminal_size().columns, 110) - _MARGIN - 1, 30)
        lines = [part for x in lines for part in textwrap.wrap(x, width, subsequent_indent="    ")]
    print(f"  {heading}".ljust(_MARGIN) + f"\n{'':{_MARGIN}}".join(lines))


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(show)
