"""What every section of the rules is built from."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from geohex.errors import did_you_mean


class Section(BaseModel):
    """One heading of the rules file. Unknown keys are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def _ordered(pair: tuple[int, int]) -> tuple[int, int]:
    if pair[0] > pair[1]:
        raise ValueError("give [least, most], from 0 up")
    return pair


def keys_among(names: Sequence[str]) -> AfterValidator:
    """Refuse a table with a key that is not one of `names`."""

    def check(table: dict[str, Any]) -> dict[str, Any]:
        for key in table.keys() - set(names):
            raise ValueError(f"unknown key {key}.{did_you_mean(key, names)}")
        return table

    return AfterValidator(check)


def one_of(names: tuple[str, ...]) -> AfterValidator:
    """Refuse a word that is not one of `names`."""

    def check(word: str) -> str:
        if word not in names:
            raise ValueError(f"should be one of {', '.join(names)}")
        return word

    return AfterValidator(check)


# Strict, or `true` would be read as 1. The bounds are wide enough to switch a rule off, and
# narrow enough that no sum or product overflows.
Number = Annotated[float, Field(ge=-1e6, le=1e6, strict=True)]
Amount = Annotated[float, Field(ge=0, le=1e9, strict=True)]
Positive = Annotated[float, Field(ge=0.001, le=1e9, strict=True)]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Count = Annotated[int, Field(ge=0, le=1000, strict=True)]
Change = Annotated[int, Field(ge=-1000, le=1000)]
Many = Annotated[int, Field(ge=0, le=1_000_000)]
Span = Annotated[tuple[Many, Many], AfterValidator(_ordered)]
Choices = Annotated[list[str], Field(min_length=1)]
