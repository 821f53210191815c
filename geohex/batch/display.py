"""A batch on the terminal: one display while it runs, and a table when it ends."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from geohex.batch.job import Job, Outcome


class Board:
    """A bar for the batch and one for each running region; in a pipe, a line as each ends."""

    def __init__(self, bars: progress.Progress, regions: int) -> None:
        self._bars = bars
        self._all = bars.add_task("All regions", total=regions, step="")
        self._running: dict[str, progress.TaskID] = {}

    def report(self, job: Job, step: str, done: float) -> None:
        if job.name not in self._running:
            self._running[job.name] = self._bars.add_task(job.name, total=1, step=step)
        self._bars.update(self._running[job.name], completed=done, step=step)

    def ended(self, job: Job, outcome: Outcome) -> None:
        if job.name in self._running:
            self._bars.remove_task(self._running.pop(job.name))
        self._bars.advance(self._all)
        if self._bars.disable and outcome.status != "up to date":
            self._bars.console.out(f"{job.name}: {outcome.status}", highlight=False)


@contextmanager
def board(regions: int) -> Iterator[Board]:
    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[step]}", markup=False),
    )
    hidden = not console.is_terminal
    with progress.Progress(*columns, console=console, transient=True, disable=hidden) as bars:
        yield Board(bars, regions)


def closing_table(jobs: list[Job], outcomes: list[Outcome]) -> str:
    """Return a row for each region, with its notes beneath it, and the totals."""
    width = max(len(name) for name in ["Atlas", *(job.name for job in jobs)])
    lines = [f"{'Atlas':{width}}  {'Result':12} {'Hexes':>9} {'Seconds':>8}"]
    for job, outcome in zip(jobs, outcomes, strict=True):
        figures = f"{outcome.hexes:9,} {outcome.seconds:8.1f}" if outcome.status == "built" else ""
        lines.append(f"{job.name:{width}}  {outcome.status:12} {figures}".rstrip())
        lines += [f"    {note}" for note in outcome.notes]
    counts = Counter(outcome.status for outcome in outcomes)
    totals = ", ".join(f"{count} {status}" for status, count in counts.items())
    resume = " Run it again to go on." if counts["not finished"] else ""
    return "\n".join([*lines, f"{totals}.{resume}"])
