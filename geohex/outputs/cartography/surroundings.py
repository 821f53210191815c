"""What lies beyond the hexes, out to the frame. Lengths are in hexes, as on the chart.

On Earth it is read from the bundled data. An island of another world has sea all round it. Of
anything else nothing is known, and the paper stays bare.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Floats, Shapes
from geohex.geo.shapes import mended, parts_of, reprojected
from geohex.geo.sphere import LONLAT, to_lonlat
from geohex.geo.window import Window
from geohex.model.terms import WATERS
from geohex.outputs.cartography.chart import Box, Chart, ChartLayer
from geohex.outputs.cartography.style.far_styles import (
    FAR_AREAS,
    GREAT_RIVER_HEXES,
    WIDEST_KM,
    shows_surroundings,
)
from geohex.sources.earth import DATA
from geohex.sources.earth.history.towns import recorded_towns
from geohex.sources.earth.load import load_lakes, load_land, load_places, load_rivers
from geohex.sources.earth.packing import Polygons

_FINEST = 0.012
"""Smaller details than this are left out."""


def _nothing() -> Shapes:
    return np.empty(0, object)


def _no_rows() -> ChartLayer:
    return ChartLayer(pd.DataFrame({"name": [], "kind": [], "size": []}), _nothing())


@dataclass(frozen=True)
class Surroundings:
    frame: Box
    kind: Literal["earth", "sea", "paper"]
    window: Window | None = None
    land: Shapes = field(default_factory=_nothing)
    coast: Shapes = field(default_factory=_nothing)
    lakes: Shapes = field(default_factory=_nothing)
    rivers: ChartLayer = field(default_factory=_no_rows)
    """Each has the `size` that `far_river` takes."""
    towns: ChartLayer = field(default_factory=_no_rows)
    """The greatest first."""
    areas: ChartLayer = field(default_factory=_no_rows)
    """Seas, ranges and the like, each with its `name` and `kind`. They reach over the hexes too."""

    @property
    def padded(self) -> shapely.Polygon:
        """The frame, with enough to spare that no edge of a shape cut by it shows."""
        return shapely.box(*np.add(self.frame, (-1, -1, 1, 1)))


def surroundings_of(chart: Chart, frame: Box) -> Surroundings:
    record, bare = chart.atlas.record, Surroundings(frame, "paper")
    if not shows_surroundings(record):
        return bare
    if not record.is_earth or "land" in record.replaced:
        rim = shapely.multilinestrings(shapely.get_exterior_ring(chart.outline))
        shapely.prepare(rim)
        return bare if shapely.dwithin(rim, chart.land, 0.02).any() else Surroundings(frame, "sea")
    left, top, right, bottom = bare.padded.bounds
    x, y = np.meshgrid(np.linspace(left, right, 60), np.linspace(top, bottom, 60))
    lon, lat = chart.to_lonlat(x, y)
    if max(right - left, bottom - top) * chart.hex_m > WIDEST_KM * 1000 or np.isinf(lon).any():
        return bare
    return _earth(chart, bare, Window.around(lon, lat, 0.1 + float(np.ptp(lat)) / 50))


def _earth(chart: Chart, bare: Surroundings, window: Window) -> Surroundings:
    replaced, hexes = chart.atlas.record.replaced, shapely.multipolygons(chart.outline)
    beyond = shapely.difference(bare.padded, hexes)
    shapely.prepare(beyond)

    def laid(shapes: Shapes) -> Shapes:
        simple = shapely.simplify(chart.from_metres(shapes), _FINEST, preserve_topology=False)
        return mended(simple)

    def outside(shapes: Shapes, dimension: int) -> Shapes:
        shapes = shapes[shapely.intersects(beyond, shapes)]
        cut = ~shapely.contains(beyond, shapes)
        shapes[cut] = shapely.intersection(shapes[cut], beyond)
        return parts_of(shapes, dimension)[0]

    land = laid(load_land(window, chart.crs))
    lakes = _nothing() if "lakes" in replaced else laid(load_lakes(window, chart.crs).shapes)
    return Surroundings(
        bare.frame,
        "earth",
        window,
        land=outside(land, 2),
        coast=outside(shapely.boundary(np.concatenate([land, lakes])), 1),
        lakes=outside(lakes, 2),
        rivers=_no_rows() if "rivers" in replaced else _rivers(chart, window, beyond),
        towns=_no_rows() if "places" in replaced else _towns(chart, window, beyond),
        areas=_areas(chart, window, bare, land),
    )


def _rivers(chart: Chart, window: Window, beyond: shapely.Geometry) -> ChartLayer:
    least_km2 = max(GREAT_RIVER_HEXES * (chart.hex_m / 1000) ** 2, 500)
    nodes = load_rivers(window, least_km2)
    xy = chart.from_lonlat(*to_lonlat(nodes.at))
    is_beyond = shapely.contains_xy(beyond, *xy.T)
    flows = (nodes.down >= 0) & nodes.is_mapped & (nodes.wet_share > 0.1)
    start = np.flatnonzero(flows & (is_beyond | is_beyond[nodes.down]))
    size = 1 + np.log2(nodes.area_km2[start] / least_km2).astype(int)
    steps = shapely.linestrings(np.stack([xy[start], xy[nodes.down[start]]], axis=1))
    sizes = np.unique(size)
    lines = [shapely.line_merge(shapely.multilinestrings(steps[size == one])) for one in sizes]
    return ChartLayer(pd.DataFrame({"size": sizes}), np.array(lines, object))


def _towns(chart: Chart, window: Window, beyond: shapely.Geometry) -> ChartLayer:
    if (year := chart.atlas.record.year) is not None:
        towns = recorded_towns(window, year)
    else:
        places = load_places(window)
        places = places.where(
            places.population > min(50_000, places.population.max(initial=0) / 50)
        )
        lon, lat = to_lonlat(places.at)
        towns = pd.DataFrame(
            {"name": places.name, "lon": lon, "lat": lat, "population": places.population}
        )
    towns = towns[towns["population"] > 0].sort_values("population", ascending=False, kind="stable")
    xy: Floats = chart.from_lonlat(towns["lon"].to_numpy(float), towns["lat"].to_numpy(float))
    shown = shapely.contains_xy(beyond, *xy.T)
    return ChartLayer(towns[shown], shapely.points(xy[shown]))


def _areas(chart: Chart, window: Window, bare: Surroundings, land: Shapes) -> ChartLayer:
    file = Polygons(DATA / "features.zip")
    table = pd.DataFrame(file.columns)
    rows = np.unique(np.concatenate([file.touching(box) for box in window.boxes()]))
    rows = rows[table["is_area"].to_numpy(bool)[rows]]
    own = set(chart.layers["features"].table["name"]) if "features" in chart.layers else set()
    rows = rows[(table["kind"].isin(FAR_AREAS) | table["name"].isin(own)).to_numpy()[rows]]
    # An ocean reaches round the globe, where the projection would turn it inside out.
    shapes = mended(file.shapes(rows))
    sides = [shapely.segmentize(shapely.clip_by_rect(shapes, *box), 1) for box in window.boxes()]
    flat = [mended(chart.from_metres(reprojected(side, LONLAT, chart.crs))) for side in sides]
    shapes = shapely.intersection(shapely.union_all(flat, axis=0), shapely.box(*bare.frame))
    is_water = table["kind"].isin(WATERS).to_numpy(bool)[rows]
    islands = parts_of(mended(shapely.simplify(land, 0.15, preserve_topology=False)), 2)[0]
    shapes[is_water] = shapely.difference(shapes[is_water], shapely.union_all(islands))
    there = shapely.area(shapes) > 0
    return ChartLayer(table.iloc[rows[there]], shapes[there])
