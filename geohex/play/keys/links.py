"""The names in a key, each with the hex that it points to."""

from geohex.model.terms import CTV_KINDS
from geohex.play.rows import Facts
from geohex.play.session import Session


def links_of(session: Session, facts: Facts) -> list[Facts]:
    """Return the `name`, `kind`, `hex_id` and `label` of each place on the map that a key names."""
    finds = facts["arrival"]
    own = [
        (x["name"], x.get("subkind") or x["kind"]) for x in facts["settlements"] + facts["sites"]
    ]
    own += [(x["name"], x["kind"]) for x in facts["features"]]
    own += [(finds["ruin"]["title"], "ruin")] if finds["ruin"] else []
    links = [(name, kind, facts["hex_id"], facts["label"]) for name, kind in own]
    for place in finds["places"]:
        links += [(x["name"], x["kind"], x["hex_id"], x["label"]) for x in place["rumours"]]
        sources = (good["from"] for good in (place["market"] or {}).get("goods", ()))
        links += [
            (f"hex {x['label']}", "hex", x["hex_id"], x["label"])
            for x in sources
            if x and x["label"]
        ]
    for town in facts["realm_key"]["towns"] if facts["realm_key"] else ():
        links.append((town["name"], "town", town["hex_id"], town["label"]))
    if label := facts["flows_to_label"]:
        links.append((f"hex {label}", "hex", facts["flows_to"], label))
    towns = {facts["ctv_name"], facts["realm_capital"], *(x["city"] for x in facts["resources"])}
    links += _towns(session, facts, sorted(filter(None, towns)))
    return [
        {"name": name, "kind": kind.replace("authority", "hamlet"), "hex_id": at, "label": label}
        for name, kind, at, label in dict.fromkeys(links)
        if name
    ]


def _towns(session: Session, facts: Facts, names: list[str]) -> list[tuple[str, str, str, str]]:
    """Of several towns with one name, take the nearest."""
    here, links = session.centres[session.row_of(facts["hex_id"])], []
    for name in names:
        if rows := session.once(_town_rows).get(name):
            town = session.hexes[rows[int((session.centres[rows] @ here).argmax())]]
            links.append((name, town["habitation"], town["hex_id"], town["label"]))
    return links


def _town_rows(session: Session) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    places = session.atlas["settlements"]
    towns = places[places["kind"].isin(CTV_KINDS)]
    for name, row in zip(towns["name"], session.rows_of(towns["hex_id"]).tolist(), strict=True):
        if row >= 0:
            rows.setdefault(name, []).append(row)
    return rows
