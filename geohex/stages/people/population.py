"""How many people live in each hex: its townsfolk, and the country folk that its land bears."""

import numpy as np

from geohex.core.units import Floats, Ints
from geohex.geo.sphere import to_lonlat
from geohex.model.rules import Rules
from geohex.model.terms import HABITATIONS, RESOURCES, VEGETATIONS
from geohex.model.world import FARMED_STEP, Past
from geohex.stages.land.lattice import Lattice
from geohex.stages.land.result import Land
from geohex.stages.people.result import People
from geohex.stages.people.towns import two_figures


def count_people(
    land: Land, lattice: Lattice, past: Past | None, people: People, rules: Rules
) -> Floats:
    """Return all who live in each hex.

    The country folk are never fewer than those of its hamlets and those who work its resources.
    """
    how, size = rules.population, len(land.grid)
    km2 = land.grid.hex_km2 * land.surface.land_fraction
    per_km2 = past.per_km2 if past else how.usual_per_km2
    country = per_km2 * km2 * _farmable_share(lattice, past, rules) * how.country_share
    is_wild = people.countryside.habitation == HABITATIONS.index("wilderness")
    country = np.where(is_wild, np.minimum(country, how.wild_per_km2 * km2), country)
    country = np.where(np.isin(land.cover.type, (1, 2)) & (country >= 1), two_figures(country), 0)

    def total(hexes: Ints, counts: Floats) -> Floats:
        return np.bincount(hexes, counts, size).astype(float)

    hamlets, worked = people.countryside.hamlets, people.resources
    workers = np.array([rules.economy.people[kind] for kind in RESOURCES], float)
    listed = total(worked.hex, workers[worked.kind]) + total(
        hamlets["hex"].to_numpy(np.intp), hamlets["population"].to_numpy(float)
    )
    return total(people.towns.hex, people.towns.population) + np.maximum(country, listed)


def _farmable_share(lattice: Lattice, past: Past | None, rules: Rules) -> Floats:
    """Return the share of each hex's land that can be farmed: today's fields, and part of the rest."""
    cover = past.cover_today.nearest(*to_lonlat(lattice.at)) if past else lattice.cover
    farmed = cover // FARMED_STEP / 2
    wild = np.array([rules.population.farmable[name] for name in VEGETATIONS])
    return lattice.spread(lattice.mean(farmed + (1 - farmed) * wild[lattice.natural_cover]), 0.0)
