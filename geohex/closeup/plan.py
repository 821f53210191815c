"""Plans: the inside of a town or a dungeon, as a small atlas."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from geohex.closeup.dungeon import stories
from geohex.closeup.dungeon.layers import dungeon_sketch
from geohex.closeup.parent import Parent, read_parent
from geohex.closeup.plots import place_of, places_within, recorded_spot
from geohex.closeup.small_atlas import Sketch, small_atlas
from geohex.closeup.town.forms import form_of
from geohex.closeup.town.layers import Told, town_sketch
from geohex.closeup.town.layout import settle
from geohex.closeup.town.site import site_round
from geohex.core.units import Floats
from geohex.errors import GeohexError
from geohex.geo.shapes import points_at, reprojected
from geohex.geo.sphere import LONLAT, azimuthal_crs, to_lonlat
from geohex.model.atlas import Atlas
from geohex.model.communities import QUARTER
from geohex.model.terms import CTV_KINDS
from geohex.play.arrival.cast import KEEPERS, cast_of, peopled, teller_of_place
from geohex.play.arrival.setting import setting_of
from geohex.play.arrival.sites import creature
from geohex.play.arrival.town_life import landmarks_in, peoples_of
from geohex.play.campaign.calendar import year_of
from geohex.play.campaign.saved_parties import present
from geohex.play.directory import REAL_TOWN, Named
from geohex.play.keys.key import key_in
from geohex.play.lookup import Found, find_place
from geohex.play.rows import Facts
from geohex.play.session import HouseRules, Session

_UNDERGROUND = ("dungeon", "lair", "ruin", "hideout")
_Held = tuple[str, Facts, int | None]
"""A kind of place, its facts, and its number among the hex's rows. One that is rolled has none."""
_NEIGHBOUR_HEXES = 8
"""How far off a town may be, and still give its name to a gate."""


def plan(atlas: Atlas, where: str, *, date: str | None = None, rules: HouseRules = None) -> Atlas:
    """Return the plan of a town or hamlet, or the floor plan of a dungeon, lair, ruin or hideout.

    It is a small atlas, rolled the same each time. For a hex, it is of the chief place there.
    Its people are those of a `date`, or else of the party's. Its walls and rooms stay as they are.
    For the `players` it has no secrets, and a dungeon has only the rooms in `revealed_list`.

    >>> import geohex
    >>> town = geohex.plan(geohex.build("Malta"), "Valletta")
    >>> town.buildings.number.tolist()[:3]
    [1, 2, 3]
    """
    if atlas.record.plan or atlas.record.for_players:
        what = "a plan already" if atlas.record.plan else "a players' copy, which has no dice"
        raise GeohexError(f"This is {what}. Give the game master's atlas.")
    found, session = find_place(atlas, where, date), Session.of(atlas, rules=rules)
    key: Facts = dict(key_in(session, Found(found.row), date=date))
    day = present(session, found.row, date)
    kind, place, number = _meant(found.named, key)
    setting = session.once(setting_of)
    layer = "settlements" if kind == "settlement" else "sites"
    spot = session.centres[found.row] if number is None else setting.spot(layer, found.row, number)
    lon, lat = (round(float(x), 6) for x in to_lonlat(spot))
    if kind in _UNDERGROUND:
        sketch = _underground(session, key, found.row, kind, place, number or 0, day)
    else:
        if kind == "enclave":
            homes = enumerate(peopled(session, found.row))
            number, place = [(n, x) for n, x in homes if x["name"] == place["name"]][-1]
        crs = azimuthal_crs(lat, lon)
        sketch = _town(session, key, found.row, place, number or 0, day, spot, crs)
    sketch = replace(sketch, about=sketch.about | {"year": year_of(session, day)})
    record = replace(atlas.record, rules=session.rules.model_dump(mode="json"))
    made = small_atlas(sketch, lon, lat, record)
    return replace(made, record=replace(made.record, notes=[found.note] if found.note else []))


def places_with_plans(key: Facts) -> list[_Held]:
    """Return the places of a hex's key that have a plan, the chief one first."""
    finds = key["arrival"]
    towns = sorted(enumerate(key["settlements"]), key=lambda x: -(x[1]["population"] or 0))
    held: list[_Held] = [("settlement", x, n) for n, x in towns]
    sites = [
        (x["kind"], x, n)
        for n, x in enumerate(key["sites"])
        if x["kind"] in (*_UNDERGROUND, "enclave")
    ]
    rolled = [(kind, finds[kind], None) for kind in ("ruin", "hideout") if finds[kind]]
    # A hex stands for its town, or else for its dungeon.
    return sorted(
        [*held, *sites, *rolled],
        key=lambda x: (x[1].get("kind") not in CTV_KINDS, x[0] != "dungeon"),
    )


def _meant(named: Named | None, key: Facts) -> _Held:
    held = places_with_plans(key)
    if named and named.kind in ("ruin", "hideout") and not named.layer:
        held = [x for x in held if x[0] == named.kind and x[2] is None]
    elif named and named.kind not in (REAL_TOWN, "realm"):
        held = [x for x in held if x[1].get("name") == named.name]
    if not held:
        what = f"{named.name} is no" if named else f"Hex {key['label']} has no"
        raise GeohexError(
            f"{what} town, hamlet, dungeon, lair, ruin or hideout.",
            "For its land, use geohex zoom.",
        )
    return held[0]


def _underground(
    session: Session, key: Facts, row: int, kind: str, site: Facts, number: int, day: int
) -> Sketch:
    setting, finds = session.once(setting_of), key["arrival"]
    teller = teller_of_place(setting, row, number, {"kind": kind}, day)
    if kind in ("ruin", "hideout"):
        tell = stories.ruin_story if kind == "ruin" else stories.hideout_story
        return dungeon_sketch(tell(site, teller), teller)
    told = next((x for x in finds[f"{kind}s"] if x["name"] == site["name"]), None)
    if not told:
        cause = "has your own text, which a rolled plan would contradict"
        if not session.rules.arrival.dungeons:
            cause = "has no key, since the rule arrival.dungeons is off"
        raise GeohexError(f"{site['name']} {cause}.")
    if kind == "lair":
        return dungeon_sketch(
            stories.lair_story(told, creature(setting, row, site, day), teller), teller
        )
    story = stories.dungeon_story(site, told, teller)
    return dungeon_sketch(story, teller)


def _town(
    session: Session,
    key: Facts,
    row: int,
    facts: Facts,
    number: int,
    day: int,
    spot: Floats,
    crs: str,
) -> Sketch:
    atlas, setting, rules = session.atlas, session.once(setting_of), session.rules.close_up.plans
    no_heights = np.zeros(len(session.keys))
    parent = read_parent(atlas, int(session.keys[row]), row, (no_heights, no_heights))
    point = points_at(spot[None], session.tiling.crs)[0]
    place = place_of(facts, parent.in_metres(point))
    reach_m = 2000 + 4 * np.sqrt(place.people / rules.townsfolk_per_hectare * 1e4 / np.pi)
    site, rivers = site_round(parent, point, reach_m)
    town = settle(
        place,
        form_of(place, setting.tables),
        site,
        rules,
        session.dice,
        recorded_spot(parent, place),
    )
    visit: Facts = next((x for x in key["arrival"]["places"] if x["name"] == facts["name"]), {})
    landmarks = landmarks_in(session, row, facts, day) if place.kind in CTV_KINDS else []
    peoples = peoples_of(facts)
    if any(new == facts["name"] for *_, new in atlas.record.renamed):
        # The players see every plan, and would know the town by these.
        landmarks = [x | {"name": f"The {x['kind']}"} for x in landmarks]
        peoples = [
            x._replace(name=f"The {x.culture} quarter") if x.standing == QUARTER else x
            for x in peoples
        ]
    cast = cast_of(session, row, number)
    keepers = [cast.person(role, day) for role in KEEPERS]
    told = Told(facts, visit, peoples, landmarks, keepers)
    teller = teller_of_place(setting, row, number, facts, day).about("all", **cast.founders_names)
    far_m = _NEIGHBOUR_HEXES * session.tiling.hex_km * 1000
    others = [x for x in places_within(parent, place.at, far_m, CTV_KINDS) if x.name != place.name]
    return town_sketch(town, parent, rivers, others, told, teller, _from_site(parent, crs))


def _from_site(parent: Parent, crs: str) -> Callable[[Any], Any]:
    """Return a function that takes shapes from a site's metres to a plan's own CRS."""

    def to_plan(shapes: Any) -> Any:
        on_map = shapely.transform(shapes, lambda xy: xy / parent.unit_m)
        return reprojected(reprojected(on_map, parent.tiling.crs, LONLAT), LONLAT, crs)

    return to_plan
