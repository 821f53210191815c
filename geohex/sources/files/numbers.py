"""Numbers as people write them. Each function raises ValueError with the cause and the cure."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress

_PLAIN = r"\d+(?:[.,]\d*)?|[.,]\d+"
_ANGLE = re.compile(
    rf"(?P<before>[NSEW])?\s*(?P<sign>[-+])?(?P<degrees>(?:{_PLAIN})(?:E[-+]?\d+)?)\s*[°º:]?\s*"
    rf"(?:(?<![\d.,])(?P<minutes>{_PLAIN})\s*['′’:]?\s*)?"
    rf"(?:(?<![\d.,])(?P<seconds>{_PLAIN})\s*(?:[\"″”]|'')?\s*)?(?P<after>[NSEW])?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,](\d+))?")
_NO_NUMBER = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"}


def is_blank(text: str) -> bool:
    """Return whether a cell says that it has no number."""
    return text.lower() in _NO_NUMBER


def parse_degrees(text: str, hemispheres: str) -> float:
    """Read 47.27, 47,27, 47.27N or 47°16′12″N. `hemispheres` is "NS" or "EW"."""
    found = _ANGLE.fullmatch(text.upper().replace("−", "-").replace("–", "-").removeprefix("'"))
    if not found:
        raise ValueError("is not a number of degrees. Write it as 47.27")
    degrees, minutes, seconds = (
        float((found[part] or "0").replace(",", ".")) for part in ("degrees", "minutes", "seconds")
    )
    side = found["before"] or found["after"]
    if side and side not in hemispheres:
        raise ValueError(f"is {side}, not {' or '.join(hemispheres)}. Exchange the two columns")
    is_mixed = found["minutes"] and not found["degrees"].isdigit()
    if max(minutes, seconds) > 60 or is_mixed or (found["sign"] == "-" and side in ("N", "E")):
        raise ValueError("is not a number of degrees. Write it as 47.27")
    sign = -1 if found["sign"] == "-" or side in ("S", "W") else 1
    return sign * (degrees + minutes / 60 + seconds / 3600)


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """Return the marks that some numbers show to be decimal ones: 1.250,5 does, and 1.250 does not."""
    marks = set()
    for bare in {_bare(text).lstrip("+-") for text in texts}:
        if not (grouped := _GROUPED.fullmatch(bare)):
            marks |= {".", ","} & set(bare if re.fullmatch(_PLAIN, bare) else "")
        elif len(re.findall("[.,]", bare)) > 1:
            marks |= {".", ","} - {grouped[1]}
    return marks


def parse_number(text: str, decimals: set[str]) -> float:
    """Read 12500.5, 12,500.5, 12.500,5 or 12 500,5; NaN if blank.

    `decimals` are the `decimal_marks` of its column, which tell what 3.400 and 3,400 mean.
    """
    if is_blank(text.strip()):
        return math.nan
    bare = _bare(text)
    if grouped := _GROUPED.fullmatch(bare.lstrip("+-")):
        is_lone, decimal = len(re.findall("[.,]", bare)) == 1, decimals or {".", grouped[1]}
        if is_lone and len(decimal) > 1:
            raise ValueError("could mean thousands or decimals. Write it as 12500 or 12.5")
        if not (is_lone and grouped[1] in decimal):
            bare = bare.replace(grouped[1], "")
    if not re.fullmatch(rf"[-+]?(?:{_PLAIN})(?:[eE][-+]?\d{{1,2}})?", bare):
        raise ValueError("is not a number. Write it as 12500.5, or use another field")
    return float(bare.replace(",", "."))


def parse_people(text: str, decimals: set[str]) -> float:
    """Read 12500, 12,500, 12.500, 12 500 or 12.5k; NaN if blank.

    People come whole, so a mark before three digits parts thousands unless it is in `decimals`.
    """
    if is_blank(text):
        return math.nan
    bare = re.sub(r"^(~|c\.|ca\.|about)|[\s_]", "", text.lower())
    times = {"k": 1e3, "m": 1e6}.get(bare[-1:], 1)
    bare, marks = bare if times == 1 else bare[:-1], {".", ","} & set(bare)
    is_decimal = times > 1 or marks & decimals
    with suppress(ValueError):
        if (people := parse_number(bare, marks if is_decimal else {".", ","} - marks)) >= 0:
            return float(round(people * times))
    raise ValueError("is not a number of people. Write it as 12500")


def _bare(text: str) -> str:
    return re.sub(r"[\s'’]", "", text).replace("−", "-")
