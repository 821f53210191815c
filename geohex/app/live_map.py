"""The map of an atlas that is being edited, kept as the page has it, so as to send only changes."""

import gc
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
import shapely
from pydantic_core import to_json

from geohex.app.jobs import Json
from geohex.outputs.cartography.chart import Chart
from geohex.outputs.cartography.style import TERRAIN
from geohex.outputs.cartography.view import ChartLayer
from geohex.outputs.web.map_data import hex_styles, layers, legends, letterings, map_data
from geohex.outputs.web.scenery import Numbered, lettered_areas, mend, packed, plate_of

_CHANGES_KEPT = 20
_MEND_HEXES = 10
"""The side of the squares by which changed hexes are grouped."""
_MOST_MENDED = 1_500
_SCENIC = ["landscape", "vegetation", "ruggedness", "elev_ft", "elev_min_ft", "elev_max_ft"]
"""The columns of `hexes` that the ground's colours and symbols follow."""


class LiveMap:
    """A map's data and its latest changes, which `page/changes.js` applies as `update` does."""

    def __init__(self, chart: Chart, kept: Json | None = None) -> None:
        """Draw a chart, unless its data has been `kept`."""
        # No page can hold this version from an earlier opening of the atlas.
        self.version = time.time_ns() // 1000
        self._glyphs, self._changes = Numbered(), deque[Json](maxlen=_CHANGES_KEPT)
        for number, glyph in enumerate(kept["glyphs"] if kept else ()):
            self._glyphs[tuple(map(tuple, glyph))] = number
        self._draw(chart, kept)

    def _draw(self, chart: Chart, kept: Json | None = None) -> None:
        self.chart, self._plate = chart, cache(partial(plate_of, chart, TERRAIN))
        self.data = kept or map_data(self._plate(), TERRAIN, self._glyphs)
        self._shapes: dict[str, list[bytes]] = {}
        self._changes.clear()
        gc.freeze()  # Or each collection would go through the million lists of a large map.

    def get_ready(self) -> None:
        """Work out what only a change needs, before there is one."""
        self._plate()
        self._shapes = self._shapes or {
            name: shapely.to_wkb(x.shapes).tolist() for name, x in self.chart.layers.items()
        }

    def since(self, version: int) -> Json:
        """Return the `changes` after a version or, if they are not all kept, the whole `data`."""
        if not 0 <= (behind := self.version - version) <= len(self._changes):
            return {"version": self.version, "data": self.data}
        return {"version": self.version, "changes": [*self._changes][len(self._changes) - behind :]}

    def update(self, chart: Chart) -> None:
        self.version += 1
        old, data = self.chart, self.data
        before, after = (x.layers["hexes"].table for x in (old, chart))
        is_same_ground = (
            before["hex_id"].equals(after["hex_id"])
            and before.columns.equals(after.columns)
            and before["surface"].equals(after["surface"])
            and (old.crs, old.corner_m) == (chart.crs, chart.corner_m)
        )
        rows = np.flatnonzero(_differs(before, after, _SCENIC)) if is_same_ground else None
        if rows is None or len(rows) + sum(len(x["rows"]) for x in data["mends"]) > _MOST_MENDED:
            return self._draw(chart)

        self.get_ready()
        self.chart, plate = chart, replace(self._plate(), chart=chart)
        shapes = {
            name: new for name in chart.layers if (new := self._new_shapes(name, old)) is not None
        }
        drawn = layers(plate, self._glyphs)
        same = set() if "fringes" in shapes else _same_styles(old, chart, data["styles"])
        styles = data["styles"] | hex_styles(plate, TERRAIN, self._glyphs, skip=same)
        squares = (chart.centres[rows] // _MEND_HEXES) @ [1, 1j] if len(rows) else rows
        has_new_realms = _differs(before, after, ["realm"]).any() or "frontiers" in shapes
        listed = legends(plate, styles, drawn)
        areas = [name for name in data["scenery"]["capitals"] if name["layer"] == "areas"]
        change: Json = {
            "title": chart.atlas.record.title,
            "order": [*drawn],
            "shapes": shapes,
            "layers": {
                x: drawn[x]
                for x in drawn
                if x in shapes or _is_new(drawn[x], data["layers"].get(x))
            },
            "styles": {x: styles[x] for x in styles if _is_new(styles[x], data["styles"].get(x))},
            "legends": {x: listed[x] for x in listed if _is_new(listed[x], data["legends"].get(x))},
            "lettering": {
                name: letterings(plate, name)
                for name in drawn.keys() & chart.layers.keys()
                if name in shapes or not _is_same(old.layers[name], chart.layers[name])
            },
            "mends": [mend(chart, rows[squares == x], self._glyphs) for x in np.unique(squares)],
            "scenery": lettered_areas(plate, areas) if has_new_realms else {},
            "glyphs": [*self._glyphs][len(data["glyphs"]) :],
        }
        self._shapes = {name: self._shapes[name] for name in chart.layers}
        self._changes.append(change)
        lettering = data["lettering"] | change["lettering"]
        self.data = data | {
            "title": change["title"],
            "shapes": data["shapes"]
            | {
                name: [data["shapes"][name][x] if isinstance(x, int) else x for x in new]
                for name, new in shapes.items()
            },
            "layers": drawn,
            "styles": styles,
            "legends": listed,
            "lettering": {name: lettering[name] for name in plate.layers},
            "mends": data["mends"] + change["mends"],
            "scenery": data["scenery"] | change["scenery"],
            "glyphs": [*self._glyphs],
        }

    def _new_shapes(self, name: str, old: Chart) -> list[int | list[list[int]]] | None:
        """Return for each row its shape, or the row that had it before. None if all are the same."""
        was, layer = self._shapes.get(name, []), self.chart.layers[name]
        # A stored shape that was not read again is the same object, and is laid as it was.
        same = dict(zip(_sources(old.layers[name]), was, strict=False)) if was else {}
        now = [same.get(source, b"") for source in _sources(layer)] or [b""] * len(layer.shapes)
        unknown = [row for row, shape in enumerate(now) if not shape]
        for row, shape in zip(unknown, shapely.to_wkb(layer.shapes[unknown]), strict=True):
            now[row] = shape
        if was == now:
            return None
        self._shapes[name], known = now, {shape: row for row, shape in enumerate(was)}
        fresh = [row for row, shape in enumerate(now) if shape not in known]
        made = iter(packed(layer.shapes[fresh]))
        return [known[shape] if shape in known else next(made) for shape in now]


def _same_styles(old: Chart, new: Chart, names: Iterable[str]) -> set[str]:
    """Return the styles of the hexes that test no column in which anything has changed."""
    before, after = (chart.layers["hexes"].table for chart in (old, new))
    columns = after.columns.drop("geometry")
    changed = {c for c in columns if c not in before or not before[c].equals(after[c])}
    return {
        name
        for name in names
        if (style := new.hex_styles.get(name))
        and style == old.hex_styles.get(name)
        and changed.isdisjoint(style.columns)
    }


def _is_new(now: object, was: object) -> bool:
    """Data that was kept on disk has lists in place of tuples."""
    return now != was and to_json(now) != to_json(was)


def _sources(layer: ChartLayer) -> list[int]:
    return [*map(id, layer.table["geometry"].to_numpy())] if "geometry" in layer.table else []


def _differs(before: pd.DataFrame, after: pd.DataFrame, columns: list[str]) -> np.ndarray:
    was, now = (x.filter(columns).to_numpy(object, na_value=None) for x in (before, after))
    return (was != now).any(axis=1)


def _is_same(old: ChartLayer, new: ChartLayer) -> bool:
    was, now = (pd.DataFrame(x.table).drop(columns="geometry", errors="ignore") for x in (old, new))
    return was.equals(now)
