"""Which names are lettered, and along what lines. A point on the page is a complex number."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import MM_PER_PT, Bools, Floats, Ints, Shapes
from geohex.outputs.cartography.captions import one_line
from geohex.outputs.cartography.style import Lettering, Mark, Style, matcher
from geohex.outputs.cartography.style.styles import SEAS
from geohex.outputs.cartography.view import ChartLayer, scaled

SMALLEST_CAPITALS_PT = 6
SPINE_SHARE = 0.72
"""How much of its spine a name fills."""
_LONGEST_NAME = 48
_CAPITAL_MM_PER_PT = 0.72 * MM_PER_PT
_APART_MM = 8
_WIDELY_SPREAD = 1.8
"""From one letter to the next, in the widths of a letter."""
_LEAST_LAID_MM = 45
"""A spine is laid as if its area were at least so wide, since the reader can zoom in."""
_SHRINKS, _REACHES = np.array([1, 0.9, 0.75, 0.6]), np.array([2.4, 1.6, 1.1, 0])
"""The sizes at which a name is tried across an area, and how far each is spread, best first."""

IsLand = Callable[[np.ndarray], Bools]


class Names(NamedTuple):
    """What is lettered in one way. `marks_mm` are the sizes of their marks, or 0."""

    how: Lettering
    texts: list[str]
    shapes: Shapes
    marks_mm: Floats
    is_sea: Bools
    rows: Ints

    def enlarged(self, factor: float) -> "Names":
        return self._replace(how=self.how._replace(size_pt=self.how.size_pt * factor))


def names_of(style: Style, layer: ChartLayer, hex_mm: float = np.inf) -> Iterator[Names]:
    """Yield each way in which a layer is lettered. The most populous, or the largest, come first."""
    (table, shapes), fitting = layer, matcher(layer.table)
    marks_mm = np.zeros(len(shapes))
    for _, when, paints, from_hex_mm in style.entries if style.lettering else ():
        if isinstance(paints[-1], Mark) and from_hex_mm <= hex_mm:
            marks_mm[fitting(when)] = paints[-1].size_mm
    is_area = shapely.get_dimensions(shapes) == 2
    if any(how.place == "beside" for how in style.lettering) and is_area.any():
        marks_mm[is_area] = np.sqrt(shapely.area(shapes[is_area])) * 0.8
    people = table.get("population", pd.Series(0, table.index)).to_numpy(float, na_value=0)
    is_sea = table.get("kind", pd.Series("", table.index)).isin(SEAS).to_numpy(bool)
    for how in style.lettering:
        if how.from_hex_mm > hex_mm or how.column not in table:
            continue
        fits = fitting(how.when) & table[how.column].notna().to_numpy(bool)
        worth = shapely.area(shapes) if how.place == "across" else people
        has_room = {"beside": marks_mm > 0, "across": worth > 0}.get(how.place, True)
        rows = np.flatnonzero(fits & has_room)
        rows = rows[np.argsort(-worth[rows], kind="stable")]
        texts = np.array([*map(_shortened, table[how.column].iloc[rows].tolist())], object)
        rows, texts = rows[texts != ""], texts[texts != ""]
        if how.with_height:
            texts += ["" if pd.isna(ft) else f" {ft:,} ft" for ft in table["elev_ft"].iloc[rows]]
        if len(rows):
            yield Names(how, texts.tolist(), shapes[rows], marks_mm[rows], is_sea[rows], rows)


def _shortened(name: object) -> str:
    text = one_line(name)
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"


def middles(shapes: Shapes) -> Floats:
    """Return the x and y of each point, or of the spot in each polygon furthest from its edge."""
    points, is_area = shapes.copy(), shapely.get_dimensions(shapes) == 2
    points[is_area] = shapely.get_point(shapely.maximum_inscribed_circle(shapes[is_area]), 0)
    return shapely.get_coordinates(shapely.centroid(points))


def courses(names: Names) -> Iterator[tuple[str, shapely.LineString]]:
    """Yield the unbroken stretches of each named line, longest first."""
    for text, rows in pd.Series(range(len(names.texts))).groupby(np.array(names.texts, object)):
        reaches = shapely.set_precision(shapely.get_parts(names.shapes[rows]), 1e-3)
        parts = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(reaches)))
        yield from ((text, part) for part in parts[np.argsort(-shapely.length(parts))])


class Arcs(NamedTuple):
    """The ways in which one name could be set on a curve, each with a size and a price.

    `at` and `turns` are the middle and heading of each letter, shaped (ways, letters).
    """

    at: np.ndarray
    turns: np.ndarray
    sizes_pt: Floats
    prices: Floats


def arcs_along(
    line: shapely.LineString, starts: Floats, widths: Floats, gap: float, size_pt: float
) -> Arcs:
    """Return gentle arcs on both sides of a line, from each of the `starts` along it.

    `widths` are those of the letters, and `gap` is from the line to their middles.
    """
    length = widths.sum()
    letters = np.cumsum(widths) - widths / 2 - length / 2
    spots = shapely.line_interpolate_point(line, starts[:, None] + np.linspace(0, 1.2, 11) * length)
    xy = (shapely.get_coordinates(spots) @ [1, 1j]).reshape(spots.shape)
    centre, chord = xy.mean(axis=1, keepdims=True), xy[:, -1:] - xy[:, :1]
    heading = np.exp(1j * np.angle(np.where(chord.real > 0, chord, -chord)))
    local = (xy - centre) / heading
    most_bend = 0.45 / length if len(widths) > 1 else 0
    bend = _bend(local, np.ones(local.shape)).clip(-most_bend, most_bend)
    stray = local.imag - bend * local.real**2
    prices = 14 * np.ptp(stray, axis=1) + 8 * abs(heading.imag[:, 0])
    prices[abs(chord[:, 0]) < length * 0.8] = np.inf
    lifts = stray.min(axis=1, keepdims=True) - gap, stray.max(axis=1, keepdims=True) + gap
    # The arc runs through the letters' middles, so they do not crowd inside a bend.
    at = np.vstack([centre + heading * (letters + 1j * (bend * letters**2 + x)) for x in lifts])
    turns = np.tile(heading * np.exp(1j * np.arctan(2 * bend * letters)), (2, 1))
    return Arcs(at, turns, np.full(len(at), size_pt), np.append(prices, prices + 2))


def _bend(local: np.ndarray, weights: Floats) -> Floats:
    """Return, for each row of points, the `a` of the parabola y = ax² that fits them best."""
    squares = local.real**2 - np.average(local.real**2, axis=1, weights=weights, keepdims=True)
    pull = (weights * squares * local.imag).sum(axis=1, keepdims=True)
    return pull / ((weights * squares**2).sum(axis=1, keepdims=True) + 1e-9)


def arcs_across(
    area: shapely.Geometry, mm_per_pt: Floats, size_pt: float, is_land: IsLand | None, tries: int
) -> Arcs | None:
    """Return arcs on which capitals could be spread over an area in millimetres, if it has room.

    `mm_per_pt` are the widths of the letters. The name of a sea keeps off what `is_land`.
    """

    def holds(z: np.ndarray) -> Bools:
        inside = shapely.contains_xy(area, z.real, z.imag)
        return inside & ~is_land(z) if is_land else inside

    if area.area < 60 or area.length < 3 * mm_per_pt.sum() * SMALLEST_CAPITALS_PT:
        return None
    shapely.prepare(area)
    left, top, right, bottom = area.bounds
    step = max(area.area / 200, (right - left) * (bottom - top) / 6000) ** 0.5
    x, y = np.ogrid[left + step / 2 : right : step, top + step / 2 : bottom : step]
    grid = (x + 1j * y).T
    if len(points := grid[holds(grid)]) < 5:
        return None
    # The name is tried at many spots, each time along the lie of the area round that spot.
    spots, spread = points[:: len(points) // tries + 1, None], np.std(points)
    weights = np.exp(-((abs(points - spots) / (1.3 * spread)) ** 2))
    offsets = points - (weights @ points / weights.sum(axis=1))[:, None]
    lie = ((weights * offsets**2).sum(axis=1) / (weights * abs(offsets) ** 2).sum(axis=1))[:, None]
    heading = np.exp(0.5j * np.angle(lie) * (abs(lie) > 0.22))

    # From here the axes are the size, whether it is level or leans, the spot, and the letter.
    largest_pt = size_pt * np.clip((area.area**0.5 / 110) ** 0.5, 0.55, 1.5)
    largest_pt = max(min(largest_pt, 2.6 * spread / mm_per_pt.sum()), SMALLEST_CAPITALS_PT)
    rank, leans = np.arange(len(_SHRINKS)).reshape(-1, 1, 1, 1), np.reshape([0, 1], (2, 1, 1))
    sizes_pt = np.maximum(largest_pt * _SHRINKS[rank], SMALLEST_CAPITALS_PT)
    em, widths = sizes_pt * MM_PER_PT, sizes_pt * mm_per_pt
    spare = (_REACHES[rank] * spread - widths.sum(axis=-1, keepdims=True)) / len(mm_per_pt)
    widths += spare.clip(0.2 * em, 1.7 * em)
    length = widths.sum(axis=-1, keepdims=True)
    letters = widths.cumsum(axis=-1) - widths / 2 - length / 2
    bend = np.clip(_bend(offsets / heading, weights), -0.5 / length, 0.5 / length)
    curve, way = leans * bend * (len(mm_per_pt) > 1), np.where(leans, heading, 1)
    at = spots + way * (letters + 1j * curve * (letters**2 - length**2 / 12))
    turns = way * np.exp(1j * np.arctan(2 * curve * letters))
    clear = 1j * em * (1 if is_land else 0.6)
    edges = np.concatenate([at + turns * clear, at - turns * clear], axis=-1)
    outside = 1 - holds(edges).mean(axis=-1, keepdims=True)
    prices = rank * 0.9 + (40 if is_land else 5) * outside
    prices += 1.3 * abs(spots - points.mean()) / spread
    prices += 1.3 * abs(way.imag) ** 4 + (1 - leans) * abs(lie) * 1.5
    prices[outside > (0.08 if is_land else 0.4)] = np.inf
    # A large name hides more wherever it goes, so what it hides counts for less.
    prices *= len(mm_per_pt) * (largest_pt * MM_PER_PT) ** 2 * 0.7
    at, turns = (x.reshape(-1, len(mm_per_pt)) for x in (at, turns))
    return Arcs(at, turns, np.broadcast_to(sizes_pt, prices.shape).ravel(), prices.ravel())


def spines(
    style: Style, areas: ChartLayer, metres_per_mm: float, most: int, is_land: IsLand | None = None
) -> dict[int, shapely.LineString]:
    """Return by row a line for the name of each of the `most` largest areas, clear of the others'.

    The shapes are in metres. This is for a painter that sets the letters itself, at any scale.
    """
    least_m2 = np.sort(np.append(0, shapely.area(areas.shapes)))[-most:][0]
    lines, taken = {}, np.empty(0, complex)
    for how, texts, shapes, _, is_sea, rows in names_of(style, areas):
        for text, area, keeps_to_sea, row in zip(texts, shapes, is_sea, rows.tolist(), strict=True):
            if area.area < least_m2:
                break
            scale = min(metres_per_mm, area.area**0.5 / _LEAST_LAID_MM)
            widths = np.full(max(len(text), 2), _CAPITAL_MM_PER_PT)
            on_land = (lambda z, k=scale: is_land(z * k)) if is_land and keeps_to_sea else None
            if not (arcs := arcs_across(scaled(area, 1 / scale), widths, how.size_pt, on_land, 24)):
                continue
            ways = arcs.prices.argsort()[: min(np.isfinite(arcs.prices).sum(), 12)]
            gaps_mm = abs(arcs.at[ways, :, None] - taken / scale).min(axis=(1, 2), initial=np.inf)
            letters = arcs.at[ways] * scale
            strays = ~shapely.contains_xy(area, letters.real, letters.imag).all(axis=1)
            for best in ways[np.lexsort((strays, gaps_mm < _APART_MM))[:1]]:
                at, turns = arcs.at[best] * scale, arcs.turns[best]
                spare = abs(at[1] - at[0]) * (len(at) / SPINE_SHARE - len(at) + 1) / 2
                z = np.hstack([at[0] - turns[0] * spare, at, at[-1] + turns[-1] * spare])
                # A painter may slide the name to either end. One with room to close up stays at home.
                if abs(at[1] - at[0]) / scale > _WIDELY_SPREAD * arcs.sizes_pt[best] * widths[0]:
                    ends = z[[0, -1]]
                    is_home = shapely.contains_xy(area, ends.real, ends.imag)
                    z[[0, -1]] = np.where(is_home, ends, at[[0, -1]])
                lines[row] = shapely.linestrings(z.real, z.imag).simplify(0.05 * scale)
                taken = np.append(taken, at)
    return lines
