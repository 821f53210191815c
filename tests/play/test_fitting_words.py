"""What is told fits the land, and what is told of can be found."""

import numpy as np
import pytest
from atlases import built
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import geohex
from geohex.errors import did_you_mean
from geohex.play.campaign.calendar import parse_date
from geohex.play.session import Session
from geohex.play.travel.party import Party, Stores
from geohex.play.travel.paths import cheapest
from geohex.play.travel.supplies import Camp, is_weak


def test_crocodiles_and_jungle_fever_keep_to_the_lowlands():
    atlas = built(bbox=(-99.4, 18.6, -95.8, 19.6))
    wet = atlas.hexes[(atlas.hexes.river_points >= 2) & ~atlas.hexes.is_wadi].sort_values("elev_ft")
    for label, is_low in ((wet.label.iloc[0], True), (wet.label.iloc[-1], False)):
        rolls = geohex.show(atlas, label)["rolls"]
        assert ("crocodiles" in rolls["animals"]["odds"]) == is_low
        assert ("jungle_fever" in rolls["diseases"]["odds"]) == is_low


@pytest.mark.parametrize(
    ("bbox", "has_tides"), [((4.2, 43.3, 4.9, 43.7), False), ((8.4, 53.4, 9.1, 54.4), True)]
)
def test_only_a_sea_with_tides_sweeps_its_flats(bbox, has_tides):
    atlas = built(bbox=bbox)
    key = geohex.show(atlas, atlas.hexes.label[atlas.hexes.coast_access == "tidal"].iloc[0])
    assert ("swept by the tides" in " ".join(key["key"]["Lasting"])) == has_tides
    assert ("surge" in key["rolls"]["events"]["odds"]) == has_tides


def test_every_rumoured_ruin_and_band_is_found_by_the_name_that_is_told():
    atlas = built("Sicily")
    places = geohex.show(atlas, "Palermo")["arrival"]["places"]
    places += geohex.show(atlas, "Catania")["arrival"]["places"]
    told = [x for place in places for x in place["rumours"] if x["kind"] in ("ruin", "hideout")]
    assert told
    for rumour in told:
        assert rumour["label"] in geohex.show(atlas, rumour["name"].upper())["took"]
    with pytest.raises(geohex.GeohexError, match="No place"):
        geohex.show(atlas, "ruin of Nowhere")


def test_unfed_animals_weaken_and_a_party_with_no_money_forages():
    session = Session.of(atlas := built("Sicily"))
    row = session.row_of(geohex.show(atlas, "Palermo")["hex_id"])
    stores, sky = Stores(0, 3, 0, 0), {"conditions": ["snow_cover"]}
    weak, notes = [], []
    for day in range(3):
        date = parse_date("1490-01-01") + day
        notes += Camp(session, Party(by="horse"), stores, date, [row], sky, False, 1, 1).make()
        weak.append(is_weak(stores, session.rules))
    assert weak == [False, False, True]
    assert "the animals are weak" in notes[-1]
    assert any(note.startswith("Foraging") for note in notes)


@pytest.mark.parametrize("seed", range(20))
def test_the_cheapest_way_costs_what_scipy_says(seed):
    rng = np.random.default_rng(seed)
    start, end = np.divmod(rng.choice(900, 70, replace=False), 30)
    cost = rng.uniform(0.1, 5, 70)
    least = dijkstra(csr_array((cost, (start, end)), shape=(30, 30)), indices=0)[29]
    path = cheapest(start, end, cost, 0, 29)
    assert (np.inf if path is None else cost[path].sum()) == pytest.approx(least)
    assert path is None or [0, *end[path]] == [*start[path], 29]


def test_a_name_that_two_places_have_is_suggested_once():
    assert did_you_mean("Pariss", ["Paris", "Paris"]) == " Did you mean Paris?"
