"""The colours and relief of the Earth's land beyond the hexes, as a picture."""

import numpy as np

from geohex.core.units import M_PER_FT, Floats
from geohex.geo.raster import Raster
from geohex.geo.window import Window
from geohex.model.terms import VEGETATIONS
from geohex.outputs.cartography.style import palette
from geohex.sources.earth.rasters import load_raster

_COVER_COLOURS = palette.bands_of(*(palette.VEGETATION[x] for x in (*VEGETATIONS, "grassland")))


def blurred(values: Floats, times: int) -> Floats:
    """Return values that are blurred along their last two axes."""
    for _ in range(times):
        values = values.copy()
        for view in (values.swapaxes(-1, -2), values):
            view[..., 1:-1] += (view[..., :-2] + view[..., 2:] - 2 * view[..., 1:-1]) / 3
    return values


def far_land(window: Window, pixels: Raster) -> tuple[Floats, Floats]:
    """Return the colours on pixels in metres, shaped (3, rows, columns), and the relief."""
    (lon, lat), step_km = pixels.centres(), pixels.pixel / 1000
    heights = load_raster("heights.tif", window)
    # Between coarse samples the slope changes in steps, which would show as a chequerboard.
    blurs = min(int((heights.pixel_km[1] / step_km) ** 2 / 4), 30)
    height_m = blurred(heights.smooth(lon, lat).astype(np.float32), blurs)
    cover = load_raster("cover.tif", window).nearest(lon, lat)
    colours = _COVER_COLOURS.take(cover, 1, mode="clip")
    upland = np.interp(height_m / M_PER_FT, palette.UPLAND_FT, (0, palette.UPLAND_SHARE))
    upland *= cover != VEGETATIONS.index("snowfield")
    colours += (palette.bands_of(palette.UPLAND)[..., None] - colours) * upland.astype(np.float32)
    slope = np.add(*np.gradient(height_m / 1000)) / step_km
    relief = palette.LEVEL_GROUND + 127 * np.tanh(slope * 10 * step_km**0.5)
    return blurred(colours, 1 + blurs), relief


def lit(colours: Floats, relief: Floats) -> Floats:
    """Return colours, shaped (3, rows, columns), in the light and shadow of a relief."""
    steps = relief.round().clip(1, 255).astype(np.uint8)
    light = palette.relief_rgba().T.astype(np.float32).take(steps, axis=1)
    return colours + (light[:3] - colours) * np.minimum(light[3] * (1.35 / 255), 1)
