"""Text files, in the encodings that editors and spreadsheets save."""

import codecs
from pathlib import Path

from geohex.errors import GeohexError, did_you_mean

MAX_TEXT_BYTES = 200_000_000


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
    found = existing(path)
    if found.stat().st_size > MAX_TEXT_BYTES:
        raise GeohexError(f"{path} is over the limit of {MAX_TEXT_BYTES // 10**6} MB. Shorten it.")
    try:
        data = found.read_bytes()
    except OSError as error:
        raise GeohexError(f"{path}: {error.strerror}. Give a file that can be read.") from None
    text = _decoded(data)
    if text is None or "\0" in text:
        raise GeohexError(f"{path} is not a text file. Save it as UTF-8 text.")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encodings = ["utf-32"]
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif data[:2].count(0) == 1:
        encodings = ["utf-16-le" if data[0] else "utf-16-be"]
    else:
        encodings = ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            return data.decode(encoding)
        except UnicodeError:
            continue
    return None
