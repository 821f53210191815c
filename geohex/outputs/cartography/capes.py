"""Capes and islets lie in water hexes, so they take a key's colour from the nearest land hex."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import KM_PER_MILE
from geohex.geo.shapes import middles
from geohex.geo.sphere import distance_km, to_lonlat, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.outputs.cartography.style import Style, where
from geohex.outputs.cartography.style.hex_styles import FRINGE_STYLES
from geohex.outputs.cartography.style.tinting import in_mercator
from geohex.outputs.cartography.view import MOST_ROWS

BORROWED = ("realm", "basin", "koppen", "topography", "ruggedness")
_REACH_HEXES = 1.2


def fringes_of(atlas: Atlas) -> pd.DataFrame:
    """Return the fringes with the `BORROWED` columns, which are NULL for water and far islets."""
    fringes, hexes = atlas["fringes"], select(atlas, "hexes", ["lon", "lat", "surface", *BORROWED])
    hexes = hexes[hexes["surface"].isin(["land"])].reset_index(drop=True)
    capes = np.flatnonzero(fringes["surface"].isin(["land"]) & ~fringes.is_empty)
    lenders = np.full(len(fringes), -1)
    if len(capes) and len(hexes):
        at = middles(fringes.geometry.to_numpy()[capes], fringes.crs.to_wkt())
        lon, lat = hexes["lon"].to_numpy(float), hexes["lat"].to_numpy(float)
        centre = lon[len(lon) // 2]
        tree = shapely.STRtree(in_mercator(lon, lat, centre))
        nearest = tree.nearest(in_mercator(*to_lonlat(at), centre))
        miles = distance_km(at, to_vectors(lon, lat)[nearest]) / KM_PER_MILE
        lenders[capes] = np.where(miles < _REACH_HEXES * atlas.record.hex_miles, nearest, -1)
    return fringes.assign(**hexes.filter(BORROWED).reindex(lenders).set_axis(fringes.index))


def cape_styles(of_hexes: Mapping[str, Style]) -> dict[str, Style]:
    """Return the styles of the hexes that the `BORROWED` columns are enough to colour capes by."""
    return {
        name: Style(style.entries)
        for name, style in of_hexes.items()
        if (tested := style.columns - {"surface", "source"}) and tested <= {*BORROWED}
    }


def styles_by_hex(atlas: Atlas, of_hexes: Mapping[str, Style]) -> dict[str, Style]:
    """Return `cape_styles` that need only the stored columns, since they list each colour's hexes."""
    is_huge = len(select(atlas, "hexes", ["lon"], most_rows=3 * MOST_ROWS)) > MOST_ROWS
    if is_huge or "hex_id" not in atlas["fringes"]:
        return {}
    capes, (*plain, grid) = fringes_of(atlas), FRINGE_STYLES["Plain"].entries
    ids, styles = capes["hex_id"].to_numpy(), {}
    for name, style in cape_styles(of_hexes).items():
        listed = (
            entry._replace(when=where(surface="land", hex_id=tuple(ids[rows])))
            for entry, rows in style.rows_drawn(capes).items()
            if any(test.column in BORROWED and test.test != "null" for test in entry.when)
        )
        styles[name] = Style((*plain, *listed, grid))
    return styles
