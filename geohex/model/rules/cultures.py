"""The shape of the user's own cultures, each under a heading such as `[cultures.English]`."""

import re
from math import prod
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from geohex.errors import did_you_mean
from geohex.model.cultures import ALL, NAME_SLOTS, bundled, is_ours
from geohex.model.rules.section import Section

_MOST_STEMS = 100_000


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _none_blank(texts: list[str]) -> list[str]:
    for text in texts:
        if not any(all(one.strip() for one in part.split("|")) for part in text.split("+")):
            raise ValueError(f"{text!r} can come out blank. Remove the empty choice")
    return texts


def _can_be_spelt(patterns: list[str]) -> list[str]:
    parts = patterns[0].split("+")
    if "*" in parts:
        raise ValueError(
            "* stands for the first pattern, so it cannot be in it. Move that one down"
        )
    if prod(part.count("|") + 1 for part in parts) > _MOST_STEMS:
        raise ValueError(f"the first pattern makes over {_MOST_STEMS:,} names. Move it down")
    return patterns


def _have_known_slots(forms: list[str]) -> list[str]:
    for slot in re.findall(r"\{(.*?)\}", " ".join(forms)):
        if slot not in NAME_SLOTS:
            raise ValueError(f"{{{slot}}} is no part of a name. Use {', '.join(NAME_SLOTS)}")
    return forms


Words = Annotated[
    list[str], BeforeValidator(_listed), Field(min_length=1), AfterValidator(_none_blank)
]
Patterns = Annotated[Words, AfterValidator(_can_be_spelt)]


class OwnCulture(Section):
    like: str | None = None
    parts: str | None = None
    years: tuple[int, int] | None = None
    climates: list[Literal["cold", "temperate", "dry", "tropical"]] | None = None
    places: Patterns | None = None
    lands: Patterns | None = None
    barred: Words | None = None
    people: Patterns | None = None
    women: Patterns | None = None
    surnames: Patterns | None = None
    nicknames: Patterns | None = None
    forms: Annotated[Words, AfterValidator(_have_known_slots)] | None = None
    titles: Words | None = None
    faiths: Words | None = None
    crops: Words | None = None
    near: Words | None = None
    remote: Words | None = None
    far: Words | None = None
    outposts: Words | None = None


def _have_a_place(cultures: dict[str, OwnCulture]) -> dict[str, OwnCulture]:
    for name, culture in cultures.items():
        if culture.like and not (culture.like in cultures or is_ours(culture.like)):
            raise ValueError(
                f"{name} is like {culture.like}, which is no culture.{_hint(culture.like)}"
            )
        is_placed = culture.parts or culture.climates
        if name == ALL and (is_placed or culture.like):
            raise ValueError(f"{ALL} only takes lists. Put like, parts and climates under a name")
        if culture.years and (not culture.parts or culture.years[0] > culture.years[1]):
            raise ValueError(
                f"{name}: years say when it held its parts. Give parts, and [first, last]"
            )
        is_base = any(other.like == name for other in cultures.values())
        if not (is_placed or is_base or name == ALL or is_ours(name)):
            cure = _hint(name) or ' Give it parts, such as "FR" or "*", or climates'
            raise ValueError(f"{name} is a new culture, and lives nowhere.{cure}")
    return cultures


def _hint(name: str) -> str:
    return did_you_mean(name.title(), list(bundled()))


OwnCultures = Annotated[dict[str, OwnCulture], AfterValidator(_have_a_place)]
