"""A scene for Foundry Virtual Tabletop, and the picture that lies under its grid."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from geohex.core.units import M_PER_FT
from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.model.terms import SQUARE_FT
from geohex.outputs.cartography.captions import credits_of, one_line, round_step
from geohex.outputs.cartography.chart import Chart, chart_of
from geohex.outputs.cartography.drawing.ink import Page
from geohex.outputs.cartography.style import palette
from geohex.outputs.plan_parts import is_dungeon, levels_of, on_levels
from geohex.outputs.print.maps import MOST_PIXELS, bare_map, font_warnings
from geohex.outputs.print.painter import picture_of
from geohex.outputs.tabletop.foundry_fields import BUILDS, other_fields
from geohex.outputs.tabletop.offset_grid import COLUMN_STEP, columns_and_half_rows
from geohex.outputs.targets import ExportOptions, Written, check_output, write_text, writing

_SQUARES, _ODD_COLUMNS_LOWER, _EVEN_COLUMNS_LOWER = 1, 4, 5
_SQUARE_MM, _SQUARE_PX, _TOWN_SQUARES = 5, 70, 36
_HEX_PX = (50, 140)
_SAFE_SIDE_PX = 8192
"""The largest texture that nearly every graphics card takes."""
_WEBP_SIDE_PX = 16383
_DOTS_PER_MM = 7

_Laid = tuple[Page, list[str], float, dict[str, Any]]
"""A picture, the names on it, its dots to a millimetre, and its grid."""


def write(atlas: Atlas, path: Path, options: ExportOptions) -> Written:
    version = min(BUILDS) if options.foundry_version is None else options.foundry_version
    if version not in BUILDS:
        raise GeohexError(
            f"`foundry_version` {version} is not known. Use {', '.join(map(str, BUILDS))}."
        )
    picture_path = path.with_suffix(".webp")
    check_output(picture_path, (".webp",), "a scene's picture")
    levels, warnings = levels_of(atlas), []
    if levels[1:]:
        atlas = on_levels(atlas, levels[:1])
        warnings.append(
            f"A scene holds one level, and this is level {levels[0]}. For another, give `level`."
        )
    lay = _on_squares if atlas.record.plan else _on_hexes
    page, names, dots_per_mm, grid = lay(chart_of(atlas), options.style)
    picture = picture_of(page, dots_per_mm)
    scene = {
        "name": one_line(atlas.record.title) + "".join(f", level {x}" for x in levels[:1])
        or "Atlas",
        "width": picture.width,
        "height": picture.height,
        "grid": {"style": "solidLines", "thickness": 1, "color": palette.GRID, "alpha": 0.2} | grid,
        "flags": {"geohex": {"credits": credits_of(atlas.record)}},
        **other_fields(version, picture_path.name, palette.PAPER),
    }
    with writing(picture_path) as draft:
        picture.save(draft, "WEBP", quality=90, method=1)
    write_text(path, json.dumps(scene, indent=2, ensure_ascii=False) + "\n")
    return {"files": [path, picture_path], "warnings": warnings + font_warnings(names)}


def _on_squares(chart: Chart, style: str) -> _Laid:
    """Return a plan under a square grid. A dungeon's squares are its own."""
    feet = np.multiply(chart.size, chart.hex_m / M_PER_FT)
    square_ft = SQUARE_FT if is_dungeon(chart.atlas) else round_step(feet.max() / _TOWN_SQUARES)
    square = square_ft * M_PER_FT / chart.hex_m
    corner = shapely.get_coordinates(chart.from_metres(shapely.points([[0, 0]])))[0]
    left, top = np.remainder(np.add(corner, square / 1e3), square) - square / 1e3
    across, down = np.round(feet / square_ft)
    page, names = bare_map(
        chart, style, _SQUARE_MM / square, (left, top, left + across * square, top + down * square)
    )
    size_px = int(min(_SQUARE_PX, _SAFE_SIDE_PX // max(across, down)))
    return (
        page,
        names,
        size_px / _SQUARE_MM,
        {"type": _SQUARES, "size": size_px, "distance": square_ft, "units": "ft"},
    )


def _on_hexes(chart: Chart, style: str) -> _Laid:
    columns, half_rows = columns_and_half_rows(chart, "Foundry")
    # Foundry cuts the first row of the raised columns in half, so the map starts half a hex down.
    hexes = np.array([COLUMN_STEP * (columns.max() + 4 / 3), half_rows.max() // 2 + 2])
    hex_px = int(np.clip(_SAFE_SIDE_PX / hexes.max() // 2 * 2, *_HEX_PX))
    width, height = np.round(hexes * hex_px).astype(int).tolist()
    if max(width, height) > _WEBP_SIDE_PX or width * height > MOST_PIXELS:
        raise GeohexError(
            f"A scene of this map would be {width:,} by {height:,} pixels, too large for Foundry. "
            "Build a smaller region, or export a part with `revealed_list`."
        )
    # The grid starts at whole hexes, though a close-up's outermost are cut.
    left, top = chart.centres.min(axis=0) - (COLUMN_STEP * 2 / 3, 1)
    hex_mm, frame = hex_px / _DOTS_PER_MM, (left, top, left + width / hex_px, top + height / hex_px)
    page, names = bare_map(chart, style, hex_mm, frame)
    first_is_raised = (columns[0] + half_rows[0]) % 2 == 0
    miles = chart.atlas.record.hex_miles
    grid = {
        "type": _ODD_COLUMNS_LOWER if first_is_raised else _EVEN_COLUMNS_LOWER,
        "size": hex_px,
        "distance": float(f"{miles if miles >= 0.5 else miles * 5280:.4g}"),
        "units": "mi" if miles >= 0.5 else "ft",
    }
    return page, names, _DOTS_PER_MM, grid
