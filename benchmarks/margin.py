"""How wide a margin a map needs: the rows that differ from those of a margin of 30 hexes.

    python benchmarks/margin.py

Exits 1 if any differs at the margin that geohex uses. A map is the same as a piece of a larger one,
and an edit reaches no further than the margin, only while that holds.
"""

import sys
from collections import Counter
from typing import Any
from unittest.mock import patch

import shapely

import geohex
from geohex.pipeline import piece

LANDS: dict[str, dict[str, Any]] = {
    "Rhineland": {"bbox": (4, 48, 12, 52)},
    "India, 1300": {"bbox": (72, 22, 84, 28), "year": 1300},
    "Kazakh steppe": {"bbox": (60, 50, 80, 58)},
    "Sahara": {"bbox": (-4, 24, 12, 34)},
    "Australia": {"bbox": (135, -34, 150, -22)},
    "Himalaya": {"bbox": (70, 30, 86, 38)},
    "Andes, 1500": {"bbox": (-76, -24, -62, -12), "year": 1500},
    "Alps, 6 miles": {"bbox": (7, 45, 11, 47.5), "hex_miles": 6},
    "Plains, 45 miles": {"bbox": (-115, 30, -85, 48), "hex_miles": 45},
    "Yunnan, H3": {"bbox": (96, 20, 112, 32), "grid": "h3"},
    "Congo, invented towns": {"bbox": (20, -12, 34, 0), "places": "generate"},
    "Balkans, invented realms": {"bbox": (15, 40, 28, 47), "realms": "generate"},
}
NARROWER = (6, 8, 10)


def rows_of(options: dict[str, Any], margin: int | None) -> Counter[tuple]:
    usual = piece.margin_hexes
    with patch.object(piece, "margin_hexes", lambda *rules: margin or usual(*rules)):
        atlas = geohex.build(**options)
    return Counter(
        (name, *(shapely.to_wkb(v) if isinstance(v, shapely.Geometry) else v for v in row))
        for name, table in atlas.layers.items()
        for row in table.to_numpy(object, na_value=None)
    )


if __name__ == "__main__":
    print(f"{'':26}{'rows':>7}", *(f"{margin:>5}" for margin in (*NARROWER, "ours")))
    wrong = 0
    for land, options in LANDS.items():
        true = rows_of(options, 30)
        counts = [(true - rows_of(options, margin)).total() for margin in (*NARROWER, None)]
        print(f"{land:26}{true.total():7,}", *(f"{count:5}" for count in counts), flush=True)
        wrong += counts[-1]
    sys.exit(wrong > 0)
