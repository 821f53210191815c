"""What our tables know of a hex, and of those near it.

Nothing here reads a town, a road or a realm: an edit in one hex changes those in others.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from geohex.core.dice import Dice
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_MILE, Bools, Floats, Ints, Shapes, Texts
from geohex.geo.shapes import vectors_of
from geohex.geo.sphere import COMPASS, bearing_deg, distance_km
from geohex.model.arrival import crop_tag, culture_tag, groups
from geohex.model.climate import extremes_c
from geohex.model.cultures import COMMON, load_culture
from geohex.model.folklore import tradition_of
from geohex.model.hex_tags import tags_of
from geohex.model.terms import RUGGEDNESSES, SEASONS
from geohex.play.arrival.wording import Names, Tables, Teller, luck_of
from geohex.play.campaign.calendar import year_of
from geohex.play.realms import customs_of
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.sources.earth.history.faiths import faith_called

_PASSING = (*SEASONS, "hot", "cool", "freezing", "high_water", "low_water")
_BUILT = ("road", "settled", "town")
_WAYS = ("foragers", "herders", "mobile", "civic", "coin")
_FROSTY_C, _WARM_C = -3, 13
"""Of the coldest month."""
_STRIDES = {"landmarks": 5**0.5 / 2 - 0.5, "landmark_notes": 2**0.5 - 1, "troubles": 3**0.5 - 1}
"""Irrational, so that their multiples spread evenly, and no two keep step."""
_KEPT_ANSWERS = 8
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
        return year_of(self.session)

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
        ways = {way: np.zeros(len(hexes), bool) for way in _WAYS}
        for code, name in enumerate([None, *cultures], -1):
            for way in self._ways_of(name):
                ways[way] |= codes == code
        ways["civic"] &= tags["livestock"]
        ways["coin"] &= ways["civic"]
        if not record.is_earth:
            # Each people of another world has the crafts and wares of one continent.
            for name in cultures:
                people = self.names_of(name).culture.invented
                if home := people.home if people else groups("homes").get(culture_tag(name)):
                    for part in set(groups("homes").values()):
                        tags[part] = np.where(lives[culture_tag(name)], part == home, tags[part])
        coldest_c, warmest_c = extremes_c(hexes)
        rain_mm = hexes["rain_mm"].to_numpy(float, na_value=np.inf)
        crops = {
            crop_tag(crop): (coldest_c >= needs[0])
            & (warmest_c >= needs[1])
            & (rain_mm >= needs[2])
            for crop, needs in rules.settlement.crop_needs.items()
        }
        farmed = hexes["farmed_fraction"].to_numpy(float, na_value=0)
        return (
            lives
            | tags
            | ways
            | crops
            | {
                "peopled": tags["land"] & ((codes >= 0) | is_older) & ~tags["snowfield"],
                "farmed": farmed >= rules.tags.farmed_share,
                "barren": (tags["arid"] | tags["tundra"]) & ~tags["river"]
                | tags["high_mountains"]
                | tags["snowfield"],
                "frosty": coldest_c < _FROSTY_C,
                "warm": coldest_c > _WARM_C,
                "vines": crops[crop_tag("grapes")],
                "mediterranean": hexes["koppen"].isin(["Csa", "Csb"]).to_numpy(bool),
            }
        )

    def _ways_of(self, culture: str | None) -> set[str]:
        """Return the tags of a people's way of life, in a land that has livestock."""
        way = groups("ways").get(culture_tag(culture or COMMON))
        if way:
            return set() if way == "barter" else {way, "mobile"}
        is_barter = culture and customs_of(self.session, culture).coin.kind == "barter"
        return {"civic"} if is_barter else {"civic", "coin"}

    def names_of(self, culture: str | None) -> Names:
        if (culture := culture or COMMON) not in self._names:
            own = self.session.rules.cultures
            self._names[culture] = Names(load_culture(culture, own, self.year))
        return self._names[culture]

    def teller(
        self,
        row: int,
        what: str,
        number: int = 0,
        *,
        culture: str | None = None,
        faith: str | None = None,
        is_wild: bool = False,
    ) -> Teller:
        """Return the teller of something in a hex, whose `culture` and `faith` may not be the land's.

        What is talked of in other hexes `is_wild`, so that painting this one changes no rumour.
        """
        seed, facts = self.session.dice.seed, self.session.hexes[row]
        tags, own = self._holding(row, is_wild), facts.get("culture")
        if (culture := culture or own) != own:
            # A people that has come from elsewhere has brought its beasts and its crafts.
            ways = self._ways_of(culture)
            tags = tags - {culture_tag(own or ""), *_WAYS} | {culture_tag(culture or ""), *ways}
            tags -= set() if "livestock" in tags or "coin" in ways else {"civic"}
            tags |= {"livestock"} if "coin" in ways else set()
        family = faith_called(faith or customs_of(self.session, culture).faith).family
        # Flat grids share their keys, so the position is what tells one map's hex from another's.
        place = round(facts["lon"] * 100), round(facts["lat"] * 100)
        keys = int(self.session.keys[row]), number, *place
        names = self.names_of(culture)
        tags |= {tradition_of(names.culture.lineage, self.session.rules.wilds.creatures)}
        return Teller(
            self.tables,
            names,
            tags | ({family.lower()} & {"christian", "muslim"}),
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
        return self._near(row, hexes)

    @cached_property
    def _near(self) -> Callable[[int, float], tuple[Ints, Floats]]:
        """Each place in a hex asks again, for its market and its rumours."""
        return lru_cache(_KEPT_ANSWERS)(self._search)

    def _search(self, row: int, hexes: float) -> tuple[Ints, Floats]:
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
        return at[0] if len(at) and homes[index] == row else self.session.centres[row]

    def pointer(self, start: Floats, row: int, end: Floats | None = None) -> Facts:
        """Return the `hex_id` and `label` of a hex, and the `bearing` and `miles` to a spot in it."""
        there, end = self.session.hexes[row], self.session.centres[row] if end is None else end
        return {"hex_id": there["hex_id"], "label": there["label"]} | way_to(start, end)


def way_to(start: Floats, end: Floats) -> Facts:
    """Return the `bearing` and the `miles` from one unit vector to another."""
    return {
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
