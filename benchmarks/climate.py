"""Measure the hexes' climate against cities' normals: python benchmarks/climate.py CITIES.csv

The file has city, lat, lon, jan_c to dec_c, and annual_mm.
"""

import sys

import numpy as np
import pandas as pd

import geohex
from geohex.api.atlas import value_of
from geohex.play.lookup import find_place

NO_PEOPLE = {"towns": {"density": 0}, "qhexes": {"max_square_miles": 0}}


def main(path: str) -> None:
    cities, hexes = pd.read_csv(path), []
    for city in cities.itertuples():
        atlas = geohex.build(around=(city.lat, city.lon), radius=25, rules=NO_PEOPLE)
        hexes.append(atlas.hexes.iloc[find_place(value_of(atlas), f"{city.lat},{city.lon}").row])
    ours, months = pd.DataFrame(hexes).reset_index(), cities.filter(regex="_c$")
    is_near = (abs(ours.temp_coldest_c - months.min(axis=1)) <= 3) & (
        abs(ours.temp_warmest_c - months.max(axis=1)) <= 3
    )
    is_as_wet = abs(np.log(ours.rain_mm.astype(float).clip(lower=1) / cities.annual_mm)) <= np.log(
        1.5
    )
    print(
        f"Coldest and warmest months within 3 °C: {is_near.mean():.1%}. Not:",
        *cities.city[~is_near],
    )
    print(f"Rain within a factor of 1.5: {is_as_wet.mean():.1%}. Not:", *cities.city[~is_as_wet])
    sys.exit(int(is_near.mean() < 0.9 or is_as_wet.mean() < 0.8))


if __name__ == "__main__":
    main(sys.argv[1])
