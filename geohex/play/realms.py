"""Realms in play: whose land a hex is, what lies over its frontier, and its tolls."""

from geohex.model.rules import Rules
from geohex.play.rows import Facts, PlainRows
from geohex.play.session import Session


def realm_facts(session: Session, row: int) -> Facts:
    """Return the `realm_capital` and `realm_overlord` of a hex, and the `realms_beside` it."""
    realm = session.once(_realms).get(session.hexes[row].get("realm"), {})
    return {
        "realm_capital": realm.get("capital"),
        "realm_overlord": realm.get("overlord"),
        "realms_beside": realms_beside(session, row),
    }


def realms_beside(session: Session, row: int) -> list[str | None]:
    """Return the other realms whose land touches a land hex. None is land with no state."""
    here = session.hexes[row]
    if here["surface"] != "land" or not session.once(_realms):
        return []
    around = (session.hexes[other] for other in session.neighbours[row] if other >= 0)
    realms = {other.get("realm") for other in around if other["surface"] == "land"}
    return sorted(realms - {here.get("realm")}, key=lambda name: name or "")


def toll_posts(session: Session, row: int) -> list[Facts]:
    """Return the outpost, if there is one, that takes tolls in a hex on its realm's frontier."""
    if not (session.hexes[row].get("realm") and realms_beside(session, row)):
        return []
    places = session.held("settlements", row)
    return [place for place in places if place["kind"] == "outpost" and not place["is_secret"]][:1]


def tell_realm(facts: Facts, rules: Rules) -> list[str]:
    """Return the sentences of a key."""
    name, beside = facts.get("realm"), facts["realms_beside"]
    if not (name or beside):
        return []
    line = f"Realm: {name}" if name else "No state holds this land"
    if facts["realm_capital"]:
        line += f", ruled from {facts['realm_capital']}"
    if facts["realm_overlord"]:
        line += f". Overlord: {facts['realm_overlord']}"
    lines = [f"{line}."]
    if beside:
        lines.append(f"Over the frontier: {', '.join(n or 'land with no state' for n in beside)}.")
    posts = [place for place in facts["settlements"] if place["kind"] == "outpost"]
    if name and beside and posts:
        toll = rules.realms.toll
        lines.append(
            f"{posts[0]['name']} takes a toll, in {rules.realms.coins}: {toll['foot']} a head on foot, "
            f"{toll['horse']} on horseback, {toll['wagon']} with wagons and {toll['boat']} by boat."
        )
    return lines


def _realms(session: Session) -> dict[str | None, Facts]:
    rows = PlainRows(session.atlas["realms"], "realms")
    return {rows[number]["name"]: rows[number] for number in range(len(rows))}
