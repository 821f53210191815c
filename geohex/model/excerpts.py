"""Reading only part of an atlas, so that a question about one corner of a planet is quick."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd
from geopandas import GeoDataFrame

from geohex.model.atlas import Atlas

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

    def tests(self, columns: Collection[str]) -> list[tuple[str, Collection[str]]]:
        """Return each of these columns that is tested, with the values that it may have."""
        link = hex_column(columns)
        by_hex = [(link, self.hex_ids)] if link and self.hex_ids is not None else []
        return by_hex + ([self.among] if self.among else [])

    def of(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the answer from a table in memory."""
        for column, values in self.tests(table.columns):
            table = table[table[column].isin(values)]
        if self.most_rows is not None and len(table) > self.most_rows:
            table = table.iloc[:: -(-len(table) // self.most_rows)] if self.most_rows else table[:0]
        return table if self.columns is None else table.filter(self.columns)


def hex_column(columns: Collection[str]) -> str | None:
    return next((name for name in HEX_COLUMNS if name in columns), None)


class LazyLayers(MutableMapping[str, GeoDataFrame]):
    """Layers that stay on disk until they are used."""

    def __init__(self, names: Collection[str]) -> None:
        self._frames: dict[str, GeoDataFrame | None] = dict.fromkeys(names)

    @abstractmethod
    def read(self, name: str, query: Query) -> pd.DataFrame:
        """Return rows from the disk, indexed by their row ids there."""

    def is_loaded(self, name: str) -> bool:
        """Tell whether a layer has been handed out, and so may have been changed."""
        return self._frames[name] is not None

    def __getitem__(self, name: str) -> GeoDataFrame:
        if self._frames[name] is None:
            self._frames[name] = self.read(name, Query()).reset_index(drop=True)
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

    def __copy__(self) -> "LazyLayers":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _frames=dict(self._frames))
        return twin


class Excerpt(LazyLayers):
    """The generated layers of an atlas in some hexes only, and the user's own layers whole."""

    def __init__(
        self, whole: LazyLayers, generated: Collection[str], hex_ids: Sequence[str]
    ) -> None:
        super().__init__(list(whole))
        self._whole, self._generated, self.hex_ids = whole, generated, hex_ids

    def read(self, name: str, query: Query) -> pd.DataFrame:
        wanted = self.hex_ids if query.hex_ids is None else {*query.hex_ids} & {*self.hex_ids}
        rows = self._whole.read(name, replace(query, hex_ids=wanted))
        return rows[rows["neighbour_id"].isin(self.hex_ids)] if "neighbour_id" in rows else rows

    def __getitem__(self, name: str) -> GeoDataFrame:
        return super().__getitem__(name) if name in self._generated else self._whole[name]


def select(
    atlas: Atlas,
    name: str,
    columns: Sequence[str] | None = None,
    *,
    hex_ids: Collection[str] | None = None,
    most_rows: int | None = None,
    among: tuple[str, Collection[str]] | None = None,
) -> GeoDataFrame:
    """Return part of a layer, as `Query` describes, without loading the rest."""
    layers, query = atlas.layers, Query(columns, hex_ids, most_rows, among)
    if isinstance(layers, LazyLayers) and not (name.startswith("my_") or layers.is_loaded(name)):
        return layers.read(name, query).reset_index(drop=True)
    return query.of(layers[name])


def heading_of(atlas: Atlas, name: str) -> GeoDataFrame:
    """Return a table with a layer's columns and CRS. It may have no rows."""
    return select(atlas, name, most_rows=0 if isinstance(atlas.layers, LazyLayers) else None)
