"""Food, water, fodder and money: what a day uses, and what the land and its markets give. Ours."""

import math
from dataclasses import dataclass, replace

from geohex.core.plurals import counted
from geohex.model.rules import Rules
from geohex.play.arrival.markets import dearness
from geohex.play.arrival.setting import lasting, setting_of
from geohex.play.campaign.calendar import months_of
from geohex.play.money import price_at
from geohex.play.results import Weather
from geohex.play.session import Session
from geohex.play.times.earshot import chief_place
from geohex.play.travel.party import JourneyState, Party, Stores
from geohex.play.weather.usual import usual

_DRINKABLE_RAIN_MM = 5
_WANTS = {"hungry": "food", "thirsty": "water", "unfed": "grazing or fodder"}


def most_carried(party: Party, rules: Rules) -> dict[str, int]:
    """Return the days of food, water and fodder that a party can carry."""
    means = ["foot" if party.by == "any" else party.by]
    if party.is_by_boat:
        means = ["ship" if rules.travel.boats[party.by].sea == "open" else "boat"]
    elif party.pack_animals:
        means.append("pack_animals")
    how = rules.supplies
    limits = {"food": how.food_days, "water": how.water_days, "fodder": how.fodder_days}
    return {name: max(days.get(one, 0) for one in means) for name, days in limits.items()}


def full_stores(party: Party, rules: Rules) -> Stores:
    """Return what a party has at the start."""
    return Stores(money=rules.supplies.money * party.people, **most_carried(party, rules))


def is_weak(stores: Stores, rules: Rules) -> bool:
    after = rules.supplies.weak_after
    return any(getattr(stores, f"{want}_days") > days for want, days in after.items())


def purse_at(session: Session, row: int, progress: JourneyState) -> str | None:
    """Return a party's money in that of the land. None at sea, or if all lands have one money."""
    if not session.rules.campaign.supplies or session.rules.realms.coins:
        return None
    if not (session.hexes[row].get("culture") and progress.stores.money):
        return None
    return price_at(session, row, progress.stores.money, progress.date)


def pay(stores: Stores, owed: float) -> float:
    """Pay what can be paid, and return the rest."""
    paid = min(stores.money, owed)
    stores.money = round(stores.money - paid, 2)
    return owed - paid


@dataclass(frozen=True)
class Camp:
    """The end of a day. `ashore` are the hexes whose land was trodden, with the night's last."""

    session: Session
    party: Party
    stores: Stores
    date: int
    ashore: list[int]
    sky: Weather | None
    on_fresh_water: bool
    foraging: float
    """In evenings."""
    days_to_market: float

    def make(self) -> list[str]:
        """Gather, buy, eat and drink. Return what is worth telling."""
        stores, most = self.stores, most_carried(self.party, self.session.rules)
        notes, held = [], self.sky["conditions"] if self.sky else []
        market = next((row for row in self.ashore[::-1] if self._is("settled", row)), None)
        if market is not None:
            notes += self._buy(market, {name: most[name] for name in ("food", "fodder")})
        must_forage = market is None or stores.food < 1  # They may have no money.
        if must_forage and self.ashore and (found := self._forage("snow_cover" in held)):
            stores.food += found
            notes.append(
                f"Foraging finds {found:g} of a day's food."
                if found < 1
                else f"Foraging finds food for {days_of(found)}."
            )
        needs_fodder = most["fodder"] > 0 and not self._grazes("snow_cover" in held)
        thirst = 2 if "heat" in held else 1
        if source := self._water(market):
            notes += [source] if source != "usual" else []
            stores.water = max(stores.water, most["water"]) + thirst
        stores.hungry_days = stores.hungry_days + 1 if stores.food < 0.5 else 0
        stores.thirsty_days = stores.thirsty_days + 1 if stores.water < thirst / 2 else 0
        stores.unfed_days = stores.unfed_days + 1 if needs_fodder and stores.fodder < 0.5 else 0
        for name, used in (("food", 1), ("water", thirst), ("fodder", int(needs_fodder))):
            setattr(stores, name, round(max(getattr(stores, name) - used, 0), 1))
        return notes + self._wants()

    def _is(self, tag: str, row: int) -> bool:
        return bool(self.session.tags("summer")[tag][row])

    def _luck(self, purpose: str) -> float:
        return float(
            self.session.dice.uniform(purpose, self.date, self.session.keys[self.ashore[-1]])
        )

    def _is_growing(self) -> bool:
        return bool(self.session.once(usual).growing[self.ashore[-1], months_of(self.date) % 12])

    def _forage(self, under_snow: bool) -> float:
        how, row = self.session.rules.supplies, self.ashore[-1]
        days = how.forage.get(self.session.hexes[row]["vegetation"], 0)
        days += how.fishing if self._is("river", row) or self._is("shore", row) else 0
        days *= 1 if self._is_growing() and not under_snow else how.lean_share
        share = min(how.foragers / self.party.people, 1)
        return round(2 * self._luck("forage") * days * share * self.foraging, 1)

    def _grazes(self, under_snow: bool) -> bool:
        if under_snow or not self.ashore:
            return False
        vegetation = self.session.hexes[self.ashore[-1]]["vegetation"]
        is_pasture = vegetation in self.session.rules.economy.pastures and not self._is(
            "arid", self.ashore[-1]
        )
        return is_pasture or (
            self._is_growing() and vegetation in self.session.rules.supplies.forage
        )

    def _buy(self, row: int, most: dict[str, int]) -> list[str]:
        """Buy what will last to the next market, or a walker's load when half is gone."""
        rules, bought, spent = self.session.rules, [], 0.0
        dear = dearness(self.session.once(lasting).once(setting_of), row, self.date)
        for name, carried in most.items():
            full = min(carried, max(self.days_to_market, rules.supplies.food_days["foot"]))
            has, price = (
                getattr(self.stores, name),
                rules.supplies.price[name] * self.party.people * dear,
            )
            days = max(math.ceil(full - has), 0) if has <= max(full / 2, self.days_to_market) else 0
            if days := min(days, int(self.stores.money // price)) if price else days:
                setattr(self.stores, name, has + days)
                pay(self.stores, days * price)
                bought.append(f"{name} for {days_of(days)}")
                spent += days * price
        where = f" in {place.name}" if (place := chief_place(self.session, row)) else ""
        return (
            [
                f"They buy {' and '.join(bought)}{where}: {price_at(self.session, row, spent, self.date)}."
            ]
            if bought
            else []
        )

    def _water(self, market: int | None) -> str | None:
        """Return "usual" where water is to be expected, how it was found elsewhere, or None."""
        if market is not None or self.on_fresh_water:
            return "usual"
        if any(
            not self._is("arid", row) or self._is("river", row) or self._is("lakeshore", row)
            for row in self.ashore
        ):
            return "usual"
        if not self.ashore:
            return None
        if self.sky and (self.sky["rain_mm"] >= _DRINKABLE_RAIN_MM or self.sky["snow_cm"]):
            return "They fill their skins from what the sky has left."
        # A road through a desert goes from well to well.
        if any(self._is("road", row) for row in self.ashore):
            return "They fill their skins at a well by the road."
        chance = self.session.rules.supplies.spring_chance * (
            2 if self._is("wadi", self.ashore[-1]) else 1
        )
        return (
            "They find a waterhole, and fill their skins."
            if self._luck("spring") < chance
            else None
        )

    def _wants(self) -> list[str]:
        how, notes = self.session.rules.supplies, []
        for want, lacked in _WANTS.items():
            if days := getattr(self.stores, f"{want}_days"):
                who = "the animals" if want == "unfed" else "they"
                state = f": {who} are weak, and slow" if days > how.weak_after[want] else ""
                state = f": {who} are dying" if days >= how.dying_after[want] else state
                notes.append(f"No {lacked} for {days_of(days)}{state}.")
        return notes


def refitted(stores: Stores, old: Party, new: Party, rules: Rules) -> Stores:
    """Return the stores after a change of means or numbers. What cannot be carried is left."""
    was, now = most_carried(old, rules), most_carried(new, rules)
    kept = {name: getattr(stores, name) * old.people / new.people for name in now}
    if was == now and old.people == new.people:
        return stores
    stores = stores if now["fodder"] else replace(stores, unfed_days=0)
    return replace(stores, **{name: round(min(days, now[name]), 1) for name, days in kept.items()})


def days_of(days: float) -> str:
    return counted(int(days), "day") if days == int(days) else f"{days:g} days"
