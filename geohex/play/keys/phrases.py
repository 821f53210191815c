"""Small turns of phrase that the parts of a key share."""

from collections.abc import Iterable


class Line(str):
    """A sentence that knows the facts that it is `of`, so that a page can put a deed beside it."""

    __slots__ = ("of",)
    of: object


def telling(thing: object, text: str) -> Line:
    line = Line(text)
    line.of = thing
    return line


def joined(*parts: str | None, by: str = ", ") -> str:
    """Return the parts that are not blank, as one text."""
    return by.join(filter(None, parts))


def listed(items: Iterable[str]) -> str:
    """Return "a, b and c"."""
    *first, last = [*items] or [""]
    return joined(", ".join(first), last, by=" and ")


def one(word: str) -> str:
    """Return "an inn" or "a fort"."""
    return f"{'an' if word[0].lower() in 'aeio' or word[0] == 'u' else 'a'} {word}"


def about(number: float) -> str:
    """Return a number to two figures, such as "1,400"."""
    return f"{float(f'{number:.2g}'):,.0f}"
