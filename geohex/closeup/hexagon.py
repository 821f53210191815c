"""From families of subhexes, whose outlines are lobed, to the true hexagon."""

import numpy as np
import shapely
from geopandas import GeoDataFrame

from geohex.closeup.parent import Parent
from geohex.core.units import KM_PER_MILE
from geohex.geo.shapes import mended, only
from geohex.geo.sphere import LONLAT
from geohex.model.frames import frame

Layers = dict[str, GeoDataFrame]


def touching(layers: Layers, hexagon: shapely.Geometry, parent: Parent) -> Layers:
    """Return the part of a neighbour's family that shares ground with the hexagon."""
    hexes = layers["hexes"]
    inner = hexagon.buffer(-np.sqrt(hexes.geometry.iloc[0].area) / 1e5)
    shapely.prepare(inner)
    hexes = hexes[shapely.intersects(inner, hexes.geometry.to_numpy())]
    kept = {
        name: table.loc[table["hex_id"].isin(hexes["hex_id"])]
        for name, table in layers.items()
        if "hex_id" in table
    }
    ground = shapely.union_all(mended(hexes.geometry.to_numpy()))
    for name, dimension in (("roads", 1), ("lakes", 2)):
        shapes = only(shapely.intersection(layers[name].geometry.to_numpy(), ground), dimension)
        kept[name] = layers[name].set_geometry(shapes, crs=hexes.crs)[~shapely.is_empty(shapes)]
    metres = shapely.length(parent.in_metres(kept["roads"].geometry.to_numpy()))
    kept["roads"] = kept["roads"].assign(miles=np.round(metres / 1000 / KM_PER_MILE, 2))
    return kept


def whole_lakes(lakes: GeoDataFrame, seam: float) -> GeoDataFrame:
    """Return each lake as one row, where each family had its own piece."""
    if lakes.empty:
        return lakes
    lake = lakes.groupby([*lakes.columns.drop("geometry")], dropna=False, sort=False).ngroup()
    pieces = shapely.buffer(lakes.geometry.to_numpy(), seam, join_style="mitre")
    shapes = [shapely.union_all(pieces[lake == number]) for number in lake.unique()]
    firsts = lakes[~lake.duplicated()].reset_index(drop=True)
    return firsts.set_geometry(only(np.array(shapes), 2), crs=lakes.crs)


def outline_layer(hexes: GeoDataFrame, hexagon: shapely.Geometry, crs: str) -> GeoDataFrame:
    """Return the hexagon, and the ground round it that a map leaves blank."""
    cells, spare = hexes.geometry.to_numpy(), np.sqrt(hexes.geometry.iloc[0].area)
    beyond = shapely.box(*hexes.total_bounds).buffer(spare)
    if crs == LONLAT and np.ptp(hexes.total_bounds[::2]) > 180:  # A box would ring the globe.
        beyond = shapely.union_all(shapely.buffer(cells, spare)) & shapely.box(-180, -90, 180, 90)
    shapes = only(np.array([beyond.difference(hexagon), hexagon]), 2)
    return frame("outline", {"kind": ["beyond", "hexagon"]}, shapes, crs)
