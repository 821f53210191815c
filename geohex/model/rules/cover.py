"""The shape of the rules that read the user's own land cover."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from geohex.errors import did_you_mean
from geohex.model.rules.section import Section
from geohex.model.terms import VEGETATIONS

COVER_WORDS = (
    *VEGETATIONS,
    *("forest", "broadleaf_evergreen", "open", "scrub", "bare", "wetland"),
    *("farmland", "part_farmland", "water"),
)


def _known(word: str) -> str:
    if word not in COVER_WORDS:
        cure = did_you_mean(word, COVER_WORDS) or f" Use one of {', '.join(COVER_WORDS)}"
        raise ValueError(f"is no kind of cover.{cure}")
    return word


class CoverRules(Section):
    legend: Literal["auto", "igbp", "worldcover", "corine", "nlcd", "azgaar"]
    classes: dict[str, Annotated[str, AfterValidator(_known)]]
