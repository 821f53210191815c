"""The command line. Each module in `commands` is one command, and defines `register(app)`."""

import gc
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from geohex.cli import commands
from geohex.cli.flags import with_flags
from geohex.cli.repeats import refuse_repeats
from geohex.core.garbage import collecting_seldom
from geohex.errors import GeohexError
from geohex.version import __version__


class _PlainFlags:
    """Keeps "<bool>" out of the help for flags, which take no value."""

    def get_params(self, ctx: Any) -> list[Any]:
        params = super().get_params(ctx)  # type: ignore[misc]
        for param in params:
            if getattr(param, "is_flag", False):
                param.metavar = ""
        return params


class _Command(_PlainFlags, TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeats(self, args)
        return super().parse_args(ctx, args)


class _Group(_PlainFlags, TyperGroup):
    pass


def _use_plain_help(app: typer.Typer) -> None:
    app.info.cls = _Group
    for command in app.registered_commands:
        command.cls = _Command
    for group in app.registered_groups:
        if group.typer_instance:
            _use_plain_help(group.typer_instance)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"geohex {__version__}")
        raise typer.Exit


def _geohex(
    version: bool = typer.Option(
        False, "--version", callback=_version, is_eager=True, help="Show the version and stop."
    ),
) -> None:
    """Ready-to-play hex atlases from real terrain. Try: geohex build Alps -o alps.gpkg"""


def make_app(command: str | None = None) -> typer.Typer:
    """Return the application. Given the name of a command, load only that one."""
    app = typer.Typer(
        name=f"geohex {command}", add_completion=False, pretty_exceptions_enable=False
    )
    app.callback()(_geohex)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    wanted = (command or "").replace("-", "_")
    for name in [wanted] if wanted in names else names:
        import_module(f"{commands.__name__}.{name}").register(app)
    _use_plain_help(app)
    return app


def run(args: list[str]) -> int:
    """Run one command and return its exit status. A user's mistake is one line and status 2."""
    try:
        app = make_app(args[0] if args else None)
        status = app(args or ["--help"], prog_name="geohex", standalone_mode=False)
    except GeohexError as error:
        message = with_flags(str(error))
    except typer.Abort:
        return 130
    except Exception as error:
        # Typer does not export the base class of its usage errors.
        if not hasattr(error, "format_message"):
            raise
        message = f"{error.format_message()} See --help."
    else:
        return status if isinstance(status, int) else 0
    print(f"geohex: {' '.join(message.splitlines())}", file=sys.stderr)
    return 2


def main() -> None:
    """The `geohex` program."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Windows would write a file or a pipe in its local code page, which lacks most letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    # The matrices here are small, and idle threads of numpy's would spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with collecting_seldom():
        status = run(sys.argv[1:])
        gc.freeze()
    sys.exit(status)
