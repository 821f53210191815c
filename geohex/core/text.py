"""Text files, in the encodings that editors and spreadsheets save."""

import json
import logging
from pathlib import Path

from geohex.errors import GeohexError, did_you_mean

MAX_TEXT_BYTES = 200_000_000

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # `read_text` reports bad bytes itself.


def existing(path: str | Path) -> Path:
    """Return `path` if there is something there."""
    found = Path(path).expanduser()
    if not found.exists():
        beside = [other.name for other in found.parent.glob("*")]
        hint = did_you_mean(found.name, beside) or " Check the path."
        raise GeohexError(f"{path}: no such file.{hint}")
    return found


def read_text(path: str | Path) -> str:
    """Return a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends."""
    from bs4.dammit import UnicodeDammit

    found = existing(path)
    if found.stat().st_size > MAX_TEXT_BYTES:
        raise GeohexError(f"{path} is over the limit of {MAX_TEXT_BYTES // 10**6} MB. Shorten it.")
    try:
        data = found.read_bytes()
    except OSError as error:
        raise GeohexError(f"{path}: {error.strerror}. Give a file that can be read.") from None
    # JSON's test tells the UTFs apart, with or without a byte order mark.
    decoded = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise GeohexError(f"{path} is not a text file. Save it as UTF-8 text.")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
