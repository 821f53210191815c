"""The shape of a settlement on its site: its ground, streets, blocks, wall and quays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from geohex.closeup.plots import M_PER_YD, Drawn, Place, Site, blob
from geohex.closeup.town import houses
from geohex.closeup.town.forms import Form, size_of
from geohex.closeup.town.plane import heart, moved, oblongs, paced, pieces, spots, xy
from geohex.closeup.town.streets import Streets, lay_streets
from geohex.core.dice import Dice
from geohex.core.units import Shapes
from geohex.model.rules.model import PlanRules

_TO_WATER_M = {"town": 900, "village": 500, "hamlet": 150}
"""A place with water within so much of its edge stands on the bank: the atlas is no more exact."""
_MOST_BLOCKS_OUT, _FEWEST_BLOCKS_OUT = 9.5, 3.2
"""From the middle to the edge. The blocks of a great city are drawn larger than life."""
_WIDEST_QUAY_M = 25
"""Water is drawn to scale, and would be lost between quays that grew with the blocks."""


@dataclass(frozen=True)
class Town:
    """Shapes are in metres from its market, along its own `grain`. `on_site` turns them back.

    Each part is worked out when it is first asked for, so a close-up pays only for what it draws.
    """

    place: Place
    form: Form
    site: Site
    rules: PlanRules
    dice: Dice
    market_at: complex
    grain: complex
    outline: shapely.Polygon
    """The line of its wall, which runs on through any water."""
    banks: Shapes
    """The dry parts of the outline, the largest first."""

    def on_site(self, shapes: Any) -> Any:
        return moved(shapes, self.grain, self.market_at)

    def near(self, shapes: Any) -> Any:
        """Return the part of the site's shapes that is round the town."""
        local = moved(shapes, 1 / self.grain, -self.market_at / self.grain)
        return shapely.intersection(local, oblongs(0j, 1.3 * self.reach_m + 0j))

    @property
    def size(self) -> str:
        return size_of(self.place.kind)

    @cached_property
    def ground(self) -> shapely.Geometry:
        return shapely.multipolygons(self.banks)

    @cached_property
    def radius_m(self) -> float:
        return float(np.sqrt(self.ground.area / np.pi))

    @cached_property
    def block_m(self) -> float:
        block_m = max(self.rules.block_yd * M_PER_YD, self.radius_m / _MOST_BLOCKS_OUT)
        is_loose = self.form.houses not in ("rows", "courts")
        return min(
            block_m * (1.5 if is_loose else 1),
            self.radius_m / (2 if is_loose else _FEWEST_BLOCKS_OUT),
        )

    @property
    def street_m(self) -> float:
        return self.block_m / (
            7 if self.form.houses in ("rows", "courts") and not self.form.maze else 9
        )

    @cached_property
    def frame(self) -> shapely.Polygon:
        """The square of the site that a plan shows, with the town in its middle."""
        low, high = np.reshape(self.on_site(self.ground).bounds, (2, 2))
        half_m = (high - low).max() * 0.64 + self.block_m / 2
        return shapely.box(*((low + high) / 2 - half_m), *((low + high) / 2 + half_m))

    @cached_property
    def reach_m(self) -> float:
        """How far out its own streets are laid: to the corners of the frame."""
        return float(abs(spots(self.frame) - self.market_at).max())

    @cached_property
    def standing_water(self) -> shapely.Geometry:
        return shapely.multipolygons(pieces(self.near(self.site.standing_water)))

    @cached_property
    def water(self) -> shapely.Geometry:
        return shapely.multipolygons(pieces(self.near(self.site.water)))

    @cached_property
    def brooks(self) -> Shapes:
        """The atlas's watercourses that are narrow enough to build over."""
        return pieces(self.near(self.site.brooks), 1)

    @cached_property
    def mainland(self) -> shapely.Geometry:
        """The land that a road may come by: the town's own, and any that has a road."""
        lands = pieces(oblongs(0j, 1.3 * self.reach_m + 0j) - self.standing_water)
        reached = shapely.GeometryCollection([self.ground, *shapely.points(xy(self.road_ends))])
        return shapely.multipolygons(lands[shapely.intersects(reached, lands)])

    @cached_property
    def approach(self) -> shapely.Polygon:
        """The part of the site in which the town's streets take the place of the atlas's roads."""
        shift_m = abs(spots(self.place.at)[0] - self.market_at)
        return shapely.Point(xy(self.market_at)).buffer(
            max(self.reach_m, 1.5 * shift_m)
        ) & self.site.shown.buffer(-1)

    @cached_property
    def road_ends(self) -> np.ndarray:
        return (spots(self.site.network & self.approach.boundary) - self.market_at) / self.grain

    @cached_property
    def market(self) -> shapely.Geometry:
        if self.form.streets == "grid":
            return oblongs(0j, self.block_m * (1 if self.radius_m > 6 * self.block_m else 0.5) + 0j)
        if self.size != "town":
            return blob(self.place, np.zeros(2), self.radius_m / 5, "green", self.dice)
        return oblongs(0j, self.block_m * (0.75 + 0.2j), 0.8)

    @cached_property
    def citadel(self) -> shapely.Geometry:
        """The ruler's precinct. One at the edge stands over the water, if there is any."""
        half_m, where = max(self.radius_m / 6.5, 0.7 * self.block_m), self.form.citadel
        room = self.banks[0].buffer(-1.1 * half_m) - self.market.buffer(
            1.6 * half_m + self.block_m / 2
        )
        room = (room - shapely.multilinestrings(self.brooks).buffer(1.4 * half_m, 2)) or room
        if where == "none" or room.is_empty:
            return shapely.Polygon()
        at = spots(room.segmentize(half_m / 2))
        luck = self.dice.uniform("citadel", self.place.key)
        if where == "edge":
            from_water = np.nan_to_num(shapely.distance(self.water, shapely.points(xy(at))))
            cost = from_water - abs(at) + 0.3 * abs(at - self.radius_m * np.exp(2j * np.pi * luck))
        else:
            cost = abs(at - (self.radius_m * 0.75j if where == "north" else half_m * (1.4 + 2j)))
        middle = at[cost.argmin()]
        if self.form.streets == "grid" and (where != "edge" or self.form.outline == "square"):
            return oblongs(middle, half_m + 0j)
        return blob(self.place, xy(middle), 1.15 * half_m, "citadel", self.dice).simplify(
            half_m / 9
        )

    @cached_property
    def streets(self) -> Streets:
        return lay_streets(self)

    @cached_property
    def main_streets(self) -> shapely.Geometry:
        width_m = self.block_m / (4.5 if self.form.houses in ("rows", "courts") else 8)
        return shapely.multilinestrings(self.streets.lines).buffer(width_m / 2, 2)

    @cached_property
    def quays(self) -> shapely.Geometry:
        """The strip of the town that lies along water which boats can use."""
        sailed = shapely.multipolygons(pieces(self.near(self.site.sailed) & self.water))
        width_m = min(self.block_m / (3 if self.size == "town" else 8), _WIDEST_QUAY_M)
        return sailed.buffer(width_m, 2) & self.ground

    @cached_property
    def wall_line(self) -> shapely.Geometry:
        if self.place.kind not in self.rules.walled or self.form.wall == "none":
            return shapely.LineString()
        return (self.outline.boundary & self.ground.buffer(1)) - self.water

    @cached_property
    def open_ground(self) -> shapely.Geometry:
        """Where no house is built."""
        moat_m = self.block_m * (0.45 if self.form.has_moat else 0.2)
        edges = shapely.buffer([self.wall_line, *self.brooks], self.block_m / 5, quad_segs=2)
        bailey = self.citadel.buffer(moat_m, join_style="mitre")
        return shapely.union_all([self.main_streets, self.market, self.quays, bailey, *edges])

    @cached_property
    def cells(self) -> Shapes:
        return houses.cells_of(self)

    @cached_property
    def blocks(self) -> Shapes:
        return houses.blocks_of(self)

    @cached_property
    def houses(self) -> Shapes:
        return houses.houses_of(self)

    def drawn(self, homes: Shapes) -> Drawn:
        """Return its rows of the layer `plans`, with these for its houses."""
        is_loose = self.form.houses not in ("rows", "courts")
        rows: Drawn = [("streets", None, self.ground), *self._moats()]
        rows += [("streets", "garden" if is_loose else "yard", shapely.multipolygons(self.blocks))]
        rows += [
            ("streets", "market" if self.size == "town" else "green", self.market & self.ground)
        ]
        rows += [("streets", "main", self.main_streets - self.water - self.market - self.citadel)]
        rows += [("streets", "citadel", self.citadel), *(("houses", None, home) for home in homes)]
        brooks = shapely.multilinestrings(self.brooks).buffer(self.block_m / 16, 2)
        rows += [("river", None, brooks - self.main_streets - self.water)]
        rows += [("harbour", None, self.quays - self.citadel), ("harbour", None, self._piers())]
        rows += [("wall", None if self.form.wall != "palisade" else "palisade", self._walls())]
        return [row for row in rows if not row[2].is_empty]

    def _moats(self) -> Drawn:
        if not self.form.has_moat:
            return []
        moat = self.citadel.buffer(0.38 * self.block_m, join_style="mitre") - self.citadel
        if not self.wall_line.is_empty:
            far, near = (self.outline.buffer(self.block_m * x, 3) for x in (0.45, 0.2))
            moat |= (far - near) & self.ground.buffer(self.block_m / 2)
        return [("river", "moat", moat - self.water - self.main_streets)]

    def _walls(self) -> shapely.Geometry:
        """Return the town's wall and the citadel's, with their towers and the gaps of the gates."""
        is_stone, rim = self.form.wall != "palisade", shapely.get_exterior_ring(self.citadel)
        thick_m = self.block_m / (17 if is_stone else 36)
        lines = pieces(shapely.line_merge(shapely.multilinestrings(pieces(self.wall_line, 1))), 1)
        towers = np.concatenate(
            [paced(lines, 1.3 * self.block_m)[0], spots(rim), spots(shapely.boundary(lines))]
        )
        parts = [*shapely.buffer([*lines, rim], thick_m, quad_segs=2)]
        parts += [
            *shapely.buffer(shapely.points(xy(towers)), 2.3 * thick_m, quad_segs=3)
        ] * is_stone
        gaps = [self.main_streets]
        if not self.citadel.is_empty:  # Its gate faces the market.
            gaps.append(
                min(
                    shapely.points(xy(paced(np.array([rim]), self.block_m)[0])),
                    key=self.market.distance,
                ).buffer(3 * thick_m)
            )
        return shapely.union_all(parts) - shapely.union_all(gaps)

    def _piers(self) -> shapely.Geometry:
        if self.quays.is_empty:
            return self.quays
        front = shapely.line_merge(
            shapely.multilinestrings(pieces(self.banks[0].boundary & self.water.buffer(1), 1))
        )
        at, heading = paced(pieces(front & self.quays.buffer(1), 1), 1.1 * self.block_m)
        nearest = np.argsort(abs(at))[: {"town": 7, "village": 2, "hamlet": 1}[self.size]]
        piers = oblongs(at[nearest], 0.6j * self.block_m * heading[nearest], 0.09)
        # No pier reaches the far bank, or stands by a bridge.
        piers = piers[~shapely.intersects(piers, self.main_streets & self.water)]
        is_open = shapely.area(piers & self.water) > 0.45 * shapely.area(piers)
        short = shapely.intersection(piers[~is_open], self.banks[0].buffer(self.block_m / 5))
        return shapely.union_all([*piers[is_open], *short]) & self.water


def settle(
    place: Place,
    form: Form,
    site: Site,
    rules: PlanRules,
    dice: Dice,
    on_record: shapely.Point | None,
) -> Town:
    """Return a place on as much dry ground as its people need, mostly on one bank of its water.

    That is the bank of the spot `on_record`, if there is one.
    """
    size, middle = size_of(place.kind), spots(place.at)[0]
    per_ha = rules.townsfolk_per_hectare if size == "town" else rules.folk_per_hectare
    per_ha *= 2.5 if size != "town" and form.houses == "courts" else 1
    need_m2 = max(place.people, 20) / per_ha * 1e4
    radius_m = np.sqrt(need_m2 / np.pi)
    water = site.water & place.at.buffer(5 * radius_m + 2 * _TO_WATER_M[size])
    luck = dice.uniform("town bank", place.key)
    grain = np.exp(2j * np.pi * luck)
    if water.dwithin(place.at, radius_m + _TO_WATER_M[size]):
        shore = spots(shapely.shortest_line(water.boundary, place.at))[0]
        tries = shore + 0.55 * radius_m * grain * np.exp(2j * np.pi * np.arange(24) / 24)
        gap_m = shapely.distance(water, shapely.points(xy(tries)))
        if on_record:
            lines = shapely.shortest_line(shapely.points(xy(tries)), on_record)
            is_over = shapely.crosses(lines, water) & (gap_m > 0)
            gap_m = np.where(is_over, gap_m / 3, gap_m)
        # Not the driest, which a finer close-up might judge otherwise, but the first that is dry enough.
        middle = tries[(gap_m >= 0.9 * gap_m.max()).argmax()]
        grain = np.exp(1j * np.angle(middle - shore))
    grain = 1 if form.faces_north else grain
    for _ in range(4):
        outline = blob(place, xy(middle), radius_m, "town", dice)
        if form.outline == "square":
            outline = oblongs(middle, radius_m * 0.83 * grain, 1.14)
        banks = pieces(outline - water)
        # Where the atlas has put it far out on the water, it stands on piles.
        banks = banks[np.argsort(-shapely.area(banks))] if len(banks) else np.array([outline])
        banks = banks[(shapely.area(banks) > 0.1 * need_m2) | (np.arange(len(banks)) == 0)]
        radius_m *= min(np.sqrt(need_m2 / shapely.area(banks).sum()), 1.3)
    core = (banks[0] & banks[0].centroid.buffer(radius_m / 2)) - (site.brooks & outline).buffer(1)
    at = heart(core or banks[0])[0]
    outline, banks = (moved(x, 1 / grain, -at / grain) for x in (outline, banks))
    return Town(place, form, site, rules, dice, at, grain, outline, banks)
