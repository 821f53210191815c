"""The columns and rows of a flat atlas, for programs that have a hex grid of their own."""

import numpy as np

from geohex.core.units import Ints
from geohex.errors import GeohexError
from geohex.outputs.cartography.chart import Chart

COLUMN_STEP = np.sqrt(3) / 2
"""From one column to the next, in hexes."""


def columns_and_half_rows(chart: Chart, program: str) -> tuple[Ints, Ints]:
    """Return how many columns each hex is from the left, and how many half hexes from the top."""
    if chart.atlas.record.grid["kind"] == "h3":
        raise GeohexError(
            f"{program} needs straight columns of equal hexes, and this atlas is on the H3 grid, "
            "whose cells turn and vary in size. Build it with `grid` flat."
        )
    steps = (chart.centres - chart.centres.min(axis=0)) / [COLUMN_STEP, 0.5]
    if abs(steps - steps.round()).max() > 0.01:
        raise GeohexError(
            f"{program} needs straight columns of flat-topped hexes, which this atlas does not "
            "have. Use geohex render for a picture of it."
        )
    columns, half_rows = steps.round().astype(int).T
    return columns, half_rows
