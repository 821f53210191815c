"""All that we add to a hex's key, as data, and how much of it the players may have."""

from geohex.play.arrival import sites
from geohex.play.arrival.places import visit
from geohex.play.arrival.setting import setting_of
from geohex.play.campaign.calendar import parts_of_date
from geohex.play.rows import Facts
from geohex.play.session import Session

NOTHING: Facts = {
    "landmark": None,
    "ruin": None,
    "hideout": None,
    "dungeons": [],
    "lairs": [],
    "creatures": [],
    "places": [],
}
_HARVEST_MONTH = {"north": 9, "south": 3}


def finds_in(
    session: Session, here: Facts, row: int, date: int | None = None, least_population: int = 0
) -> Facts:
    """Return a hex's `landmark`, `ruin`, `hideout`, `dungeons`, `lairs`, `creatures` and `places`.

    `here` holds the facts of the hex, with its `season`. A place with the game master's text, or with
    fewer people than `least_population`, is left out.
    """
    if here["surface"] != "land" and not here["settlements"]:
        return NOTHING
    setting = session.once(setting_of)
    is_south = here["lat"] < 0
    if date is None:
        is_reaped = here["season"] in ("autumn", "winter") or (
            is_south and here["season"] == "spring"
        )
        year = setting.year - (not is_reaped)
    else:
        year, month, _ = parts_of_date(date)
        year -= month < _HARVEST_MONTH["south" if is_south else "north"]
    dungeons = (sites.dungeon(setting, row, site) for site in here["sites"])
    enclaves = [sites.as_hamlet(site) for site in here["sites"] if site["kind"] == "enclave"]
    here = here | {"settlements": [*here["settlements"], *enclaves]}
    return {
        "landmark": sites.landmark(setting, row),
        "ruin": sites.ruin(setting, row),
        "hideout": sites.hideout(setting, row),
        "dungeons": [dungeon for dungeon in dungeons if dungeon],
        "lairs": [lair for site in here["sites"] if (lair := sites.lair(setting, row, site))],
        "creatures": [x for site in here["sites"] if (x := sites.creature(setting, row, site))],
        "places": [
            visit(setting, here, row, number, year, date)
            for number, place in enumerate(here["settlements"])
            if not place.get("text") and (place["population"] or 0) >= least_population
        ],
    }


def for_players(finds: Facts, *, has_whole_map: bool) -> Facts:
    """Return only what anyone would learn on the spot. Markets and rumours tell of other hexes."""

    def public(place: Facts) -> Facts:
        ruler = place["ruler"] and {
            name: place["ruler"][name] for name in ("name", "title", "is_recorded", "manner")
        }
        return {
            **{name: place[name] for name in ("name", "has_coin", "cleric", "lodging")},
            "ruler": ruler,
            "people": [{name: who[name] for name in ("name", "trade")} for who in place["people"]],
            "trouble": None,
            "market": place["market"] if has_whole_map else None,
            "rumours": [],
        }

    ruin = finds["ruin"] and {name: finds["ruin"][name] for name in ("name", "title", "what")}
    places = [public(place) for place in finds["places"]]
    return NOTHING | {"landmark": finds["landmark"], "ruin": ruin, "places": places}
