"""What the game master has marked as befalling the resources that feed a city."""

import numpy as np
import pandas as pd

from geohex.core.units import KM_PER_MILE, Texts
from geohex.errors import GeohexError
from geohex.geo.sphere import distance_km
from geohex.model.atlas import Atlas
from geohex.model.edits import located, positions
from geohex.model.rules.play import EconomyRules
from geohex.model.terms import RESOURCE_STATES
from geohex.play.session import Session


def resource_states(session: Session) -> dict[int, list[str]]:
    """Return `states_of` the resources in each hex, by its row, or nothing if none is marked."""
    states: dict[int, list[str]] = {}
    if len(session.atlas["my_resources"]):
        resources = located(session.atlas, "resources")
        marked = states_of(session.atlas, resources, session.rules.economy)
        for row, state in zip(session.rows_of(resources["hex_id"]).tolist(), marked, strict=True):
            states.setdefault(row, []).append(state)
    return states


def states_of(atlas: Atlas, worked: pd.DataFrame, rules: EconomyRules) -> Texts:
    """Return the state of each resource, as `my_resources` has it; "" for one that is not marked."""
    state = np.full(len(worked), "", object)
    if len(worked) and len(atlas["my_resources"]):
        mark_states(state, worked, located(atlas, "my_resources").dropna(subset="state"), rules)
    return state


def mark_states(
    state: Texts, worked: pd.DataFrame, marks: pd.DataFrame, rules: EconomyRules
) -> None:
    """Give each mark to the nearest resource within reach. A later mark overrules an earlier."""
    sites = positions(worked)
    for number, word, at in zip(marks["row"], marks["state"], positions(marks), strict=True):
        if word not in RESOURCE_STATES:
            raise GeohexError(
                f"my_resources row {number}: {word!r} is no state. "
                f"Use {', '.join(RESOURCE_STATES)}."
            )
        km = distance_km(sites, at)
        state[km <= min(km.min() + 1e-3, rules.mark_miles * KM_PER_MILE)] = (
            "sound" if word == "restored" else word
        )
