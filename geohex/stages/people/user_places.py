"""Applying the user's edits to the towns and hamlets that the rules made."""

from dataclasses import replace

import numpy as np
import pandas as pd
import shapely

from geohex.core.arrays import find, lookup
from geohex.core.units import Bools, Floats
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import points_at
from geohex.geo.sphere import LONLAT, distance_km, project, to_vectors
from geohex.model.edits import HAMLET_REACH_HEXES, Edits, InOpenWaterError, positions
from geohex.model.rules.model import TownRules
from geohex.model.seen import Seen
from geohex.model.world import Places, World
from geohex.stages.land.surface import Surface
from geohex.stages.people.towns import Towns, given_towns, kind_by_population

_ASHORE_KM = 8
_SAME_SPOT_KM = 1e-4
_FACTS = ["name", "kind", "population"]


def places_from(rows: pd.DataFrame) -> Places:
    """Return the user's table as places."""
    name, kind = (
        rows[column].to_numpy(object, na_value=None) if len(rows) else np.empty(0, object)
        for column in ("name", "kind")
    )
    return Places(
        positions(rows), name, rows["population"].to_numpy(float), np.full(len(rows), np.inf), kind
    )


def put_ashore(grid: Grid, world: World, rows: pd.DataFrame, source: str | None) -> pd.DataFrame:
    """Move places that lie just off the simplified shore onto it, and refuse any further out.

    With no `source` to blame, those are left out.
    """
    at, crs = positions(rows), grid.tiling.crs
    hexes = grid.locate(at)
    rows, at, hexes = rows[hexes >= 0].copy(), at[hexes >= 0], hexes[hexes >= 0]
    points = points_at(at, crs)
    lakes = world.lakes.shapes[~world.lakes.is_seasonal]
    dry = np.zeros(len(rows), bool)
    for shapes, is_dry in ((world.land, True), (lakes, False)):
        if len(shapes) and len(points):
            dry[shapely.STRtree(points).query(shapes, "contains")[1]] = is_dry
    per_km = 1 / 111 if crs == LONLAT else 1000
    keep = np.ones(len(rows), bool)
    for index in np.flatnonzero(~dry):
        near = points[index].buffer(_ASHORE_KM * per_km)
        land = shapely.union_all(shapely.intersection(world.land, near))
        land = land.difference(shapely.union_all(shapely.intersection(lakes, near))).buffer(
            -0.2 * per_km
        )
        if not land.is_empty:
            x, y = shapely.get_coordinates(shapely.shortest_line(land, points[index]))[:1].T
            lon, lat = project(x, y, crs, LONLAT)
            rows.iloc[index, [rows.columns.get_loc("lon"), rows.columns.get_loc("lat")]] = [
                lon[0],
                lat[0],
            ]
        elif source and grid.inside[hexes[index]]:
            row = rows.iloc[index]
            name = row["name"] if isinstance(row["name"], str) else "the place"
            error = InOpenWaterError(
                f"{source} row {row['row']}: {name} ({row['lat']:.3f},{row['lon']:.3f}) lies in open "
                "water. Move it onto land, and check that latitude and longitude are not swapped."
            )
            error.row = source, int(row["row"])
            raise error
        else:
            keep[index] = False
    return rows[keep]


def with_seen_towns(grid: Grid, is_land: Bools, towns: Towns, seen: Seen) -> Towns:
    """Return the towns, with each seen hex holding the one that it had, or none."""
    keys = np.setdiff1d(seen.keys, seen.released)
    rows = seen.towns[seen.towns["key"].isin(keys)]
    hexes = find(grid.keys, rows["key"].to_numpy())
    old = Towns.from_rows(hexes, rows).where(lookup(is_land, hexes, False))
    # A stored position is rounded. Where the town would stand anyway, the exact one keeps its roads.
    exact = np.vstack([towns.at, np.zeros(3)])[find(towns.hex, old.hex)]
    is_same = distance_km(exact, old.at) < _SAME_SPOT_KM
    old = replace(old, at=np.where(is_same[:, None], exact, old.at))
    return towns.where(~np.isin(grid.keys[towns.hex], keys)).under(old)


def amend_towns(
    grid: Grid, surface: Surface, towns: Towns, rows: pd.DataFrame, rules: TownRules
) -> Towns:
    """Apply the rows in order. Each removes, changes or founds the CTV of the hex that it lies in."""
    for index in range(len(rows)):
        row = rows.iloc[index : index + 1]
        place = places_from(row)
        is_here = towns.hex == grid.locate(place.at)[0]
        if row["remove"].iloc[0]:
            towns = towns.where(~is_here)
            continue
        new, old = given_towns(grid, surface.is_land, place, rules), towns.where(is_here)
        if len(old) and len(new):
            population = old.population if np.isnan(place.population[0]) else new.population
            by_size = (
                old.kind if np.isnan(place.population[0]) else kind_by_population(population, rules)
            )
            name = new.name if new.name[0] else old.name
            new = replace(
                old,
                at=new.at if distance_km(new.at, old.at)[0] < _SAME_SPOT_KM else old.at,
                name=name,
                evidence=new.evidence if row[_FACTS].notna().any(axis=None) else old.evidence,
                population=population,
                kind=new.kind if place.kind[0] else by_size,
            )
        towns = towns.under(new)
    return towns


def amend_hamlets(
    grid: Grid, hamlets: pd.DataFrame, edits: Edits, seen: Seen
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the hamlets with the seen ones restored and the edits made, and those to add."""
    pinned, rolled = seen.hamlets, hamlets
    hamlets = hamlets[~np.isin(grid.keys[hamlets["hex"].to_numpy()], seen.keys)]
    if len(pinned) and len(seen.released):
        # A hamlet that the user made goes with its row. One that they only changed is rolled again.
        apart_km = distance_km(positions(pinned)[:, None], positions(edits.hamlets))
        is_gone = pinned["key"].isin(seen.released) & pinned["evidence"].isin(["yours"])
        is_gone &= apart_km.min(axis=1, initial=np.inf) > HAMLET_REACH_HEXES * grid.tiling.hex_km
        apart_km = distance_km(positions(rolled)[:, None], positions(pinned[is_gone]))
        hamlets = pd.concat([hamlets, rolled[apart_km.min(axis=1, initial=np.inf) < 1e-3]])
        pinned = pinned[~is_gone]
    if len(pinned):
        pinned = pinned.assign(
            hex=find(grid.keys, pinned["key"].to_numpy()), number=pinned.groupby("key").cumcount()
        )
        hamlets = pd.concat([hamlets, pinned[pinned["hex"] >= 0].filter(list(hamlets))])
    hamlets = hamlets.reset_index(drop=True)

    removals = edits.towns[edits.towns["remove"].astype(bool) & edits.towns["kind"].isna()]
    rows = pd.concat([removals, edits.hamlets]) if len(removals) else edits.hamlets
    is_new = np.zeros(len(rows), bool)
    for index, row in enumerate(rows.to_dict("records")):
        gap_km = _gaps_km(hamlets, row["lon"], row["lat"])
        if gap_km.min(initial=np.inf) > HAMLET_REACH_HEXES * grid.tiling.hex_km:
            is_new[index] = not row["remove"]
        elif row["remove"]:
            hamlets = hamlets.drop(hamlets.index[gap_km.argmin()])
        else:
            for column in ("name", "kind", "population"):
                if pd.notna(row[column]):
                    hamlets.loc[hamlets.index[gap_km.argmin()], [column, "evidence"]] = (
                        row[column],
                        "yours",
                    )
    return hamlets, rows[is_new]


def _gaps_km(hamlets: pd.DataFrame, lon: float, lat: float) -> Floats:
    return distance_km(positions(hamlets), to_vectors(np.array(lon), np.array(lat)))
