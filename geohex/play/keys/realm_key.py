"""A realm's own key: its ruler, faith, money and people, its towns, its neighbours and its wars."""

import pandas as pd

from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.terms import CTV_KINDS
from geohex.model.years import year_name
from geohex.play.campaign.calendar import year_of
from geohex.play.invented_realms import past_of, ways_of
from geohex.play.keys.life import ruler_words
from geohex.play.keys.phrases import about, joined, listed, one, telling
from geohex.play.money import in_coin, own_coin
from geohex.play.realms import is_on_record, polity_of_realm, realms_of
from geohex.play.rows import Facts
from geohex.play.rulers import regent_of, sovereign_of, wars_at
from geohex.play.session import Session
from geohex.sources.earth.history.polities import Coin

_CHIEF_TOWNS = 6
_WEEK_DAYS = 7
_EVIDENCE = {"recorded": "on record", "invented": "invented", "yours": "yours"}


def realm_key(session: Session, name: str, date: int | None = None) -> Facts:
    """Return all that is known of a realm at a date. Its totals and lists are of this map alone."""
    realms, polity = session.once(realms_of), polity_of_realm(session, name, date)
    sides = session.once(_frontier_sides)
    labels = session.atlas["hexes"]["label"].to_numpy(object)
    towns = chief_towns(session.atlas, name)
    neighbours = sorted(other for own, other in sides if own == name)
    return {
        "name": name,
        "year": year_of(session, date),
        "is_recorded": is_on_record(session, name),
        "form": polity.form,
        "government": polity.government,
        "ruler": sovereign_of(session, name, date),
        "regent": regent_of(session, name, date),
        "culture": polity.people,
        "faith": polity.faith,
        "coin": (own_coin(session) or polity.coin)._asdict(),
        **{fact: realms[name].get(fact) for fact in ("population", "capital", "overlord")},
        "towns": [
            {
                "name": town.name,
                "population": town.population,
                "hex_id": town.hex_id,
                "label": labels[row],
            }
            for town, row in zip(towns.itertuples(), session.rows_of(towns["hex_id"]), strict=True)
        ],
        "ways": ways_of(session, name),
        "past": past_of(session, name, neighbours),
        "neighbours": neighbours,
        "vassals": sorted(x["name"] for x in realms.values() if x["overlord"] == name),
        "wars": wars_at(session, name, date),
    }


def chief_towns(atlas: Atlas, realm: str) -> pd.DataFrame:
    """Return the `name`, `population` and `hex_id` of a realm's largest towns on the map."""
    columns = ["name", "population", "hex_id", "kind"]
    places = select(atlas, "settlements", columns, among=("realm", [realm]))
    towns = places[places["kind"].isin(CTV_KINDS)].dropna()
    towns = towns.sort_values(["population", "name"], ascending=[False, True])
    return towns[:_CHIEF_TOWNS].astype({"population": object})


def _frontier_sides(session: Session) -> set[tuple[str, str]]:
    pairs = select(session.atlas, "frontiers", ["realm", "neighbour"]).dropna().to_numpy(object)
    return {side for a, b in pairs for side in ((a, b), (b, a))}


def tell_realm(realm: Facts) -> list[str]:
    """Return the sentences of a realm's key."""
    seat = realm["capital"] and f"ruled from {realm['capital']}"
    lines: list[str] = [telling(realm, joined(one(realm["form"]).capitalize(), seat))]
    for role, ruler in (("Ruler", realm["ruler"]), ("Governed by", realm["regent"])):
        if ruler:
            since = ruler["since"] and f"since {year_name(ruler['since'])}"
            lines.append(telling(ruler, joined(f"{role}: {ruler_words(ruler)}", since)))
            lines += [ruler["text"].rstrip(".")] if ruler.get("text") else []
    if realm["government"] and not realm["ruler"]:
        lines.append(f"It is governed by {realm['government']}")
    elif realm["is_recorded"] and not (realm["ruler"] or realm["regent"]):
        lines.append("No ruler is on record for the year: the throne may be empty, or in dispute")
    lines.append(f"Culture of its rulers: {realm['culture']}. Faith: {realm['faith']}")
    lines.append(_money(Coin(**realm["coin"])))
    if realm["ways"]:
        lines += _ways(realm["ways"], realm["culture"])
    elif not realm["is_recorded"]:
        lines.append("It is not on record, so its ways are those that are usual for its people")
    if realm["population"]:
        lines.append(f"About {about(realm['population'])} people live in its lands on this map")
    towns = [f"{x['name']} ({x['population']:,}, hex {x['label']})" for x in realm["towns"]]
    lists = {
        "Chief towns": towns,
        "Overlord": [*filter(None, [realm["overlord"]])],
        "Vassals on this map": realm["vassals"],
        "Neighbours on this map": realm["neighbours"],
    }
    lines += [f"{heading}: {', '.join(names)}" for heading, names in lists.items() if names]
    for war in realm["wars"]:
        allies = f", beside {listed(war['allies'])}" if war["allies"] else ""
        since = f"{war['name']}, since {year_name(war['since'])} ({_EVIDENCE[war['evidence']]})"
        lines.append(telling(war, f"At war with {listed(war['enemies'])}{allies}: {since}"))
    if realm["is_recorded"] and not realm["wars"]:
        lines.append(f"No war of its own is on record for this day of {year_name(realm['year'])}")
    lines += [f"In {year_name(x['year'])}: {x['what']}" for x in realm["past"]]
    return [telling(getattr(line, "of", None), f"{line}.") for line in lines]


def _ways(ways: Facts, people: str) -> list[str]:
    kin = f"is akin to {listed(ways['kin'])}" if ways["kin"] else "has no kin on this map"
    words = listed(f"-{word} is {one(meaning)}" for word, meaning in ways["words"].items())
    lines = [
        ways["succession"] and f"By custom, {ways['succession']}",
        ways["teaching"] and f"Its faith teaches that {ways['teaching']}",
        f"The {people} language {kin}. In its place names, {words}",
        ways["custom"],
    ]
    return [*filter(None, lines)]


def _money(coin: Coin) -> str:
    opening = "No coin is struck. Worth is reckoned in" if coin.kind == "barter" else "Money:"
    change = coin.smalls_per_unit > 1 and f"of {coin.smalls_per_unit:,} {coin.smalls} each"
    week = f"A week's food costs about {in_coin(_WEEK_DAYS, coin)}"
    return f"{opening} {joined(coin.units, change or None)}. {week}"
