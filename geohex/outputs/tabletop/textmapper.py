"""The map in the language of Text Mapper, for its Gnomeyland icons."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from geohex.core.units import Ints
from geohex.geo.grids.flat import label_of
from geohex.model.atlas import Atlas
from geohex.model.terms import CTV_KINDS
from geohex.outputs.cartography.captions import credits_of, one_line
from geohex.outputs.cartography.chart import Chart, chart_of
from geohex.outputs.cartography.style import palette, place_glyphs
from geohex.outputs.cartography.style.glyphs import to_svg
from geohex.outputs.hex_keys import named_places
from geohex.outputs.tabletop.offset_grid import columns_and_half_rows
from geohex.outputs.targets import ExportOptions, Written, write_text

# A background, then the icon on level ground, in hills and in mountains.
_LAND = {
    "grassland": ("light-green", "grass", "hill", "mountain"),
    "deciduous_forest": ("green", "forest", "forest-hill", "forest-mountains"),
    "evergreen_forest": ("dark-green", "fir-forest", "fir-hill", "fir-mountains"),
    "rainforest": ("dark-green", "forest", "forest-hill", "forest-mountains"),
    "jungle": ("green", "trees", "forest-hill", "forest-mountain"),
    "tundra": ("light-grey", "bushes", "hill", "mountain"),
    "semi_desert": ("dust", "bush", "hill", "mountain"),
    "erg": ("sand", "desert", "desert", "desert"),
    "barren_rock": ("light-soil", "", "hill", "mountain"),
    "high_mountains": ("grey", "mountains", "mountains", "mountains"),
    "snowfield": ("snowfield", "", "hill", "mountains"),
    "bog": ("dark-grey", "marsh", "marsh", "marsh"),
    "swamp": ("blue-green", "swamp", "swamp", "swamp"),
}
_PLACES = {"city": "city", "town": "town", "village": "village", "outpost": "tower"}
_SITES = {"dungeon": place_glyphs.DUNGEON, "lair": place_glyphs.LAIR}
_RIVER_WIDTHS = {"river-2": 4, "river-3": 7, "river-4": 10, "river-6": 15, "river-8": 22}
"""By the least size, in points."""
_COLUMN_PX, _ROW_PX = 150, 100 * 3**0.5
_SIDE_MARGIN_PX, _SMALL_PRINT_PX = 150, 78
"""How far the picture reaches beside the outer columns' centres, and above and below the hexes."""
_ICON_CREDIT = (
    "Gnomeyland Map Icons © Gregory B. MacKenzie 2012, as adapted by Alex Schroeder. Licensed under "
    "CC BY-SA 3.0: creativecommons.org/licenses/by-sa/3.0"
)


def write(atlas: Atlas, path: Path, options: ExportOptions) -> Written:
    write_text(path, "\n".join(_statements(chart_of(atlas))) + "\n")
    return {"files": [path], "warnings": []}


def _escaped(text: str) -> str:
    """Labels go into SVG as they are, by way of a format string, and end at any double quote."""
    return re.sub(r'[&<>"“”%]', lambda found: f"&#{ord(found[0])};", one_line(text))


def _coordinates(chart: Chart) -> tuple[Ints, Ints]:
    """Return columns and rows in which even columns sit lower: the hexes' own, if they do."""
    columns, half_rows = columns_and_half_rows(chart, "Text Mapper")
    label = chart.atlas["hexes"]["label"].iloc[0]
    own = re.fullmatch(r"(\d\d)(\d\d)", label) or re.fullmatch(r"(-?\d+)\.(-?\d+)", label)
    column, row = map(int, own.groups()) if own else (columns[0] + 1, half_rows[0] // 2 + 1)
    if own and "first_hex" in chart.atlas.record.grid:
        column += chart.atlas.record.grid["first_hex"][0] % 2
    x = columns - columns[0] + column
    return x, row + (half_rows - half_rows[0] + x % 2 - column % 2) // 2


def _terrain(cell: Any) -> list[str]:
    if cell.surface != "land":
        return ["water"]
    background, *icons = _LAND[cell.vegetation]
    forms = set(str(cell.topography).split(","))
    height = 2 if "mountains" in forms else int(bool(forms & {"hills", "highlands"}))
    is_farmed = not height and cell.vegetation == "grassland" and cell.farmed_fraction >= 0.5
    return [background, "fields" if is_farmed else icons[height]]


def _chains(steps: list[tuple[int, int]]) -> Iterator[list[int]]:
    """Join steps from hex to hex into lines, which Text Mapper draws as curves."""
    onward: dict[int, list[int]] = {}
    for start, end in steps:
        onward.setdefault(start, []).append(end)
    ends = {end for _, end in steps}
    for start in sorted(onward, key=ends.__contains__):
        while onward[start]:
            chain = [start]
            while onward.get(chain[-1]):
                chain.append(onward[chain[-1]].pop())
            yield chain


def _lines(atlas: Atlas) -> Iterator[tuple[str, list[int]]]:
    hexes = atlas["hexes"]
    ids = pd.Index(hexes["hex_id"])
    below = ids.get_indexer(hexes["flows_to"].fillna(""))
    least = [int(name.split("-")[1]) for name in _RIVER_WIDTHS]
    size = np.digitize(hexes["river_points"].to_numpy(float, na_value=0), least)
    kinds = np.array(["", *_RIVER_WIDTHS], object)[size]
    kinds[(size > 0) & hexes["is_wadi"].to_numpy(bool, na_value=False)] = "wadi"
    for kind in ("wadi", *_RIVER_WIDTHS):
        rows = np.flatnonzero((kinds == kind) & (below >= 0) & hexes["surface"].isin(["land"]))
        yield from (
            (kind, chain) for chain in _chains([(row, below[row]) for row in rows.tolist()])
        )
    if "borders" in atlas.layers:
        roads = atlas["borders"][atlas["borders"]["has_road"].to_numpy(bool, na_value=False)]
        pairs = zip(
            *(ids.get_indexer(roads[end]) for end in ("hex_id", "neighbour_id")), strict=True
        )
        yield from (("highway", chain) for chain in _chains([p for p in pairs if min(p) >= 0]))


def _statements(chart: Chart) -> Iterator[str]:
    atlas, (x, y) = chart.atlas, _coordinates(chart)
    hexes, pairs = atlas["hexes"], np.column_stack([x, y]).tolist()
    spots = numbers = [label_of(*pair) for pair in pairs]
    if any("." in number for number in numbers):
        # The points of a line must all be in one form, and the dotted form needs its level.
        spots = [f"{n if '.' in n else f'{n[:2]}.{n[2:]}'}.00" for n in numbers]
    places = named_places(atlas).query("population.notna()").drop_duplicates("row")
    chief = {place.row: place for place in places.itertuples()}
    sites = atlas["sites"] if "sites" in atlas.layers else pd.DataFrame(columns=["hex_id", "kind"])
    site_in = dict(sites[sites["kind"].isin(_SITES)][["hex_id", "kind"]].to_numpy().tolist())

    yield f"# Map of {_escaped(atlas.record.title)}"
    for row, cell in enumerate(hexes.itertuples()):
        words = [spots[row], *_terrain(cell), site_in.get(cell.hex_id, "")]
        if place := chief.get(row):
            words.append(_PLACES.get(place.kind, "thorp"))
            if place.kind in CTV_KINDS:
                words.append(f'"{_escaped(place.name)}"')
        yield " ".join(filter(None, words))
    yield from (f"{'-'.join(spots[row] for row in rows)} {kind}" for kind, rows in _lines(atlas))

    yield "include gnomeyland.txt"
    yield f'snowfield attributes fill="{palette.VEGETATION["snowfield"]}"'
    line = '{} path attributes stroke="{}" stroke-width="{}" stroke-linecap="round" fill="none"'
    yield from (line.format(kind, palette.RIVER, width) for kind, width in _RIVER_WIDTHS.items())
    yield line.format("wadi", palette.CREEK, 5) + ' stroke-dasharray="14 14"'
    yield line.format("highway", palette.ROAD, 6)
    for kind in sorted(set(site_in.values())):
        yield f'{kind} xml <g transform="translate(30,-25) scale(0.5)">{to_svg(_SITES[kind])}</g>'
    if numbers != hexes["label"].tolist():
        yield "# These coordinates are not the atlas's hex numbers, which are drawn in their place."
        yield 'text display="none"'
        for (column, row), label in zip(pairs, hexes["label"], strict=True):
            at = f'x="{column * _COLUMN_PX}" y="{(row - column % 2 / 2 - 0.33) * _ROW_PX:.0f}"'
            yield f'other <text {at} text-anchor="middle" font-size="20">{label}</text>'
    # Text Mapper keeps only the last license line, so ours must carry the icons' credit too.
    left, width = (
        x.min() * _COLUMN_PX - _SIDE_MARGIN_PX,
        np.ptp(x) * _COLUMN_PX + 2 * _SIDE_MARGIN_PX,
    )
    above = _small_print(_ICON_CREDIT, left, (y.min() - 1.5) * _ROW_PX, width)
    below = _small_print(credits_of(atlas.record), left, (y.max() + 0.5) * _ROW_PX, width)
    yield f"license {above}{below}"


def _small_print(text: str, left: float, top: float, width: float) -> str:
    """Return SVG text in the largest size that fits the margin."""
    for size in np.arange(20, 1, -0.5):
        lines = textwrap.wrap(text, int(width / (0.6 * size)))
        if len(lines) * 1.2 * size <= _SMALL_PRINT_PX:
            break
    return "".join(
        f'<text x="{left}" y="{top + number * 1.2 * size:.0f}" font-size="{size:g}" '
        f'fill="{palette.FADED_INK}">{_escaped(line)}</text>'
        for number, line in enumerate(lines, 1)
    )
