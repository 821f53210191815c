"""The words in which the table of layers and columns, in `schema.py`, is written."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["text", "int", "float", "bool"]


@dataclass(frozen=True)
class Column:
    """Any value may be NULL."""

    kind: Kind
    title: str
    meaning: str = ""
    unit: str = ""
    choices: tuple[str, ...] = ()
    overridable: bool = False
    """A column of `hexes` that the user may set in `my_hexes`."""
    players_see: bool = False

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    @property
    def description(self) -> str:
        choices = f"Values: {', '.join(self.choices)}" if self.choices else ""
        return ". ".join(filter(None, (self.heading, self.meaning, choices))) + "."


@dataclass(frozen=True)
class Known(Column):
    """A column that the players may see. Any other is a secret."""

    players_see: bool = True


@dataclass(frozen=True)
class Layer:
    """A layer or, with no `geometry` type, a plain table."""

    geometry: str | None
    title: str = ""
    meaning: str = ""
    """What one row is."""
    columns: dict[str, Column] = field(default_factory=dict)
    owner: Literal["build", "user", "play"] = "build"
    """A build writes its layers anew, and keeps the others. Play adds its own when it needs them."""
    shown: Literal["everywhere", "in QGIS", "on request"] = "everywhere"
    legend: str = ""
    """Its heading in a map's legend, if that is not its title."""
    players_see: bool | tuple[str, ...] = False
    """Whether the players may see its rows, or which values of `kind` they may, unless `is_secret`."""
    tabs: dict[str, str] = field(default_factory=dict)
    """The tab of a form that begins at a column. The columns that follow it are on that tab too."""

    @property
    def description(self) -> str:
        return f"{self.title}. Each row: {self.meaning[:1].lower()}{self.meaning[1:]}."

    def columns_by_tab(self) -> dict[str, list[str]]:
        title, groups = self.title, defaultdict(list)
        for name in self.columns:
            title = self.tabs.get(name, title)
            groups[title].append(name)
        return dict(groups)
