"""`geohex edit`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath
from geohex.errors import GeohexError, did_you_mean

_TAKES = {
    "place": ("at", "kind", "population", "rename", "text", "secret", "remove"),
    "road": ("remove",),
    "hex": ("vegetation", "elev_ft", "rapids", "coast_access", "harbour", "clear"),
    "realm": ("capital", "overlord", "rename", "remove"),
    "title": (),
}


def _of(panel: str, text: str, metavar: str | None = None, *flags: str) -> Any:
    return typer.Option(
        *flags, help=text, metavar=metavar, rich_help_panel=panel, show_default=False
    )


def edit(
    atlas_path: AtlasPath,
    what: Annotated[str, typer.Argument(metavar="WHAT", help="place, road, hex, realm or title.")],
    words: Annotated[
        list[str], typer.Argument(metavar="NAME_OR_HEX...", help="As in the examples above.")
    ],
    at: Annotated[
        str | None, _of("Place", "Where to add or move it: a hex or LAT,LON.", "HEX")
    ] = None,
    kind: Annotated[
        str | None,
        _of(
            "Place",
            "city, town, village, hamlet, dungeon, castle, inn, shrine or any word.",
            "KIND",
        ),
    ] = None,
    population: Annotated[int | None, _of("Place", "How many live there.", "N")] = None,
    text: Annotated[
        str | None, _of("Place", "What its key says, for you alone.", "TEXT", "--text")
    ] = None,
    secret: Annotated[bool | None, _of("Place", "Keep a site off the players' maps.")] = None,
    vegetation: Annotated[
        str | None, _of("Hex", "Such as swamp or evergreen_forest.", "NAME")
    ] = None,
    elev_ft: Annotated[int | None, _of("Hex", "Its height.", "FEET")] = None,
    rapids: Annotated[str | None, _of("Hex", "none, rapids or impassable.", "NAME")] = None,
    coast_access: Annotated[
        str | None, _of("Hex", "tidal, good, moderate or difficult.", "NAME")
    ] = None,
    harbour: Annotated[str | None, _of("Hex", "good, poor or none.", "NAME")] = None,
    clear: Annotated[bool, _of("Hex", "Take off what was painted.", None, "--clear")] = False,
    capital: Annotated[str | None, _of("Realm", "The town that it is ruled from.", "TOWN")] = None,
    overlord: Annotated[
        str | None, _of("Realm", "The realm that it is subject to.", "REALM")
    ] = None,
    rename: Annotated[
        str | None, typer.Option(metavar="NEW", help="A new name for the place or realm.")
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take the place, road or realm away.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Change the map and rebuild it. geohex undo takes that back.

    geohex edit a.gpkg place "Castle Grim" --at 0712 --kind castle --text "The baron is dead."

    geohex edit a.gpkg road Lyon "Castle Grim"

    geohex edit a.gpkg hex 0712 0713 --vegetation swamp

    geohex edit a.gpkg realm Grimmark 0712 0713 --capital "Castle Grim"

    geohex edit a.gpkg title "The Grim Marches"
    """
    asked = dict(locals())
    if what not in _TAKES:
        cure = did_you_mean(what, _TAKES) or f" Use one of {', '.join(_TAKES)}."
        raise GeohexError(f"There is no {what} to edit.{cure}")
    for word in words:
        if word.startswith("--"):
            flags = [f"--{name.replace('_', '-')}" for name in _TAKES[what]]
            raise GeohexError(f"No such option: {word}.{did_you_mean(word, flags)} See --help.")
    for name in sorted({name for names in _TAKES.values() for name in names} - set(_TAKES[what])):
        if asked[name] is not None and asked[name] is not False:
            raise GeohexError(f"`{name}` means nothing to a {what}. Leave it out.")
    if what in ("place", "title") and len(words) > 1:
        raise GeohexError(f'A {what} has one name. Put it in quotes: "{" ".join(words)}".')
    options = {name: asked[name] for name in _TAKES[what]}
    run_step(f"edit_{what}", atlas_path, *words, as_json=as_json, **options)


def run_step(function: str, path: Path, *words: str, as_json: bool, **options: Any) -> None:
    """Call a public function that may rebuild, and print what it did."""
    import geohex
    from geohex.cli.display import progress_bar
    from geohex.cli.flags import with_flags

    with progress_bar() as progress:
        edited = getattr(geohex, function)(path, *words, progress=progress, **options)
    lines = [*edited["took"], edited["done"], *map(with_flags, edited["notes"])]
    print(json.dumps(edited, indent=2) if as_json else "\n".join(lines))


def register(app: typer.Typer) -> None:
    app.command(context_settings=TAKES_NEGATIVES)(edit)
