"""What a party's cargo and gear weigh, and how much of them it can carry."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from geohex.errors import GeohexError
from geohex.model.rules import Rules
from geohex.play.arrival.goods import goods_of
from geohex.play.arrival.setting import setting_of
from geohex.play.keys.phrases import listed
from geohex.play.session import Session
from geohex.play.travel.party import JourneyState, Party
from geohex.play.travel.supplies import days_of, refitted

RIDDEN = ("horses", "camels")
"""With one of these each, a party rides."""


class Gear(NamedTuple):
    price: float
    sold: str
    what: str
    pounds: float


def gear_of(session: Session) -> dict[str, Gear]:
    """Return the rows of the table `gear`. One that gives no pounds weighs nothing. Ask for it `once`."""
    gear = {}
    for name, (price, sold, words) in session.once(setting_of).tables.rows["gear"].items():
        weighed = re.fullmatch(r"(.*), *(\d{1,6}(?:\.\d+)?)", words)
        gear[name] = Gear(
            price, sold, weighed[1] if weighed else words, float(weighed[2]) if weighed else 0
        )
    return gear


def cargo_pounds(session: Session, goods: Mapping[str, int]) -> float:
    """Return the weight of what a party owns. Animals walk."""
    pounds = {name: gear.pounds for name, gear in session.once(gear_of).items()}
    pounds |= {x.name: x.pounds for x in session.once(goods_of) if x.kind != "animal"}
    return sum(pounds.get(name, 0) * count for name, count in goods.items())


def most_pounds(party: Party, goods: Mapping[str, int], rules: Rules) -> float:
    """Return the cargo that their free slots, their animals and their wagon or boat will take."""
    how, means = rules.trade, party.by
    if party.is_by_boat:
        means = "ship" if rules.travel.boats[party.by].sea == "open" else "boat"
    a_head = max(rules.travel.slots[0] - party.load, 0) * how.slot_pounds + how.pounds.get(means, 0)
    loads = {name: goods.get(name, 0) for name in how.mount_pounds}
    if party.pack_animals and not any(loads.values()):
        a_head += how.pounds["pack_animals"]
    riders = party.people * (party.by == "horse")
    for name in RIDDEN:
        ridden = min(loads.get(name, 0), riders)
        loads[name], riders = loads.get(name, 0) - ridden, riders - ridden
    packs = sum(how.mount_pounds.get(name, 0) * count for name, count in loads.items())
    return party.people * a_head + how.hold_pounds.get(means, 0) + packs


def leading(old: Party, new: Party, goods: Mapping[str, int], rules: Rules) -> Party:
    """Return a party that has mounted or got down. The animals that it owns and does not ride are led."""
    beasts = sum(goods.get(name, 0) for name in rules.trade.mount_pounds)
    led, leads = (beasts > x.people * (x.by == "horse") for x in (old, new))
    is_unsaid = new.pack_animals == old.pack_animals
    return replace(new, pack_animals=leads) if led != leads and is_unsaid else new


def left_behind(old: Party, new: Party, progress: JourneyState, rules: Rules) -> list[str]:
    """Return a sentence on what a change of means or of animals costs a party, if anything."""
    has, keeps = (
        progress.stores,
        refitted(progress.stores, old, replace(new, people=old.people), rules),
    )
    owns_mounts = old.by == "horse" and any(progress.goods.get(name) for name in RIDDEN)
    lost = [] if old.by in ("foot", "any", new.by) or owns_mounts else [f"their {old.by}"]
    lost = [f"{x}s" for x in lost] if old.by == "horse" else lost
    for name in ("food", "water", "fodder") if rules.campaign.supplies else ():
        if (days := round(getattr(has, name) - getattr(keeps, name), 1)) > 0:
            lost.append(f"{name} for {days_of(days)}")
    return [f"They leave behind {listed(lost)}."] if lost else []


def require_room(session: Session, party: Party, goods: Mapping[str, int]) -> None:
    """Refuse a party that cannot carry what it owns."""
    if goods and (has := cargo_pounds(session, goods)) > (
        most := most_pounds(party, goods, session.rules)
    ):
        raise GeohexError(
            f"That leaves them with {has:,.0f} lb of goods, and they can carry {most:,.0f}. "
            "They need less cargo, or more animals, a wagon or a boat."
        )
