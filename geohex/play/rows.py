"""The rows of a layer as plain values, which JSON can hold."""

from typing import Any

import pandas as pd

from geohex.model.schema import LAYERS

Facts = dict[str, Any]
_PAGE_ROWS = 1000


def plain_rows(table: pd.DataFrame, layer: str) -> list[Facts]:
    """Return the columns that the schema declares, with None for NULL."""
    names = [name for name in LAYERS[layer].columns if name in table]
    columns = [table[name].to_numpy(object, na_value=None).tolist() for name in names]
    return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]


class PlainRows:
    """As `plain_rows`, but made a page at a time: a journey sees few of a planet's hexes."""

    def __init__(self, table: pd.DataFrame, layer: str) -> None:
        self._table, self._layer = table, layer
        self._pages: dict[int, list[Facts]] = {}

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, row: int) -> Facts:
        page, place = divmod(int(row), _PAGE_ROWS)
        if page not in self._pages:
            first = page * _PAGE_ROWS
            rows = self._table.iloc[first : first + _PAGE_ROWS]
            self._pages[page] = plain_rows(rows, self._layer)
        return self._pages[page][place]
