"""Making an atlas of a plan. Its hexes are never drawn: they give it a scale, and a click its key."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import KM_PER_MILE
from geohex.geo.grids.flat import FlatTiling
from geohex.geo.raster import Raster
from geohex.geo.shapes import only
from geohex.geo.sphere import LONLAT, project, to_lonlat, to_vectors
from geohex.model.atlas import Atlas
from geohex.model.frames import frame
from geohex.model.layers import Layers
from geohex.model.own_work import columns_of
from geohex.model.record import Record
from geohex.model.schema import LAYERS
from geohex.version import __version__

Rows = list[dict[str, Any]]
"""Each has its `geometry`, and some of its layer's columns."""
_DIMENSIONS = {"MultiPolygon": 2, "MultiLineString": 1}


@dataclass(frozen=True)
class Sketch:
    """A plan, in metres east and north of its place. `about` becomes `Record.plan`."""

    title: str
    about: dict[str, Any]
    rows: dict[str, Rows]
    frame: shapely.Polygon
    hex_m: float
    land: dict[str, Any] = field(default_factory=dict)
    """Values for the columns of every land hex."""
    sea: shapely.Geometry = field(default_factory=shapely.Polygon)
    relief: Callable[[str], Raster | None] = lambda crs: None


def small_atlas(sketch: Sketch, lon: float, lat: float, record: Record) -> Atlas:
    """Return the atlas of a plan at a position. `record` is that of the atlas which it came from."""
    tiling = FlatTiling((lat, lon), sketch.hex_m / 1000 / KM_PER_MILE)
    crs, box = tiling.crs, sketch.frame
    x, y = shapely.get_coordinates(box).T
    keys = tiling.keys_near(to_vectors(*project(x, y, crs, LONLAT)))
    keys = keys[shapely.intersects(box.buffer(-sketch.hex_m / 100), tiling.polygons(keys))]
    tiling, cells, ids = tiling.numbered_from(keys), tiling.polygons(keys), tiling.ids(keys)
    sea, land = (
        only(cut(cells, sketch.sea), 2) for cut in (shapely.intersection, shapely.difference)
    )
    dry = np.round(shapely.area(land) / shapely.area(cells), 3)
    is_land = dry >= 0.5
    hexes = {"hex_id": ids, "label": tiling.labels(keys), "source": np.full(len(keys), "plan")}
    hexes |= dict(zip(("lon", "lat"), to_lonlat(tiling.centres(keys)), strict=True))
    dry = np.maximum(dry, 0.001)  # All of its sea is coastal, and so has one colour.
    hexes |= {"surface": np.where(is_land, "land", "sea"), "land_fraction": dry}
    hexes |= {name: np.where(is_land, value, np.array(None)) for name, value in sketch.land.items()}
    looks = {x: sketch.land.get(x) for x in ("vegetation", "landscape", "elev_ft")}
    fringes = [
        {"hex_id": ids[n], "surface": "sea", "source": "plan", "geometry": sea[n]}
        if is_land[n]
        else {"hex_id": ids[n], "surface": "land", "source": "plan", "geometry": land[n], **looks}
        for n in np.flatnonzero(~shapely.is_empty(sea) & ~shapely.is_empty(land))
    ]
    beyond = box.buffer(2 * sketch.hex_m, join_style="mitre") - box
    outline = [{"kind": "beyond", "geometry": beyond}, {"kind": "hexagon", "geometry": box}]
    layers = {"hexes": frame("hexes", hexes, cells, crs)}
    for name, rows in (sketch.rows | {"fringes": fringes, "outline": outline}).items():
        table = pd.DataFrame(rows, columns=[*LAYERS[name].columns, "geometry"], dtype=object)
        shapes = table.pop("geometry").to_numpy()
        if dimension := _DIMENSIONS.get(LAYERS[name].geometry or ""):
            shapes = only(shapes, dimension)
        table, shapes = table[~shapely.is_empty(shapes)], shapes[~shapely.is_empty(shapes)]
        if "hex_id" in table and name != "fringes":
            table["hex_id"] = ids[shapely.STRtree(cells).nearest(shapely.point_on_surface(shapes))]
        if len(table):
            layers[name] = frame(name, table, shapes, crs)
    inherited = ("seed", "rules", "inputs", "credits", "is_earth", "replaced")
    record = Record(
        **{name: getattr(record, name) for name in inherited},
        title=sketch.title,
        plan=sketch.about,
        grid=tiling.describe(),
        zoom=record.zoom + 1,
        made=columns_of(layers),
        geohex_version=__version__,
    )
    return Atlas(Layers(layers), record, lambda: sketch.relief(crs))
