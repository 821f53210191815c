"""The people of a town or a hamlet on any date. They age, die and are succeeded."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache, partial

from geohex.model.communities import QUARTER
from geohex.model.cultures import COMMON
from geohex.model.terms import CTV_KINDS
from geohex.play.arrival.origin import at_home
from geohex.play.arrival.setting import Setting, setting_of
from geohex.play.arrival.town_life import peoples_of
from geohex.play.arrival.wording import Names, Teller, one_of
from geohex.play.campaign.calendar import year_of
from geohex.play.money import coin_at, in_coin
from geohex.play.realms import polity_at, realms_of
from geohex.play.rows import Facts
from geohex.play.rulers import crowned, titled_person
from geohex.play.session import Session
from geohex.play.times.offices import holder, terms_of
from geohex.play.times.spells import YEAR_DAYS, Spells, chance
from geohex.sources.earth.history.faiths import faith_called

LEADS = {"ruler": "ruler", "first": "person 0", "second": "person 1"}
"""The roles that a table's words may name. They are always of the place's leading people."""
KEEPERS = [f"keeper {n}" for n in range(40)]
"""The roles of those who keep the other buildings of a place's plan."""
_TOWNS = ("town", "city")
_LARGE_TOWN = 5000
"""From so many people, a town's governor has the higher of the realm's two titles."""
_MINORITY_CHANCE = 0.25
_FIRST_AGES = (20, 45)
_KEPT = 512


def peopled(session: Session, row: int) -> list[Facts]:
    """Return a hex's settlements, and then its hamlets of other peoples, whose names are not the land's."""
    as_hamlet = {"kind": "authority", "culture": COMMON, "faith": "their own gods"}
    enclaves = [
        site | as_hamlet for site in session.held("sites", row) if site["kind"] == "enclave"
    ]
    return session.held("settlements", row) + enclaves


def cast_of(session: Session, row: int, number: int) -> "Cast":
    """Return the cast of one of the `peopled` places of a hex. The session has the atlas's own dice."""
    return session.once(_casts)(row, number)


def _casts(session: Session) -> Callable[[int, int], "Cast"]:
    return lru_cache(_KEPT)(partial(Cast, session.once(setting_of)))


def teller_of_place(
    setting: Setting, row: int, number: int, place: Facts, date: int | None
) -> Teller:
    """Return a teller with a place's own people and faith, and its money on a date."""
    teller = setting.teller(
        row, "place", number, culture=place.get("culture"), faith=place.get("faith")
    )
    coin, tags = coin_at(setting.session, row, date), teller.tags - {"coin"}
    tags |= {"town" if place["kind"] in _TOWNS else place["kind"], "settled"}
    tags |= {"coin"} if "civic" in tags and coin.kind != "barter" else set()
    known = {"crop": place.get("crop") or "food"}
    return replace(teller, tags=tags, known=known, worth=partial(in_coin, coin=coin))


class Cast:
    """Each role has a run of terms, and each term its holder. A close-up has its atlas's people."""

    def __init__(self, setting: Setting, row: int, number: int) -> None:
        places = peopled(setting.session, row)
        self.place = places[number]
        self.home, self._places, self.row, self.number = at_home(setting, places, row, number)
        self.session, self._tellers = self.home.session, dict[int, Teller]()
        self.hex_id, self.lat = (self.session.hexes[self.row][x] for x in ("hex_id", "lat"))
        self.name = self.place["name"] or f"The {self.place['kind']}"
        self.size = self.place["kind"] if self.place["kind"] in CTV_KINDS else "hamlet"
        self.folk = [
            f"person {n}" for n in range(self.session.rules.arrival.people_count[self.size])
        ]
        has_cleric = self.size in _TOWNS and self.place.get("faith")
        self.roles = ["ruler", *self.folk, "host", *(["cleric"] if has_cleric else [])]

    def teller(self, date: int | None = None) -> Teller:
        year = year_of(self.session, date)
        if year not in self._tellers:
            self._tellers[year] = teller_of_place(
                self.home, self.row, self.number, self.place, date
            )
        return self._tellers[year]

    def terms(self, role: str) -> Spells:
        return terms_of(self.session, f"{self.hex_id} {self.number} {role}", self.lat)

    def person(self, role: str, date: int, told_on: int | None = None) -> Facts:
        """Return who has a role on a date, as `holder` does. Words may hold {ruler} and the like."""
        term = self.terms(role).at(date)

        def roll(who: str) -> Facts:
            is_founder = who == f"{self.number} {role} 0"
            founders = self._first_keepers if role in KEEPERS else self._founders
            person = founders[role] if is_founder else self._successor(role, who)
            least, most = _FIRST_AGES
            age = least + (most - least) * chance(self.session, "age", self.hex_id, who)
            return person | {"born": term.begins - int(age * YEAR_DAYS)}

        first = f"{self.number} {role} {term.number}"
        if (
            role == "ruler"
            and (realm := self.seat_of)
            and (head := crowned(self.session, realm, date, told_on))
        ):
            return self._founders[role] | head | {"born": None}
        return holder(self.session, self.hex_id, first, roll, date, told_on)

    def wish(self, role: str, person: Facts, date: int) -> Facts:
        """Return what someone `wants` for now, and `offers` for it."""
        what = f"{self.hex_id} {person['id']} wants"
        number = (
            Spells(self.session, what, self.session.rules.times.want_days, self.lat).at(date).number
        )

        def roll(wish: str) -> Facts:
            teller = self.teller(date).about(wish, **self.founders_names)
            # Far apart in the table, so that two neighbours seldom want the same.
            place = chance(self.session, "wants", self.hex_id, self.number)
            turn = place + 0.27 * self.folk.index(role) + 0.618 * number
            return {"wants": teller.roll("wants", turn % 1), "offers": teller.roll("rewards")}

        return holder(self.session, self.hex_id, f"{person['id']} wants {number}", roll, date)

    def everyone(self, date: int) -> dict[str, Facts]:
        """Return the holder of each role, and each wish, by id: all that a party learns of them."""
        people = {role: self.person(role, date) for role in self.roles}
        wishes = [self.wish(role, people[role], date) for role in self.folk]
        return {x["id"]: x for x in (*people.values(), *wishes)}

    @cached_property
    def seat_of(self) -> str | None:
        """The city-state whose sovereign rules this place in person, if any."""
        realm = self.session.hexes[self.row].get("realm")
        is_governed = self.size in _TOWNS and not (
            self.place.get("head") or self.place.get("subkind")
        )
        if not (realm and is_governed and self._is_capital):
            return None
        return realm if self._title in polity_at(self.session, self.row).title else None

    @cached_property
    def _is_capital(self) -> bool:
        realm = self.session.hexes[self.row].get("realm")
        return self.session.once(realms_of).get(realm, {}).get("capital") == self.place["name"]

    @cached_property
    def _title(self) -> str:
        """The ruler's, which may be given as his/hers. A town's governor has that of its realm."""
        teller, place = self.teller().about("title"), self.place
        titles = teller.names.culture.choices("titles")
        if place.get("head"):
            held = place["head"].partition(", the ")[2]
            return next((x for x in titles if held in x.split("/")), held)
        if place.get("subkind") or place["kind"] == "outpost":
            return "keeper"
        if self.size not in _TOWNS:
            return one_of(titles, teller.luck)
        titles = polity_at(self.session, self.row).governor.split("|")
        rank = 3 if self._is_capital else 2 if (place["population"] or 0) >= _LARGE_TOWN else 1
        return teller.roll("town_titles") or titles[-min(rank, len(titles))]

    @cached_property
    def _founders(self) -> dict[str, Facts]:
        """Those of the day on which play opens. They are rolled together, so that no two are alike."""
        teller = self.teller()
        ruler = self._ruler(teller.about("ruler"))
        if self.place.get("head"):
            name, _, title = self.place["head"].partition(", the ")
            ruler |= {"name": name, "title": title or "head"}
        heads = (x["head"].partition(",")[0] for x in self._places if x.get("head"))
        taken = {} if teller.names.are_few else {f"head {n}": x for n, x in enumerate(heads)}
        cast = teller.about("cast", head=ruler["name"], **taken)
        founders = {"ruler": ruler}
        for role in [*dict.fromkeys([*LEADS.values(), *self.roles])][1:]:
            founders[role] = self._townsman(role, cast)
            cast = replace(cast, known={**cast.known, role: founders[role]["name"]})
        return founders

    @cached_property
    def _first_keepers(self) -> dict[str, Facts]:
        teller = self.teller().about("keepers", **self.founders_names)
        return {role: self._townsman(role, teller) for role in KEEPERS}

    @cached_property
    def founders_names(self) -> dict[str, str]:
        """The founders' names, for a teller to avoid."""
        return {f"founder {role}": person["name"] for role, person in self._founders.items()}

    def _successor(self, role: str, who: str) -> Facts:
        teller = self.teller().about(who, **self.founders_names)
        return self._ruler(teller) if role == "ruler" else self._townsman(role, teller)

    def _ruler(self, teller: Teller) -> Facts:
        rules = self.session.rules
        names, share = teller.names, rules.settlement.women_heads
        if self.size in _TOWNS and not self.place.get("subkind"):
            names = self.home.names_of(polity_at(self.session, self.row).people)
            share = rules.arrival.women_rulers
        name, title = titled_person(names, self._title, share, teller.luck, teller.known.values())
        told = {"manner": teller.roll("manners"), "way": teller.roll("ruler_ways")}
        return {"name": name, "title": title or "head", "is_recorded": False} | told

    def _townsman(self, role: str, teller: Teller) -> Facts:
        if role == "cleric":
            faith = faith_called(self.place["faith"])
            name = teller.names.make("people", teller.luck, [*teller.known.values()])
            return {"name": name, "title": faith.cleric, "house": faith.house}
        whose, namer = self._minority(role) or (None, None)
        name, is_woman = replace(teller, names=namer or teller.names).person()
        if role == "host":
            return {"name": name}
        if role in KEEPERS:
            return {"name": name, "trade": "a householder"}
        trade = teller.where(*["woman"] * is_woman, *["minority"] * bool(whose)).roll("trades")
        return {"name": name, "of": whose, "trade": trade}

    def _minority(self, role: str) -> tuple[str, Names] | None:
        """A role stays with one people, so that its house stays in their quarter."""
        is_minor = role in self.folk and role not in LEADS.values()
        others = peoples_of(self.place)[1:] if is_minor else []
        luck = self.teller().about(f"people of {role}").luck
        if not others or luck.random() >= _MINORITY_CHANCE:
            return None
        people = one_of(others, luck)
        whose = f"from {people.name}" if people.standing == QUARTER else f"one of the {people.name}"
        return whose, self.home.names_of(people.culture)
