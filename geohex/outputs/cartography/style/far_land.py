"""How the Earth's land looks beyond the hexes."""

import numpy as np

from geohex.core.units import M_PER_FT, Floats
from geohex.geo.window import Window
from geohex.model.terms import VEGETATIONS
from geohex.outputs.cartography.style import palette
from geohex.sources.earth.rasters import load_raster

LEVEL_GROUND = 128
_COVERS = (*VEGETATIONS, "grassland")


def blurred(values: Floats, times: int) -> Floats:
    """Blur the last two axes."""
    for _ in range(times):
        values = values.copy()
        values[..., 1:-1, :] += (
            values[..., :-2, :] + values[..., 2:, :] - 2 * values[..., 1:-1, :]
        ) / 3
        values[..., 1:-1] += (values[..., :-2] + values[..., 2:] - 2 * values[..., 1:-1]) / 3
    return values


def bands_of(*colours: str) -> Floats:
    """Return the red, green and blue of colours, shaped (3, colours)."""
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.float32).T


def far_land(window: Window, lon: Floats, lat: Floats, step_km: float) -> tuple[Floats, Floats]:
    """Return the colours at a grid of positions, shaped (3, rows, columns), and the relief."""
    heights = load_raster("heights.tif", window)
    # Between coarse samples the slope changes in steps, which would show as a chequerboard.
    blurs = min(int((heights.pixel_km[1] / step_km) ** 2 / 4), 30)
    height_m = blurred(heights.smooth(lon, lat).astype(np.float32), blurs)
    cover = load_raster("cover.tif", window).nearest(lon, lat)
    colours = bands_of(*(palette.VEGETATION[name] for name in _COVERS)).take(cover, 1, mode="clip")
    upland = np.interp(height_m / M_PER_FT, palette.UPLAND_FT, (0, palette.UPLAND_SHARE))
    upland *= cover != _COVERS.index("snowfield")
    colours += (bands_of(palette.UPLAND)[..., None] - colours) * upland.astype(np.float32)
    slope = np.add(*np.gradient(height_m / 1000)) / step_km
    return blurred(colours, 1 + blurs), LEVEL_GROUND + 127 * np.tanh(slope * 10 * step_km**0.5)


def lit(colours: Floats, relief: Floats) -> Floats:
    """Return colours, shaped (3, rows, columns), in the light and shadow of a relief."""
    steps = relief.round().clip(1, 255).astype(np.uint8)
    light = palette.relief_rgba().T.astype(np.float32).take(steps, axis=1)
    return colours + (light[:3] - colours) * np.minimum(light[3] * (1.35 / 255), 1)
