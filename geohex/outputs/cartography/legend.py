"""The one legend, which print, QGIS and the web each lay out in their own way."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from geohex.outputs.cartography.style import INK, TERRAIN, Emblem, Entry
from geohex.outputs.cartography.style.styles import MAP_LAYERS

Legend = dict[str, list[tuple[str, Entry]]]
"""Under each heading its rows: a layer, and an entry of that layer's style."""


def legend_of(drawn: Mapping[str, Iterable[Entry]], style: str) -> Legend:
    """Return a row for each entry that is drawn. `drawn` has the layers from back to front.

    What two layers draw alike, such as a lake, is listed once. A keyed style's key comes first.
    """
    rows, listed = defaultdict(list), set()
    for layer, entries in drawn.items():
        heading = MAP_LAYERS[layer].legend or MAP_LAYERS[layer].title
        if layer in ("hexes", "fringes") and style not in (TERRAIN, INK):
            heading = style
        for entry in entries:
            if (look := (entry.label, entry.paints[0])) not in listed:
                listed.add(look)
                rows["Terrain" if isinstance(look[1], Emblem) else heading].append((layer, entry))
    first = [style] * (style != TERRAIN) + [MAP_LAYERS["settlements"].title]
    return {heading: rows[heading] for heading in (*first, *reversed(rows)) if heading in rows}
