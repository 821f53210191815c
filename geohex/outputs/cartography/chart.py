"""An atlas laid flat, for print and for the web. The unit is one hex across, and y runs down."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from geohex.core.units import Floats, Ints, Shapes, Texts
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, only, parts_of, reprojected
from geohex.geo.sphere import LONLAT, project
from geohex.model.atlas import Atlas
from geohex.outputs.cartography import view
from geohex.outputs.cartography.capes import cape_styles, fringes_of
from geohex.outputs.cartography.style import DEEP_NUMBER, INK, NUMBER_RISE, TERRAIN, Style, palette
from geohex.outputs.cartography.style.atlas_styles import hex_styles
from geohex.outputs.cartography.style.styles import EVERYWHERE, style_under, styles_of
from geohex.outputs.cartography.surroundings import Surroundings, surroundings_of
from geohex.outputs.cartography.view import Box, ChartLayer

_SEAM = 1e-3
_PIXELS_PER_HEX, _MOST_PIXELS = 10, 2e6
_RELIEF_PIXELS_PER_HEX = 14


class Dry(NamedTuple):
    """What is not sea: `by_hex`, and again as the polygons of `whole` hexes and of the `shore`."""

    by_hex: Shapes
    whole: Shapes
    shore: Shapes


@dataclass(frozen=True)
class Chart:
    """The layers that have anything to draw, from back to front. The hexes reach from (0, 0) to `size`."""

    atlas: Atlas
    layers: dict[str, ChartLayer]
    size: tuple[float, float]
    crs: str
    corner_m: tuple[float, float]
    hex_m: float
    uncut: Shapes | None = None
    """A close-up is cut to its hexagon. These are its hexes whole."""

    @cached_property
    def hex_styles(self) -> dict[str, Style]:
        return hex_styles(self.atlas)

    def style_of(self, layer: str, name: str) -> Style:
        """Return how a layer is drawn under the named style of the hexes."""
        styles = styles_of(layer)
        if layer == "hexes" and name not in (TERRAIN, INK):
            styles = self.hex_styles
        if layer == "fringes" and name not in styles:
            styles = {**styles, **cape_styles({name: self.hex_styles[name]})}
        return styles[style_under(styles, name)]

    def from_metres(self, shapes: Shapes) -> Shapes:
        return shapely.transform(shapes, self._from_metres)

    def laid(self, layers: dict[str, ChartLayer]) -> dict[str, ChartLayer]:
        """Return in hexes layers that are in metres."""
        return {name: ChartLayer(table, self.from_metres(x)) for name, (table, x) in layers.items()}

    def _from_metres(self, xy: Floats) -> Floats:
        return (xy - self.corner_m) / [self.hex_m, -self.hex_m]

    def in_metres(self, box: Box) -> Box:
        """Return the west, south, east and north of a box."""
        corners = np.reshape(box, (2, 2)) * [self.hex_m, -self.hex_m] + self.corner_m
        return tuple(np.sort(corners, axis=0).ravel())

    def from_lonlat(self, lon: Floats, lat: Floats) -> Floats:
        return self._from_metres(np.column_stack(project(lon, lat, LONLAT, self.crs)))

    def to_lonlat(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        west, north = self.corner_m
        return project(west + x * self.hex_m, north - y * self.hex_m, self.crs, LONLAT)

    @property
    def cells(self) -> Shapes:
        """The hexes, whole even where a close-up leaves little or nothing of them."""
        return self.layers["hexes"].shapes if self.uncut is None else self.uncut

    @cached_property
    def numbers(self) -> Texts:
        """What is written on each hex. It is empty in a plan, and where a close-up cuts off the top."""
        labels = self.layers["hexes"].table["label"].fillna("")
        labels = labels.str[: 0 if self.atlas.record.plan else None]
        texts = labels.str.replace(*DEEP_NUMBER, regex=True).to_numpy(object)
        if self.uncut is None:
            return texts
        inner = self.outline[0].buffer(-0.2)
        return np.where(shapely.contains_xy(inner, *(self.centres - [0, NUMBER_RISE]).T), texts, "")

    @cached_property
    def centres(self) -> Floats:
        """The middle of each hex or, where the edge of a world map cuts it, of its larger part."""
        parts, row = shapely.get_parts(self.cells, return_index=True)
        largest = pd.Series(shapely.area(parts)).groupby(row).idxmax().to_numpy()
        return shapely.get_coordinates(shapely.centroid(parts[largest]))

    @cached_property
    def outline(self) -> Shapes:
        """The one shape that the hexes make together, in an array."""
        return np.array([shapely.multipolygons(joined(self.layers["hexes"].shapes))])

    @cached_property
    def shown(self) -> shapely.Geometry:
        """All that a map must have room for."""
        marks = self.layers["journey"].shapes if "journey" in self.layers else ()
        return shapely.union_all([*self.outline, *shapely.buffer(marks, 0.4)])

    @property
    def fringes(self) -> ChartLayer:
        return self.layers.get("fringes") or self.layers["hexes"].only(np.empty(0, int))

    @cached_property
    def dry(self) -> Dry:
        (hexes, cells), (fringes, shapes) = self.layers["hexes"], self.fringes
        is_sea, is_bay = (x["surface"].isin(["sea"]).to_numpy(bool) for x in (hexes, fringes))
        dry, is_whole = np.where(is_sea, shapely.Polygon(), cells), ~is_sea
        rows, shapes = pd.Index(hexes["hex_id"]).get_indexer(fringes["hex_id"]), mended(shapes)
        bays, capes = is_bay & (rows >= 0), ~is_bay & (rows >= 0) & is_sea[rows]
        # A bay cut out exactly would leave spikes along the hex's sides, which turn it inside out.
        water = shapely.buffer(shapes[bays], _SEAM / 2, join_style="mitre")
        dry[rows[bays]], is_whole[rows[bays]] = shapely.difference(dry[rows[bays]], water), False
        shore = np.append(dry[~is_whole], shapes[capes])
        return Dry(dry, parts_of(dry[is_whole], 2)[0], parts_of(shore, 2)[0])

    def pixels(self, box: Box) -> Raster:
        """Return blank pixels over a box. Their north is its top, with the sign changed."""
        width, height = box[2] - box[0], box[3] - box[1]
        per_hex = max(_PIXELS_PER_HEX, 300 / max(self.size))
        per_hex = min(per_hex, (_MOST_PIXELS / width / height) ** 0.5)
        blank = np.empty((int(height * per_hex) + 1, int(width * per_hex) + 1), np.uint8)
        return Raster(blank, box[0], -box[1], 1 / per_hex, self.crs)

    @staticmethod
    def burn(pixels: Raster, shapes: Shapes) -> Ints:
        """Return the number of the last shape over each pixel, from 1; 0 if there is none."""
        simple = shapely.simplify(shapes, pixels.pixel / 3, preserve_topology=False)
        upright = shapely.transform(simple, lambda xy: xy * [1, -1])
        return pixels.burn(upright, np.arange(1, len(shapes) + 1))

    @cached_property
    def _rows(self) -> Raster:
        pixels, dry = self.pixels((-1, -1, self.size[0] + 1, self.size[1] + 1)), self.dry.by_hex
        lakes = self.layers["lakes"].shapes if "lakes" in self.layers else dry[:0]
        rows = self.burn(pixels, np.concatenate([dry, lakes])) - 1
        return replace(pixels, values=np.where(rows < len(dry), rows, -1))

    def row_at(self, xy: Floats) -> Ints:
        """Return about which hex's dry land each point is on, or -1."""
        rows, at = self._rows.values, ((xy + 1) / self._rows.pixel).astype(int)
        return rows[at[..., 1].clip(0, len(rows) - 1), at[..., 0].clip(0, rows.shape[1] - 1)]

    @cached_property
    def relief(self) -> tuple[np.ndarray, Box] | None:
        """The relief's bytes, with level ground where it has none, and where they lie."""
        if (relief := self.atlas.relief) is None:
            return None
        if self.atlas["hexes"].crs.is_geographic:
            flat = view.MapView(CRS(self.crs), self.in_metres((0, 0, *self.size)))
            relief = view.projected_relief(relief, flat, self.hex_m / _RELIEF_PIXELS_PER_HEX)
        corners = np.sort(self._from_metres(np.reshape(relief.bounds, (2, 2))), axis=0)
        values = np.where(relief.values == 0, palette.LEVEL_GROUND, relief.values)
        return values.astype(np.uint8), tuple(corners.ravel())


def frame_of(chart: Chart, box: Box, towns_apart: float) -> Surroundings:
    """Return the surroundings in a box, with towns that are over `towns_apart` hexes from each other."""
    found = surroundings_of(chart.atlas, chart.crs, chart.in_metres(box), towns_apart * chart.hex_m)
    laid = chart.laid(found.layers)
    laid["areas"] = _cut_to(shapely.box(*box), laid["areas"], keeps_rows=False)
    return found._replace(box=box, layers=laid)


def chart_of(atlas: Atlas) -> Chart:
    """Return the atlas in its own projection or, if it is in degrees, in one that suits it."""
    crs, hex_m, layers = view.view_of(atlas).crs, view.hex_metres(atlas), {}
    names = [*EVERYWHERE]
    for name in filter(atlas.layers.__contains__, names):
        table = fringes_of(atlas) if name == "fringes" else atlas[name]
        if name == "my_hexes":
            table = table[table["note"].fillna("").str.strip() != ""]
        shapes = table.geometry.to_numpy()
        if table.crs != crs:
            shapes = reprojected(shapes, table.crs.to_wkt(), crs.to_wkt())
        layers[name] = ChartLayer(table, shapes).only(shapely.get_num_coordinates(shapes) > 0)
    # A party that has strayed beyond a close-up's hexagon still charts what it saw.
    uncut = None
    if "outline" in atlas.layers and not atlas.record.is_partial:
        uncut, hexagon = layers["hexes"].shapes, atlas["outline"].query("kind == 'hexagon'")
        area = hexagon.to_crs(crs).union_all()
        layers = {name: _cut_to(area, x, name == "hexes") for name, x in layers.items()}
    west, south, east, north = shapely.total_bounds(layers["hexes"].shapes)
    size = (east - west) / hex_m, (north - south) / hex_m
    chart = Chart(atlas, {}, size, crs.to_wkt(), (west, north), hex_m)
    layers = chart.laid(layers)
    layers["hexes"] = layers["hexes"]._replace(shapes=_rejoined(layers["hexes"].shapes))
    if {"frontiers", "fringes"} <= layers.keys():
        layers["frontiers"] = _on_land(layers["frontiers"], layers["fringes"].of(surface="sea"))
    for name, shape in (("trail", shapely.LineString), ("journey", shapely.Point)):
        if rows := [
            track for track in atlas.tracks if (track.kind == "trail") == (name == "trail")
        ]:
            marks = [shape(chart.from_lonlat(*np.transpose(row.at))) for row in rows]
            layers[name] = ChartLayer(pd.DataFrame(rows)[["kind", "name"]], np.array(marks))
    names.insert(names.index("roads") + 1, "trail")
    layers = {x: layers[x] for x in (*names, "journey") if x in layers and len(layers[x].shapes)}
    whole = None if uncut is None else _rejoined(chart.from_metres(uncut))
    return replace(chart, layers=layers, uncut=whole)


def _cut_to(area: shapely.Geometry, layer: ChartLayer, keeps_rows: bool) -> ChartLayer:
    """Return what lies in an area. If it `keeps_rows`, a row stays though nothing of it is left."""
    if dimension := int(shapely.get_dimensions(layer.shapes).max(initial=0)):
        cut = shapely.intersection(mended(layer.shapes), area)
        layer = ChartLayer(layer.table, only(cut, dimension))
    return layer.only(shapely.intersects(area, layer.shapes) | keeps_rows)


def _on_land(frontiers: ChartLayer, bays: ChartLayer) -> ChartLayer:
    """Return the frontiers less what is at sea, where they follow the sides of hexes across bays."""
    near = np.unique(shapely.STRtree(bays.shapes).query(frontiers.shapes, "dwithin", 0.02)[1])
    sea = shapely.union_all(shapely.buffer(mended(bays.shapes[near]), 0.02, quad_segs=1))
    lines = only(shapely.difference(frontiers.shapes, sea), 1)
    return frontiers._replace(shapes=lines).only(shapely.length(lines) > 0)


def joined(cells: Shapes) -> Shapes:
    """Return the polygons that hexes make together."""
    grown = shapely.buffer(cells, _SEAM, join_style="mitre")
    return parts_of(np.array([shapely.simplify(shapely.union_all(grown), 3 * _SEAM)]), 2)[0]


def _rejoined(cells: Shapes) -> Shapes:
    """Mend the hexes that were stored in two halves, either side of 180°."""
    cells = mended(cells)
    split = shapely.get_num_geometries(cells) > 1
    cells[split] = shapely.buffer(cells[split], 3 * _SEAM, join_style="mitre")
    return cells
