"""The shape of the user's own rules, each under a heading such as `[house.wet_lowlands]`."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from geohex.model.conditions import checked
from geohex.model.rules.play import Vegetation
from geohex.model.rules.section import Amount, Section


class HouseRule(Section):
    where: Annotated[str, Field(min_length=1, max_length=400), AfterValidator(checked)]
    hamlets: Annotated[Amount, Field(le=100)] | None = None
    vegetation: Vegetation | None = None
    harbour: Literal["good", "poor", "none"] | None = None
    rapids: Literal["none", "rapids", "impassable"] | None = None
    tag: Annotated[str, Field(pattern=r"^\w+$")] | None = None

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if self.hamlets is None and not (
            self.vegetation or self.harbour or self.rapids or self.tag
        ):
            raise ValueError("it does nothing. Give hamlets, vegetation, harbour, rapids or tag")
        return self


HouseRules = dict[Annotated[str, Field(pattern=r"^[^,]+$")], HouseRule]
