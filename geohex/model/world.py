"""What the stages are given: the world round one grid, be it Earth or another."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
import pandas as pd
import shapely

from geohex.core.units import Bools, Floats, Ints, Shapes, Texts
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.raster import Raster
from geohex.model.climate import ClimateMap

FARMED_STEP = 16
"""A cover pixel is an index into `VEGETATIONS`, plus this for each half of it that is farmed."""


@dataclass(frozen=True)
class Lakes:
    """Lakes as polygons in the grid's CRS, with their measured surface."""

    shapes: Shapes
    name: Texts
    level_m: Floats
    is_seasonal: Bools
    surface_m: Floats | None = None
    """In a close-up, where `level_m` is the rule's."""

    @property
    def true_level_m(self) -> Floats:
        return self.level_m if self.surface_m is None else self.surface_m

    def overlaid(self, others: "Lakes") -> "Lakes":
        """Return these lakes and `others`, which take the place of any that they overlap."""
        stays = np.ones(len(self.shapes), bool)
        stays[shapely.STRtree(self.shapes).query(others.shapes, "intersects")[1]] = False
        return Lakes(
            np.append(self.shapes[stays], others.shapes),
            np.append(self.name[stays], others.name),
            np.append(self.level_m[stays], others.level_m),
            np.append(self.is_seasonal[stays], others.is_seasonal),
        )


@dataclass(frozen=True)
class Places:
    """Named points."""

    at: Floats
    name: Texts
    population: Floats
    """Today's for a real place; as given, or NaN, for one of the user's."""
    isolation_km: Floats
    """How far it is to a larger place that overshadows it."""
    kind: Texts

    @classmethod
    def none(cls) -> Self:
        texts = np.empty(0, object)
        return cls(np.empty((0, 3)), texts, np.empty(0), np.empty(0), texts)

    def __len__(self) -> int:
        return len(self.at)

    def where(self, keep: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[keep] for field in fields(self)))

    def joined(self, other: Self) -> Self:
        pairs = ((getattr(self, f.name), getattr(other, f.name)) for f in fields(self))
        return type(self)(*map(np.concatenate, pairs))


@dataclass(frozen=True)
class Features:
    """Named peaks, capes, ranges, seas and the like."""

    at: Floats
    name: Texts
    kind: Texts
    elev_m: Floats
    """NaN if it has no one height."""
    shape: Shapes
    """An area's outline in degrees; None for a point."""

    @classmethod
    def none(cls) -> Self:
        texts = np.empty(0, object)
        return cls(np.empty((0, 3)), texts, texts, np.empty(0), texts)

    def where(self, keep: Any) -> Self:
        return type(self)(*(values[keep] for values in vars(self).values()))

    def joined(self, other: Self) -> Self:
        return type(self)(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )


@dataclass(frozen=True)
class Falls:
    """Falls and cataracts that are known to stop or hinder boats."""

    at: Floats
    name: Texts
    rivers: list[tuple[str, ...]]
    """The names that the river of each may have."""
    rapids: Ints
    """Indexes into `RAPIDS`. A hazard that laden boats passed counts as none."""

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty((0, 3)), np.empty(0, object), [], np.empty(0, np.intp))


@dataclass(frozen=True)
class RiverPorts:
    """Towns that boats are known to have reached by river."""

    at: Floats
    name: Texts
    craft: Ints
    """Indexes into `NAVIGATIONS`."""

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty((0, 3)), np.empty(0, object), np.empty(0, np.intp))


@dataclass(frozen=True)
class SpotHeights:
    """The measured height of the ground at towns."""

    at: Floats
    height_m: Floats

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty((0, 3)), np.empty(0))


@dataclass(frozen=True)
class Ways:
    """Recorded roads and the tracks over passes, as chains of stages."""

    at: Floats
    way: Ints
    """The way of each stage. They are in order."""
    pass_name: Texts
    """For each stage that is a pass."""
    name: Texts
    """For each way. A track has none."""
    rank: Ints
    """For each way, an index into `ROAD_RANKS`."""

    @classmethod
    def none(cls) -> Self:
        texts, numbers = np.empty(0, object), np.empty(0, np.intp)
        return cls(np.empty((0, 3)), numbers, texts, texts, numbers)


@dataclass(frozen=True)
class Past:
    """The people of a chosen year. The last three arrays run over the hexes."""

    year: int
    recorded: pd.DataFrame
    """`name`, `name_today`, `lon`, `lat`, `population_today` and `population`, which is 0 out of its time."""
    not_yet: Floats
    """The positions of today's places that were founded later."""
    old_names: pd.DataFrame
    """`name_today`, `lon`, `lat` and the `name` of the year, or "", of some lesser places. A name
    that `is_dated` stands even where `has_names` is false."""
    modern_words: list[tuple[str, bool]]
    """Patterns that mark a name as modern, and whether it is old once the match is cut off."""
    cover_today: Raster
    """Its fields show what land can be farmed."""
    bridges: Features
    """The recorded ones that stood, each at its town."""
    per_km2: Floats
    """People on each km² of the land that can be farmed. 0 where nobody had come."""
    has_names: Bools
    """Its lesser places already had today's names."""
    has_roads: Bools


@dataclass(frozen=True, kw_only=True)
class Coasts:
    """Where the land ends."""

    land: Shapes
    """Polygons in the grid's CRS, with their lakes not cut out."""
    lakes: Lakes
    sea_level_m: float = 0.0
    is_known: Bools | None = None
    """Off Earth, the hexes that the DEM reaches. On Earth, None."""


@dataclass(frozen=True, kw_only=True)
class World(Coasts):
    """The coasts, waters, heights, cover and real places in a grid's window."""

    heights_m: Raster
    """The height of the land; over water, of the nearest land."""
    cover: Raster
    natural_cover: Raster
    """What would grow if nobody farmed or drained."""
    climate: ClimateMap
    rivers: RiverNetwork
    places: Places
    features: Features = dataclasses.field(default_factory=Features.none)
    falls: Falls = dataclasses.field(default_factory=Falls.none)
    river_ports: RiverPorts = dataclasses.field(default_factory=RiverPorts.none)
    spot_heights: SpotHeights = dataclasses.field(default_factory=SpotHeights.none)
    past: Past | None = None
    redrawn: Callable[[RiverNetwork], RiverNetwork] = lambda rivers: rivers
    """Gives another network the user's own coast and rivers, which `rivers` already has."""

    def ground_at(self, lon: Floats, lat: Floats) -> tuple[Ints, Floats]:
        """Return the index into `VEGETATIONS` and the height in metres at each position."""
        return self.cover.nearest(lon, lat) % FARMED_STEP, self.heights_m.nearest(lon, lat)
