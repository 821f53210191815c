"""What an edit or a day of play asks to have saved: rows of the `my_` layers, as plain values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import pandas as pd

LAST_ROW = -1
"""Stands for the id of a layer's last row, such as one that the step before has added."""

Answer = TypeVar("Answer")


class Append(NamedTuple):
    layer: str
    rows: pd.DataFrame
    like: int | None


class Update(NamedTuple):
    layer: str
    rows: pd.DataFrame


class Delete(NamedTuple):
    layer: str
    row_ids: list[int]


@dataclass
class Step:
    """One thing that `undo` takes back. Shapes may be in any CRS, and columns left out are NULL."""

    what: str = ""
    """A sentence that says what was done."""
    writes: list[Append | Update | Delete] = field(default_factory=list)
    titles: tuple[str | None, str | None] | None = None
    """The user's title before and after, if the step changes it."""

    def append(self, layer: str, rows: pd.DataFrame, like: int | None = None) -> None:
        """Add rows. In the user's own columns, the last gets what the row `like` holds."""
        self.writes.append(Append(layer, rows, like))

    def update(self, layer: str, rows: pd.DataFrame) -> None:
        """Set the columns of `rows` in the rows whose ids are its index."""
        self.writes.append(Update(layer, rows))

    def delete(self, layer: str, row_ids: Iterable[int]) -> None:
        self.writes.append(Delete(layer, [int(row_id) for row_id in row_ids]))


class Outcome(NamedTuple, Generic[Answer]):
    """What a function of play has to tell, and the steps to save."""

    answer: Answer
    steps: Sequence[Step] = ()
