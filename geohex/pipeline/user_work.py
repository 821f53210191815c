"""All that a rebuild takes from the old atlas, read once for however many pieces."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoSeries

from geohex.core.units import Ints
from geohex.geo.antimeridian import polygon_on_globe
from geohex.geo.shapes import mended, parts_of
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.model.edits import Edits, read_edits
from geohex.model.excerpts import select
from geohex.model.own_work import added_columns
from geohex.model.realms import DrawnRealms
from geohex.model.seen import Seen, read_seen
from geohex.pipeline.plan import Plan


def _no_realms() -> DrawnRealms:
    return DrawnRealms(np.empty(0, object), [])


@dataclass(frozen=True)
class UserWork:
    edits: Edits = field(default_factory=Edits)
    seen: Seen = field(default_factory=Seen)
    realms: DrawnRealms = field(default_factory=_no_realms)
    columns: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For house rules, by `hex_id`: the columns that the user or an enricher gave the hexes."""


def read_user_work(plan: Plan, held: Ints | None = None) -> UserWork:
    """Return the edits of the plan's earlier atlas, and what its seen or `held` hexes must keep."""
    if (atlas := plan.earlier) is None:
        return UserWork()
    edits, columns = read_edits(atlas), pd.DataFrame()
    if plan.rules.house and (names := added_columns(atlas)):
        columns = select(atlas, "hexes", ["hex_id", *names]).set_index("hex_id")
    return UserWork(edits, read_seen(atlas, edits, held), _own_realms(atlas), columns)


def _own_realms(atlas: Atlas) -> DrawnRealms:
    if (layer := atlas["my_realms"]).empty:
        return _no_realms()
    polygons, row = parts_of(mended(layer.geometry.to_numpy()), 2)
    dense = shapely.segmentize(polygons, 0.05 if layer.crs.is_geographic else 5000)
    shapes = [polygon_on_globe(p) for p in GeoSeries(dense, crs=layer.crs).to_crs(LONLAT)]
    return DrawnRealms.from_table(np.array(shapes, object), pd.DataFrame(layer).iloc[row])
