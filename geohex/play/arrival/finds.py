"""All that we add to a hex's key, as data, and how much of it the players may have."""

from geohex.model.terms import CTV_KINDS
from geohex.play.arrival import sites
from geohex.play.arrival.cast import peopled
from geohex.play.arrival.markets import HINTERLAND
from geohex.play.arrival.places import visit
from geohex.play.arrival.setting import setting_of
from geohex.play.campaign.calendar import iso_date
from geohex.play.campaign.saved_parties import present
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.play.times.spread import sicknesses
from geohex.play.times.wars import STATES, harm_on, war_in

NOTHING: Facts = {
    "landmark": None,
    "ruin": None,
    "hideout": None,
    "dungeons": [],
    "lairs": [],
    "creatures": [],
    "plight": None,
    "places": [],
}


def finds_in(
    session: Session, here: Facts, row: int, date: int | None = None, least_population: int = 0
) -> Facts:
    """Return a hex's `landmark`, `ruin`, `hideout`, `dungeons`, `lairs`, `creatures`, `plight`, `places`.

    `here` holds the facts of the hex. With no `date`, it is the party's, or the day that play opens.
    A place with the game master's text, or with fewer people than `least_population`, is left out.
    """
    if here["surface"] != "land" and not here["settlements"]:
        return NOTHING
    setting, date = session.once(setting_of), present(session, row, date)
    dungeons = (sites.dungeon(setting, row, site, date) for site in here["sites"])
    return {
        "landmark": sites.landmark(setting, row),
        "ruin": sites.ruin(setting, row, date),
        "hideout": sites.hideout(setting, row, date),
        "dungeons": [dungeon for dungeon in dungeons if dungeon],
        "lairs": [x for site in here["sites"] if (x := sites.lair(setting, row, site, date))],
        "creatures": [
            x for site in here["sites"] if (x := sites.creature(setting, row, site, date))
        ],
        "plight": _plight(session, here, row, date),
        "places": [
            visit(setting, row, number, date)
            for number, place in enumerate(peopled(session, row))
            if not place.get("text") and (place["population"] or 0) >= least_population
        ],
    }


def _plight(session: Session, here: Facts, row: int, date: int) -> Facts | None:
    """Return the `war` that is fought in a hex, the state of its `land`, `refugees` and `sickness`."""
    war, harm = war_in(session, row, date), harm_on(session, date)
    has_town = any(place["kind"] in CTV_KINDS for place in here["settlements"])
    is_near_war = has_town and harm.any()
    around = harm[session.once(setting_of).near(row, HINTERLAND)[0]] if is_near_war else harm[:0]
    sick = next(sicknesses(session, row, date, date), None) if here["settlements"] else None
    plight = {
        "war": war and {"name": war.name, "sides": [war.fighters(0), war.fighters(1)]},
        "land": STATES[harm[row]] if harm[row] else None,
        "refugees": "razed" in STATES[around],
        "sickness": sick and {"what": sick.what, "since": iso_date(sick.begins)},
    }
    return plight if any(plight.values()) else None


def for_players(finds: Facts, *, has_whole_map: bool) -> Facts:
    """Return only what anyone would learn on the spot. Markets and rumours tell of other hexes."""

    def public(place: Facts) -> Facts:
        ruler = place["ruler"] and {
            name: place["ruler"][name] for name in ("name", "title", "is_recorded", "manner")
        }
        return {
            **{name: place[name] for name in ("name", "has_coin")},
            **{
                name: place[name] and place[name] | {"text": None} for name in ("cleric", "lodging")
            },
            "ruler": ruler,
            "people": [{name: who[name] for name in ("name", "trade")} for who in place["people"]],
            "trouble": None,
            "course": None,
            "market": place["market"] if has_whole_map else None,
            "rumours": [],
        }

    ruin = finds["ruin"] and {name: finds["ruin"][name] for name in ("name", "title", "what")}
    places = [public(place) for place in finds["places"]]
    return NOTHING | {"landmark": finds["landmark"], "ruin": ruin, "places": places}
