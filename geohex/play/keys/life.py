"""The life of a hex in its year: its town's peoples and landmarks, its wares, ruler and money.

`life_facts` gathers it, and the other public functions are topics of a key.
"""

from geohex.model.communities import QUARTER
from geohex.model.rules import Rules
from geohex.model.terms import CTV_KINDS
from geohex.play.arrival.goods import staples_at
from geohex.play.arrival.outfit import outfit_at
from geohex.play.arrival.town_life import landmarks_in, peoples_of
from geohex.play.keys.phrases import listed, one
from geohex.play.money import coin_at, in_coin
from geohex.play.realms import polity_at
from geohex.play.rows import Facts
from geohex.play.rulers import regent_of, sovereign_of
from geohex.play.session import Session
from geohex.sources.earth.history.faiths import faith_called
from geohex.sources.earth.history.polities import Coin

_MEANS = {"foot": "a head on foot", "horse": "mounted", "wagon": "with wagons", "boat": "by boat"}


def life_facts(session: Session, row: int, date: int | None = None) -> Facts:
    """Return the facts that docs/history.md lists. A town with the user's text has none of its own."""
    here, record = session.hexes[row], session.atlas.record
    realm, is_land = here.get("realm"), here["surface"] == "land"
    held = session.held("settlements", row)
    town = next((x for x in held if x["kind"] in CTV_KINDS and not x.get("text")), None)
    outfit = outfit_at(session, row)
    if realm and town:  # Its garrison is the realm's.
        rulers = outfit_at(session, row, polity_at(session, row, date).people)
        outfit = outfit._replace(arms=rulers.arms)
    # A players' copy has no seed, and so cannot roll what the game master's atlas did.
    has_staples = record.is_earth or (session.rules.arrival.markets and not record.for_players)
    return {
        "realm_ruler": sovereign_of(session, realm, date) if realm else None,
        "realm_regent": regent_of(session, realm, date) if realm else None,
        "coin": coin_at(session, row, date)._asdict() if is_land else None,
        "outfit": outfit._asdict() if is_land else None,
        "staples": [
            {"name": good.name, "what": good.what, "is_recorded": record.is_earth}
            for good in (staples_at(session, row, date) if has_staples else ())
        ],
        "town_peoples": [
            people._asdict() | {"house": faith_called(people.faith).house}
            for people in (peoples_of(town) if town else ())
        ],
        "town_landmarks": landmarks_in(session, row, town, date) if town else [],
    }


def townsfolk(facts: Facts) -> list[str]:
    """Return who lives in the hex's town, and where they worship."""
    if not (peoples := facts["town_peoples"]):
        return []
    main, *others = peoples
    minorities = [_people(x, main) for x in others if x["standing"] != QUARTER]
    quarters = [_people(x, main) for x in others if x["standing"] == QUARTER]
    line = f"Its people are {'mostly ' if others else ''}{main['name'] or main['culture']}"
    line += f", with {listed(minorities)}" if minorities else ""
    lines = [f"{line}. {'Chief faith' if others else 'Faith'}: {main['faith']}."]
    lines += [f"Quarters: {listed(quarters)}."] if quarters else []
    faiths = {people["faith"]: people["house"] for people in peoples}
    if [*faiths.values()].count("church") > 1:  # Those of no named church go to one of the others.
        faiths.pop("Christian", None)
    houses = [*faiths.values()]
    worship = [
        one(house if houses.count(house) == 1 else f"{faith} {house}")
        if faith[0].isupper() and " and " not in faith
        else f"{one(house)} of {faith}"
        for faith, house in faiths.items()
    ]
    return lines + ([f"They worship at {listed(worship)}."] if len(worship) > 1 else [])


def _people(people: Facts, main: Facts) -> str:
    """Return "Hungarians (Reformed)". A faith that the name gives, or that most hold, is left out."""
    is_plain = people["faith"] == main["faith"] or people["faith"][:3] in people["name"]
    return people["name"] if is_plain else f"{people['name']} ({people['faith']})"


def renown(facts: Facts, rules: Rules) -> list[str]:
    lines, staples = [], facts["staples"]
    standing = [x["name"] for x in facts["town_landmarks"] if x["lost"] is None]
    lost = [x["name"] for x in facts["town_landmarks"] if x["lost"] is not None]
    if standing:
        lines.append(f"Landmarks, on record: {'; '.join(standing)}.")
    if lost:
        lines.append(f"Gone, or in ruins: {'; '.join(lost)}.")
    if staples:
        how = "on record" if staples[0]["is_recorded"] else "invented"
        lines.append(f"Known for {listed(x['what'] for x in staples)} ({how}).")
    return lines


def realm(facts: Facts, rules: Rules) -> list[str]:
    name, beside = facts.get("realm"), facts["realms_beside"]
    if not (name or beside):
        return []
    line = f"Realm: {name}" if name else "No state holds this land"
    if facts["realm_capital"]:
        line += f", ruled from {facts['realm_capital']}"
    if facts["realm_overlord"]:
        line += f". Overlord: {facts['realm_overlord']}"
    lines = [f"{line}."]
    rulers = {"Ruler": facts["realm_ruler"], "Governed by": facts["realm_regent"]}
    if facts["settlements"] and any(rulers.values()):
        lines.append(" ".join(f"{role}: {ruler_words(x)}." for role, x in rulers.items() if x))
    if beside:
        lines.append(f"Over the frontier: {', '.join(n or 'land with no state' for n in beside)}.")
    posts = [place for place in facts["settlements"] if place["kind"] == "outpost"]
    if name and beside and posts:
        means = _MEANS if facts["outfit"]["mounts"] else ("foot", "boat")
        coin = Coin(**facts["coin"])
        tolls = (f"{in_coin(rules.realms.toll[by], coin)} {_MEANS[by]}" for by in means)
        lines.append(f"{posts[0]['name']} takes a toll: {listed(tolls)}.")
    return lines


def ruler_words(ruler: Facts) -> str:
    """Return "Mehmed IV, sultan (on record)"."""
    return (
        f"{ruler['name']}, {ruler['title']} ({'on record' if ruler['is_recorded'] else 'invented'})"
    )


def outfit(facts: Facts, rules: Rules) -> list[str]:
    if not any(place["kind"] in CTV_KINDS for place in facts["settlements"]):
        return []
    used = facts["outfit"]
    going = f"Those who can afford it ride {used['mounts']}" if used["mounts"] else "Nobody rides"
    return [f"Fighting men here carry {used['arms']}. {going}."]
