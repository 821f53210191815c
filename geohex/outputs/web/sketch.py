"""A rough picture of a large map, to look at and move about while the real one is being drawn."""

from dataclasses import replace

import numpy as np
import shapely
from PIL import Image, ImageDraw

from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.layers import Layers
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.cartography.drawing.ground import terrain_tints
from geohex.outputs.cartography.style import TERRAIN, palette
from geohex.outputs.cartography.style.styles import STYLES
from geohex.outputs.web.map_data import THEME
from geohex.outputs.web.pages import data_url
from geohex.outputs.web.scenery import STEPS_PER_HEX, Json

_LONGER_SIDE_PX = 1400


def sketch_data(atlas: Atlas) -> Json:
    """Return the `MapData` of `map/types.js` with nothing but the colours of the hexes."""
    columns = sorted({"lon", "lat", "elev_ft", "geometry", *STYLES["hexes"].columns})
    chart = chart_of(replace(atlas, layers=Layers({"hexes": select(atlas, "hexes", columns)})))
    (table, cells), scale = chart.layers["hexes"], _LONGER_SIDE_PX / max(chart.size)
    picture = Image.new("RGB", [round(side * scale) for side in chart.size], palette.PAPER)
    parts, rows = shapely.get_parts(cells, return_index=True)
    xy, ends = (
        (shapely.get_coordinates(parts) * scale).ravel().tolist(),
        shapely.get_num_coordinates(parts).cumsum() * 2,
    )
    pen, colours = ImageDraw.Draw(picture), terrain_tints(table).T.astype(int)[rows].tolist()
    for start, end, colour in zip(
        np.append(0, ends).tolist(), ends.tolist(), colours, strict=False
    ):
        pen.polygon(xy[start:end], tuple(colour))
    box = (0, 0, *chart.size)
    ground = {"url": data_url(picture, "jpeg", quality=85), "box": box}
    return {
        "size": chart.size,
        "steps": STEPS_PER_HEX,
        "hexMiles": atlas.record.hex_miles,
        "theme": THEME | {"paper": palette.PAPER},
        "scenery": {"frame": box, "ground": [ground], "borders": [], "symbols": [], "capitals": []},
        "hexes": {"labels": [], "centres": []},
        "style": TERRAIN,
        "styles": {TERRAIN: {"hexes": []}},
        "mends": [],
        "outline": [],
        "shapes": {},
        "layers": {},
        "lettering": {},
    }
