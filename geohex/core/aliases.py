"""Telling a text with each name as the players know it."""

import re

Aliases = dict[str, str | None]
"""What the players know a name as; None if they do not know it at all."""


def disguised(text: str, aliases: Aliases) -> str | None:
    """Return a text with each name as the players know it. None if it holds one that they do not."""
    for old, new in aliases.items():
        if old in text and re.search(word := rf"\b{re.escape(old)}\b", text):
            if new is None:
                return None
            if old in new:  # New Bern must not become New New Bern.
                word = f"{re.escape(new)}|{word}"
            text = re.sub(word, new.replace("\\", r"\\"), text)
    return text
