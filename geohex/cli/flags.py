"""Messages and notes, in the command line's words."""

from geohex.errors import worded


def with_flags(text: str) -> str:
    """Return the text with `hex_miles` spelt as --hex-miles."""
    return worded(text, lambda option: "--" + option.replace("_", "-"))
