"""How long work reports itself."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done and the share of the whole job that is finished, 0 to 1."""


def silent(step: str, done: float) -> None:
    """Report nothing."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Return a reporter whose 0 to 1 is `start` to `end` of `progress`."""
    return lambda step, done: progress(step, start + done * (end - start))
