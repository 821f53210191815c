"""An atlas laid flat, for print and for the web. The unit is one hex across, and y runs down."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import KM_PER_MILE, Bools, Floats, Ints, Shapes, Texts
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, only, parts_of, reprojected
from geohex.geo.sphere import LONLAT, project
from geohex.model.atlas import Atlas
from geohex.model.own_work import added_columns
from geohex.model.schema import LAYERS
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.column_styles import hex_styles
from geohex.outputs.cartography.style.far_land import LEVEL_GROUND
from geohex.outputs.cartography.style.hex_styles import HEX_STYLES, style_under
from geohex.outputs.cartography.style.styles import JOURNEY_STYLES, STYLES
from geohex.outputs.cartography.style.vocabulary import DEEP_NUMBER, NUMBER_RISE, Fill, Style
from geohex.outputs.cartography.view import view_of

PRINTED = {name: layer for name, layer in LAYERS.items() if layer.shown == "everywhere"}
TRAIL, JOURNEY = "trail", "journey"
JOURNEY_TITLE = "The journey"
"""A traveller's chart has two layers more: the trail, and the parties and rumours."""
_SHARED_WITH_CAPES = ["realm", "basin", "koppen"]
_SEAM = 1e-3
_HEIGHT_TINTS = 16
_MOST_RELIEF_PIXELS = 4e6
_PIXELS_PER_HEX, _MOST_PIXELS = 10, 2e6

Box = tuple[float, ...]
"""Left, top, right and bottom."""


class ChartLayer(NamedTuple):
    table: pd.DataFrame
    shapes: Shapes


@dataclass(frozen=True)
class Chart:
    """The layers that have anything to draw. The hexes reach from (0, 0) to `size`."""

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
        styles = self.hex_styles if layer == "hexes" else STYLES.get(layer, JOURNEY_STYLES)
        return styles[style_under(styles, name)]

    @property
    def is_partial(self) -> bool:
        """Whether it holds only what a party has seen."""
        return self.atlas.record.is_partial

    def from_metres(self, shapes: Shapes) -> Shapes:
        return shapely.transform(
            shapes, lambda xy: (xy - self.corner_m) / [self.hex_m, -self.hex_m]
        )

    def from_lonlat(self, lon: Floats, lat: Floats) -> Floats:
        xy = np.column_stack(project(lon, lat, LONLAT, self.crs))
        return (xy - self.corner_m) / [self.hex_m, -self.hex_m]

    def to_lonlat(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        west, north = self.corner_m
        return project(west + x * self.hex_m, north - y * self.hex_m, self.crs, LONLAT)

    @property
    def cells(self) -> Shapes:
        """The hexes, whole even where a close-up leaves little or nothing of them."""
        return self.layers["hexes"].shapes if self.uncut is None else self.uncut

    @cached_property
    def numbers(self) -> Texts:
        """What is written on each hex. It is empty where a close-up cuts off the top."""
        labels = self.layers["hexes"].table["label"].fillna("")
        texts = labels.str.replace(*DEEP_NUMBER, regex=True).to_numpy(object)
        if self.uncut is None:
            return texts
        inner = shapely.multipolygons(self.outline).buffer(-0.2)
        return np.where(shapely.contains_xy(inner, *(self.centres - [0, NUMBER_RISE]).T), texts, "")

    @cached_property
    def centres(self) -> Floats:
        """The middle of each hex or, where the edge of a world map cuts it, of its larger part."""
        parts, row = shapely.get_parts(self.cells, return_index=True)
        largest = pd.Series(shapely.area(parts)).groupby(row).idxmax().to_numpy()
        return shapely.get_coordinates(shapely.centroid(parts[largest]))

    @cached_property
    def outline(self) -> Shapes:
        """The polygons that the hexes make together."""
        return _joined(self.layers["hexes"].shapes)

    @cached_property
    def shown(self) -> shapely.Geometry:
        """All that a map must have room for."""
        whole = shapely.multipolygons(self.outline)
        if JOURNEY in self.layers:
            whole = shapely.union_all([whole, *shapely.buffer(self.layers[JOURNEY].shapes, 0.4)])
        shapely.prepare(whole)
        return whole

    def fringes(self, *, at_sea: bool) -> tuple[ChartLayer, Ints]:
        """Return the fringes that are sea, or those that are not, and the row of each one's hex."""
        hexes = self.layers["hexes"].table
        table, shapes = self.layers.get("fringes", ChartLayer(hexes[:0], np.empty(0, object)))
        rows = pd.Index(hexes["hex_id"]).get_indexer(table["hex_id"])
        fits = ((table["surface"] == "sea").to_numpy(bool) == at_sea) & (rows >= 0)
        return ChartLayer(table[fits], mended(shapes[fits])), rows[fits]

    @cached_property
    def capes(self) -> ChartLayer:
        """The land of the water hexes. Each has the realm, basin and climate of the nearest land hex."""
        (table, shapes), _ = self.fringes(at_sea=False)
        is_land, hexes = (table["surface"] == "land").to_numpy(bool), self.layers["hexes"].table
        table, shapes = table[is_land], shapes[is_land]
        rows = np.flatnonzero((hexes["surface"] == "land").to_numpy(bool))
        tree = shapely.STRtree(shapely.points(self.centres[rows]))
        cape, nearest = tree.query_nearest(shapely.centroid(shapes), 1.2, all_matches=False)
        columns = {}
        for name in hexes.columns.intersection(_SHARED_WITH_CAPES):
            columns[name] = table.get(name, pd.Series(None, table.index)).to_numpy(
                object, copy=True
            )
            columns[name][cape] = hexes[name].to_numpy(object)[rows[nearest]]
        return ChartLayer(table.assign(**columns), shapes)

    @cached_property
    def _dry(self) -> tuple[Shapes, Bools, Shapes]:
        """Each hex less its sea, whether that is the whole hex, and the rest of the sea hexes."""
        hexes, cells = self.layers["hexes"]
        is_sea = (hexes["surface"] == "sea").to_numpy(bool)
        dry, is_whole = np.where(is_sea, shapely.Polygon(), cells), ~is_sea
        bays, rows = self.fringes(at_sea=True)
        # A bay cut out exactly would leave spikes along the hex's sides, which turn it inside out.
        water = shapely.buffer(bays.shapes, _SEAM / 2, join_style="mitre")
        dry[rows], is_whole[rows] = shapely.difference(dry[rows], water), False
        capes, rows = self.fringes(at_sea=False)
        return dry, is_whole, capes.shapes[is_sea[rows]]

    @cached_property
    def shore_land(self) -> Shapes:
        """The part of `land` that is not whole hexes."""
        dry, is_whole, capes = self._dry
        return parts_of(np.concatenate([dry[~is_whole], capes]), 2)[0]

    @cached_property
    def inland(self) -> Shapes:
        """The part of `land` that is whole hexes."""
        dry, is_whole, _ = self._dry
        return _joined(dry[is_whole])

    @cached_property
    def land(self) -> Shapes:
        """All of the hexes that is not sea, as polygons that do not overlap."""
        dry, is_whole, _ = self._dry
        return np.concatenate([parts_of(dry[is_whole], 2)[0], self.shore_land])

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
        pixels, (dry, _, _) = self.pixels((-1, -1, self.size[0] + 1, self.size[1] + 1)), self._dry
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
        relief, (width, height) = self.atlas.relief, self.size
        if relief is None:
            return None
        if self.atlas["hexes"].crs.is_geographic:
            per_hex = min(14, (_MOST_RELIEF_PIXELS / width / height) ** 0.5)
            blank = np.empty((int(height * per_hex) + 1, int(width * per_hex) + 1))
            frame = Raster(blank, *self.corner_m, self.hex_m / per_hex, self.crs)
            lon, lat = (np.nan_to_num(part, posinf=0, neginf=0) for part in frame.centres())
            relief = Raster(relief.nearest(lon, lat), frame.west, frame.north, frame.pixel)
        west, south, east, north = relief.bounds
        x, y = self.corner_m
        left, top, right, bottom = np.array([west - x, y - north, east - x, y - south]) / self.hex_m
        values = np.where(relief.values == 0, LEVEL_GROUND, relief.values).astype(np.uint8)
        return values, (left, top, right, bottom)


def chart_of(atlas: Atlas) -> Chart:
    """Return the atlas in its own projection or, if it is in degrees, in one that suits it."""
    crs, hex_m = view_of(atlas).crs, atlas.record.hex_miles * KM_PER_MILE * 1000
    layers = {}
    for name in PRINTED:
        if name not in atlas.layers:
            continue
        table = atlas[name]
        if name == "my_hexes":
            table = table[table["note"].fillna("").str.strip() != ""]
        shapes = table.geometry.to_numpy()
        there = ~(shapely.is_missing(shapes) | shapely.is_empty(shapes))
        if there.any():
            shapes = shapes[there]
            if table.crs != crs:
                shapes = reprojected(shapes, table.crs.to_wkt(), crs.to_wkt())
            layers[name] = ChartLayer(table[there], shapes)
    # A party that has strayed beyond a close-up's hexagon still charts what it saw.
    uncut, is_partial = None, atlas.record.is_partial
    if "outline" in atlas.layers and not is_partial:
        uncut, hexagon = layers["hexes"].shapes, atlas["outline"].query("kind == 'hexagon'")
        layers = _cut_to(hexagon.to_crs(crs).union_all(), layers)
    west, south, east, north = shapely.total_bounds(layers["hexes"].shapes)

    def in_hexes(shapes: Shapes) -> Shapes:
        return shapely.transform(shapes, lambda xy: (xy - [west, north]) / [hex_m, -hex_m])

    for name, (table, shapes) in layers.items():
        shapes = in_hexes(shapes)
        if name == "hexes":
            shapes = _rejoined(shapes)
        layers[name] = ChartLayer(table, shapes)
    size = (east - west) / hex_m, (north - south) / hex_m
    chart = Chart(atlas, layers, size, crs.to_wkt(), (west, north), hex_m)
    chart = chart if uncut is None else replace(chart, uncut=_rejoined(in_hexes(uncut)))
    if "frontiers" in layers:
        # A frontier follows the sides of hexes, some of which are at sea.
        table, lines = layers.pop("frontiers")
        bays = chart.fringes(at_sea=True)[0].shapes
        near = np.unique(shapely.STRtree(bays).query(lines, "dwithin", 0.02)[1])
        sea = shapely.union_all(shapely.buffer(bays[near], 0.02, quad_segs=1))
        lines = only(shapely.difference(lines, sea), 1)
        if (on_land := shapely.length(lines) > 0).any():
            layers["frontiers"] = ChartLayer(table[on_land], lines[on_land])
    for name, shape in ((TRAIL, shapely.LineString), (JOURNEY, shapely.Point)):
        if rows := [track for track in atlas.tracks if (track.kind == "trail") == (name == TRAIL)]:
            marks = [shape(chart.from_lonlat(*np.transpose(row.at))) for row in rows]
            layers[name] = ChartLayer(pd.DataFrame(rows)[["kind", "name"]], np.array(marks))
    order = [*PRINTED, JOURNEY]
    order.insert(order.index("roads") + 1, TRAIL)
    return replace(chart, layers={name: layers[name] for name in order if name in layers})


def _cut_to(area: shapely.Geometry, layers: dict[str, ChartLayer]) -> dict[str, ChartLayer]:
    """Return what lies in an area. Every hex keeps its row, though nothing of it may be left."""
    cut = {}
    for name, (table, shapes) in layers.items():
        dimension = int(shapely.get_dimensions(shapes).max())
        if dimension:
            shapes = only(shapely.intersection(mended(shapes), area), dimension)
        keep = shapely.intersects(area, shapes) | (name == "hexes")
        if keep.any():
            cut[name] = ChartLayer(table[keep], shapes[keep])
    return cut


def _joined(cells: Shapes) -> Shapes:
    grown = shapely.buffer(cells, _SEAM, join_style="mitre")
    return parts_of(np.array([shapely.simplify(shapely.union_all(grown), 3 * _SEAM)]), 2)[0]


def sides_of(cells: Shapes) -> Shapes:
    """Return the outlines of hexes, with each side that two share only once."""
    xy, ring = shapely.get_coordinates(
        shapely.get_rings(shapely.get_parts(cells)), return_index=True
    )
    sides = np.stack([xy[:-1], xy[1:]], axis=1)[ring[:-1] == ring[1:]]
    _, first = np.unique(sides.sum(axis=1).round(2) @ [1, 1j], return_index=True)
    return shapely.linestrings(sides[first])


def _rejoined(cells: Shapes) -> Shapes:
    """Mend the hexes that were stored in two halves, either side of 180°."""
    cells = mended(cells)
    split = shapely.get_num_geometries(cells) > 1
    cells[split] = shapely.buffer(cells[split], 3 * _SEAM, join_style="mitre")
    return cells


def style_named(text: str, atlas: Atlas) -> str:
    """Return the style of the hexes that a user means by `river-basins`, or by a column's name."""

    def plain(name: str) -> str:
        return name.strip().lower().replace(" ", "-").replace("_", "-")

    styles = [*HEX_STYLES, *added_columns(atlas)]
    names = {plain(name): name for name in reversed(styles)}
    if text in styles:
        return text
    if plain(text) not in names:
        cure = did_you_mean(plain(text), names) or f" Use one of {', '.join(map(plain, styles))}."
        raise GeohexError(f"`style` {text}: there is no such style.{cure}")
    return names[plain(text)]


def fill_colours(fill: Fill, table: pd.DataFrame) -> Texts:
    """Return each row's colour."""
    if not fill.by_height or "elev_ft" not in table:
        return np.full(len(table), fill.colour, object)
    elev_ft = table["elev_ft"].to_numpy(float, na_value=0)
    step = np.interp(elev_ft, palette.UPLAND_FT, (0, _HEIGHT_TINTS)).round().astype(int)
    shares = np.linspace(0, palette.UPLAND_SHARE, _HEIGHT_TINTS + 1)
    return np.array(
        [palette.mixed(fill.colour, palette.UPLAND, share) for share in shares], object
    )[step]
