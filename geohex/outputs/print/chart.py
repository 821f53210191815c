"""An atlas laid flat, for print and for the web. The unit is one hex across, and y runs down."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import KM_PER_MILE, Floats, Shapes, Texts
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.raster import Raster
from geohex.geo.shapes import mended, reprojected
from geohex.model.atlas import Atlas
from geohex.model.own_work import added_columns, without_clashes
from geohex.model.schema import LAYERS
from geohex.outputs.qgis.view import view_of
from geohex.outputs.style import palette
from geohex.outputs.style.column_styles import hex_styles
from geohex.outputs.style.hex_styles import HEX_STYLES
from geohex.outputs.style.styles import STYLES
from geohex.outputs.style.vocabulary import EMBLEM_HEXES, Fill, Style

PRINTED = {name: layer for name, layer in LAYERS.items() if layer.shown == "everywhere"}
LEVEL_GROUND = 128
_SEAM = 1e-3
_HEIGHT_TINTS = 16
_MOST_RELIEF_PIXELS = 4e6

Box = tuple[float, float, float, float]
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

    @cached_property
    def hex_styles(self) -> dict[str, Style]:
        return hex_styles(self.atlas)

    def style_of(self, layer: str, name: str) -> Style:
        """Return how a layer is drawn under the named style of the hexes."""
        styles = self.hex_styles if layer == "hexes" else STYLES[layer]
        return styles.get(name, [*styles.values()][-1])

    @cached_property
    def centres(self) -> Floats:
        """The middle of each hex or, where the edge of a world map cuts it, of its larger part."""
        parts, row = shapely.get_parts(self.layers["hexes"].shapes, return_index=True)
        largest = pd.Series(shapely.area(parts)).groupby(row).idxmax().to_numpy()
        return shapely.get_coordinates(shapely.centroid(parts[largest]))

    @cached_property
    def emblem_places(self) -> tuple[Floats, Floats]:
        """The middle and the width of each hex's emblem, which keeps to the widest of its land."""
        (hexes, cells), centres = self.layers["hexes"], self.centres.copy()
        sizes = np.ones(len(cells))
        if "fringes" in self.layers:
            fringes, shapes = self.layers["fringes"]
            wet = (fringes["surface"] != "land").to_numpy(bool) & (shapely.area(shapes) > 0.03)
            row = pd.Index(hexes["hex_id"]).get_indexer(fringes["hex_id"][wet])
            water = shapely.buffer(mended(shapes[wet]), 0.01, quad_segs=1)
            land = shapely.difference(cells[row], water)
            row, land = row[shapely.area(land) > 0], land[shapely.area(land) > 0]
            radii = shapely.maximum_inscribed_circle(land, 0.02)
            centres[row] = shapely.get_coordinates(shapely.get_point(radii, 0))
            sizes[row] = np.clip(shapely.length(radii) * 2.4, 0.5, 1).round(1)
        return centres, sizes * EMBLEM_HEXES

    @cached_property
    def outline(self) -> Shapes:
        """The polygons that the hexes make together."""
        grown = shapely.buffer(self.layers["hexes"].shapes, _SEAM, join_style="mitre")
        return shapely.get_parts(shapely.simplify(shapely.union_all(grown), 3 * _SEAM))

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
    atlas = without_clashes(atlas)
    crs, hex_m = view_of(atlas).crs, atlas.record.grid["hex_miles"] * KM_PER_MILE * 1000
    layers = {}
    for name in PRINTED:
        if name not in atlas.layers:
            continue
        table = atlas[name]
        if name == "hexes":
            table = _with_ruggedness(table)
        if name == "my_hexes":
            table = table[table["note"].fillna("").str.strip() != ""]
        shapes = table.geometry.to_numpy()
        there = ~(shapely.is_missing(shapes) | shapely.is_empty(shapes))
        if there.any():
            shapes = shapes[there]
            if table.crs != crs:
                shapes = reprojected(shapes, table.crs.to_wkt(), crs.to_wkt())
            layers[name] = ChartLayer(table[there], shapes)
    west, south, east, north = shapely.total_bounds(layers["hexes"].shapes)
    for name, (table, shapes) in layers.items():
        shapes = shapely.transform(shapes, lambda xy: (xy - [west, north]) / [hex_m, -hex_m])
        if name == "hexes":
            shapes = _rejoined(shapes)
        layers[name] = ChartLayer(table, shapes)
    size = (east - west) / hex_m, (north - south) / hex_m
    return Chart(atlas, layers, size, crs.to_wkt(), (west, north), hex_m)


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


def mixed(colour: str, other: str, share: float) -> str:
    """Return `colour` with a share of `other` in it."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def fill_colours(fill: Fill, table: pd.DataFrame) -> Texts:
    """Return each row's colour."""
    if not fill.by_height or "elev_ft" not in table:
        return np.full(len(table), fill.colour, object)
    elev_ft = table["elev_ft"].to_numpy(float, na_value=0)
    step = np.interp(elev_ft, palette.UPLAND_FT, (0, _HEIGHT_TINTS)).round().astype(int)
    shares = np.linspace(0, palette.UPLAND_SHARE, _HEIGHT_TINTS + 1)
    return np.array([mixed(fill.colour, palette.UPLAND, share) for share in shares], object)[step]


def _with_ruggedness(hexes: pd.DataFrame) -> pd.DataFrame:
    """An older atlas has no ruggedness, and is drawn by its topography."""
    if "ruggedness" in hexes and hexes["ruggedness"].notna().any():
        return hexes
    labels = hexes["topography"].fillna("").str
    fits = [labels.contains(words).to_numpy(bool) for words in ("mountains", "hills|highlands")]
    return hexes.assign(ruggedness=np.select(fits, ["mountainous", "hilly"], "flat"))
