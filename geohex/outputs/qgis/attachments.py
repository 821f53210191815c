"""The surroundings, and the lines that areas are lettered along, as files for a project to hold."""

import numpy as np
import shapely

from geohex.geo.raster import Raster
from geohex.model.atlas import Atlas
from geohex.outputs.cartography.far_land import far_land, lit
from geohex.outputs.cartography.lettering import spines
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.styles import STYLES
from geohex.outputs.cartography.surroundings import surroundings_of
from geohex.outputs.cartography.view import ChartLayer, MapView, layer_of
from geohex.outputs.qgis.layout import Sheet

PICTURE = "far_land.tif"
_SCREEN = (1.9, 1.15)
"""The least width and height of the frame, in heights and widths of the map."""
_PIXELS = 16_000
_TOWNS_APART_MM = 32
_MOST_AREAS = 40


def attachments(
    atlas: Atlas, view: MapView, sheet: Sheet
) -> tuple[dict[str, ChartLayer], dict[str, bytes]]:
    """Return the layers that fill a screen and the sheet, and their files.

    Each layer is a CSV file, and on Earth there is a picture of the land too.
    """
    low, high = np.reshape(sheet.extent, (2, 2))
    screen = np.subtract(view.bounds[2:], view.bounds[:2])[::-1] * _SCREEN
    size, crs = np.maximum(screen, (high - low) * 1.15), view.crs.to_wkt()
    frame = tuple(np.append(low + high - size, low + high + size) / 2)
    around = surroundings_of(atlas, crs, frame, _TOWNS_APART_MM * sheet.metres_per_mm, quick=True)
    _, kind, layers, window = around
    table, shapes = layers["areas"]
    areas = ChartLayer(table, shapely.clip_by_rect(shapes, *sheet.extent))
    lines = spines(STYLES["areas"], areas, sheet.metres_per_mm, _MOST_AREAS, around.is_land)
    layers["areas"] = ChartLayer(table.iloc[[*lines]], np.array([*lines.values()]))
    if kind != "paper":  # The waters run on beyond the frame, and paper covers them there.
        page = shapely.box(*frame)
        layers["margin"] = layer_of([page.buffer(2 * size.max(), join_style="mitre") - page])
        layers["blank"] = layer_of([page])
    files = {f"{name}.csv": _as_csv(x) for name, x in layers.items() if len(x.shapes)}
    if window:
        pixel_m = (size.prod() / _PIXELS) ** 0.5
        blank = np.empty((size[::-1] / pixel_m).round().astype(int))
        pixels = Raster(blank, frame[0], frame[3], pixel_m, crs)
        colours = lit(*far_land(window, pixels))
        colours += (palette.bands_of(palette.PAPER)[..., None] - colours) * palette.VEIL
        files[PICTURE] = _as_geotiff(colours.astype(np.uint8), frame)
    return layers, files


def _as_csv(layer: ChartLayer) -> bytes:
    table = layer.table.assign(WKT=shapely.to_wkt(layer.shapes, rounding_precision=0))
    return table.to_csv(index=False, lineterminator="\n").encode(errors="replace")


def _as_geotiff(bands: np.ndarray, frame: tuple[float, ...]) -> bytes:
    from rasterio import Affine, MemoryFile

    (west, south, east, north), (_, down, across) = frame, bands.shape
    place = Affine((east - west) / across, 0, west, 0, (south - north) / down, north)
    with MemoryFile() as file:
        with file.open("GTiff", across, down, 3, transform=place, dtype="uint8") as picture:
            picture.write(bands)
        return file.read()
