"""The layers of an atlas by name, each read only when it is needed, and only as far as it is."""

from collections.abc import (
    Callable,
    Collection,
    Iterable,
    Iterator,
    Mapping,
    MutableMapping,
    Sequence,
)
from dataclasses import dataclass

import pandas as pd
from geopandas import GeoDataFrame

HEX_COLUMNS = ("hex_id", "from_hex")
"""The first of these that a layer has says in which hex a row lies."""


@dataclass(frozen=True)
class Query:
    """What is wanted of a layer. None means all."""

    columns: Sequence[str] | None = None
    """Those that the layer lacks are left out. The shapes are "geometry"."""
    hex_ids: Collection[str] | None = None
    """A layer that names no hexes gives all its rows."""
    most_rows: int | None = None
    """Taken evenly from all through the layer."""
    among: tuple[str, Collection[str]] | None = None
    """A column, and the values that it may have."""

    @property
    def is_whole(self) -> bool:
        return all(part is None for part in vars(self).values())

    def tests(self, columns: Collection[str]) -> list[tuple[str, Collection[str]]]:
        """Return each of these columns that is tested, with the values that it may have."""
        link = hex_column(columns)
        by_hex = [(link, self.hex_ids)] if link and self.hex_ids is not None else []
        return by_hex + ([self.among] if self.among else [])

    def of(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the answer from a table in memory."""
        for column, values in self.tests(table.columns):
            table = table.loc[table[column].isin(values)]
        if self.most_rows is not None and len(table) > self.most_rows:
            table = table.iloc[:: -(-len(table) // self.most_rows)] if self.most_rows else table[:0]
        return table if self.columns is None else table.filter(self.columns)


Reader = Callable[[str, Query], pd.DataFrame]
"""Returns part of the named layer, indexed by its row ids."""


def hex_column(columns: Collection[str]) -> str | None:
    return next((name for name in HEX_COLUMNS if name in columns), None)


class Layers(MutableMapping[str, GeoDataFrame]):
    """Tables in memory, and the `unread` ones that `read` fetches on first use.

    A `my_` layer is indexed by its row ids, which edits name. Any other is indexed from 0.
    """

    def __init__(
        self,
        frames: Mapping[str, GeoDataFrame] | None = None,
        unread: Iterable[str] = (),
        read: Reader | None = None,
    ) -> None:
        self._frames: dict[str, GeoDataFrame | None] = dict.fromkeys(unread) | dict(frames or {})
        self._read = read

    def is_loaded(self, name: str) -> bool:
        """Tell whether a layer is in memory, and so may have been changed."""
        return self._frames[name] is not None

    def select(self, name: str, query: Query) -> pd.DataFrame:
        """Return part of a layer, without loading the rest."""
        return query.of(self[name]) if self.is_loaded(name) else self.rows(name, query)

    def rows(self, name: str, query: Query) -> pd.DataFrame:
        """Return part of a layer as it is stored, with its row ids."""
        assert self._read
        return self._read(name, query)

    def as_stored(self, name: str) -> GeoDataFrame:
        """Read a whole layer afresh."""
        table = self.rows(name, Query())
        return table if name.startswith("my_") else table.reset_index(drop=True)

    def __getitem__(self, name: str) -> GeoDataFrame:
        if self._frames[name] is None:
            self._frames[name] = self.as_stored(name)
        return self._frames[name]

    def __setitem__(self, name: str, frame: GeoDataFrame) -> None:
        self._frames[name] = frame

    def __delitem__(self, name: str) -> None:
        del self._frames[name]

    def __contains__(self, name: object) -> bool:
        return name in self._frames

    def __iter__(self) -> Iterator[str]:
        return iter(self._frames)

    def __len__(self) -> int:
        return len(self._frames)

    def __or__(self, frames: Mapping[str, GeoDataFrame]) -> "Layers":
        """Return a copy with these tables added, or in the place of its own."""
        return Layers(self._frames | dict(frames), read=self._read)
