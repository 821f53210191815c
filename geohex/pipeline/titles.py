"""What a map is called: the user's title, or one that follows the map as it changes."""

import re
from typing import TYPE_CHECKING

import numpy as np

from geohex.model.years import year_name
from geohex.pipeline.plan import Plan

if TYPE_CHECKING:
    from geohex.pipeline.inputs import Inputs
    from geohex.pipeline.layers.assemble import Survey

_WORLD_KM2 = 400e6
_MOST_NAMES = 4


def title_of_map(plan: Plan, survey: "Survey", inputs: "Inputs") -> str:
    """Return the title. Ours names the map's regions or else its largest town, and the year."""
    options = plan.options
    if options.title:
        return options.title
    names = ["" if _gives_away(name, survey, inputs) else name for name in plan.region_names]
    title = _listed(names) if any(names) else _after_largest_town(survey)
    return f"{title} in {year_name(options.year)}" if options.year else title


def _listed(names: list[str]) -> str:
    """Return "A, B and C", or "A, B and beyond" if some ground is not named."""
    shown = [name for name in names if name][:_MOST_NAMES]
    *first, last = shown if shown == names else [*shown, "beyond"]
    return f"{', '.join(first)} and {last}" if first else last


def _gives_away(name: str, survey: "Survey", inputs: "Inputs") -> bool:
    """Tell whether a region's name holds that of a real town which the user has renamed or hidden."""
    grid, real, edits = survey.land.grid, inputs.world.places, inputs.edits.towns
    _, is_circle, centre = name.partition(" miles around ")
    if is_circle and not len(inputs.towns.real) and centre[:1].isalpha():
        return centre not in survey.people.towns.name
    if not len(edits):
        return False
    hexes = grid.locate(real.at)
    is_edited = (hexes >= 0) & np.isin(grid.keys[hexes], edits["key"])
    gone = set(real.name[is_edited]) - set(survey.people.towns.name)
    return any(re.search(rf"\b{re.escape(town)}\b", name) for town in gone)


def _after_largest_town(survey: "Survey") -> str:
    grid = survey.land.grid
    if grid.inside.sum() * grid.hex_km2 > _WORLD_KM2:
        return "The World"
    towns = survey.people.towns.where(grid.inside[survey.people.towns.hex])
    return f"The lands of {towns.name[towns.population.argmax()]}" if len(towns) else "The wilds"
