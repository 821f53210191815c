"""Strewing mountains, trees and tufts over the land, clear of all that must be read."""

from collections import defaultdict
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from geohex.core.dice import Dice
from geohex.core.noise import smooth_noise
from geohex.core.units import Bools, Floats, Ints
from geohex.outputs.cartography.chart import Chart
from geohex.outputs.cartography.drawing.free_space import FreeSpace
from geohex.outputs.cartography.drawing.ink import Scatter
from geohex.outputs.cartography.style.glyphs import Glyph
from geohex.outputs.cartography.style.vocabulary import (
    EMBLEM_HEXES,
    RISE_FT,
    RISE_SCALES,
    SYMBOL_GROWTH,
    USUAL_HEX_MM,
    Emblem,
    Entry,
    Motif,
)

_DICE = Dice(0)
_TRIES = 10
"""How many spots are compared for each mountain."""
_CLUMPED_BELOW = 0.2
"""What is spaced more closely than this grows in woods and copses."""
_SIZE_STEP = 0.12
# What must be clear round a symbol's foot, as shares of its glyph's box.
_SMALL_FOOT, _MOUNTAIN_FOOT, _MOUNTAIN_BODY = (
    (-0.08, -0.17, 0.08, 0),
    (-0.15, -0.13, 0.15, -0.01),
    (-0.16, -0.2, 0.16, 0.03),
)


_SUMMIT = (-0.05, -0.28, 0.05, -0.13)


class _Strewn(NamedTuple):
    motif: Motif
    xy: Floats
    size_mm: Floats


def _lattice(chart: Chart, hex_mm: float, step_mm: float) -> Floats:
    """Return staggered rows of points over the hexes."""
    width, height = np.multiply(chart.size, hex_mm / step_mm)
    column, row = np.meshgrid(np.arange(int(width) + 1), np.arange(int(height / 0.8) + 1))
    return np.column_stack([(column + row % 2 / 2).ravel(), row.ravel() * 0.8]) * step_mm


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
        column, row = np.moveaxis(
            (at + shift - (left, top)) * values.shape[1] / (right - left), -1, 0
        )
        return values[
            row.astype(int).clip(0, len(values) - 1),
            column.astype(int).clip(0, values.shape[1] - 1),
        ].astype(float)

    return (light(-0.15) - light(0.15)) / 127


def _mountains(
    chart: Chart, motif: Motif, rows: Bools, hex_mm: float, unit_mm: float, space: FreeSpace
) -> _Strewn:
    """Move each symbol to the highest clear ground near it, and leave the valleys empty."""
    xy = _lattice(chart, hex_mm, motif.spacing * unit_mm)
    xy = xy[rows[chart.row_at(xy / hex_mm)]]
    tries = np.stack(
        [_nudged(xy, motif.spacing * unit_mm * 0.33, n) for n in range(_TRIES)], axis=1
    )
    hexes, row = chart.layers["hexes"].table, chart.row_at(tries / hex_mm)
    low, high = (hexes[f"elev_{end}_ft"].to_numpy(float, na_value=0) for end in ("min", "max"))
    crest = _crests(chart, tries / hex_mm)
    scale = np.interp((high - low / 1.5)[row], RISE_FT, RISE_SCALES)
    scale *= (1 + 0.25 * crest.clip(-1, 1)) * (0.88 + 0.24 * _luck("size", tries))
    scale[:, -3:] *= 0.7  # Where a mountain has no room, a smaller one may.
    size_mm = np.round(scale / _SIZE_STEP) * _SIZE_STEP * motif.scale * unit_mm * EMBLEM_HEXES
    tries[..., 1] += size_mm * 0.1
    hidden = sum(space.costs(_boxes(tries, size_mm, part)) for part in (_MOUNTAIN_FOOT, _SUMMIT))
    is_clear = (row >= 0) & (hidden == 0)
    score = np.where(is_clear, crest + scale, -np.inf)
    best = np.arange(len(xy)), score.argmax(axis=1)
    keep = is_clear[best] & (_luck("cover", xy) < motif.cover + crest[best])
    return _Strewn(motif, tries[best][keep], size_mm[best][keep])


class _Spots(NamedTuple):
    """Places for small symbols. Each has the row of its hex, and some luck from 0 to 1."""

    xy: Floats
    row: Ints
    is_farmed: Bools
    luck: Floats
    size: Floats


def _spots(chart: Chart, hex_mm: float, unit_mm: float, spacing: float) -> _Spots:
    xy = _lattice(chart, hex_mm, spacing * unit_mm)
    xy = _nudged(xy[chart.row_at(xy / hex_mm) >= 0], spacing * unit_mm * 0.24)

    def patches(purpose: str) -> Floats:
        # Smooth noise seldom nears its limits, hence the stretch.
        return np.clip(0.5 + 0.72 * smooth_noise(xy / unit_mm * 2.6, _DICE, purpose), 0.001, 0.999)

    row, luck = chart.row_at(xy / hex_mm), _luck("cover", xy)
    farmed = chart.layers["hexes"].table["farmed_fraction"].to_numpy(float, na_value=0)
    if spacing < _CLUMPED_BELOW:
        luck = 0.75 * patches("woods") + 0.25 * luck
    size = np.where(_luck("size", xy) < 0.5, 0.88, 1.05) * unit_mm * EMBLEM_HEXES
    return _Spots(xy, row, patches("fields") < farmed[row], luck, size)


def _small(motif: Motif, rows: Bools, spots: _Spots, space: FreeSpace) -> _Strewn:
    fits = (spots.is_farmed == (motif.on == "farmed")) | (motif.on == "any")
    chosen = rows[spots.row] & fits & (spots.luck < motif.cover)
    xy, size_mm = spots.xy[chosen], spots.size[chosen] * motif.scale
    keep = space.costs(_boxes(xy, size_mm, _SMALL_FOOT)) == 0
    return _Strewn(motif, xy[keep], size_mm[keep])


def scatter(chart: Chart, entries: dict[Entry, Bools], hex_mm: float, space: FreeSpace) -> Scatter:
    """Return the symbols of the hexes' emblems, wherever `space` holds nothing of worth."""
    # The last row stands for all that is not a hex's land.
    wanted: dict[Motif, Bools] = defaultdict(lambda: np.zeros(len(chart.centres) + 1, bool))
    for entry, rows in entries.items():
        for motif in (
            m for paint in entry.paints if isinstance(paint, Emblem) for m in paint.motifs
        ):
            wanted[motif][:-1] |= rows
    unit_mm = USUAL_HEX_MM * (hex_mm / USUAL_HEX_MM) ** SYMBOL_GROWTH
    strewn = [
        _mountains(chart, motif, rows, hex_mm, unit_mm, space)
        for motif, rows in wanted.items()
        if motif.on == "crests"
    ]
    for _, xy, size_mm in strewn:
        space.value_boxes(_boxes(xy, size_mm, _MOUNTAIN_BODY), 1)
    spots = cache(partial(_spots, chart, hex_mm, unit_mm))
    strewn += [
        _small(motif, rows, spots(motif.spacing), space)
        for motif, rows in wanted.items()
        if motif.on != "crests"
    ]
    glyphs: list[Glyph] = [*dict.fromkeys(glyph for motif in wanted for glyph in motif.glyphs)]
    tables = [
        pd.DataFrame(
            {
                "x": [],
                "y": [],
                "size_mm": [],
                "glyph": np.empty(0, int),
                "is_tall": np.empty(0, bool),
            }
        )
    ]
    for motif, xy, size_mm in strewn:
        choice: Ints = (_luck("glyph", xy) * len(motif.glyphs)).astype(int)
        numbers = np.array([glyphs.index(glyph) for glyph in motif.glyphs])[choice]
        columns = {"size_mm": size_mm.round(1), "glyph": numbers, "is_tall": motif.on == "crests"}
        tables.append(pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1], **columns}))
    return Scatter(glyphs, pd.concat(tables).sort_values("y", kind="stable"))
