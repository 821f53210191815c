"""Setting the names of a plate, the greater first, so that none touches another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from geohex.core.units import MM_PER_PT, Bools, Floats
from geohex.geo.shapes import mended
from geohex.outputs.cartography import lettering
from geohex.outputs.cartography.drawing.fonts import CAP_HEIGHT, can_be_spaced, width_mm
from geohex.outputs.cartography.drawing.ink import Words
from geohex.outputs.cartography.drawing.plate import (
    LARGE_MARK_WORTH,
    MARK_RADIUS,
    NUMBER_WORTH,
    Plate,
)
from geohex.outputs.cartography.lettering import Arcs, Names
from geohex.outputs.cartography.style import FOREMOST, INK, NUMBER_RISE, Lettering, palette

NUMBER_WIDTH = 0.62
"""The most that a hex's number may be wide, in hexes."""
_SMALLEST_NUMBER_PT = 3.5
_MAJOR_FROM_MM = 4
"""A name that is written even on hexes this small is a landmark, and takes the `emphasis`."""
_FEWEST_AREAS, _MM2_TO_AN_AREA = 25, 8_000
"""How many areas of one kind a map may name."""
_REPEAT_MM = 130
_SIDES = np.array([1, 1 - 1j, 1 + 1j, -1, 1j, -1j, -1 - 1j, -1 + 1j])
"""Where a name may stand round its mark, best first."""
_CORNERS = (-0.2 - 0.25j, 0.2 - 0.25j, -0.2 + 0.25j, 0.2 + 0.25j)
_NUMBER_SPOTS = np.array([-1j * NUMBER_RISE, *_CORNERS, -0.33, 0.33, 0.32j])


class Label(NamedTuple):
    """A name as it is drawn, and the boxes that it fills."""

    text: str
    words: list[Words]
    boxes: Floats


def place_labels(plate: Plate, emphasis: float = 1) -> list[Label]:
    """Return the labels that there is room for. `emphasis` enlarges the greatest."""
    wanted = [names for layer in plate.layers for names in plate.names(layer)]
    labels, may_cover_marks = list[Label](), True
    for names in sorted(wanted, key=lambda names: -names.how.rank):
        how = names.how
        if may_cover_marks and how.rank < FOREMOST:
            plate.space.take_all_worth(LARGE_MARK_WORTH)
            may_cover_marks = False
        scale = plate.text_growth * (emphasis if how.from_hex_mm <= _MAJOR_FROM_MM else 1)
        labels += _WAYS[how.place](plate, names.enlarged(scale))
    return labels


def _widths(texts: Sequence[str], how: Lettering) -> Floats:
    return np.array([width_mm(text, how.size_pt, how.face) for text in texts])


def _level(
    plate: Plate, texts: Sequence[str], middles: np.ndarray, prices: Floats, how: Lettering
) -> Iterator[Label]:
    """Set each text level, at the best of its `middles`, which are shaped (texts, choices)."""
    size_mm, half = how.size_pt * MM_PER_PT, _widths(texts, how)[:, None] / 2 + 0.1
    x, y, below = middles.real, middles.imag, size_mm * (0.52 if how.halo else 0.4)
    boxes = np.stack([x - half, y - size_mm * 0.4, x + half, y + below], axis=-1)[:, :, None]
    for row, choice in enumerate(plate.space.take_best(boxes, prices)):
        if choice >= 0:
            start = x[row, choice] - half[row, 0] + 0.1, y[row, choice] + size_mm * CAP_HEIGHT / 2
            words = Words(texts[row], *start, how.size_pt, how.face, how.colour, how.halo)
            yield Label(texts[row], [words], boxes[row, choice])


def _beside(plate: Plate, names: Names) -> Iterator[Label]:
    how, gaps, sides = names.how, np.repeat([0.7, 2], len(_SIDES)), np.tile(_SIDES, 2)
    reach = MARK_RADIUS * plate.growth * names.marks_mm[:, None] + gaps
    across = sides.real * (reach + _widths(names.texts, how)[:, None] / 2)
    drop = sides.imag * (reach + how.size_pt * MM_PER_PT / 2) * np.where(sides.real, 0.55, 1)
    prices = np.arange(len(gaps)) % len(_SIDES) * 1.2 + gaps * 14
    at = lettering.middles(names.shapes) @ [[1], [1j]]
    return _level(plate, names.texts, at + across + 1j * drop, prices, how)


def _within(plate: Plate, names: Names) -> Iterator[Label]:
    """Set each text on its point, or near the middle of its polygon unless that is too small."""
    how, shapes, size_mm = names.how, names.shapes, names.how.size_pt * MM_PER_PT
    widths, rims = _widths(names.texts, how), shapely.length(shapes)
    rows = np.flatnonzero((rims == 0) | (rims >= np.minimum(4 * widths, 8 * size_mm)))
    right, down = (part.ravel() for part in np.meshgrid([0, 0.55, -0.55], np.arange(-8, 9)))
    shifts = right * widths[rows, None] + 1j * down * size_mm
    at = lettering.middles(shapes[rows]) @ [[1], [1j]] + shifts
    # A long name may stand a little off a small lake. A number stays in its room.
    is_near = abs(shifts) <= 0.7 * widths[rows, None]
    fits = is_near | shapely.contains_xy(shapes[rows, None], at.real, at.imag)
    prices = np.where(fits, 12 * abs(down) + 30 * abs(right), np.inf)
    return _level(plate, [names.texts[row] for row in rows], at, prices, how)


def _numbers(plate: Plate, names: Names) -> Iterator[Label]:
    """Number each hex where there is room, with a halo among mountains, rainforest and houses."""
    chart, how, (hexes, cells) = plate.chart, names.how, plate.layers["hexes"]
    widest = width_mm("0" * max(1, *map(len, chart.numbers)), how.size_pt)
    how = how._replace(size_pt=how.size_pt * min(1, NUMBER_WIDTH * plate.hex_mm / widest))
    if how.size_pt < _SMALLEST_NUMBER_PT:
        return
    is_busy = hexes["ruggedness"].isin(["mountainous"]) | hexes["vegetation"].isin(["rainforest"])
    busy = set(chart.numbers[is_busy.to_numpy(bool)])
    if "plans" in chart.layers:
        houses = chart.layers["plans"].of(kind="houses").shapes
        busy.update(chart.numbers[shapely.STRtree(cells).query(houses, "intersects")[1]])
    plate.space.forget(NUMBER_WORTH)  # It kept other things off the tops of the hexes.
    rows, prices = chart.numbers != "", np.append(0, 9 + np.arange(1, len(_NUMBER_SPOTS)))
    at = (chart.centres[rows] @ [[1], [1j]] + _NUMBER_SPOTS) * plate.hex_mm
    labels = _level(plate, chart.numbers[rows].tolist(), at, prices, how)
    for text, (words,), boxes in sorted(labels, key=lambda label: label.text in busy):
        yield Label(text, [words._replace(halo=text in busy)], boxes)


def _on_arcs(
    plate: Plate, text: str, pieces: list[str], arcs: Arcs, how: Lettering
) -> Iterator[Label]:
    """Set the pieces of a text on the best of the arcs, if any is free."""
    at, turns, sizes_pt, prices = (part[np.isfinite(arcs.prices)] for part in arcs)
    size_mm = sizes_pt[:, None] * MM_PER_PT
    widths = _widths(pieces, how._replace(size_pt=1)) * sizes_pt[:, None]
    cos, sin, height = abs(turns.real), abs(turns.imag), 0.85 * size_mm
    across, down = (widths * cos + height * sin) / 2, (widths * sin + height * cos) / 2
    boxes = np.stack([at.real - across, at.imag - down, at.real + across, at.imag + down], axis=-1)
    (best,) = plate.space.take_best(boxes[None], prices)
    if best >= 0:
        starts = (at + turns * (-widths / 2 + 0.33j * size_mm))[best]
        words = [
            Words(piece, z.real, z.imag, sizes_pt[best], how.face, how.colour, how.halo, -degrees)
            for piece, z, degrees in zip(
                pieces, starts, np.angle(turns[best], deg=True), strict=True
            )
            if piece != " "
        ]
        yield Label(text, words, boxes[best])


def _along(plate: Plate, names: Names) -> list[Label]:
    """Set each name beside its line, now and then, and not twice close together."""
    how, labels = names.how, list[Label]()
    gap = how.size_pt * MM_PER_PT * 0.45 + 0.8 * plate.growth
    for text, line in lettering.courses(names):
        pieces = list(text) if can_be_spaced(text) else [text]
        widths = _widths(pieces, how) * 1.08
        last_mm = line.length - widths.sum() * 1.2
        for from_mm in np.arange(0, last_mm, _REPEAT_MM):
            starts = np.arange(from_mm, min(from_mm + _REPEAT_MM, last_mm), 3)
            arcs = lettering.arcs_along(line, starts, widths, gap, how.size_pt)
            for boxes in (label.boxes for label in labels if label.text == text):
                is_near = abs(arcs.at.mean(axis=1) - complex(*boxes[0, :2])) < _REPEAT_MM / 2
                arcs.prices[is_near] = np.inf
            labels += _on_arcs(plate, text, pieces, arcs, how)
    return labels


def across(plate: Plate, names: Names) -> Iterator[Label]:
    """Spread names in capitals over their areas. Those beyond the hexes are faded."""

    def is_land(at: np.ndarray) -> Bools:
        xy = np.stack([at.real, at.imag], axis=-1) / plate.hex_mm
        return (plate.chart.row_at(xy) >= 0) | plate.frame.is_land(at / plate.hex_mm)

    how, page, shown = names.how, shapely.box(*plate.space.frame), plate.mm(plate.chart.shown)
    fading = 0 if plate.style == INK else 0.25
    faded = how._replace(colour=palette.mixed(how.colour, palette.PAPER, fading), halo=False)
    most = _FEWEST_AREAS + int(page.area / _MM2_TO_AN_AREA)
    areas = shapely.intersection(mended(names.shapes[:most]), page.buffer(-how.size_pt / 2))
    shapely.prepare(shown)
    for text, area, is_sea in zip(names.texts, areas, names.is_sea, strict=False):
        pieces = list(text.upper()) if can_be_spaced(text) else [text]
        widths = _widths(pieces, how._replace(size_pt=1))
        arcs = lettering.arcs_across(area, widths, how.size_pt, is_land if is_sea else None, 45)
        if arcs:
            yield from _on_arcs(plate, text, pieces, arcs, how if shown.intersects(area) else faded)


_WAYS = {"beside": _beside, "within": _within, "top": _numbers, "along": _along, "across": across}
