"""A made-up atlas that has every kind of thing that the styles draw."""

from itertools import product

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

import geohex
from geohex.geo.raster import Raster
from geohex.geo.sphere import azimuthal_crs
from geohex.model import terms
from geohex.model.atlas import Atlas
from geohex.model.layers import Layers
from geohex.model.own_work import columns_of
from geohex.model.record import Record

ALPINE = azimuthal_crs(46, 10)
HEX_M = 32_186.88
LANDFORMS = ("plain", "plain,valley", "hills", "hills,highlands,mountains")


def sampler(title: str = "Sampler", crs: str = ALPINE, town: str = "Innsbruck") -> geohex.Atlas:
    """Return a column of hexes for each vegetation and a row for each landform, then the sea."""
    rows = []
    for (column, vegetation), (row, topography) in product(
        enumerate(terms.VEGETATIONS), enumerate((*LANDFORMS, None))
    ):
        rows.append(
            {
                "hex_id": f"{column}:{row}",
                "label": f"{column + 1:02}{row + 1:02}",
                "x": column * HEX_M * 3**0.5 / 2,
                "y": -(row + column % 2 / 2) * HEX_M,
                "surface": "land" if topography else "sea",
                "land_fraction": 1.0 if topography else 0.0,
                "elev_ft": (0, 0, 2_000, 6_000, 0)[row],
                "elev_min_ft": 0,
                "elev_max_ft": (0, 0, 3_000, 11_000, 0)[row],
                "topography": topography,
                "ruggedness": topography
                and (
                    "mountainous"
                    if "mountains" in topography
                    else "hilly"
                    if "hills" in topography
                    else "flat"
                ),
                "vegetation": topography and vegetation,
                "farmed_fraction": 0.8 * (row == 1),
                "basin": column if topography else None,
                "ac_chance": column / 12 if topography else None,
                "coast_access": terms.COAST_ACCESSES[column % 4] if row == 3 else None,
                "is_wadi": column == 6 if topography else None,
            }
        )
    table = pd.DataFrame(rows).astype({"basin": "Int64", "is_wadi": "boolean"})
    centres = table[["x", "y"]].to_numpy()
    turns = np.radians(np.arange(6) * 60)
    corners = HEX_M / 3**0.5 * np.column_stack([np.cos(turns), np.sin(turns)])
    lonlat = GeoDataFrame(geometry=shapely.points(centres), crs=ALPINE).to_crs(4326).geometry
    table = table.drop(columns=["x", "y"]).assign(lon=lonlat.x, lat=lonlat.y)

    def layer(shapes: object, **columns: object) -> GeoDataFrame:
        return GeoDataFrame(columns, geometry=list(shapes), crs=ALPINE).to_crs(crs)

    def points(count: int, row: float) -> object:
        return shapely.points(np.arange(count) * 2 * HEX_M, -row * HEX_M)

    def lines(count: int, row: float) -> list[shapely.LineString]:
        step, y = 10 * HEX_M / count, -row * HEX_M
        return [shapely.LineString([(i * step, y), ((i + 1) * step, y)]) for i in range(count)]

    pond = shapely.Point(3 * HEX_M, -4.2 * HEX_M).buffer(HEX_M / 5)
    layers = {
        "hexes": layer(shapely.polygons(centres[:, None] + corners), **table),
        "fringes": layer([pond], surface=["land"], vegetation=["grassland"], elev_ft=[10]),
        "rivers": layer(
            lines(9, 1.5), name=["Inn"] * 9, points=range(1, 10), is_wadi=np.arange(9) == 3
        ),
        "rapids": layer(points(2, 1.5), rapids=["rapids", "impassable"], points=[3, 3]),
        "lakes": layer([], name=[]),
        "coast": layer(lines(4, 3.8), coast_access=terms.COAST_ACCESSES),
        "settlements": layer(
            points(5, 0.4),
            name=[town, "Köln", "Αθήνα", "Oakham", "Farwatch"],
            kind=[*terms.CTV_KINDS, "authority", "outpost"],
            population=[20_000, 4_000, 600, 90, None],
        ),
        "roads": layer(lines(1, 2.5), miles=[200.0], rank=["highway"]),
        "sites": layer(points(5, 2.5), kind=["crossroads", "bridge", "pass", "dungeon", "lair"]),
        "borders": pd.DataFrame({"hex_id": ["0:0"], "neighbour_id": ["0:1"], "can_walk": [True]}),
    }
    shades = np.full((140, 300), 128, dtype=np.uint8)
    shades[0, :256] = np.arange(256)
    relief = Raster(shades, -20_000, 20_000, 1_250, ALPINE)
    grid = {"kind": "flat", "hex_miles": 20, "origin": [46, 10]}
    record = Record(
        title,
        7,
        grid,
        {"water": {"rapids_ft": 400}},
        {},
        ["Heights: made up"],
        made=columns_of(layers),
    )
    return geohex.open(Atlas(Layers(layers), record, lambda: relief))
