"""Writing a file so that it is there whole or not at all."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Yield a hidden name beside `path`, and remove whatever has that name afterwards."""
    for abandoned in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
        with suppress(OSError):
            abandoned.unlink()
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
