"""A city's year: its food, its score in each season and its tax."""

import re
from collections.abc import Iterable
from typing import cast

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.units import Bools, Ints, Texts
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.model.edits import located
from geohex.model.rules.play import EconomyRules
from geohex.model.steps import Outcome, Step
from geohex.model.terms import RESOURCES, SEASONS
from geohex.play.campaign.calendar import iso_date, new_year, next_season, season_of, short_date
from geohex.play.campaign.saved_parties import today
from geohex.play.lookup import find_place
from geohex.play.resources import mark_states, states_of
from geohex.play.results import CitySeason, CityYear, Economy
from geohex.play.rows import Facts
from geohex.play.session import HouseRules, Session, check_range
from geohex.play.times.spells import YEAR_DAYS
from geohex.play.times.wars import STATES, harm_on

GRADES = ("famine", "shortfall", "adequate", "surplus", "good surplus")
_YEAR = (*SEASONS[1:], SEASONS[0])
"""It begins with the first harvest of grain, so that no store need be assumed."""


def economy(
    atlas: Atlas,
    city: str,
    *,
    years: int = 1,
    disrupt: Iterable[str] = (),
    raze: Iterable[str] = (),
    restore: Iterable[str] = (),
    date: str | None = None,
    party: str | None = None,
    seed: int | None = None,
    rules: HouseRules = None,
) -> Outcome[Economy]:
    """Play a city's `years`, from its `resources` as they are marked, or as war has left them.

    `disrupt`, `raze` and `restore` first mark resources in the atlas's file. Each item is a hex, a
    kind of resource, or "all". The first year is the one that holds the `date`, or else the party's.

    >>> import geohex
    >>> len(geohex.economy(geohex.build("Sicily"), "Palermo")["years"][0]["seasons"])
    4
    """
    check_range("years", years, 1, 1000)
    session, found = Session.of(atlas, seed, rules), find_place(atlas, city)
    home, numbers = session.hexes[found.row], session.rules.economy
    world = session
    session, now, saved = today(session, found.row, date, party, keeps_dice=seed is not None)
    # Each year, from one summer to the next, has its own harvests.
    summers = (next_season("summer", home["lat"], day) for day in (now + 1, new_year(session)))
    years_on = round((next(summers) - next(summers)) / 365.25) - 1
    place = next((x for x in session.held("settlements", found.row) if x["kind"] == "city"), None)
    if "resources" not in atlas.layers:
        raise GeohexError("This atlas has no resources. Rebuild it; a close-up never has any.")
    if place is None:
        cities = atlas["settlements"].query("kind == 'city'").nlargest(3, "population")["name"]
        cure = f"Try {' or '.join(cities)}" if len(cities) else "Found one in my_places"
        raise GeohexError(f'"{city}" is no city, and only cities have an economy. {cure}.')
    worked = located(atlas, "resources")
    worked = worked[worked["city_hex_id"] == home["hex_id"]]

    orders = {"disrupted": disrupt, "razed": raze, "restored": restore}
    marks = [
        worked[_chosen(session, worked, what, place["name"])].assign(state=state)
        for state, items in orders.items()
        for what in ([items] if isinstance(items, str) else items)
    ]
    state, steps = states_of(atlas, worked, numbers), []
    if marks:
        rows = pd.concat(marks)
        points = shapely.points(rows[["lon", "lat"]].to_numpy(float))
        steps = [Step(f"Marked {len(rows):,} of the resources of {place['name']}.")]
        steps[0].append(
            "my_resources", GeoDataFrame({"state": [*rows["state"]]}, geometry=points, crs=LONLAT)
        )
        mark_states(state, worked, rows, numbers)

    growing = len(re.findall(r"\d+", home["growing_months"] or ""))
    marked, homes = state, session.rows_of(worked["hex_id"])

    def plight(year: int) -> tuple[Texts, int]:
        """Return the resources' states and the refugees. A mark overrules what war has done."""
        harm = np.append(harm_on(world, now + round((year - 1) * YEAR_DAYS)), 0)[homes]
        state = np.where(marked == "", STATES[harm], marked)
        return state, round(numbers.survivors * int(worked["population"][state == "razed"].sum()))

    sites = np.round(worked[["lon", "lat"]].to_numpy(float).T * 1e4).astype(np.int64)
    store = 0.0
    played: list[CityYear] = []
    for year in range(1, years + 1):
        seasons: list[CitySeason] = []
        state, refugees = plight(year)
        for season in _YEAR:
            is_due = worked["kind"].isin(
                [
                    kind
                    for kind in RESOURCES
                    if season in numbers.seasons_of(kind, home["lat"], growing)
                ]
            )
            rolls = session.dice.between(
                1, numbers.harvest_die, f"harvest {season}", year + years_on, *sites
            )
            harvest = int(yields(rolls, state, numbers)[is_due.to_numpy(bool)].sum())
            fed = feed(store + harvest, place["population"] + refugees, numbers)
            begins = short_date(next_season(season, home["lat"], now))
            told = {"season": season, "begins": begins, "harvest": harvest}
            seasons.append(cast(CitySeason, told | fed))
            store = fed["store"]
        tax = tax_share([season["score"] for season in seasons], numbers)
        played.append({"year": year, "seasons": seasons, "tax": tax})

    state, refugees = plight(1)
    harvests = sum(len(numbers.seasons_of(kind, home["lat"], growing)) for kind in worked["kind"])
    feeds = harvests * (numbers.harvest_die + 1) / 2 / len(SEASONS) * numbers.townsfolk_per_food
    labels = session.tiling.labels(worked["key"].to_numpy())
    groups = worked.assign(label=labels, state=state).groupby(["label", "kind", "state"])
    year_told: Economy = {
        "city": place["name"],
        "took": found.note,
        "date": iso_date(now) if saved or date else None,
        "season": season_of(now, home["lat"]) if saved or date else None,
        "population": place["population"],
        "refugees": refugees,
        "land_feeds": round(feeds),
        "resources": groups["population"]
        .agg(count="size", people="sum")
        .reset_index()
        .to_dict("records"),
        "years": played,
    }
    return Outcome(year_told, steps)


def yields(rolls: Ints, state: Texts, rules: EconomyRules) -> Ints:
    """Return the food from each harvest roll."""
    lessened = np.maximum(rolls - rules.disrupted_loss, 0)
    return np.select([state == "razed", state == "disrupted"], [0, lessened], rolls)


def feed(food: float, people: int, rules: EconomyRules) -> Facts:
    """Return how a season goes, and what is left in `store`."""
    need = people / rules.townsfolk_per_food
    score = sum(food / need >= ratio for ratio in rules.ratios)
    return {
        "food": round(food, 3),
        "ratio": round(food / need, 3),
        "score": score,
        "grade": GRADES[score],
        "store": round(max(food - need, 0), 3),
    }


def tax_share(scores: list[int], rules: EconomyRules) -> float:
    """Return the year's tax, as a share of the most that the city could raise."""
    return round(min(sum(scores) * rules.tax_per_score, 1), 6)


def _chosen(session: Session, worked: pd.DataFrame, what: str, city: str) -> Bools:
    if what.lower() == "all":
        return np.ones(len(worked), bool)
    labels = session.tiling.labels(worked["key"].to_numpy())
    chosen = (worked["kind"].to_numpy(object) == what.lower()) | (labels == what)
    if not chosen.any() and what.lower() not in RESOURCES:
        try:
            chosen = worked["key"].to_numpy() == session.keys[find_place(session.atlas, what).row]
        except GeohexError:
            if cure := did_you_mean(what.lower(), (*RESOURCES, "all")):
                raise GeohexError(f'"{what}" names no resource of {city}.{cure}') from None
            raise
    if not chosen.any():
        known = ", ".join([*sorted(set(labels))[:6], *sorted(set(worked["kind"]))])
        raise GeohexError(f'"{what}" names no resource of {city}. Use {known or "another city"}.')
    return chosen
