"""Progress on the terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from geohex.core.progress import Progress, silent


def _print_line(step: str, done: float) -> None:
    print(f"progress {done:.3f} {step}", file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a reporter: a bar on a terminal, and nothing in a pipe.

    A program that runs geohex sets GEOHEX_PROGRESS=lines, and reads "progress 0.420 Step" lines
    from standard error.
    """
    if os.environ.get("GEOHEX_PROGRESS") == "lines":
        yield _print_line
    elif not sys.stderr.isatty():
        yield silent
    else:
        from rich import progress
        from rich.console import Console

        columns = (
            progress.TextColumn("{task.description:28}", markup=False),
            progress.BarColumn(),
            progress.TimeElapsedColumn(),
        )
        with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Starting", total=1)
            yield lambda step, done: bar.update(task, description=step, completed=done)
