"""What an atlas says of one hex and the two rings round it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import find
from geohex.core.units import KM_PER_DEGREE, Floats, Shapes
from geohex.geo.grids.grid import tiling_from, widened
from geohex.geo.grids.tiling import Tiling
from geohex.geo.hydrology.trees import accumulate
from geohex.geo.shapes import parts_of
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas


@dataclass(frozen=True)
class Parent:
    """Shapes are in the atlas's CRS."""

    atlas: Atlas
    tiling: Tiling
    key: int
    hex: pd.Series
    near: pd.DataFrame
    """The hexes within two rings, with their `key`, `polygon`, `source_ft` and `outlet_ft`."""
    frame: shapely.Geometry
    """All the ground within two rings, whether it is on the map or not."""
    unit_m: Floats
    """The metres in one unit of the CRS, east and north."""

    @property
    def size(self) -> float:
        """The hex's width in the CRS's units, from north to south."""
        return self.tiling.hex_km * 1000 / self.unit_m[1]

    def reaching(self, layer: str) -> GeoDataFrame:
        """Return the rows of a layer that come within the frame."""
        rows = self.atlas[layer]
        return rows.loc[shapely.intersects(rows.geometry.to_numpy(), self.frame)]

    def own(self, layer: str) -> GeoDataFrame:
        """Return the rows of a layer that belong to this hex."""
        rows = self.atlas[layer]
        return rows[(rows["hex_id"] == self.hex["hex_id"]).to_numpy(bool, na_value=False)]

    def in_metres(self, shapes: Shapes) -> Shapes:
        return shapely.transform(shapes, lambda xy: xy * self.unit_m)


def river_heights_ft(atlas: Atlas) -> tuple[Floats, Floats]:
    """Return the height at which each hex's river comes in and goes out, falling all the way."""
    hexes = atlas["hexes"]
    down = pd.Index(hexes["hex_id"].to_numpy(object)).get_indexer(
        hexes["flows_to"].to_numpy(object, na_value="")
    )
    mean_ft = numbers(hexes["elev_ft"])
    (outlet_ft,) = accumulate(down, np.fmin(numbers(hexes["elev_min_ft"]), mean_ft), by=np.minimum)
    source_ft = np.append(np.fmin(outlet_ft + np.nan_to_num(numbers(hexes["drop_ft"])), mean_ft), 0)
    np.minimum.at(source_ft, down, outlet_ft)
    return source_ft[:-1], outlet_ft


def read_parent(atlas: Atlas, own_key: int, row: int, rivers_ft: tuple[Floats, Floats]) -> Parent:
    """Return a hex, with the values in a row of `hexes`. One off the map borrows its neighbour's."""
    hexes, tiling, key = atlas["hexes"], tiling_from(atlas.record.grid), np.array([own_key])
    own = hexes.iloc[row].copy()
    if own["hex_id"] != (hex_id := tiling.ids(key)[0]):
        own["label"] = hex_id if atlas.record.is_close_up else tiling.labels(key)[0]
        own["geometry"] = tiling.polygons(key)[0]
    around = widened(tiling, key, 2)
    rows = np.flatnonzero(hexes["hex_id"].isin(tiling.ids(around)))
    near = pd.DataFrame(hexes).iloc[rows].drop(columns="geometry")
    keys, polygons = tiling.keys_of(near["hex_id"].to_numpy(object)), tiling.polygons(around)
    near = near.assign(
        key=keys,
        polygon=polygons[find(around, keys)],
        source_ft=rivers_ft[0][rows],
        outlet_ft=rivers_ft[1][rows],
    )
    # Neighbours must agree on the scale to agree on their lines, so it changes only by the degree.
    east = np.cos(np.radians(np.clip(np.round(hexes["lat"].iloc[row]), -89, 89)))
    unit_m = np.array([east, 1]) * KM_PER_DEGREE * 1000 if tiling.crs == LONLAT else np.ones(2)
    frame = _sealed(polygons, tiling.hex_km * 1e-4 / unit_m[1])
    shapely.prepare(frame)
    return Parent(atlas, tiling, own_key, own, near.sort_values("key"), frame, unit_m)


def water_of(parent: Parent) -> shapely.Geometry:
    """Return the sea and the lasting lakes in the frame. Beyond the map, they run on a little way."""
    near, fringes = parent.near, parent.reaching("fringes")
    is_cape = (fringes["surface"] == "land").to_numpy(bool)
    shapes, size = fringes.geometry.to_numpy(), parent.size
    water = _sealed(
        np.concatenate([near["polygon"][near["surface"] != "land"], shapes[~is_cape]]), size * 1e-7
    )
    if water.is_empty:
        return water
    water = (
        water.difference(_sealed(shapes[is_cape], size * 1e-7))
        .buffer(-size * 1e-7, join_style="mitre")
        .buffer(size * 1e-7, join_style="mitre")
    )
    on_map = shapely.union_all(near["polygon"])
    off_map = parent.frame.difference(on_map.buffer(-size * 1e-5))
    if parent.tiling.crs == LONLAT:  # The cut at 180° is no edge of the map.
        cuts = shapely.multilinestrings([[(x, -90), (x, 90)] for x in (-180, 180)])
        off_map = off_map.difference(cuts.intersection(on_map).buffer(size * 1e-4))
    water = water.union(off_map.intersection(water.buffer(size / 5)))
    return shapely.multipolygons(parts_of(np.array([water.simplify(size * 1e-6)]), 2)[0])


def numbers(column: pd.Series) -> Floats:
    """Return a column as floats, with NaN for NULL."""
    return column.to_numpy(float, na_value=np.nan)


def _sealed(shapes: Shapes, crack: float) -> shapely.Geometry:
    """Return the union of polygons that meet along hex borders, without hairline cracks."""
    return shapely.union_all(shapely.buffer(shapes, crack, join_style="mitre")).buffer(
        -crack, join_style="mitre"
    )
