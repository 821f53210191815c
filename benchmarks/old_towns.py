"""Measure the recorded towns against a historian's list: python benchmarks/old_towns.py LIST.csv

The list has Latitude, Longitude, Country and a column for each year (BC_430, AD_1300), as Reba,
Reitsma and Seto published Chandler's. Only years that list several towns are compared.
"""

import sys

import numpy as np
import pandas as pd

from geohex.geo.sphere import distance_km, to_vectors
from geohex.geo.window import GLOBE, Window
from geohex.model.edits import positions
from geohex.sources.earth.history.towns import recorded_towns
from geohex.sources.earth.provinces import provinces_at

GREAT, LEAST_LISTED = 20_000, 5
EUROPE = Window(-10, 36, 26, 70)


def european_overshoot(listed: pd.DataFrame, at: np.ndarray, columns: dict[int, str]) -> str:
    """Say what the list gives for our great towns in those of its countries that lie in Europe."""
    countries = {
        name
        for name, rows in listed.groupby("Country")
        if EUROPE.holds(rows.Longitude.median(), rows.Latitude.median())
    }
    theirs = []
    for year, column in columns.items():
        ours = recorded_towns(EUROPE, year).query("population >= @GREAT")
        ours = ours[
            np.isin(provinces_at(ours.lon.to_numpy(), ours.lat.to_numpy()).country, [*countries])
        ]
        people = pd.to_numeric(listed[column], errors="coerce").fillna(0).to_numpy()
        theirs += list(((distance_km(positions(ours)[:, None], at) <= 25) * people).max(axis=1))
    figures = np.array(theirs)
    return (
        f"Of our {len(figures)} towns of {GREAT:,} in {', '.join(sorted(countries))}, "
        f"the list gives {(figures >= GREAT / 2).sum()} at least {GREAT // 2:,}, "
        f"and has no figure for {(figures == 0).sum()}"
    )


def main(path: str) -> None:
    listed = pd.read_csv(path, encoding="cp1252")
    at = to_vectors(listed.Longitude.to_numpy(), listed.Latitude.to_numpy())
    found, columns = [], {}
    for column in listed.filter(regex=r"^(AD|BC)_\d+$"):
        year = int(column[3:]) * (1 if column.startswith("AD") else -1)
        people = pd.to_numeric(listed[column], errors="coerce").fillna(0).to_numpy()
        near = distance_km(at[:, None], at) <= 45
        is_great = (people >= GREAT) & (people >= (near * people).max(axis=1))
        if not -500 <= year <= 1850 or is_great.sum() < LEAST_LISTED:
            continue
        columns[year] = column
        ours = recorded_towns(GLOBE, year).query("population > 0")
        ratio = ours.population.to_numpy() / people[is_great, None]
        fits = (
            (distance_km(at[is_great, None], positions(ours)) <= 25) & (ratio >= 0.5) & (ratio <= 2)
        )
        found.append(listed[["Country"]][is_great].assign(year=year, met=fits.any(axis=1)))
    table = pd.concat(found)
    for by in ("year", "Country"):
        print(table.groupby(by).met.agg(["size", "mean"]).round(2).T.to_string(), end="\n\n")
    print(
        f"{table.met.mean():.1%} of {len(table):,} have one of ours within 25 km and a factor of two"
    )
    print(european_overshoot(listed, at, columns))
    sys.exit(int(np.mean(table.met) < 0.7))


if __name__ == "__main__":
    main(sys.argv[1])
