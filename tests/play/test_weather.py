"""The weather of a day, and what it does to a journey."""

import numpy as np
import pandas as pd
import pytest
from atlases import built, hex_of, land

import geohex
from geohex.model.terms import MONTHS
from geohex.play.campaign.calendar import iso_date, parse_date

OFF = {"campaign": {"weather_effects": False}}


def days(atlas, where, date, count):
    return pd.DataFrame(geohex.weather(atlas, where, date=date, days=count)["days"])


def halts(log):
    return " ".join(move.get("halt", "") for day in log["days"] for move in day["moves"])


@pytest.mark.parametrize(("region", "where"), [("Alps", "Innsbruck"), ("Sicily", "Catania")])
def test_any_ten_years_have_the_means_of_the_climate(region, where):
    atlas = built(region)
    decade = days(atlas, where, "1303-05-01", 3653)
    months = decade.groupby(decade.date.str[5:7])
    usual = atlas.climate.set_index("hex_id").loc[hex_of(atlas, where).hex_id]
    assert months.temp_c.mean().tolist() == pytest.approx(
        [usual[f"{m}_c"] for m in MONTHS], abs=0.1
    )
    assert (months.rain_mm.sum() / 10).tolist() == pytest.approx(
        [usual[f"{m}_mm"] for m in MONTHS], abs=0.5
    )
    assert decade.groupby(decade.date.str[:4]).rain_mm.sum().iloc[1:-1].std() > 20


def test_weather_lasts_is_shared_and_does_not_depend_on_the_question():
    atlas = built("Alps")
    here, there = (days(atlas, place, "1300-01-01", 365) for place in ("Milan", "Bergamo"))
    is_wet = here.rain_mm > 0
    assert is_wet[is_wet.shift(fill_value=False)].mean() > is_wet.mean() + 0.1
    assert np.corrcoef(here.temp_c.diff()[1:], there.temp_c.diff()[1:])[0, 1] > 0.8
    assert (is_wet == (there.rain_mm > 0)).mean() > 0.8
    assert days(atlas, "Milan", "1300-03-01", 1).iloc[0].tolist() == here.iloc[59].tolist()


def test_the_sun_and_the_moon():
    solstice, eclipse = (
        days(built("Alps"), "Milan", d, 1).iloc[0] for d in ("1300-06-21", "1999-08-11")
    )
    assert solstice.daylight_hours == pytest.approx(15.7, abs=0.2)
    assert eclipse.moon == "new"


def test_dates_before_christ_and_dates_that_are_none():
    assert iso_date(parse_date("-0001-12-31") + 1) == "0001-01-01"
    for text in ("0000-01-01", "1301-02-29", "1300-13-01", "3/4/1300", "03-04-05"):
        with pytest.raises(geohex.GeohexError, match="`date`"):
            parse_date(text)


def test_snow_shuts_a_pass_unless_that_is_switched_off():
    atlas, ends = built("Alps"), ("Chur", "Milan")
    summer, winter = (geohex.route(atlas, *ends, date=d) for d in ("1300-07-10", "1300-01-10"))
    assert winter["notes"][0].startswith("Snow shuts") and not summer["notes"]
    shut = winter["notes"][0].partition("hex ")[2][:4]
    passed = {move.get("label") for day in winter["days"] for move in day["moves"]}
    assert shut.isdecimal() and shut not in passed and winter["miles"] > 1.4 * summer["miles"]
    assert geohex.route(atlas, *ends, date="1300-01-10", rules=OFF)["miles"] < 1.2 * summer["miles"]


def test_mud_slows_wagons_and_floods_shut_fords():
    atlas, wet = built("Alps"), {"weather": {"mud_mm": 0.001}}
    muddy, dry = (geohex.route(atlas, "Turin", "Milan", by="wagon", rules=r) for r in (wet, OFF))
    assert len(muddy["days"]) > 1.3 * len(dry["days"])
    low = land(atlas).query("elev_ft < 3000 and river_points >= 2 and not has_road").hex_id
    fords = atlas.borders.query("river_points == 2")
    ford = fords[fords.hex_id.isin(low) & fords.neighbour_id.isin(low)].iloc[0]
    ends, soaked = (
        (ford.hex_id, ford.neighbour_id),
        {"weather": {"flood_mm": {"usual": 5, "high_water": 5}}},
    )
    log = geohex.route(atlas, *ends, map=True, rules=soaked)
    (river,) = (x for day in log["days"] for x in day["moves"] if x["kind"] == "river")
    assert river["crossing"] == "boat" and river["boat_from"] and river["fare"] == 5
    alone = soaked | {"campaign": {"hamlet_boats": False}}
    assert "flood shuts" in halts(geohex.route(atlas, *ends, map=True, rules=alone))
    assert not halts(geohex.route(atlas, *ends, map=True, rules=soaked | OFF)).strip()


def test_ice_bears_a_sledge_that_summer_stops():
    atlas, ends = built(bbox=(30, 59.8, 36.5, 62)), ("61.0,30.3", "61.0,32.8")
    log = geohex.route(atlas, *ends, by="sledge", date="1300-02-01")
    assert "ice" in [move.get("ground") for day in log["days"] for move in day["moves"]]
    with pytest.raises(geohex.GeohexError, match=r"no snow or ice.*`season` winter"):
        geohex.route(atlas, *ends, by="sledge")


def test_the_monsoon_turns_round():
    atlas, ends = built(bbox=(52, 12, 57, 18)), ("13,55", "17,56.5")

    def taken(*ends, **flags):
        return len(geohex.route(atlas, *ends, by="cog", **flags)["days"])

    assert 1.5 * taken(*ends, date="1300-08-20") < taken(*ends, date="1300-01-10")
    assert 1.5 * taken(*ends[::-1], date="1300-01-10") < taken(*ends[::-1], date="1300-08-20")
