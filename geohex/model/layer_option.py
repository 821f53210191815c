"""The columns of `hexes` that the user makes from their own files, with the option `layer`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from geohex.errors import GeohexError, did_you_mean
from geohex.model.schema import LAYERS

RASTER_METHODS = ("mean", "median", "std", "min", "max", "sum", "majority")
VECTOR_METHODS = ("majority", "share", "count", "sum", "length")
METHODS = tuple(dict.fromkeys(RASTER_METHODS + VECTOR_METHODS))
_RESERVED = ("fid", "geom", "geometry", "rowid", "oid")


@dataclass(frozen=True)
class LayerColumn:
    """NAME[:HOW[:FIELD]]=FILE. Of a raster, the field is the number of a band."""

    name: str
    how: str | None
    field: str | None
    files: tuple[str, ...]

    def __str__(self) -> str:
        return f"`layer` {self.name}"

    @property
    def description(self) -> str:
        what = " of ".join(filter(None, (self.how, self.field)))
        return f"Binned from {', '.join(self.files)}" + (f": {what}." if what else ".")


def layer_columns(layers: Iterable[str]) -> list[LayerColumn]:
    """Return the columns that the option asks for. A column given twice merges its files."""
    columns: dict[str, LayerColumn] = {}
    for text in layers:
        column = _parse(text)
        if earlier := columns.get(column.name.lower()):
            if replace(earlier, files=()) != replace(column, files=()):
                raise GeohexError(f"{column} is given twice, in two ways. Give each its own name.")
            column = replace(column, files=earlier.files + column.files)
        columns[column.name.lower()] = column
    return list(columns.values())


def check_name_is_free(column: LayerColumn) -> None:
    """Refuse a name that `hexes` has already. In a GeoPackage, case makes no difference."""
    if column.name.lower() in (*LAYERS["hexes"].columns, *_RESERVED):
        raise GeohexError(
            f"{column}: hexes have a column of that name already. Try my_{column.name}."
        )


def _parse(text: str) -> LayerColumn:
    head, _, file = text.partition("=")
    name, how, field = (part.strip() for part in [*head.split(":", 2), "", ""][:3])
    if not file or not name:
        raise GeohexError(
            f"`layer` {text}: write NAME[:HOW[:FIELD]]=FILE, as in rain:mean=rain.tif"
        )
    if not name.isidentifier() or len(name) > 60:
        raise GeohexError(
            f"`layer` {name}: name the column with letters, digits and _, and begin with a letter."
        )
    if how and how.lower() not in METHODS:
        cure = did_you_mean(how, METHODS) or f" Use one of {', '.join(METHODS)}."
        raise GeohexError(f"`layer` {name}: {how} is no way to bin.{cure}")
    return LayerColumn(name, how.lower() or None, field or None, (file,))
