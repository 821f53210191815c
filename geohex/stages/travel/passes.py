"""Known passes. The heights are too coarse to show them, so roads are told where they are."""

from dataclasses import replace

import numpy as np

from geohex.core.arrays import lookup
from geohex.geo.grids.grid import Grid
from geohex.model.rules.model import RoadRules
from geohex.model.world import Features
from geohex.stages.travel.borders import Borders


def favouring_passes(grid: Grid, borders: Borders, features: Features, rules: RoadRules) -> Borders:
    """Return the borders, with a road cheaper over every side of a hex that holds a named pass."""
    has_pass = np.isin(np.arange(len(grid)), grid.locate(features.at[features.kind == "pass"]))
    by_pass = has_pass[:, None] | lookup(has_pass, grid.neighbours, False)
    return replace(
        borders, cost_miles=borders.cost_miles * np.where(by_pass, rules.pass_discount, 1)
    )
