"""Messages and notes, in the command line's words."""

import re
import shlex
import sys
from collections.abc import Container

from geohex.errors import worded


def with_flags(text: str, keys: Container[str] = ()) -> str:
    """Return the text with `hex_miles` spelt as --hex-miles, unless it is one of a file's `keys`."""
    return worded(text, lambda name: name if name in keys else "--" + name.replace("_", "-"))


def command_line(words: list[str], platform: str = sys.platform) -> str:
    """Return a command to paste into this system's shell."""
    if platform != "win32":
        return shlex.join(words)
    # Both cmd.exe and PowerShell take double quotes, and no Windows file name holds one.
    return " ".join(word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"' for word in words)
