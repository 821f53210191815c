"""`geohex edit`. Its options are those of the public `edit_` functions, with their help."""

import json
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

import geohex
from geohex.cli.arguments import TAKES_NEGATIVES, AsJson, AtlasPath
from geohex.errors import GeohexError, did_you_mean

KINDS = [name.removeprefix("edit_") for name in geohex.__all__ if name.startswith("edit_")]


def edit(
    atlas_path: AtlasPath,
    what: Annotated[str, typer.Argument(metavar="WHAT", help=f"One of {', '.join(KINDS)}.")],
    words: Annotated[
        list[str], typer.Argument(metavar="NAME_OR_HEX...", help="As in the examples above.")
    ],
    as_json: AsJson = False,
    **asked: Any,
) -> None:
    """Change the map and rebuild it, or record what the table has done. geohex undo takes that back.

    geohex edit a.gpkg place "Castle Grim" --at 0712 --kind castle --text "The baron is dead."

    geohex edit a.gpkg road Lyon "Castle Grim"

    geohex edit a.gpkg hex 0712 0713 --vegetation swamp

    geohex edit a.gpkg realm Grimmark 0712 0713 --capital "Castle Grim"

    geohex edit a.gpkg title "The Grim Marches"

    geohex edit a.gpkg person mayor --at Lyon --kill

    geohex edit a.gpkg trouble Lyon --settle

    geohex edit a.gpkg site "Guilhem Fabre's band" --clear

    geohex edit a.gpkg war France Savoy --start --date 1301-04-01
    """
    if what not in KINDS:
        cure = did_you_mean(what, KINDS) or f" Use one of {', '.join(KINDS)}."
        raise GeohexError(f"There is no {what} to edit.{cure}")
    takes, function = _options_of(what), getattr(geohex, f"edit_{what}")
    for word in words:
        if word.startswith("--"):
            flags = [f"--{name.replace('_', '-')}" for name in takes]
            raise GeohexError(f"No such option: {word}.{did_you_mean(word, flags)} See --help.")
    given = {name: value for name, value in asked.items() if value is not None}
    if others := sorted(given.keys() - takes):
        raise GeohexError(f"`{others[0]}` means nothing to a {what}. Leave it out.")
    try:
        signature(function).bind(atlas_path, *words)
    except TypeError:
        raise GeohexError(
            f'A {what} has one name. Put it in quotes: "{" ".join(words)}".'
        ) from None
    run_step(function, atlas_path, *words, as_json=as_json, **given)


def _options_of(kind: str) -> dict[str, Parameter]:
    parameters = signature(getattr(geohex, f"edit_{kind}")).parameters.items()
    return {name: x for name, x in parameters if x.kind is x.KEYWORD_ONLY and name != "progress"}


def _flags() -> list[Parameter]:
    """Return the options of every kind. One that several kinds share has the help of each."""
    options = {kind: _options_of(kind) for kind in KINDS}
    flags = []
    for name in dict.fromkeys(name for takes in options.values() for name in takes):
        kinds = {
            k: get_args(takes[name].annotation) for k, takes in options.items() if name in takes
        }
        (first, (of_type, (text, form))), *others = kinds.items()
        flag = typer.Option(
            # A plain switch has no --no- form.
            *([f"--{name.replace('_', '-')}"] if of_type != bool | None else []),
            help=" ".join(f"{k.title()}: {x[1].text}" for k, x in kinds.items())
            if others
            else text,
            metavar=form,
            rich_help_panel=None if others else first.title(),
            show_default=False,
        )
        annotation = Annotated[of_type | None, flag]  # type: ignore[valid-type]
        flags.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
    return flags


def run_step(
    function: Callable[..., Any], path: Path, *words: str, as_json: bool, **options: Any
) -> None:
    """Call a public function that may rebuild, and print what it did."""
    from geohex.cli.display import progress_bar
    from geohex.cli.flags import with_flags

    with progress_bar() as progress:
        edited = function(path, *words, progress=progress, **options)
    lines = [*edited["took"], edited["done"], *map(with_flags, edited["notes"])]
    print(json.dumps(edited, indent=2) if as_json else "\n".join(lines))


def register(app: typer.Typer) -> None:
    *shared, _ = signature(edit).parameters.values()

    def command(**given: Any) -> None:
        edit(**given)

    # Reading the kinds' options imports them, which `geohex --help` should not wait for.
    flags = _flags() if app.info.name == "geohex edit" else []
    command.__signature__ = Signature([*shared, *flags])  # type: ignore[attr-defined]
    app.command("edit", help=edit.__doc__, context_settings=TAKES_NEGATIVES)(command)
