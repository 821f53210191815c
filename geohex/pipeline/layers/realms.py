"""The `realms` and their `frontiers`, drawn along the sides of the whole map's land hexes."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.arrays import lookup
from geohex.geo.grids.grid import Grid, lay_grid
from geohex.geo.grids.tiling import Tiling
from geohex.geo.shapes import gathered, lines_through, mended, only, parts_of
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.model.cultures import COMMON, load_culture
from geohex.model.excerpts import select
from geohex.model.frames import frame
from geohex.model.realms import Holdings, Realm
from geohex.model.rules import Rules
from geohex.model.schema import LAYERS
from geohex.model.terms import CTV_KINDS
from geohex.sources.earth.history.polities import faiths_of, recorded_polity, usual_polity

REALM_LAYERS = ("realms", "frontiers")
DRAWN_FROM = ["hex_id", "surface", "realm"]
"""The columns of `hexes` from which they are drawn."""


def realm_layers(
    atlas: Atlas,
    tiling: Tiling,
    rules: Rules,
    realms: Collection[Realm],
    drawn: Mapping[str, shapely.Geometry],
) -> dict[str, GeoDataFrame]:
    """Return both layers. The largest realm is first, and so the first to be lettered.

    `drawn` has the outlines that are already known, by name.
    """
    wanted = [*DRAWN_FROM, "culture", "population"]
    hexes = select(atlas, "hexes", wanted, most_rows=None if realms else 0).reindex(columns=wanted)
    if hexes["realm"].isna().all():
        shapes = np.empty(0, object)
        return {
            name: frame(name, dict.fromkeys(LAYERS[name].columns, ()), shapes, tiling.crs)
            for name in REALM_LAYERS
        }
    land = hexes[hexes["surface"].isin(["land"])]
    keys = tiling.keys_of(land["hex_id"].to_numpy(object))
    names = land["realm"].iloc[np.argsort(keys)]
    claims: list[Realm | None] = [*sorted(realms, key=lambda realm: realm.evidence == "yours")]
    grid, known = lay_grid(tiling, np.sort(keys), 0), Holdings.of(claims, keys[:0]).realms
    held = set(names.dropna())
    shown = sorted((realm for realm in known if realm.name in held), key=lambda realm: realm.name)
    shown = _with_true_overlords(shown, known)
    holder = pd.Index([realm.name for realm in shown], dtype="string").get_indexer(names)
    order = np.argsort(-np.bincount(holder[holder >= 0], minlength=len(shown)), kind="stable")
    outlines = [drawn.get(shown[n].name) or _outline(tiling, grid.keys[holder == n]) for n in order]
    columns = {field: [getattr(shown[n], field) for n in order] for field in Realm._fields}
    columns |= _ways_and_people(atlas, rules, [shown[n] for n in order], land)
    return {
        "realms": frame("realms", columns, only(np.array(outlines, object), 2), tiling.crs),
        "frontiers": _frontiers(grid, Holdings(shown, holder)),
    }


def _with_true_overlords(shown: list[Realm], known: list[Realm]) -> list[Realm]:
    """Return the realms with each overlord as it is now called. Some `known` names may be past."""
    first = {realm.name: realm.former or realm.name for realm in known}
    now = {realm.former or realm.name: realm.name for realm in shown}
    lords = {name: now.get(former, former) for name, former in first.items()}
    lords = now | lords | {realm.name: realm.name for realm in shown}
    return [x._replace(overlord=x.overlord and lords.get(x.overlord, x.overlord)) for x in shown]


def _ways_and_people(
    atlas: Atlas, rules: Rules, realms: list[Realm], land: pd.DataFrame
) -> dict[str, list[Any]]:
    """Return the `culture`, `faith`, `coin` and `population` of each realm.

    One that is not on record is ruled as its capital's people are, or else its largest town's.
    """
    record, year = atlas.record, atlas.record.year or rules.tags.usual_year
    polities = {x.name: recorded_polity(record, x.former or x.name, year) for x in realms}
    if unknown := [realm for realm in realms if not polities[realm.name]]:
        wanted = ["name", "realm", "population", "culture", "faith"]
        towns = select(atlas, "settlements", wanted, among=("kind", CTV_KINDS))
        towns = towns.reindex(columns=wanted).dropna(subset="culture")
        is_capital = towns["name"] == towns["realm"].map({x.name: x.capital for x in unknown})
        towns = towns.assign(is_capital=is_capital.to_numpy(bool, na_value=False))
        seats = towns.sort_values(["is_capital", "population", "name"]).groupby("realm").last()
        commonest = land.groupby("realm")["culture"].agg(lambda x: [*x.mode(), COMMON][0])
        for name in (realm.name for realm in unknown):
            people = seats["culture"].get(name, commonest[name])
            culture = load_culture(people, rules.cultures, year)
            faith = seats["faith"].get(name, faiths_of(culture)[0])
            polities[name] = usual_polity(culture.lineage, year)._replace(faith=faith)
    # An older atlas has counts only in the hexes that an edit has rebuilt.
    counts = land["population"].astype(float).groupby(land["realm"])
    totals = counts.sum().where(counts.count() == counts.size())
    known = [polity for polity in polities.values() if polity]
    return {
        "culture": [polity.people for polity in known],
        "faith": [polity.faith for polity in known],
        "coin": [rules.realms.coins or polity.coin.name for polity in known],
        "population": totals[[*polities]].tolist(),
    }


def with_true_capitals(realms: Iterable[Realm], atlas: Atlas) -> list[Realm]:
    """Return the realms with each capital as the user has renamed it, or with none if it was removed."""
    renamed = {old: new for _, old, new in atlas.record.renamed}
    standing = select(atlas, "settlements", ["name", "kind"], among=("name", [*renamed]))
    for name in standing["name"][
        standing["kind"].isin(CTV_KINDS)
    ]:  # It was moved, or has a namesake.
        renamed.pop(name, None)
    return [realm._replace(capital=renamed.get(realm.capital, realm.capital)) for realm in realms]


def _seam(crs: str) -> float:
    """Return about a centimetre in the units of `crs`. Neighbours' corners agree to that."""
    return 1e-7 if crs == LONLAT else 0.01


def _outline(tiling: Tiling, keys: np.ndarray) -> shapely.Geometry:
    return shapely.union_all(mended(tiling.polygons(keys)), grid_size=_seam(tiling.crs))


def _frontiers(grid: Grid, held: Holdings) -> GeoDataFrame:
    holder, crs = held.holder, grid.tiling.crs
    hexes, side = np.nonzero((grid.neighbours >= 0) & (holder[:, None] > holder[grid.neighbours]))
    beyond = grid.neighbours[hexes, side]
    pairs, pair = np.unique([holder[hexes], holder[beyond]], axis=1, return_inverse=True)
    corners = grid.tiling.corners(grid.keys[hexes])
    ends = corners[np.arange(len(hexes))[:, None], (side[:, None] + np.arange(2)) % 6]
    sides = lines_through(ends.reshape(-1, 3), np.repeat(np.arange(len(hexes)), 2), crs)
    parts, owner = parts_of(shapely.set_precision(sides, _seam(crs)), 1)
    lines = shapely.line_merge(gathered(parts, pair.ravel()[owner], pairs.shape[1], 1))
    names = np.array([realm.name for realm in held.realms], object)
    lieges = lookup(np.array(held.lieges(), object), pairs, None)
    columns = {
        "realm": lookup(names, pairs[0], None),
        "neighbour": lookup(names, pairs[1], None),
        "is_inner": lieges[0] == lieges[1],
    }
    return frame("frontiers", columns, only(lines, 1), crs)
