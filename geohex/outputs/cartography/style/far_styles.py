"""What a map shows beyond its hexes, and how."""

import numpy as np

from geohex.core.units import Floats
from geohex.model.record import Record
from geohex.model.terms import WATERS
from geohex.outputs.cartography.style import palette as p
from geohex.outputs.cartography.style import place_glyphs
from geohex.outputs.cartography.style.styles import AREA_NAMES
from geohex.outputs.cartography.style.vocabulary import (
    VEIL,
    Entry,
    Fill,
    Lettering,
    Mark,
    Pen,
    Style,
    where,
)

WIDEST_KM = 12_000
"""A wider frame stays bare."""
GREAT_RIVER_HEXES = 6
"""A river is shown from where it drains the area of so many hexes."""
LARGEST_FAR_RIVER = 6
FAR_AREAS = (*WATERS, "range", "desert", "plateau", "island")
"""The kinds of area that are named."""
FAR_SHORE = Pen(p.SHORE, 0.3)
FAR_TOWN = Mark(place_glyphs.FAR_TOWN, 2)
FAR_TOWN_NAME = Lettering("name", (), 7.5, "beside", 3, 0, p.FADED_INK, "italic")


def shows_surroundings(record: Record) -> bool:
    """A close-up has none, nor has a map of only what a party has seen."""
    return not (record.is_partial or record.is_close_up)


def far_river(size: int) -> Pen:
    """`size` is 1 for the least river, and grows by 1 as the area that it drains doubles."""
    return Pen(p.RIVER, min(0.3 + 0.16 * size, 1.5))


def standing_apart(xy: Floats, apart: float) -> list[int]:
    """Return the points that are over `apart` from every earlier one that is returned."""
    at, rows, free = xy @ [1, 1j], list[int](), np.ones(len(xy), bool)
    while free.any():
        rows.append(int(free.argmax()))
        free &= abs(at - at[rows[-1]]) > apart
    return rows


def _veiled(colour: str) -> str:
    return p.mixed(colour, p.PAPER, VEIL)


def _always(*paints: Fill | Pen | Mark) -> tuple[Entry, ...]:
    return (Entry("", (), paints),)


def _veiled_pen(pen: Pen) -> Pen:
    return pen._replace(colour=_veiled(pen.colour))


FAR_STYLES = {
    "far_rivers": Style(
        tuple(
            Entry("", where(kind=str(size)), (_veiled_pen(far_river(size)),))
            for size in range(1, LARGEST_FAR_RIVER + 1)
        )
    ),
    "far_sea": Style(_always(Fill(_veiled(p.SEA)), _veiled_pen(FAR_SHORE))),
    "far_lakes": Style(_always(Fill(_veiled(p.LAKE)), _veiled_pen(FAR_SHORE))),
    "far_paper": Style(_always(Fill(p.PAPER))),
    "far_blank": Style(_always(Pen(p.INK, 0.1, opacity=0))),
    "far_towns": Style(_always(FAR_TOWN), (FAR_TOWN_NAME,)),
    # QGIS letters only what it draws, hence a clear pen.
    "far_names": Style(_always(Pen(p.INK, 0.1, opacity=0)), AREA_NAMES),
}
"""For QGIS, which lays no veil over them."""
FAR_INK = {
    "far_rivers": Style(_always(Pen(p.BLACK, 0.25))),
    "far_blank": Style(_always(Fill(p.WHITE))),
}
"""Those that are not simply the same in black."""
