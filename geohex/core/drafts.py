"""Writing a file so that it is there whole or not at all."""

import os
import platform
import re
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_ABANDONED_S = 3600
_MACHINE = f"{zlib.crc32(platform.node().encode()):08x}"
_DRAFT = re.compile(r"\..+\.(?:(?P<machine>[0-9a-f]{8})-(?P<process>\d+)-)?[0-9a-f]{8}\.part")


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Yield a hidden name beside `path`, and remove whatever has that name afterwards."""
    remove_abandoned_drafts(path.parent)
    draft = path.with_name(f".{path.name}.{_MACHINE}-{os.getpid()}-{os.urandom(4).hex()}.part")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def remove_abandoned_drafts(folder: Path) -> None:
    """Remove the drafts of programs that were killed, and any that are too old to be in use."""
    for path in folder.glob(".*.part"):
        if named := _DRAFT.fullmatch(path.name):
            import psutil

            is_dead = named["machine"] == _MACHINE and not psutil.pid_exists(int(named["process"]))
            with suppress(OSError):
                if is_dead or time.time() - path.stat().st_mtime > _ABANDONED_S:
                    path.unlink()
