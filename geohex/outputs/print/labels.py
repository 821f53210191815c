"""Placing names and hex numbers so that none touches another. The greater are placed first."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Bools, Floats, Shapes
from geohex.outputs.print.chart import Box, Chart
from geohex.outputs.print.fonts import CAP_HEIGHT, advance_mm, one_line, width_mm
from geohex.outputs.print.free_space import FreeSpace
from geohex.outputs.print.ink import MM_PER_PT, Words
from geohex.outputs.style import vocabulary
from geohex.outputs.style.matching import rows_drawn
from geohex.outputs.style.vocabulary import Entry, Lettering, Mark, Style

NUMBER_RISE = 0.395
"""How far above its centre a hex's number stands, in hexes."""
NUMBER_WIDTH = 0.62
_SMALLEST_PT = 3.5
_MAJOR_FROM_MM = 4
"""A name that is written even on hexes this small is a landmark, and takes the `emphasis`."""
_LONGEST_NAME = 48
_REPEAT_MM = 130
_LINE_WORTH, _NUMBER_WORTH, _MARK_WORTH = 3, 2, 6
_CURVES_BELOW = "\N{ARMENIAN CAPITAL LETTER AYB}"
"""Latin, Greek and Cyrillic can be set letter by letter. Scripts that join their letters cannot."""
# Where a name may stand round its mark, best first.
_SIDES = ((1, 0), (1, -1), (1, 1), (-1, 0), (0, 1), (0, -1), (-1, -1), (-1, 1))


class Label(NamedTuple):
    """A name as it is drawn, and the boxes that it fills."""

    text: str
    words: list[Words]
    boxes: list[Box]


Choices = Iterator[tuple[float, Label]]
"""Ways to place one label, each with what it costs besides what it hides."""


def lettered_rows(lettering: Lettering, table: pd.DataFrame) -> np.ndarray:
    """Return the numbers of the rows that are named in this way, the most populous first."""
    fitting = rows_drawn(Style((Entry("", lettering.when, ()),)), table, 0)
    if not fitting or lettering.column not in table:
        return np.empty(0, int)
    named = (table[lettering.column].fillna("").str.strip() != "").to_numpy(bool)
    rows = np.flatnonzero(named & next(iter(fitting.values())))
    if "population" in table:
        rows = rows[
            np.argsort(-table["population"].to_numpy(float, na_value=0)[rows], kind="stable")
        ]
    return rows


def mark_sizes_mm(entries: dict[Entry, Bools], rows: int) -> Floats:
    """Return the size of each row's mark at the usual size of hex; 0 if it has none."""
    sizes = np.zeros(rows)
    for entry, fits in entries.items():
        for paint in entry.paints:
            if isinstance(paint, Mark):
                sizes[fits] = paint.size_mm
    return sizes


def courses(names: Iterable[str], lines: Shapes) -> Iterator[tuple[str, shapely.LineString]]:
    """Yield the unbroken stretches of each named line, longest first."""
    for name, rows in pd.Series(range(len(lines))).groupby(np.array([*names], object)):
        reaches = shapely.set_precision(shapely.get_parts(lines[rows]), 1e-3)
        parts = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(reaches)))
        yield from ((name, part) for part in parts[np.argsort(-shapely.length(parts))])


def widest_points(lakes: Any) -> Any:
    """Return the point of each polygon that is furthest from its edge."""
    return shapely.get_point(shapely.maximum_inscribed_circle(lakes), 0)


def place_labels(
    chart: Chart,
    style: str,
    hex_mm: float,
    shapes: dict[str, Shapes],
    drawn: dict[str, dict[Entry, Bools]],
    growth: float,
    spare_mm: float,
    emphasis: float,
) -> list[Label]:
    """Return the labels that there is room for. `shapes` are each layer's, on the page."""
    space = FreeSpace(chart.size[0] * hex_mm, chart.size[1] * hex_mm, spare_mm)
    scale = np.clip(
        (hex_mm / vocabulary.USUAL_HEX_MM) ** vocabulary.TEXT_GROWTH, *vocabulary.TEXT_GROWTH_LIMITS
    )
    wanted = [
        (
            lettering._replace(
                size_pt=lettering.size_pt
                * scale
                * (emphasis if lettering.from_hex_mm <= _MAJOR_FROM_MM else 1)
            ),
            name,
        )
        for name in chart.layers
        for lettering in chart.style_of(name, style).lettering
        if lettering.from_hex_mm <= hex_mm
    ]
    radii = {name: 0.44 * growth * mark_sizes_mm(drawn[name], len(shapes[name])) for name in shapes}
    if any(lettering.place == "top" for lettering, _ in wanted):
        for x, y in ((chart.centres - [0, NUMBER_RISE]) * hex_mm).tolist():
            space.value((x - 2.2 * scale, y - scale, x + 2.2 * scale, y + scale), _NUMBER_WORTH)
    for name in shapes.keys() & {"rivers", "roads", "coast"}:
        if drawn[name]:
            space.value_lines(shapes[name][np.any([*drawn[name].values()], axis=0)], _LINE_WORTH)
    for name, radius in radii.items():
        marked = shapely.buffer(shapes[name][radius > 0], radius[radius > 0], quad_segs=1)
        for box, size_mm in zip(shapely.bounds(marked).tolist(), radius[radius > 0], strict=True):
            space.value(box, _MARK_WORTH)
            if name in ("settlements", "sites") and size_mm > growth:
                space.take(box)

    labels: list[Label] = []
    for lettering, name in sorted(wanted, key=lambda pair: -pair[0].rank):
        table = chart.layers[name].table
        rows = lettered_rows(lettering, table)
        if not len(rows):
            continue
        texts = [shortened(text) for text in table[lettering.column].iloc[rows]]
        if lettering.place == "top":
            labels += _numbers(space, texts, chart.centres[rows] * hex_mm, lettering, hex_mm)
        elif lettering.place == "along":
            for text, line in courses(texts, shapes[name][rows]):
                for start_mm in np.arange(0, line.length, _REPEAT_MM):
                    others = [label.boxes[0] for label in labels if label.text == text]
                    labels += _best(space, _along(text, line, start_mm, lettering, growth, others))
        else:
            for text, shape, radius in zip(
                texts, shapes[name][rows], radii[name][rows], strict=True
            ):
                if lettering.place == "within":
                    labels += _best(space, _within(text, shape, lettering))
                elif radius:
                    labels += _best(space, _beside(text, shape.x, shape.y, radius, lettering))
    return labels


def shortened(name: str) -> str:
    text = one_line(name)
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"


def _best(space: FreeSpace, choices: Choices) -> list[Label]:
    priced = [(cost + sum(map(space.cost, label.boxes)), label) for cost, label in choices]
    cost, label = min(priced, key=lambda pair: pair[0], default=(np.inf, None))
    if label is None or cost == np.inf:
        return []
    for box in label.boxes:
        space.take(box)
    return [label]


def _level(text: str, x: float, y: float, width: float, how: Lettering) -> Label:
    """Return a label of this width with its middle at (x, y)."""
    size_mm = how.size_pt * MM_PER_PT
    baseline = y + size_mm * CAP_HEIGHT / 2
    words = Words(text, x - width / 2, baseline, how.size_pt, how.face, how.colour, how.halo)
    top, bottom = y - size_mm * 0.42, y + size_mm * (0.56 if how.halo else 0.42)
    return Label(text, [words], [(words.x - 0.15, top, x + width / 2 + 0.15, bottom)])


def _beside(text: str, x: float, y: float, radius: float, how: Lettering) -> Choices:
    width, height = width_mm(text, how.size_pt, how.face), how.size_pt * MM_PER_PT
    for gap in (0.7, 2):
        for order, (right, down) in enumerate(_SIDES):
            drop = (radius + gap + height * 0.5) * (0.55 if right else 1)
            middle = x + right * (radius + gap + width / 2), y + down * drop
            yield order * 1.2 + gap * 14, _level(text, *middle, width, how)


def _within(text: str, area: shapely.Geometry, how: Lettering) -> Choices:
    if area.length < 8 * how.size_pt * MM_PER_PT:
        return
    width, middle = width_mm(text, how.size_pt, how.face), widest_points(area)
    for right in (0, 0.55, -0.55):
        for down in sorted(range(-8, 9), key=abs):
            x, y = middle.x + right * width, middle.y + down * how.size_pt * MM_PER_PT
            if abs(down) <= 2 or shapely.contains_xy(area, x, y):
                yield 12 * abs(down) + 30 * abs(right), _level(text, x, y, width, how)


def _along(
    text: str,
    line: shapely.LineString,
    from_mm: float,
    how: Lettering,
    growth: float,
    others: list[Box],
) -> Choices:
    """Set a name on gentle arcs beside a line, away from where it is already written."""
    size_mm = how.size_pt * MM_PER_PT
    pieces = list(text) if max(text) < _CURVES_BELOW else [text]
    widths = np.array([advance_mm(piece, how.size_pt, how.face) for piece in pieces]) * 1.06
    length, steps = widths.sum(), np.linspace(-1, 1, 15)
    middles = np.cumsum(widths) - widths / 2 - length / 2
    last_mm = min(from_mm + _REPEAT_MM, line.length - length * 1.2)
    for start_mm in np.arange(from_mm, last_mm, 4):
        spots = shapely.line_interpolate_point(line, start_mm + (steps + 1) * length * 0.6)
        xy = shapely.get_coordinates(spots) @ [1, 1j]
        centre, chord = xy.mean(), (xy[-1] - xy[0]) * (1 if xy[-1].real > xy[0].real else -1)
        is_near = any(abs(complex(*box[:2]) - centre) < _REPEAT_MM / 2 for box in others)
        if is_near or abs(chord) < length * 0.8:
            continue
        heading = chord / abs(chord)
        local = (xy - centre) / heading
        bend = np.clip(np.polyfit(local.real, local.imag, 2)[0], -0.45 / length, 0.45 / length)
        bend *= len(pieces) > 1
        stray = local.imag - bend * local.real**2
        for side, edge in ((-1, stray.min()), (1, stray.max())):
            lift = edge + side * (size_mm * 0.45 + 0.6 * growth)
            turns = heading * np.exp(1j * np.arctan(2 * bend * middles))
            # The arc runs through the letters' middles, so they do not crowd inside a bend.
            at = centre + heading * (middles + 1j * (bend * middles**2 + lift))
            starts = at + turns * (-widths / 2 + 0.3j * size_mm)
            words = [
                Words(piece, z.real, z.imag, how.size_pt, how.face, how.colour, how.halo, -degrees)
                for piece, z, degrees in zip(pieces, starts, np.angle(turns, deg=True), strict=True)
                if piece != " "
            ]
            reach = np.linspace(-0.5, 0.5, int(length / size_mm * 1.5) + 2) * (length - size_mm / 2)
            spine, half = centre + heading * (reach + 1j * (bend * reach**2 + lift)), size_mm / 2
            boxes = [(z.real - half, z.imag - half, z.real + half, z.imag + half) for z in spine]
            yield 14 * np.ptp(stray) + 8 * abs(heading.imag) + side, Label(text, words, boxes)


def _numbers(
    space: FreeSpace, texts: list[str], centres: Floats, how: Lettering, hex_mm: float
) -> list[Label]:
    """Number each hex at its top or, if something is there, wherever in it there is room."""
    widest = width_mm("0" * max(map(len, texts)), how.size_pt)
    how = how._replace(size_pt=how.size_pt * min(1, NUMBER_WIDTH * hex_mm / widest))
    if how.size_pt < _SMALLEST_PT:
        return []
    digit_mm = {letter: advance_mm(letter, how.size_pt, how.face) for letter in set("".join(texts))}
    spots = [
        (0, -NUMBER_RISE),
        (0, NUMBER_RISE),
        (-0.2, -0.25),
        (0.2, -0.25),
        (-0.2, 0.25),
        (0.2, 0.25),
    ]
    labels = []
    for text, (x, y) in zip(texts, centres.tolist(), strict=True):
        width, priced = sum(map(digit_mm.__getitem__, text)), []
        for order, (right, down) in enumerate(spots):
            priced.append(
                (order * 4.0, _level(text, x + right * hex_mm, y + down * hex_mm, width, how))
            )
            box = priced[0][1].boxes[0]
            if not order and space.cost(box) < (_NUMBER_WORTH + 1.5) * width * (box[3] - box[1]):
                break
        labels += _best(space, iter(priced))
    return labels
