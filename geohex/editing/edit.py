"""What each kind of edit returns, and how it tells the front doors of its options."""

from collections.abc import Sequence
from typing import NamedTuple

from geohex.model.steps import Step


class Edit(NamedTuple):
    step: Step
    took: Sequence[str | None] = ()
    """Sentences that say which places the names were taken to mean."""
    rebuilds: bool = True
    """False for a deed, which changes no layer of the map."""


class Help(NamedTuple):
    """Annotates an option of an edit. `form` is what stands for its value, such as HEX."""

    text: str
    form: str | None = None
