"""The user's own edits, as a rebuild reads them from an atlas."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import shapely

from geohex.core.arrays import find
from geohex.core.units import Floats, Ints, Shapes
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.grids.grid import Grid, tiling_from
from geohex.geo.shapes import parts_of
from geohex.geo.sphere import LONLAT, distance_km, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.frames import without_blanks
from geohex.model.painting import painted_hexes
from geohex.model.schema import LAYERS
from geohex.model.terms import CTV_KINDS, HAMLET_KINDS, OWN_SITES, SUBKINDS

HAMLET_REACH_HEXES = 0.1
"""A point of `my_places` this near a hamlet means that hamlet."""
_PLACE_COLUMNS = ["key", "lon", "lat", "name", "population", "kind", "remove", "row"]


class InOpenWaterError(GeohexError):
    """A place lies too far out to be put on the shore."""

    row: tuple[str, int]
    """Its file or layer, and its number there."""


def no_places() -> pd.DataFrame:
    return pd.DataFrame({name: np.empty(0, np.int64) for name in _PLACE_COLUMNS})


@dataclass(frozen=True)
class Edits:
    """Tables with each row's hex `key`, and its `lon` and `lat`."""

    towns: pd.DataFrame = field(default_factory=no_places)
    hamlets: pd.DataFrame = field(default_factory=no_places)
    dungeons: pd.DataFrame = field(default_factory=no_places)
    hexes: pd.DataFrame = field(default_factory=no_places)
    roads_added: Shapes = field(default_factory=lambda: np.empty(0, object))
    roads_removed: Shapes = field(default_factory=lambda: np.empty(0, object))
    sites: pd.DataFrame = field(default_factory=no_places)
    """Landmarks, lairs and enclaves."""

    def given_numbers(self, grid: Grid, column: str) -> Floats:
        """Return a column of `my_hexes` for every hex: the last value given, or NaN."""
        values = np.full(len(grid) + 1, np.nan)
        if column in self.hexes:
            rows = self.hexes[self.hexes[column].notna()]
            choices = LAYERS["my_hexes"].columns[column].choices
            given = rows[column].map(choices.index) if choices else rows[column]
            values[find(grid.keys, rows["key"].to_numpy())] = given.to_numpy(float)
        return values[:-1]

    def paints(self) -> dict[str, pd.Series]:
        """Return, for each column that can be painted, the last value given to each hex, by key."""
        columns = [
            name for name, column in LAYERS["my_hexes"].columns.items() if column.overridable
        ]
        last = self.hexes.reindex(columns=["key", *columns]).groupby("key").last()
        return {column: last[column].dropna() for column in columns}

    def place_rows(self) -> list[list[int]]:
        """Return the row id and the hex key of each row of `my_places`."""
        tables = (self.towns, self.hamlets, self.dungeons)
        return [pair for rows in tables for pair in rows[["row", "key"]].to_numpy().tolist()]

    def given_codes(self, grid: Grid, column: str) -> Ints:
        """As `given_numbers`, for a column of choices: the index of the choice, or -1."""
        return np.nan_to_num(self.given_numbers(grid, column), nan=-1).astype(np.intp)


def read_edits(atlas: Atlas) -> Edits:
    """Return what the `my_` layers ask for."""
    places, hexes = located(atlas, "my_places"), located(atlas, "my_hexes")
    painted = painted_hexes(atlas)
    for layer, rows in (("my_places", places), ("my_hexes", hexes), ("my_hex_areas", painted)):
        _check_choices(layer, rows)
    if len(painted):
        hexes = pd.concat([painted, hexes], ignore_index=True)  # A point overrules a polygon.
    places["remove"] = ticked(places["remove"])
    places["population"] = places["population"].astype(float)
    for row in places["row"][places["population"] < 1]:
        raise GeohexError(
            f"my_places row {row}: a population must be 1 or more. Tick remove to remove a place."
        )
    settlements = located(atlas, "settlements", places["key"].to_numpy())
    places = _with_subkinds(places)
    is_hamlet = places["kind"].isin(HAMLET_KINDS) | _means_a_hamlet(atlas, places, settlements)
    is_site = places["kind"].isin(OWN_SITES)
    is_dungeon = places["kind"].isin(["dungeon"])
    roads = atlas["my_roads"].to_crs(LONLAT)
    lines, row = parts_of(roads.geometry.to_numpy(), 1)
    removes = ticked(roads["remove"])[row]
    return Edits(
        places[~is_hamlet & ~is_dungeon & ~is_site],
        places[is_hamlet],
        places[is_dungeon],
        hexes,
        lines[~removes],
        lines[removes],
        places[is_site],
    )


def _with_subkinds(places: pd.DataFrame) -> pd.DataFrame:
    """Fill in each `kind` that its `subkind` tells."""
    usual = np.where(places["population"].notna(), "authority", "landmark")
    told = [
        SUBKINDS.get(word.strip().lower(), other) if isinstance(word, str) else None
        for word, other in zip(places["subkind"], usual.tolist(), strict=True)
    ]
    kind = places["kind"].astype(object)
    return places.assign(kind=kind.where(kind.notna(), np.array(told, object)).astype("string"))


def stored_keys(atlas: Atlas, among: Ints | None = None) -> Ints:
    """Return the sorted keys of an atlas's hexes."""
    tiling = tiling_from(atlas.record.grid)
    hexes = select(atlas, "hexes", ["hex_id"], hex_ids=None if among is None else tiling.ids(among))
    return np.unique(tiling.keys_of(hexes["hex_id"].to_numpy()))


def located(atlas: Atlas, name: str, keys: Ints | None = None) -> pd.DataFrame:
    """Return a point layer as a table with `key`, `lon`, `lat` and `row`. Blank text is missing.

    Of a generated layer, only the rows in the hexes with these `keys` may be asked for.
    """
    tiling = tiling_from(atlas.record.grid)
    layer = atlas[name] if keys is None else select(atlas, name, hex_ids=tiling.ids(keys))
    shapes = layer.geometry.array
    for row in layer.index[shapes.isna() | shapes.is_empty]:
        raise GeohexError(f"{name} row {row} has no point on the map. Give it one, or delete it.")
    lon, lat = shapely.get_coordinates(shapely.centroid(shapes.to_crs(LONLAT).to_numpy())).T
    columns = {c: without_blanks(layer[c]) for c in layer.columns if c != layer.geometry.name}
    where = {"key": tiling.keys_at(lon, lat), "lon": lon, "lat": lat, "row": layer.index}
    return pd.DataFrame(columns | where, index=layer.index)


def positions(rows: pd.DataFrame) -> Floats:
    """Return the rows' unit vectors."""
    return to_vectors(rows["lon"].to_numpy(float), rows["lat"].to_numpy(float))


def ticked(column: pd.Series) -> np.ndarray:
    """Return a column of tick boxes, with NULL as False."""
    return column.to_numpy(float, na_value=0) != 0


def _means_a_hamlet(atlas: Atlas, places: pd.DataFrame, settlements: pd.DataFrame) -> np.ndarray:
    """A point of no kind or population that lies on a hamlet renames or removes that hamlet.

    A removed hamlet is not in the atlas to be found, so every such removal is tried on hamlets too.
    """
    reach_km = HAMLET_REACH_HEXES * tiling_from(atlas.record.grid).hex_km
    hamlets = settlements[
        ~settlements["kind"].isin(CTV_KINDS) & settlements["key"].isin(places["key"])
    ]
    gap_km = distance_km(positions(places)[:, None], positions(hamlets))
    on_hamlet = (gap_km <= reach_km).any(axis=1)
    return (
        on_hamlet
        & places["kind"].isna().to_numpy()
        & places["population"].isna().to_numpy()
        & ~places["remove"].to_numpy()
    )


def _check_choices(layer: str, rows: pd.DataFrame) -> None:
    for name, column in LAYERS[layer].columns.items():
        if column.choices and name in rows:
            given = rows[name].to_numpy(object, na_value=None)
            for row, value in zip(rows["row"], given, strict=True):
                if value is None or value in column.choices:
                    continue
                cure = did_you_mean(str(value), column.choices)
                cure = cure or f" Use one of {', '.join(column.choices)}."
                raise GeohexError(f"{layer} row {row}: {value!r} is no {name}.{cure}")
