"""What our tables know of a hex, and of those near it.

Nothing here reads a town, a road or a realm: an edit in one hex changes those in others.
"""

from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
import pandas as pd

from geohex.core.dice import Dice
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_MILE, Bools, Floats, Ints, Shapes, Texts
from geohex.geo.shapes import vectors_of
from geohex.geo.sphere import COMPASS, bearing_deg, distance_km
from geohex.model.arrival import culture_tag, groups
from geohex.model.climate import extremes_c
from geohex.model.cultures import COMMON, load_culture
from geohex.model.hex_tags import tags_of
from geohex.model.terms import RUGGEDNESSES, SEASONS
from geohex.play.arrival.wording import Names, Tables, Teller, luck_of
from geohex.play.rows import Facts
from geohex.play.session import Session

_PASSING = (*SEASONS, "hot", "cool", "freezing", "high_water", "low_water")
_BUILT = ("road", "settled", "town")
_FROSTY_C, _WARM_C = -3, 13
"""Of the coldest month."""
_STRIDES = {"landmarks": 5**0.5 / 2 - 0.5, "landmark_notes": 2**0.5 - 1, "troubles": 3**0.5 - 1}
"""Irrational, so that their multiples spread evenly, and no two keep step."""
_USUAL_HEX_KM = 20 * KM_PER_MILE


@dataclass(frozen=True)
class Setting:
    """Made once for a session, by `setting_of`."""

    session: Session
    _names: dict[str, Names] = field(default_factory=dict)
    _masks: dict[bool, tuple[Texts, Bools]] = field(default_factory=dict)
    _spots: dict[str, tuple[Ints, Shapes]] = field(default_factory=dict)

    @cached_property
    def year(self) -> int:
        return self.session.atlas.record.year or self.session.rules.tags.usual_year

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.session.rules.arrival.tables, self.year)

    @cached_property
    def tags(self) -> dict[str, Bools]:
        """The tags of every hex that hold all year."""
        return self._tags_of(self.session.atlas["hexes"])

    @cached_property
    def wild_tags(self) -> dict[str, Bools]:
        """The same, of the land as it would be if nobody had farmed or painted it."""
        hexes = self.session.atlas["hexes"]
        natural = hexes["natural_vegetation"].fillna(hexes["vegetation"])
        return self._tags_of(hexes.assign(vegetation=natural))

    def _tags_of(self, hexes: pd.DataFrame) -> dict[str, Bools]:
        rules, record = self.session.rules, self.session.atlas.record
        tags = tags_of(hexes, rules.tags, year=self.year, is_earth=record.is_earth)
        tags = {name: mask for name, mask in tags.items() if name not in (*_PASSING, *_BUILT)}
        is_older = hexes["koppen"].isna().to_numpy()
        usual = np.select([tags["mountains"], tags["hills"]], ["mountainous", "hilly"], "flat")
        ground = hexes["ruggedness"].to_numpy(object, na_value="")
        ground = np.where(ground == "", usual, ground)
        tags |= {name: ground == name for name in RUGGEDNESSES}
        codes, cultures = pd.factorize(hexes["culture"])
        lives = {culture_tag(name): codes == code for code, name in enumerate(cultures)}
        ways = {way: np.zeros(len(hexes), bool) for way in groups("ways").values()}
        for culture in lives.keys() & groups("ways").keys():
            ways[groups("ways")[culture]] |= lives[culture]
        if not record.is_earth:
            # Another world is like every continent, but each of its cultures is like its own.
            for culture in lives.keys() & groups("homes").keys():
                for part in set(groups("homes").values()):
                    is_home = groups("homes")[culture] == part
                    tags[part] = np.where(lives[culture], is_home, tags[part])
        is_mobile = ways["mobile"] | ways["foragers"] | ways["herders"]
        coldest_c, warmest_c = extremes_c(hexes)
        vines = rules.settlement.crop_needs.get("grapes", (0, 0, 0))
        farmed = hexes["farmed_fraction"].to_numpy(float, na_value=0)
        return (
            lives
            | tags
            | {
                "foragers": ways["foragers"],
                "herders": ways["herders"],
                "mobile": is_mobile,
                "coin": tags["livestock"] & ~is_mobile & ~ways["barter"],
                "peopled": tags["land"] & ((codes >= 0) | is_older) & ~tags["snowfield"],
                "farmed": farmed >= rules.tags.farmed_share,
                "barren": (tags["arid"] | tags["tundra"]) & ~tags["river"]
                | tags["high_mountains"]
                | tags["snowfield"],
                "frosty": coldest_c < _FROSTY_C,
                "warm": coldest_c > _WARM_C,
                "vines": (coldest_c >= vines[0]) & (warmest_c >= vines[1]),
            }
        )

    def names(self, row: int) -> Names:
        culture = self.session.hexes[row].get("culture") or COMMON
        if culture not in self._names:
            own = self.session.rules.cultures
            self._names[culture] = Names(load_culture(culture, own, self.year))
        return self._names[culture]

    def teller(
        self,
        row: int,
        what: str,
        number: int = 0,
        faith: str | None = None,
        *,
        is_wild: bool = False,
    ) -> Teller:
        """Return the teller of something in a hex. With no `faith`, it is the culture's first.

        What is talked of in other hexes `is_wild`, so that painting this one changes no rumour.
        """
        seed, key, names = self.session.dice.seed, int(self.session.keys[row]), self.names(row)
        faiths = _faith_tags(faith or names.culture.choices("faiths")[0])
        facts = self.session.hexes[row]
        # Flat grids share their keys, so the position is what tells one map's hex from another's.
        keys = key, number, round(facts["lon"] * 100), round(facts["lat"] * 100)
        return Teller(
            self.tables,
            names,
            self._holding(row, is_wild).union(faiths),
            lambda part: luck_of(seed, f"{what} {part}", *keys),
            luck_of(seed, what, *keys),
        )

    def _holding(self, row: int, is_wild: bool) -> frozenset[str]:
        if is_wild not in self._masks:
            tags = self.wild_tags if is_wild else self.tags
            self._masks[is_wild] = np.array([*tags], object), np.array([*tags.values()], bool).T
        names, masks = self._masks[is_wild]
        return frozenset(names[masks[row]].tolist())

    def turn(self, row: int, table: str, number: int = 0) -> float | None:
        """Return a roll from 0 up to 1 that is far from those of the hexes next in its column.

        So a table is dealt like a pack of cards. H3 has no columns, and gets None.
        """
        if self.session.atlas.record.grid["kind"] == "h3":
            return None
        start = luck_of(self.session.dice.seed, table).random()
        turns = int(self.session.keys[row]) * int(_STRIDES[table] * 2**64) % 2**64 / 2**64
        return (start + turns + number * _STRIDES["landmarks"]) % 1

    @cached_property
    def has_ruin(self) -> Bools:
        rules = self.session.rules.arrival
        return self._scattered("ruin", rules.ruin_chance * rules.ruins)

    @cached_property
    def has_hideout(self) -> Bools:
        rules = self.session.rules.arrival
        return self._scattered("hideout", rules.hideout_chance * rules.hideouts)

    def _scattered(self, what: str, chance: float) -> Bools:
        session, tags = self.session, self.wild_tags
        chance *= min((session.tiling.hex_km / _USUAL_HEX_KM) ** 2, 1)
        chances = chance * np.where(tags["barren"], session.rules.arrival.barren_share, 1)
        return tags["peopled"] & (session.dice.uniform(what, session.keys) < chances)

    @cached_property
    def _by_latitude(self) -> tuple[Ints, Floats]:
        lat = np.arcsin(self.session.centres[:, 2])
        order = np.argsort(lat)
        return order, lat[order]

    def near(self, row: int, hexes: float) -> tuple[Ints, Floats]:
        """Return the rows within so many hex widths, nearest first, and how many widths each is."""
        session, (order, lat) = self.session, self._by_latitude
        here, hex_km = session.centres[row], session.tiling.hex_km
        angle = (hexes + 0.1) * hex_km / EARTH_RADIUS_KM
        south, north = lat.searchsorted(np.arcsin(here[2]) + np.array([-angle, angle]))
        rows = order[south:north]
        rows = rows[session.centres[rows] @ here >= np.cos(min(1.01 * angle, np.pi))]
        widths = np.round(distance_km(here, session.centres[rows]) / hex_km, 3)
        rows, widths = rows[widths <= hexes + 0.1], widths[widths <= hexes + 0.1]
        nearest = np.lexsort([session.keys[rows], widths])
        return rows[nearest], widths[nearest]

    def spot(self, layer: str, row: int, number: int) -> Floats:
        """Return the unit vector of one of the rows that `Session.held` gives."""
        if layer not in self._spots:
            table = self.session.atlas[layer]
            homes = self.session.rows_of(table["hex_id"])
            order = np.argsort(homes, kind="stable")
            self._spots[layer] = homes[order], table.geometry.to_numpy()[order]
        homes, points = self._spots[layer]
        index = homes.searchsorted(row) + number
        at = vectors_of(points[index : index + 1], self.session.tiling.crs)
        return at[0] if len(at) else self.session.centres[row]

    def pointer(self, start: Floats, row: int, end: Floats | None = None) -> Facts:
        """Return the `hex_id` and `label` of a hex, and the `bearing` and `miles` to a spot in it."""
        there, end = self.session.hexes[row], self.session.centres[row] if end is None else end
        return {
            "hex_id": there["hex_id"],
            "label": there["label"],
            "bearing": COMPASS[round(float(bearing_deg(start, end)) / 45) % 8],
            "miles": round(float(distance_km(start, end)) / KM_PER_MILE, 1),
        }


def setting_of(session: Session) -> Setting:
    return Setting(session)


def with_seed(session: Session, seed: int) -> Session:
    """Return the session with these dice. A party's own seed must not change who rules a town."""
    return (
        session if seed == session.dice.seed else Session(session.atlas, session.rules, Dice(seed))
    )


def lasting(session: Session) -> Session:
    """Return the session with the atlas's own dice."""
    return with_seed(session, session.atlas.record.seed)


@cache
def _faith_tags(faith: str) -> list[str]:
    churches = ("Christian", "Catholic", "Orthodox", "Anglican", "Lutheran", "Reformed", "Presby")
    if "Muslim" in faith:
        return ["muslim"]
    return ["christian"] if any(church in faith for church in churches) else []
