"""Harbours: the post's rule by the height of the shore, and the evidence that overrules it."""

import numpy as np

from geohex.core.units import Bools, Ints, Texts
from geohex.model.rules.model import ShoreRules
from geohex.model.terms import HARBOURS, SHELTERS
from geohex.stages.water.coast_access import GOOD, MODERATE, SEASHORE, SEASONAL, Shores

GOOD_HARBOUR, POOR_HARBOUR, NO_HARBOUR = range(len(HARBOURS))
SHELTERED, PARTIAL, OPEN = range(len(SHELTERS))

Overruling = tuple[Ints, Texts | str]
"""A harbour for each hex, or -1 where it has nothing to say, and its name in `harbour_evidence`."""


def grade_harbours(shores: Shores, has_ctv: Bools, has_city: Bools) -> Ints:
    """Return indexes into `HARBOURS`, by the post's rule. A lake that dries up has none."""
    access = shores.access
    return np.select(
        [
            access < 0,
            shores.kind == SEASONAL,
            (access <= GOOD) | has_city,
            (access == MODERATE) | has_ctv,
        ],
        [-1, NO_HARBOUR, GOOD_HARBOUR, POOR_HARBOUR],
        NO_HARBOUR,
    )


def coast_evidence(
    harbour: Ints, shores: Shores, river_points: Ints, has_city: Bools, rules: ShoreRules
) -> list[Overruling]:
    """Return what the shape of the coast says of the post's harbours, the weakest evidence first."""
    is_sea = shores.kind == SEASHORE
    is_beach = is_sea & (shores.shelter == OPEN) & (harbour == GOOD_HARBOUR) & ~has_city
    return [
        (np.where(is_beach, POOR_HARBOUR, -1), "open shore"),
        (np.where(is_sea & (river_points >= rules.estuary_points), GOOD_HARBOUR, -1), "estuary"),
        (np.where(is_sea & (shores.shelter == SHELTERED), GOOD_HARBOUR, -1), "shelter"),
    ]


def overruled(harbour: Ints, evidence: list[Overruling]) -> tuple[Ints, Texts]:
    """Return the harbours, and what changed each. Later evidence comes before earlier."""
    graded, cause = harbour, np.full(len(harbour), None)
    for said, name in evidence:
        graded, cause = np.where(said >= 0, said, graded), np.where(said >= 0, name, cause)
    return graded, np.where(graded != harbour, cause, np.array(None))
