"""Strewing mountains, trees and tufts over the land, clear of all that must be read."""

from collections import defaultdict
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from geohex.core.dice import Dice
from geohex.core.noise import smooth_noise
from geohex.core.units import Bools, Floats, Ints
from geohex.outputs.cartography import style
from geohex.outputs.cartography.chart import Chart
from geohex.outputs.cartography.drawing.ink import Scatter
from geohex.outputs.cartography.drawing.plate import Plate
from geohex.outputs.cartography.style import EMBLEM_HEXES, USUAL_HEX_MM, Motif

_DICE = Dice(0)
_TRIES = 10
"""How many spots are compared for each mountain."""
_CLUMPED_BELOW = 0.2
"""What is spaced more closely than this grows in woods and copses."""
_SIZE_STEP = 0.12
# What must be clear round a symbol's foot, as shares of its glyph's box.
_SMALL_FOOT = (-0.08, -0.17, 0.08, 0)
_MOUNTAIN_FOOT, _SUMMIT = (-0.15, -0.13, 0.15, -0.01), (-0.05, -0.28, 0.05, -0.13)
_MOUNTAIN_BODY = (-0.16, -0.2, 0.16, 0.03)


def _lattice(plate: Plate, step_mm: float) -> tuple[Floats, Ints]:
    """Return staggered rows of points over the hexes, and the hex whose land each is on, or -1."""
    width, height = np.multiply(plate.chart.size, plate.hex_mm / step_mm)
    column, row = np.meshgrid(np.arange(int(width) + 1), np.arange(int(height / 0.8) + 1))
    xy = np.column_stack([(column + row % 2 / 2).ravel(), row.ravel() * 0.8]) * step_mm
    return xy, plate.chart.row_at(xy / plate.hex_mm)


def _luck(purpose: str, xy: Floats) -> Floats:
    return _DICE.uniform(purpose, *np.moveaxis((xy * 100).astype(np.int64), -1, 0))


def _nudged(xy: Floats, most_mm: float, turn: int = 0) -> Floats:
    shifts = np.stack([_luck(f"{axis} {turn}", xy) for axis in "xy"], axis=-1)
    return xy + (2 * shifts - 1) * most_mm


def _boxes(xy: Floats, size_mm: Floats, shares: tuple[float, ...]) -> Floats:
    return np.concatenate([xy, xy], axis=-1) + np.multiply.outer(size_mm, shares)


def _crests(chart: Chart, at: Floats) -> Floats:
    """Return how much each point is on a ridge: lit to its north-west, and shaded behind."""
    if not chart.relief:
        return np.zeros(at.shape[:-1])
    values, (left, top, right, _) = chart.relief

    def light(shift: float) -> Floats:
        pixel = (at + shift - (left, top)) * values.shape[1] / (right - left)
        column, row = pixel.astype(int).clip(0, np.subtract(values.shape[::-1], 1)).T
        return values[row, column].T.astype(float)

    return (light(-0.15) - light(0.15)) / 127


def _mountains(plate: Plate, motif: Motif, rows: Bools, unit_mm: float) -> tuple[Floats, Floats]:
    """Return the places and sizes of symbols, each on the highest clear ground near it."""
    chart, hex_mm, space, step_mm = plate.chart, plate.hex_mm, plate.space, motif.spacing * unit_mm
    xy, row = _lattice(plate, step_mm)
    xy = xy[rows[row]]
    tries = np.stack([_nudged(xy, step_mm * 0.33, n) for n in range(_TRIES)], axis=1)
    hexes, row = chart.layers["hexes"].table, chart.row_at(tries / hex_mm)
    low, high = (hexes[f"elev_{end}_ft"].to_numpy(float, na_value=0) for end in ("min", "max"))
    crest = _crests(chart, tries / hex_mm)
    scale = np.interp((high - low / 1.5)[row], style.RISE_FT, style.RISE_SCALES)
    scale *= (1 + 0.25 * crest.clip(-1, 1)) * (0.88 + 0.24 * _luck("size", tries))
    scale[:, -3:] *= 0.7  # Where a mountain has no room, a smaller one may.
    size_mm = np.round(scale / _SIZE_STEP) * _SIZE_STEP * motif.scale * unit_mm * EMBLEM_HEXES
    tries[..., 1] += size_mm * 0.1
    hidden = sum(space.costs(_boxes(tries, size_mm, part)) for part in (_MOUNTAIN_FOOT, _SUMMIT))
    is_clear = (row >= 0) & (hidden == 0)
    score = np.where(is_clear, crest + scale, -np.inf)
    best = np.arange(len(xy)), score.argmax(axis=1)
    keep = is_clear[best] & (_luck("cover", xy) < motif.cover + crest[best])
    return tries[best][keep], size_mm[best][keep]


class _Spots(NamedTuple):
    """Places for small symbols. Each has the row of its hex, and some luck from 0 to 1."""

    xy: Floats
    row: Ints
    is_farmed: Bools
    luck: Floats
    size: Floats


def _spots(plate: Plate, unit_mm: float, spacing: float) -> _Spots:
    xy, row = _lattice(plate, spacing * unit_mm)
    xy = _nudged(xy[row >= 0], spacing * unit_mm * 0.24)

    def patches(purpose: str) -> Floats:
        # Smooth noise seldom nears its limits, hence the stretch.
        return np.clip(0.5 + 0.72 * smooth_noise(xy / unit_mm * 2.6, _DICE, purpose), 0.001, 0.999)

    row, luck = plate.chart.row_at(xy / plate.hex_mm), _luck("cover", xy)
    farmed = plate.layers["hexes"].table["farmed_fraction"].to_numpy(float, na_value=0)
    if spacing < _CLUMPED_BELOW:
        luck = 0.75 * patches("woods") + 0.25 * luck
    size = np.where(_luck("size", xy) < 0.5, 0.88, 1.05) * unit_mm * EMBLEM_HEXES
    return _Spots(xy, row, patches("fields") < farmed[row], luck, size)


def _small(plate: Plate, motif: Motif, rows: Bools, spots: _Spots) -> tuple[Floats, Floats]:
    fits = (spots.is_farmed == (motif.on == "farmed")) | (motif.on == "any")
    chosen = rows[spots.row] & fits & (spots.luck < motif.cover)
    xy, size_mm = spots.xy[chosen], spots.size[chosen] * motif.scale
    keep = plate.space.costs(_boxes(xy, size_mm, _SMALL_FOOT)) == 0
    return xy[keep], size_mm[keep]


def scatter(plate: Plate) -> Scatter:
    """Return the symbols of the hexes' emblems, wherever the plate holds nothing of worth."""
    # The last row stands for all that is not a hex's land.
    wanted: dict[Motif, Bools] = defaultdict(lambda: np.zeros(len(plate.chart.cells) + 1, bool))
    for entry, rows in plate.drawn["hexes"].items():
        for motif in getattr(entry.paints[0], "motifs", ()):
            wanted[motif][:-1] |= rows
    unit_mm = USUAL_HEX_MM * (plate.hex_mm / USUAL_HEX_MM) ** style.SYMBOL_GROWTH
    tall = {m: _mountains(plate, m, wanted[m], unit_mm) for m in wanted if m.on == "crests"}
    for xy, size_mm in tall.values():
        plate.space.value_boxes(_boxes(xy, size_mm, _MOUNTAIN_BODY), 1)
    spots = cache(partial(_spots, plate, unit_mm))
    small = {m: _small(plate, m, wanted[m], spots(m.spacing)) for m in wanted if m not in tall}
    glyphs = [*dict.fromkeys(glyph for motif in wanted for glyph in motif.glyphs)]
    parts = [np.empty((0, 5))]
    for motif, (xy, size_mm) in (tall | small).items():
        choice = (_luck("glyph", xy) * len(motif.glyphs)).astype(int)
        numbers = np.take([*map(glyphs.index, motif.glyphs)], choice)
        parts.append(np.column_stack([xy, size_mm.round(1), numbers, [motif in tall] * len(xy)]))
    table = pd.DataFrame(np.vstack(parts), columns=["x", "y", "size_mm", "glyph", "is_tall"])
    table = table.astype({"glyph": int, "is_tall": bool})
    return Scatter(glyphs, table.sort_values("y", kind="stable"))
