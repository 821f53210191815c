"""The ways to set a name: beside a mark, within or across an area, along a line, or atop a hex."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely

from geohex.core.units import Bools, Floats
from geohex.outputs.cartography.drawing.fonts import CAP_HEIGHT, can_be_spaced, width_mm
from geohex.outputs.cartography.drawing.free_space import FreeSpace
from geohex.outputs.cartography.drawing.ink import MM_PER_PT, Words
from geohex.outputs.cartography.style.vocabulary import NUMBER_RISE, Lettering

NUMBER_WIDTH = 0.62
NUMBER_WORTH = 2
_SMALLEST_PT = 3.5
_SMALLEST_CAPITALS_PT = 6
_REPEAT_MM = 130
# Where a name may stand round its mark, best first.
_SIDES = np.array([(1, 0), (1, -1), (1, 1), (-1, 0), (0, 1), (0, -1), (-1, -1), (-1, 1)])
_NUMBER_SPOTS = np.array(
    [
        (0, -NUMBER_RISE),
        (-0.2, -0.25),
        (0.2, -0.25),
        (-0.2, 0.25),
        (0.2, 0.25),
        (-0.33, 0),
        (0.33, 0),
        (0, 0.32),
    ]
)


class Label(NamedTuple):
    """A name as it is drawn, and the boxes that it fills."""

    text: str
    words: list[Words]
    boxes: Floats


def widest_points(areas: Any) -> Any:
    """Return the point of each polygon that is furthest from its edge."""
    return shapely.get_point(shapely.maximum_inscribed_circle(areas), 0)


def _widths(texts: Sequence[str], how: Lettering) -> Floats:
    return np.array([width_mm(text, how.size_pt, how.face) for text in texts])


def _level(
    space: FreeSpace, texts: Sequence[str], middles: Floats, prices: Floats, how: Lettering
) -> list[Label]:
    """Set each text level, at the best of its `middles`, which are shaped (texts, choices, 2)."""
    size_mm, half = how.size_pt * MM_PER_PT, _widths(texts, how)[:, None] / 2 + 0.1
    x, y = middles[..., 0], middles[..., 1]
    below = size_mm * (0.52 if how.halo else 0.4)
    boxes = np.stack([x - half, y - size_mm * 0.4, x + half, y + below], axis=-1)[:, :, None]
    labels = []
    for row, choice in enumerate(space.take_best(boxes, prices)):
        if choice >= 0:
            start = x[row, choice] - half[row, 0] + 0.1, y[row, choice] + size_mm * CAP_HEIGHT / 2
            words = Words(texts[row], *start, how.size_pt, how.face, how.colour, how.halo)
            labels.append(Label(texts[row], [words], boxes[row, choice]))
    return labels


def beside(
    space: FreeSpace, texts: Sequence[str], xy: Floats, radii: Floats, how: Lettering
) -> list[Label]:
    gaps, (right, down) = np.repeat([0.7, 2], len(_SIDES)), np.tile(_SIDES, (2, 1)).T
    reach = radii[:, None] + gaps
    across = right * (reach + _widths(texts, how)[:, None] / 2)
    drop = down * (reach + how.size_pt * MM_PER_PT / 2) * np.where(right, 0.55, 1)
    prices = np.arange(len(gaps)) % len(_SIDES) * 1.2 + gaps * 14
    return _level(space, texts, xy[:, None] + np.stack([across, drop], axis=-1), prices, how)


def within(space: FreeSpace, text: str, area: shapely.Geometry, how: Lettering) -> list[Label]:
    size_mm = how.size_pt * MM_PER_PT
    if area.length < 8 * size_mm:
        return []
    right, down = (part.ravel() for part in np.meshgrid([0, 0.55, -0.55], np.arange(-8, 9)))
    shifts = np.column_stack([right * _widths([text], how), down * size_mm])
    middles = shapely.get_coordinates(widest_points(area)) + shifts
    fits = (abs(down) <= 2) | shapely.contains_xy(area, *middles.T)
    prices = np.where(fits, 12 * abs(down) + 30 * abs(right), np.inf)
    return _level(space, [text], middles[None], prices, how)


def numbers(
    space: FreeSpace, texts: Sequence[str], centres: Floats, how: Lettering, hex_mm: float
) -> list[Label]:
    """Number each hex at its top or, if something is there, wherever in it there is room."""
    widest = width_mm("0" * max(map(len, texts)), how.size_pt)
    how = how._replace(size_pt=how.size_pt * min(1, NUMBER_WIDTH * hex_mm / widest))
    if how.size_pt < _SMALLEST_PT:
        return []
    space.forget(NUMBER_WORTH)  # It kept other things off the tops of the hexes.
    prices = np.append(0, 9 + np.arange(1, len(_NUMBER_SPOTS)))
    return _level(space, texts, centres[:, None] + _NUMBER_SPOTS * hex_mm, prices, how)


def _on_curves(
    space: FreeSpace,
    text: str,
    pieces: list[str],
    at: np.ndarray,
    turns: np.ndarray,
    sizes_pt: Floats,
    prices: Floats,
    how: Lettering,
) -> list[Label]:
    """Set pieces of a text with their middles `at` and heading `turns`, in the best of the choices.

    Both are complex, and shaped (choices, pieces).
    """
    size_mm = sizes_pt[:, None] * MM_PER_PT
    widths = _widths(pieces, how._replace(size_pt=1)) * sizes_pt[:, None]
    cos, sin = abs(turns.real), abs(turns.imag)
    across, down = (
        (widths * cos + 0.85 * size_mm * sin) / 2,
        (widths * sin + 0.85 * size_mm * cos) / 2,
    )
    boxes = np.stack([at.real - across, at.imag - down, at.real + across, at.imag + down], axis=-1)
    (best,) = space.take_best(boxes[None], prices)
    if best < 0:
        return []
    starts = (at + turns * (-widths / 2 + 0.33j * size_mm))[best]
    words = [
        Words(piece, z.real, z.imag, sizes_pt[best], how.face, how.colour, how.halo, -degrees)
        for piece, z, degrees in zip(pieces, starts, np.angle(turns[best], deg=True), strict=True)
        if piece != " "
    ]
    return [Label(text, words, boxes[best])]


def along(
    space: FreeSpace,
    text: str,
    line: shapely.LineString,
    how: Lettering,
    growth: float,
    others: list[Label],
) -> list[Label]:
    """Set a name on gentle arcs beside a line, now and then, away from `others` like it."""
    pieces = list(text) if can_be_spaced(text) else [text]
    widths, size_mm = _widths(pieces, how) * 1.08, how.size_pt * MM_PER_PT
    length, labels = widths.sum(), list(others)
    middles = np.cumsum(widths) - widths / 2 - length / 2
    for from_mm in np.arange(0, line.length - length * 1.2, _REPEAT_MM):
        starts = np.arange(from_mm, min(from_mm + _REPEAT_MM, line.length - length * 1.2), 3)
        spots = shapely.line_interpolate_point(
            line, starts[:, None] + np.linspace(0, 1.2, 11) * length
        )
        xy = (shapely.get_coordinates(spots) @ [1, 1j]).reshape(spots.shape)
        centre, chord = xy.mean(axis=1, keepdims=True), xy[:, -1:] - xy[:, :1]
        heading = np.exp(1j * np.angle(np.where(chord.real > 0, chord, -chord)))
        local = (xy - centre) / heading
        squares = local.real**2 - (local.real**2).mean(axis=1, keepdims=True)
        bend = (squares * local.imag).sum(axis=1) / ((squares**2).sum(axis=1) + 1e-9)
        bend = bend.clip(-0.45 / length, 0.45 / length)[:, None] * (len(pieces) > 1)
        stray = local.imag - bend * local.real**2
        prices = 14 * np.ptp(stray, axis=1) + 8 * abs(heading.imag[:, 0])
        prices[abs(chord[:, 0]) < length * 0.8] = np.inf
        for label in labels:
            prices[abs(centre[:, 0] - complex(*label.boxes[0, :2])) < _REPEAT_MM / 2] = np.inf
        gap = size_mm * 0.45 + 0.8 * growth
        lifts = stray.min(axis=1, keepdims=True) - gap, stray.max(axis=1, keepdims=True) + gap
        # The arc runs through the letters' middles, so they do not crowd inside a bend.
        at = np.vstack(
            [centre + heading * (middles + 1j * (bend * middles**2 + lift)) for lift in lifts]
        )
        turns = np.tile(heading * np.exp(1j * np.arctan(2 * bend * middles)), (2, 1))
        sizes_pt = np.full(len(at), how.size_pt)
        labels += _on_curves(
            space, text, pieces, at, turns, sizes_pt, np.append(prices, prices + 2), how
        )
    return labels[len(others) :]


def _grid_over(area: shapely.Geometry) -> np.ndarray:
    left, top, right, bottom = area.bounds
    step = max(area.area / 200, (right - left) * (bottom - top) / 6000) ** 0.5
    x, y = np.meshgrid(
        np.arange(left + step / 2, right, step), np.arange(top + step / 2, bottom, step)
    )
    return (x + 1j * y).ravel()


def across(
    space: FreeSpace,
    text: str,
    area: shapely.Geometry,
    how: Lettering,
    is_land: Callable[[Floats], Bools] | None = None,
) -> list[Label]:
    """Spread a name in capitals along an area's spine. That of a water keeps off what `is_land`."""

    def holds(z: np.ndarray) -> Bools:
        inside = shapely.contains_xy(area, z.real, z.imag)
        return inside & ~is_land(np.stack([z.real, z.imag], axis=-1)) if is_land else inside

    shapely.prepare(area)
    is_too_small = area.length < 3 * width_mm(text.upper(), _SMALLEST_CAPITALS_PT, how.face)
    if is_too_small or area.area < 60 or len(points := (grid := _grid_over(area))[holds(grid)]) < 5:
        return []
    pieces = list(text.upper()) if can_be_spaced(text) else [text]
    # The name is tried at many spots, each time along the lie of the area round that spot.
    centre, spread = points.mean(), np.std(points)
    spots = points[:: len(points) // 45 + 1, None]
    offsets = points - spots
    weights = np.exp(-((abs(offsets) / (1.3 * spread)) ** 2))
    offsets -= (weights * offsets).sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True)
    lie = (weights * offsets**2).sum(axis=1) / (weights * abs(offsets) ** 2).sum(axis=1)
    heading = np.exp(0.5j * np.angle(lie) * (abs(lie) > 0.22))[:, None]
    local = offsets / heading
    squares = local.real**2 - np.average(local.real**2, axis=1, weights=weights)[:, None]
    bend = (weights * squares * local.imag).sum(axis=1) / (
        (weights * squares**2).sum(axis=1) + 1e-9
    )

    fitting_pt = 3.4 * spread / (width_mm("".join(pieces), 1, how.face) * 1.3)
    largest_pt = how.size_pt * np.clip((area.area**0.5 / 110) ** 0.5, 0.55, 1.5)
    largest_pt = max(min(largest_pt, fitting_pt), _SMALLEST_CAPITALS_PT)
    at, turns, sizes_pt, prices = [], [], [], []
    for rank, (shrink, reach) in enumerate(((1, 2.4), (0.9, 1.6), (0.75, 1.1), (0.6, 0))):
        size_pt = max(largest_pt * shrink, _SMALLEST_CAPITALS_PT)
        widths, size_mm = _widths(pieces, how._replace(size_pt=size_pt)), size_pt * MM_PER_PT
        widths += np.clip(
            (reach * spread - widths.sum()) / len(pieces), 0.2 * size_mm, 1.7 * size_mm
        )
        length = widths.sum()
        middles = np.cumsum(widths) - widths / 2 - length / 2
        for lean in (0, 1):
            curve = lean * bend.clip(-0.5 / length, 0.5 / length)[:, None] * (len(pieces) > 1)
            way = heading if lean else np.ones_like(heading)
            at.append(spots + way * (middles + 1j * curve * (middles**2 - length**2 / 12)))
            turns.append(way * np.exp(1j * np.arctan(2 * curve * middles)))
            sizes_pt.append(np.full(len(spots), size_pt))
            sides = [at[-1] + turns[-1] * side * size_mm for side in (0.6j, -0.6j)]
            inside = holds(np.array(sides)).mean(axis=(0, 2))
            price = rank * 0.9 + 1.3 * abs(spots[:, 0] - centre) / spread
            price += (40 if is_land else 5) * (1 - inside)
            price += 0.5 * abs(way.imag[:, 0]) ** 4 + (1 - lean) * abs(lie) * 1.5
            prices.append(np.where(inside >= (0.92 if is_land else 0.6), price, np.inf))
    # A large name hides more wherever it goes, so what it hides counts for less.
    worth = len(pieces) * (largest_pt * MM_PER_PT) ** 2 * 0.7
    middles, ways, sizes, costs = map(np.concatenate, (at, turns, sizes_pt, prices))
    return _on_curves(space, text, pieces, middles, ways, sizes, costs * worth, how)
