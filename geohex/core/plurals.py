"""Numbers of things, in words."""


def counted(number: int, one: str, many: str = "") -> str:
    """Return "1 city" or "1,200 cities"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
