"""Realms: who holds each position."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from geohex.core.arrays import lookup
from geohex.core.units import Floats, Ints, Shapes, Texts
from geohex.model.edits import ticked


class Realm(NamedTuple):
    name: str
    capital: str | None
    overlord: str | None
    evidence: str
    former: str | None = None
    """Its name before the user renamed it, by which the record and the dice know it."""


def renamed_realms(realms: pd.DataFrame) -> dict[str, str | None]:
    """Return each renamed realm's name by its former one, unless another realm now has that."""
    pairs = realms.reindex(columns=["former", "name"]).dropna().to_numpy(object)
    taken = set(realms["name"])
    return {old: new for old, new in pairs if old not in taken}


class Lands(NamedTuple):
    """A realm's shapes, in degrees."""

    name: str
    own: shapely.Geometry
    with_vassals: shapely.Geometry


@dataclass(frozen=True)
class Holdings:
    realms: list[Realm]
    holder: Ints
    """For each position or hex, an index into `realms`, or -1 where there is no state."""

    @classmethod
    def none(cls, size: int) -> "Holdings":
        return cls([], np.full(size, -1))

    @classmethod
    def of(cls, claims: list[Realm | None], claim: Ints) -> "Holdings":
        """Return the holdings where each position has one claim, or -1. Namesakes are one realm."""
        realms: dict[str, Realm] = {}
        for realm in filter(None, claims):
            first = realms.setdefault(realm.name, realm)
            realms[realm.name] = first._replace(
                capital=first.capital or realm.capital,
                overlord=first.overlord or realm.overlord,
                former=first.former or realm.former,
            )
        number = {name: index for index, name in enumerate(realms)}
        holders = np.array([number[realm.name] if realm else -1 for realm in claims], np.intp)
        return cls(list(realms.values()), lookup(holders, claim, -1))

    @property
    def names(self) -> Texts:
        return lookup(np.array([realm.name for realm in self.realms], object), self.holder, None)

    def lieges(self) -> list[str]:
        """Return for each realm the highest lord above it, or else its own name."""
        above = {realm.name: realm.overlord for realm in self.realms}
        lieges = []
        for realm in self.realms:
            chain = [realm.name]
            while (lord := above.get(chain[-1])) and lord not in chain:
                chain.append(lord)
            lieges.append(chain[-1])
        return lieges


RealmMap = Callable[[Floats, Floats, Floats], Holdings]
"""Takes longitudes, latitudes, and how many degrees each may lie off a roughly drawn coast."""


@dataclass(frozen=True)
class DrawnRealms:
    """Polygons in degrees, each with its realm, or None for land with no state."""

    shapes: Shapes
    claims: list[Realm | None]
    sizes: Floats | None = None
    """What decides between shapes that overlap, if not their areas."""

    @classmethod
    def from_table(cls, shapes: Shapes, table: pd.DataFrame) -> "DrawnRealms":
        """Take each shape's `name`, `capital`, `overlord` and `former` from its row."""
        texts = table.reindex(columns=["name", "capital", "overlord", "former"])
        texts = texts.astype("string").fillna("")
        rows = ([text.strip() or None for text in row] for row in texts.to_numpy())
        was_generated = ticked(table.reindex(columns=["was_generated"])["was_generated"])
        evidences = np.where(was_generated, "invented", "yours").tolist()
        return cls(
            shapes,
            [
                Realm(name, capital, None if lord == name else lord, evidence, was)
                if name
                else None
                for (name, capital, lord, was), evidence in zip(rows, evidences, strict=True)
            ],
        )

    def _sizes(self) -> Floats:
        return shapely.area(self.shapes) if self.sizes is None else self.sizes

    def covering(self, lon: Floats, lat: Floats) -> Ints:
        """Return the shape at each position, or -1. Of several, the smallest."""
        order = np.argsort(-self._sizes(), kind="stable")
        tree, found = shapely.STRtree(shapely.points(lon, lat)), np.full(len(lon), -1)
        shape, point = tree.query(self.shapes[order], "intersects")
        np.maximum.at(found, point, shape)
        return lookup(order, found, -1)

    def at(self, lon: Floats, lat: Floats, reach_deg: Floats) -> Holdings:
        """A `RealmMap`."""
        found = self.covering(lon, lat)
        adrift = np.flatnonzero((found < 0) & (reach_deg > 0))
        if len(adrift) and len(self.shapes):
            points = shapely.points(lon[adrift], lat[adrift])
            (point, shape), gap = shapely.STRtree(self.shapes).query_nearest(
                points, reach_deg.max(), return_distance=True
            )
            order = np.argsort(-self._sizes()[shape], kind="stable")
            order = order[(gap <= reach_deg[adrift[point]])[order]]
            found[adrift[point[order]]] = shape[order]
        return Holdings.of(self.claims, found)
