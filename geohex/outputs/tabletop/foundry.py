"""A scene for Foundry Virtual Tabletop, and the picture that lies under its grid."""

import json
from pathlib import Path

import numpy as np

from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.outputs.cartography.captions import credits_of, one_line
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.cartography.style import palette
from geohex.outputs.print.maps import MOST_PIXELS, bare_map, font_warnings
from geohex.outputs.print.painter import picture_of
from geohex.outputs.tabletop.foundry_fields import BUILDS, other_fields
from geohex.outputs.tabletop.offset_grid import COLUMN_STEP, columns_and_half_rows
from geohex.outputs.targets import ExportOptions, Written, check_output, write_text, writing

_ODD_COLUMNS_LOWER, _EVEN_COLUMNS_LOWER = 4, 5
_HEX_PX = (50, 140)
_SAFE_SIDE_PX = 8192
"""The largest texture that nearly every graphics card takes."""
_WEBP_SIDE_PX = 16383
_DOTS_PER_MM = 7


def write(atlas: Atlas, path: Path, options: ExportOptions) -> Written:
    version = min(BUILDS) if options.foundry_version is None else options.foundry_version
    if version not in BUILDS:
        raise GeohexError(
            f"`foundry_version` {version} is not known. Use {', '.join(map(str, BUILDS))}."
        )
    picture_path = path.with_suffix(".webp")
    check_output(picture_path, (".webp",), "a scene's picture")
    chart = chart_of(atlas)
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
    page, names = bare_map(chart, options.style, hex_mm, frame)
    picture = picture_of(page, _DOTS_PER_MM)
    first_is_raised = (columns[0] + half_rows[0]) % 2 == 0
    miles = atlas.record.hex_miles
    grid = {
        "type": _ODD_COLUMNS_LOWER if first_is_raised else _EVEN_COLUMNS_LOWER,
        "size": hex_px,
        "style": "solidLines",
        "thickness": 1,
        "color": palette.GRID,
        "alpha": 0.2,
        "distance": float(f"{miles if miles >= 0.5 else miles * 5280:.4g}"),
        "units": "mi" if miles >= 0.5 else "ft",
    }
    scene = {
        "name": one_line(atlas.record.title) or "Atlas",
        "width": width,
        "height": height,
        "grid": grid,
        "flags": {"geohex": {"credits": credits_of(atlas.record)}},
        **other_fields(version, picture_path.name, palette.PAPER),
    }
    with writing(picture_path) as draft:
        picture.save(draft, "WEBP", quality=90, method=1)
    write_text(path, json.dumps(scene, indent=2, ensure_ascii=False) + "\n")
    return {"files": [path, picture_path], "warnings": font_warnings(names)}
