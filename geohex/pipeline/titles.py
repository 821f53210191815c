"""What a map is called: the user's title, or one that follows the map as it changes."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from geohex.geo.grids.grid import hex_area_km2
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.terms import CTV_KINDS
from geohex.model.years import year_name
from geohex.pipeline.plan import Plan

if TYPE_CHECKING:
    from geohex.pipeline.inputs import Inputs
    from geohex.pipeline.layers.assemble import Survey

_WORLD_KM2 = 400e6
_MOST_NAMES = 4


def title_of_map(plan: Plan, atlas: Atlas, secret: Collection[str]) -> str:
    """Return the title. Ours names the map's regions or else its largest town, and the year.

    A region whose name is `secret` is not named.
    """
    options = plan.options
    if options.title:
        return options.title
    names = [
        "" if name in secret or _is_round_a_lost_town(name, plan, atlas) else name
        for name in plan.region_names
    ]
    title = _listed(names) if any(names) else _after_largest_town(plan, atlas)
    return f"{title} in {year_name(options.year)}" if options.year else title


def _listed(names: list[str]) -> str:
    """Return "A, B and C", or "A, B and beyond" if some ground is not named."""
    shown = [name for name in names if name][:_MOST_NAMES]
    *first, last = shown if shown == names else [*shown, "beyond"]
    return f"{', '.join(first)} and {last}" if first else last


def secret_names(region_names: list[str], survey: "Survey", inputs: "Inputs") -> dict[str, bool]:
    """Tell, of each name that holds a real town's, whether the user has renamed or hidden that."""
    grid, real, listed = survey.land.grid, inputs.world.places, " ".join(region_names)
    named = real.where(np.array([town in listed for town in real.name], bool))
    hexes = grid.locate(named.at)
    secret: dict[str, bool] = {}
    for town, here in zip(named.name[hexes >= 0], hexes[hexes >= 0], strict=True):
        is_edited = (inputs.edits.towns["key"] == grid.keys[here]).any()
        is_gone = bool(is_edited) and town not in survey.people.towns.name
        for name in region_names:
            if re.search(rf"\b{re.escape(town)}\b", name):
                secret[name] = secret.get(name, False) or is_gone
    return secret


def _is_round_a_lost_town(name: str, plan: Plan, atlas: Atlas) -> bool:
    """Tell whether a circle is named after a town, on a map that has none of the real ones."""
    _, is_circle, centre = name.partition(" miles around ")
    has_real_towns = atlas.record.is_earth and (
        not plan.options.places or plan.options.keep_real_places
    )
    if not is_circle or has_real_towns or not centre[:1].isalpha():
        return False
    return not select(atlas, "settlements", ["name"])["name"].isin([centre]).any()


def _after_largest_town(plan: Plan, atlas: Atlas) -> str:
    if len(plan.keys) * hex_area_km2(plan.tiling) > _WORLD_KM2:
        return "The World"
    towns = select(
        atlas, "settlements", ["name", "population", "evidence"], among=("kind", CTV_KINDS)
    )
    is_real = towns["evidence"].isin(["recorded", "yours"])
    if plan.options.year is not None and is_real.any():
        towns = towns[is_real]
    largest = towns.sort_values(["population", "name"], ascending=[False, True])["name"]
    return f"The lands of {largest.iloc[0]}" if len(towns) else "The wilds"
