"""The shapes and fields of one or more vector files, ready to lay on a grid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Floats, Ints, Shapes
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.antimeridian import polygon_on_globe
from geohex.geo.grids.grid import Grid
from geohex.geo.planets import Planet
from geohex.geo.shapes import mended, parts_of, reprojected, wrapped
from geohex.geo.sphere import LONLAT, wrap_lon
from geohex.model.input_files import InputFile
from geohex.sources.files.archives import holds_vectors
from geohex.sources.files.numbers import decimal_marks, parse_number
from geohex.sources.files.table import tidy
from geohex.sources.files.vectors import PARQUET_SUFFIXES, geometries, read_features

_KINDS = ("Point", "LineString", "Polygon")
_WORDS = ("points", "lines", "polygons")
_VECTOR_SUFFIXES = (
    *(".shp", ".geojson", ".json", ".geojsonl", ".kml", ".kmz", ".gpx", ".gml", ".fgb", ".gdb"),
    *(".csv", ".tsv", ".txt", ".tab", ".mif", ".xlsx", ".ods", ".dxf", ".sqlite"),
    *PARQUET_SUFFIXES,
)
_STEP_DEGREES = 0.05
_NAMES = ("name", "name_en", "name:en", "names.primary", "label", "title")
_SEAS = ("ocean", "sea", "marine")


@dataclass(frozen=True)
class Features:
    """Single points, lines or polygons, in degrees and split at 180°."""

    shapes: Shapes
    row: Ints
    """The row of `table` that each shape belongs to."""
    table: pd.DataFrame
    dimension: int
    label: str
    """How a message names the files."""
    notes: list[str]

    def field(self, name: str) -> pd.Series:
        """Return a field of `table`, whatever its case."""
        if found := name if name in self.table else self.first_of(name):
            return self.table[found]
        fields = list(self.table)
        cure = did_you_mean(name, fields) or f" Its fields are: {', '.join(fields[:20]) or 'none'}."
        raise GeohexError(f"{self.label} has no field {name}.{cure}")

    def first_of(self, *names: str) -> str | None:
        """Return the first of these fields that there is, as the table spells it, as in tags.name."""
        fields = {
            re.split("[.:]", field.lower())[-1]: field for field in reversed(list(self.table))
        }
        fields |= {field.lower(): field for field in self.table}
        return next((fields[name.lower()] for name in names if name.lower() in fields), None)

    def numbers(self, name: str) -> Floats:
        """Return a field as numbers, with NaN where it is empty."""
        values = self.field(name)
        if values.dtype.kind in "biuf":
            return values.to_numpy(float, na_value=np.nan)
        numbers, texts = np.empty(len(values)), values.astype("string").fillna("")
        # If the column does not show its decimal mark, the table's other numbers may.
        cells = self.table[:1000].to_numpy(object).ravel()
        decimals = decimal_marks(texts) or decimal_marks(c for c in cells if isinstance(c, str))
        for row, text in enumerate(texts):
            try:
                numbers[row] = parse_number(text, decimals)
            except ValueError as error:
                raise GeohexError(
                    f"{self.label}, feature {row + 1}: {name} {text!r} {error}."
                ) from None
        return numbers

    def names(self) -> np.ndarray:
        """Return the name of each shape, or None."""
        if not (field := self.first_of(*_NAMES)):
            return np.full(len(self.shapes), None)
        names = self.table[field].astype("string").map(tidy, na_action="ignore").replace("", None)
        return names.to_numpy(object, na_value=None)[self.row]

    def reach(self, grid: Grid) -> bool:
        """Return whether any shape touches a hex of the region."""
        return bool(grid.inside[grid.meeting(self.on_grid(grid)[0])[1]].any())

    def on_grid(self, grid: Grid, *, whole: bool = False) -> tuple[Shapes, Ints]:
        """Return the shapes near a grid, in its CRS, and the index of each in `shapes`.

        Unless they are wanted `whole`, they are cut off beyond the grid's window.
        """
        boxes = shapely.box(*np.transpose(grid.window.boxes()))
        box, index = shapely.STRtree(self.shapes).query(boxes)
        if whole or self.dimension == 0:
            index = np.unique(index)
            near = self.shapes[index]
        else:
            near, part = parts_of(
                shapely.intersection(self.shapes[index], boxes[box]), self.dimension
            )
            index = index[part]
        near = reprojected(shapely.segmentize(near, _STEP_DEGREES), LONLAT, grid.tiling.crs)
        return mended(near) if self.dimension == 2 else near, index


def read_shapes(
    paths: Sequence[str], option: str, dimension: int | None, planet: Planet | None = None
) -> Features:
    """Return the files' points (0), lines (1) or polygons (2); for None, what they have most of."""
    label = f"`{option}` {', '.join(paths)}"
    kind = None if dimension is None else _KINDS[dimension]
    frames = [read_features(path, kind, planet, bend=True) for path in paths]
    table = pd.concat([f.drop(columns=f.geometry.name) for f in frames], ignore_index=True)
    shapes = np.concatenate([*map(geometries, frames)])
    shapes[~_is_meant(table, option)] = None
    parts, row = shapely.get_parts(shapes, return_index=True)
    parts, inner = shapely.get_parts(parts, return_index=True)
    parts, row = parts[~shapely.is_empty(parts)], row[inner][~shapely.is_empty(parts)]
    dimensions = shapely.get_dimensions(parts)
    if dimension is None:
        dimension = int(np.bincount(dimensions, minlength=1).argmax())
    wanted = dimensions == dimension
    if not wanted.any():
        raise GeohexError(
            f"{label} holds no {_WORDS[dimension]}. Give a file of {_WORDS[dimension]}."
        )
    notes = []
    if others := np.count_nonzero(~wanted):
        notes.append(
            f"{label}: left out {others} of its shapes, which are not {_WORDS[dimension]}."
        )
    goes_short_way = np.repeat(
        [f.attrs["goes_short_way"] for f in frames], [len(f) for f in frames]
    )
    shapes, part = _split_at_180(parts[wanted], dimension, goes_short_way[row[wanted]])
    row = row[wanted][part]
    if option == "lakes" and {"biome", "height", "type"} <= set(table):  # A lake is many cells.
        shapes = shapely.get_parts(shapely.union_all(shapes))
        row = row[: len(shapes)]
    features = Features(shapes, row, table, dimension, label, notes)
    texts = [name for name in table if pd.api.types.infer_dtype(table[name]) == "string"]
    if option in ("rivers", "lakes") and texts and not features.first_of(*_NAMES):
        notes.append(f"{label} has no field called name, so {texts[0]} was not taken for names.")
    return features


def _is_meant(fields: pd.DataFrame, option: str) -> np.ndarray:
    """Return the rows that an option means, of a file that says which of its polygons are sea.

    Azgaar's generator exports its cells so, with a `type` of ocean, lake or island.
    """
    kinds = fields.filter(regex=r"(?i)^(type|kind|class|featurecla|surface|biome)$").astype(str)
    words = np.strings.lower(kinds.to_numpy(str))
    is_sea, is_lake = np.isin(words, _SEAS).any(axis=1), (words == "lake").any(axis=1)
    if option == "lakes" and np.isin(words, ("island", "land")).any():
        return is_lake
    is_water = is_sea | is_lake | (words == "water").any(axis=1)
    return ~{"land": is_water, "realms": is_sea}.get(option, np.zeros(len(fields), bool))


def _split_at_180(parts: Shapes, dimension: int, goes_short_way: np.ndarray) -> tuple[Shapes, Ints]:
    """An edge that was projected goes the short way round. One in degrees runs as it is drawn."""
    if dimension == 0:
        x, y = shapely.get_coordinates(parts).T
        return shapely.points(wrap_lon(x), y), np.arange(len(parts))
    west, _, east, _ = shapely.bounds(parts).T
    for index in np.flatnonzero((east - west > 180) & (goes_short_way | (dimension == 1))):
        if dimension == 2:
            parts[index] = polygon_on_globe(parts[index])
        else:
            x, y = shapely.get_coordinates(parts[index]).T
            parts[index] = shapely.linestrings(np.unwrap(x, period=360), y)
    return parts_of(wrapped(mended(parts) if dimension == 2 else parts, dimension), dimension)


def are_vectors(names: Sequence[str], option: str) -> bool:
    """Return whether the files are vector files, and not rasters."""
    kinds = {_is_vector(InputFile.parse(name)) for name in names}
    if len(kinds) > 1:
        raise GeohexError(
            f"`{option}` {', '.join(names)} mixes rasters and vectors. Give one kind."
        )
    return kinds.pop()


def _is_vector(file: InputFile) -> bool:
    import pyogrio

    path = Path(file.path).expanduser()
    if file.before or not file.is_local:
        return False
    if file.after or path.suffix.lower() in _VECTOR_SUFFIXES:
        return True
    if not path.is_file():
        return False
    if path.suffix.lower() != ".gpkg":
        return holds_vectors(path)
    try:
        return any(geometry for _, geometry in pyogrio.list_layers(path))
    except pyogrio.errors.DataSourceError:
        return False  # A GeoPackage of rasters alone.
