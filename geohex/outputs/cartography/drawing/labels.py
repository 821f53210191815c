"""Choosing the names of a map, and placing the greater first, so that none touches another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Bools, Floats, Shapes
from geohex.model.terms import WATERS
from geohex.outputs.cartography.captions import one_line
from geohex.outputs.cartography.chart import TRAIL, Box, Chart, ChartLayer
from geohex.outputs.cartography.drawing import placing
from geohex.outputs.cartography.drawing.free_space import FreeSpace
from geohex.outputs.cartography.drawing.ink import Stamps
from geohex.outputs.cartography.drawing.placing import Label
from geohex.outputs.cartography.style import palette, vocabulary
from geohex.outputs.cartography.style.far_styles import FAR_TOWN, FAR_TOWN_NAME, standing_apart
from geohex.outputs.cartography.style.matching import rows_drawn
from geohex.outputs.cartography.style.vocabulary import NUMBER_RISE, Entry, Lettering, Mark, Style
from geohex.outputs.cartography.surroundings import Surroundings

_MAJOR_FROM_MM = 4
"""A name that is written even on hexes this small is a landmark, and takes the `emphasis`."""
_LONGEST_NAME = 48
_FEWEST_AREAS, _MM2_TO_AN_AREA = 25, 8_000
"""How many areas of one kind a map may name."""
_FAR_TOWNS_APART_MM = 34
_LINE_WORTH, _MARK_WORTH = 6, 6
_LINES = ("rivers", "roads", "coast", "frontiers", TRAIL)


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


def texts_of(how: Lettering, table: pd.DataFrame) -> list[str]:
    """Return what is written for each row."""
    texts = [shortened(text) for text in table[how.column]]
    if not how.with_height:
        return texts
    heights = zip(texts, table["elev_ft"], strict=True)
    return [text if pd.isna(ft) else f"{text} {ft:,} ft" for text, ft in heights]


def shortened(name: str) -> str:
    text = one_line(name)
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"


def _text_scale(hex_mm: float) -> float:
    growth = (hex_mm / vocabulary.USUAL_HEX_MM) ** vocabulary.TEXT_GROWTH
    return float(np.clip(growth, *vocabulary.TEXT_GROWTH_LIMITS))


def _radii_mm(entries: dict[Entry, Bools], rows: int, growth: float) -> Floats:
    return 0.44 * growth * mark_sizes_mm(entries, rows)


def _round(xy: Floats, half_width: Floats | float, half_height: Floats | float) -> Floats:
    x, y = xy.T
    return np.column_stack([x - half_width, y - half_height, x + half_width, y + half_height])


def crowded_space(
    chart: Chart,
    style: str,
    hex_mm: float,
    shapes: dict[str, Shapes],
    drawn: dict[str, dict[Entry, Bools]],
    growth: float,
    frame: Box,
    reserved: Sequence[Box] = (),
) -> FreeSpace:
    """Return the page with its lines, marks and hex numbers on it. `shapes` are on the page."""
    space, scale = FreeSpace(tuple(side * hex_mm for side in frame)), _text_scale(hex_mm)
    space.take(np.reshape(reserved, (-1, 4)))
    if any(how.from_hex_mm <= hex_mm for how in chart.style_of("hexes", style).lettering):
        tops = (chart.centres - [0, NUMBER_RISE]) * hex_mm
        space.value_boxes(_round(tops, 2.2 * scale, 0.9 * scale), placing.NUMBER_WORTH)
    for name in _LINES:
        if drawn.get(name):
            space.value_lines(shapes[name][np.any([*drawn[name].values()], axis=0)], _LINE_WORTH)
    for name, entries in drawn.items():
        radii = _radii_mm(entries, len(shapes[name]), growth)
        xy, radii = (
            shapely.get_coordinates(shapes[name][radii > 0.5 * growth]),
            radii[radii > 0.5 * growth],
        )
        space.value_boxes(boxes := _round(xy, radii, radii), _MARK_WORTH)
        if name != "features":
            space.take(boxes[radii > growth])
    return space


def chief_towns(around: Surroundings, apart: float) -> ChartLayer:
    """Return the greatest towns beyond the hexes that are at least `apart` from any greater."""
    table, points = around.towns
    rows = np.flatnonzero(shapely.contains(shapely.box(*around.frame), points))
    rows = rows[standing_apart(shapely.get_coordinates(points[rows]), apart)]
    return ChartLayer(table.iloc[rows], points[rows])


def towns_beyond(
    space: FreeSpace, around: Surroundings, hex_mm: float, emphasis: float
) -> tuple[Stamps, list[Label]]:
    """Return the marks and names of the chief towns beyond the hexes."""
    table, points = chief_towns(around, _FAR_TOWNS_APART_MM * emphasis / hex_mm)
    how = FAR_TOWN_NAME._replace(size_pt=FAR_TOWN_NAME.size_pt * _text_scale(hex_mm) * emphasis)
    xy, radius = shapely.get_coordinates(points) * hex_mm, FAR_TOWN.size_mm * emphasis * 0.44
    marked, labels = [], list[Label]()
    for text, at in zip(texts_of(how, table), xy[:, None], strict=True):
        if space.take_best(_round(at, radius, radius)[None, None], np.zeros(1)) == [0]:
            named = placing.beside(space, [text], at, np.array([radius]), how)
            marked += [at[0] for _ in named]
            labels += named
    return Stamps(FAR_TOWN.glyph, np.reshape(marked, (-1, 2)), FAR_TOWN.size_mm * emphasis), labels


def named_areas(chart: Chart, around: Surroundings) -> ChartLayer:
    """Return the shapes of the atlas's ranges, seas and the like, and of those beyond it."""
    known = dict(zip(around.areas.table["name"], around.areas.shapes, strict=True))
    own = chart.layers.get("features", ChartLayer(around.areas.table[:0], np.empty(0, object)))
    hexes, cells = chart.layers["hexes"]
    lists = hexes.get("named_areas", pd.Series("", hexes.index)).fillna("").to_numpy(object)
    codes, distinct = pd.factorize(lists)
    shapes = []
    lists_with = defaultdict(list)
    for code, names in enumerate(distinct):
        for name in names.split(", "):
            lists_with[name].append(code)
    for name, point in zip(own.table["name"], own.shapes, strict=True):
        if name not in known and name in lists_with:
            known[name] = shapely.union_all(cells[np.isin(codes, lists_with[name])])
        shapes.append(known.get(name) or point.buffer(0.7))
    # An island that the hexes lie on is named already, by the title or by a realm.
    table, others = around.areas
    is_ours = (table["kind"] == "island").to_numpy(bool) & shapely.intersects(chart.shown, others)
    beyond = ~table["name"].isin(own.table["name"]).to_numpy(bool) & ~is_ours
    table = pd.concat(
        [rows[["name", "kind"]].astype(object) for rows in (own.table, table[beyond])]
    )
    once = ~table.duplicated().to_numpy(bool)
    return ChartLayer(table[once], np.concatenate([np.array(shapes, object), others[beyond]])[once])


def place_labels(
    chart: Chart,
    style: str,
    hex_mm: float,
    shapes: dict[str, Shapes],
    drawn: dict[str, dict[Entry, Bools]],
    growth: float,
    space: FreeSpace,
    around: Surroundings,
    emphasis: float,
) -> list[Label]:
    """Return the labels that there is room for. `shapes` are each layer's, on the page."""
    wanted = [
        (how, name)
        for name in dict.fromkeys([*chart.layers, "features"])
        for how in chart.style_of(name, style).lettering
        if how.from_hex_mm <= hex_mm
    ]
    areas, labels = named_areas(chart, around), list[Label]()
    for how, name in sorted(wanted, key=lambda pair: -pair[0].rank):
        scale = _text_scale(hex_mm) * (emphasis if how.from_hex_mm <= _MAJOR_FROM_MM else 1)
        how = how._replace(size_pt=how.size_pt * scale)
        if how.place == "across":
            labels += spread(
                space, chart, areas if name == "features" else chart.layers[name], how, hex_mm
            )
            continue
        if name not in chart.layers or not len(
            rows := lettered_rows(how, chart.layers[name].table)
        ):
            continue
        texts = texts_of(how, chart.layers[name].table.iloc[rows])
        if how.place == "top":
            labels += _hex_numbers(space, chart, rows, how, hex_mm)
        elif how.place == "along":
            for text, line in courses(texts, shapes[name][rows]):
                others = [label for label in labels if label.text == text]
                labels += placing.along(space, text, line, how, growth, others)
        elif how.place == "within":
            for text, area in zip(texts, shapes[name][rows], strict=True):
                labels += placing.within(space, text, area, how)
        elif (
            marked := (radii := _radii_mm(drawn[name], len(shapes[name]), growth)[rows]) > 0
        ).any():
            xy = shapely.get_coordinates(shapes[name][rows[marked]])
            labels += placing.beside(
                space, np.array(texts, object)[marked].tolist(), xy, radii[marked], how
            )
    return labels


def _hex_numbers(
    space: FreeSpace, chart: Chart, rows: np.ndarray, how: Lettering, hex_mm: float
) -> list[Label]:
    """Return the numbers of the hexes, with a halo among mountains, rainforest and houses."""
    if not len(rows := rows[chart.numbers[rows] != ""]):
        return []
    hexes, cells = chart.layers["hexes"]
    is_dark = hexes["vegetation"].isin(["rainforest"])
    is_busy = (hexes["ruggedness"].isin(["mountainous"]) | is_dark).to_numpy(bool, copy=True)
    if "plans" in chart.layers:
        plans, plots = chart.layers["plans"]
        houses = plots[plans["kind"].isin(["houses"]).to_numpy(bool)]
        is_busy[shapely.STRtree(cells).query(houses, "intersects")[1]] = True
    busy, texts = set(chart.numbers[is_busy]), chart.numbers[rows].tolist()
    numbers = placing.numbers(space, texts, chart.centres[rows] * hex_mm, how, hex_mm)
    return [n for n in numbers if n.text not in busy] + [
        n._replace(words=[n.words[0]._replace(halo=True)]) for n in numbers if n.text in busy
    ]


def spread(
    space: FreeSpace, chart: Chart, areas: ChartLayer, how: Lettering, hex_mm: float
) -> Iterator[Label]:
    """Yield the names of areas, the largest first. Those beyond the hexes are faded."""

    def is_land(xy: Floats) -> Bools:
        return chart.row_at(xy / hex_mm) >= 0

    if chart.is_partial and areas is chart.layers.get("realms") and len(areas.shapes) == 1:
        return  # A few hexes of one realm are not its shape.
    rows = lettered_rows(how, areas.table)
    rows = rows[np.argsort(-shapely.area(areas.shapes[rows]), kind="stable")]
    rows = rows[: _FEWEST_AREAS + int(shapely.box(*space.frame).area / _MM2_TO_AN_AREA)]
    table = areas.table.iloc[rows]
    faded = how._replace(colour=palette.mixed(how.colour, palette.PAPER, 0.25), halo=False)
    inner = shapely.box(*space.frame).buffer(-how.size_pt / 2)
    kinds = table.get("kind", [""] * len(rows))
    for text, kind, area in zip(texts_of(how, table), kinds, areas.shapes[rows], strict=True):
        lettering = how if shapely.intersects(chart.shown, area) else faded
        on_page = shapely.intersection(shapely.transform(area, lambda xy: xy * hex_mm), inner)
        yield from placing.across(
            space, text, on_page, lettering, is_land if kind in WATERS else None
        )
