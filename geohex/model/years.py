"""Years of history. One before Christ is negative, and there is no year 0."""

FIRST_YEAR, LAST_YEAR = -500, 1850


def year_name(year: int) -> str:
    """Return "400 BC", "AD 100" or "1300"."""
    if year < 0:
        return f"{-year} BC"
    return f"AD {year}" if year < 1000 else str(year)
