"""Writing a file so that it is there whole or not at all."""

import glob
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_ABANDONED_S = 3600


@contextmanager
def draft_of(path: Path, *, only_writer: bool = False) -> Iterator[Path]:
    """Yield a hidden name beside `path`, and remove whatever has that name afterwards.

    Drafts that a crash left are removed too: all if we are the `only_writer`, or else the old ones.
    """
    for abandoned in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
        with suppress(OSError):
            if only_writer or time.time() - abandoned.stat().st_mtime > _ABANDONED_S:
                abandoned.unlink()
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
