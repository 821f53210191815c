"""The names in a key, each with the hex that it points to."""

from geohex.play.rows import Facts
from geohex.play.session import Session


def links_of(session: Session, facts: Facts) -> list[Facts]:
    """Return the `name`, `kind`, `hex_id` and `label` of each place on the map that a key names."""
    finds = facts["arrival"]
    own = [
        (x["name"], x.get("subkind") or x["kind"]) for x in facts["settlements"] + facts["sites"]
    ]
    own += [(x["name"], x["kind"]) for x in facts["features"]]
    own += [(finds["ruin"]["name"], "ruin")] if finds["ruin"] else []
    links = [(name, kind, facts["hex_id"], facts["label"]) for name, kind in own]
    for place in finds["places"]:
        links += [(x["name"], x["kind"], x["hex_id"], x["label"]) for x in place["rumours"]]
        sources = (good["from"] for good in (place["market"] or {}).get("goods", ()))
        links += [(f"hex {x['label']}", "hex", x["hex_id"], x["label"]) for x in sources if x]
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
    if "settlements" not in session.atlas.layers:
        return []
    places = session.atlas["settlements"]
    places = places[places["name"].isin(names) & places["serfs"].isna()]
    rows, here = session.rows_of(places["hex_id"]), session.centres[session.row_of(facts["hex_id"])]
    places = places.assign(row=rows, nearness=session.centres[rows] @ here)[rows >= 0]
    nearest = places.sort_values("nearness").drop_duplicates("name", keep="last")
    return [
        (name, kind, at, session.hexes[row]["label"])
        for name, kind, at, row in nearest[["name", "kind", "hex_id", "row"]].to_numpy().tolist()
    ]
