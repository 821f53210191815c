"""A town's districts: its quasi-hexes. Their words are in `model/arrival/streets.toml`."""

from itertools import cycle
from typing import NamedTuple

import numpy as np
import shapely

from geohex.closeup.town.layout import Town
from geohex.closeup.town.plane import spots, xy
from geohex.core.units import Ints, Shapes
from geohex.geo.shapes import only
from geohex.geo.sphere import COMPASS
from geohex.model.communities import QUARTER, Community
from geohex.play.arrival.wording import Teller, sentence

_COUNTS = {100: 1, 600: 2, 2_500: 4, 15_000: 9, 100_000: 16, 400_000: 20}
"""How many districts so many people have."""
_WEALTH = {
    "market": "comfortable", "citadel": "rich", "harbour": "poor", "temple": "comfortable",
    "noble": "rich", "crafts": "modest", "quarter": "modest", "poor": "poor", "farms": "modest",
}  # fmt: skip
_OTHERS = ("temple", "crafts", "noble", "crafts", "crafts", "poor")
"""The kinds that fill the rest of a town, from its middle outward."""
_M_PER_MINUTE = 45
"""Through a crowd, and round corners."""
_ENCOUNTERS = 3
_MOST_UNEVEN = 1.2
"""How many times as large the districts of one bank may be as those of another."""


class District(NamedTuple):
    """A row of the layer `districts`."""

    name: str
    kind: str
    trade: str
    wealth: str
    minutes: int
    sectors: int
    by_day: str
    by_night: str
    geometry: shapely.Geometry


def districts_of(town: Town, peoples: list[Community], teller: Teller) -> list[District]:
    shapes = district_shapes(town)
    middles = spots(shapely.centroid(shapes))
    quarters = [x for x in peoples[1:] if x.name][: max(len(shapes) - 4, 0) // 2]
    kinds = _kinds(town, shapes, len(quarters))
    minutes = max(round(np.sqrt(town.ground.area / len(shapes)) / _M_PER_MINUTE), 1)
    districts: list[District] = []
    for shape, middle, kind in zip(shapes, middles, kinds, strict=True):
        here = teller.where(f"in_{kind}")
        name, _, trade = here.roll("districts").partition(": ")
        if kind == "quarter":
            people = quarters.pop(0)
            name = (
                str(people.name)
                if people.standing == QUARTER
                else f"Quarter of the {str(people.name).partition(',')[0]}"
            )
        if len(shapes) == 1:
            name = town.place.name
        way = COMPASS[round(2 - np.angle(middle * town.grain) * 4 / np.pi) % 8].capitalize()
        names = (name, f"{way} {name}", f"{name} {len(districts) + 1}")
        name = next(x for x in names if x not in [other.name for other in districts])
        sectors = (
            round(abs(middle) / np.sqrt(shape.area)) + town.form.maze if town.size == "town" else 0
        )
        day, night = (
            " ".join(f"({n + 1}) {sentence(here.roll(table))}" for n in range(_ENCOUNTERS))
            for table in ("streets_by_day", "streets_by_night")
        )
        districts.append(
            District(name, kind, trade, _WEALTH[kind], minutes, sectors, day, night, shape)
        )
    return districts


def _kinds(town: Town, shapes: Shapes, quarters: int) -> list[str]:
    """Give the market, the citadel and the quays each to the district that has most of it."""
    kinds: dict[int, str] = {}
    for kind, shape in (
        ("market", town.market),
        ("citadel", town.citadel),
        ("harbour", town.quays),
    ):
        held = shapely.area(shapely.intersection(shapes, shape))
        held[[*kinds]] = 0
        if held.max() > 0:
            kinds[int(held.argmax())] = kind
    rest = [n for n in np.argsort(abs(spots(shapely.centroid(shapes)))).tolist() if n not in kinds]
    if town.size == "town":
        outer = (["poor"] * (1 + len(rest) // 8) + ["quarter"] * quarters) * (len(rest) > 1)
        kinds |= dict(zip(rest, cycle(_OTHERS))) | dict(zip(rest[::-1], outer, strict=False))
    return [kinds.get(n, "farms") for n in range(len(shapes))]


def district_shapes(town: Town) -> Shapes:
    """Return groups of blocks, of about one area. No four meet at a point.

    None spans the water, unless the banks cannot be shared out evenly.
    """
    cells, banks = town.cells, town.banks
    at, areas = spots(shapely.point_on_surface(cells)), shapely.area(cells)
    count = np.interp(np.log(town.place.people + 1), np.log([*_COUNTS]), [*_COUNTS.values()])
    _, bank = shapely.STRtree(banks).query_nearest(shapely.points(xy(at)), all_matches=False)
    owner, shares = np.zeros(len(cells), int), _even_shares(shapely.area(banks), round(count))
    for number, share in enumerate(shares):
        rows = np.flatnonzero(np.minimum(bank, len(shares) - 1) == number)
        owner[rows] = owner.max() + 1 + _even_groups(at[rows], areas[rows], share)
    owner = _without_fours(cells, owner, town.street_m)
    grown = shapely.buffer(cells, 0.05, join_style="mitre")
    whole = [shapely.union_all(grown[owner == number]) for number in np.unique(owner)]
    return only(shapely.simplify(shapely.buffer(whole, -0.05, join_style="mitre"), 0.02), 2)


def _even_shares(areas: np.ndarray, count: int) -> list[int]:
    """Return how many of about `count` districts each bank has, or just `[count]` if none will do."""
    for total in (count, count + 1, count - 1, count + 2):
        shares = np.maximum(np.round(total * areas / areas.sum()), 1)
        if (areas / shares).max() <= _MOST_UNEVEN * (areas / shares).min():
            return shares.astype(int).tolist()
    return [count]


def _even_groups(at: np.ndarray, areas: np.ndarray, count: int) -> Ints:
    """Return a group for each spot. A group that is too large is made to seem further away."""
    turns = np.arange(count)
    middle, mean_m2 = np.average(at, weights=areas), areas.sum() / count
    seeds = middle + np.sqrt(turns * mean_m2 / np.pi) * np.exp(2.4j * turns)
    handicap, tries = np.zeros(count), []
    for _ in range(50):
        group = (abs(at[:, None] - seeds) ** 2 + handicap).argmin(axis=1)
        held = np.bincount(group, areas, count)
        sums = np.bincount(group, areas * at.real, count) + 1j * np.bincount(
            group, areas * at.imag, count
        )
        seeds = np.where(held > 0, sums / np.maximum(held, 1e-9), (seeds + middle) / 2)
        handicap += 0.15 * (held - mean_m2)
        tries.append((np.ptp(held).round(), group))
    return min(tries[25:], key=lambda pair: pair[0])[1]


def _without_fours(cells: Shapes, owner: Ints, near_m: float) -> Ints:
    """Wherever four districts come together, give the largest one's block to a neighbour."""
    corners = shapely.points(xy(np.unique(spots(cells).round(1))))
    corner, cell = shapely.STRtree(cells).query(corners, "dwithin", near_m)
    areas, is_given = shapely.area(cells), np.zeros(len(cells), bool)
    for _ in cells:
        meetings = np.bincount(np.unique(np.column_stack([corner, owner[cell]]), axis=0)[:, 0])
        if meetings.max() < 4:
            break
        there, held = cell[corner == meetings.argmax()], np.bincount(owner, areas)
        giver = max(
            owner[there], key=lambda x: (not is_given[there[owner[there] == x]].any(), held[x])
        )
        given, others = there[owner[there] == giver], there[owner[there] != giver]
        shared = shapely.area(
            shapely.intersection(cells[others], shapely.union_all(cells[given]).buffer(1))
        )
        owner[given], is_given[given] = owner[others[shared.argmax()]], True
    return owner
