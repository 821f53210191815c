"""Measure realms' populations against historians' figures: python benchmarks/population.py [REALM...]

Each range is the span of the usual estimates, in millions, as a model recalls them. The weights of
`[population]` were set on the first group, as was the Andes' row of `peopling.csv`.
The second was not looked at until they were fixed.
"""

import sys

import numpy as np

import geohex

FITTED = [
    ("Roman Empire", 150, 45, 75),
    ("Han Empire", 2, 55, 65),
    ("England", 1300, 4, 6.5),
    ("Ottoman Empire", 1600, 20, 32),
    ("Japan", 1720, 28, 32),
    ("Inca Empire", 1525, 6, 14),
    ("Sweden", 1700, 2, 3),
    ("Mughal Empire", 1600, 80, 120),
]
HELD_OUT = [
    ("Achaemenid Empire", -450, 17, 35),
    ("Byzantine Empire", 1025, 10, 18),
    ("Song Empire", 1100, 90, 120),
    ("Mamluk Sultanate", 1340, 5, 10),
    ("Mali Empire", 1350, 2, 6),
    ("Aztec Empire", 1515, 4, 12),
    ("Poland-Lithuania", 1600, 8, 11),
    ("Ming Empire", 1600, 130, 200),
    ("Safavid Iran", 1650, 6, 10),
    ("France", 1700, 19, 22),
    ("Joseon", 1800, 12, 18),
    ("United States", 1820, 9.5, 10.5),
]


def millions(realm: str, year: int) -> tuple[float, float]:
    """Return a realm's people, and those of them who are in its settlements."""
    atlas = geohex.build(f"{realm}, realm", year=year)
    largest = atlas["realms"].nlargest(1, "population").iloc[0]
    places = atlas.settlements[atlas.settlements.realm == largest["name"]]
    return largest.population / 1e6, places.population.sum() / 1e6


def main(wanted: list[str]) -> None:
    for group, cases in (("Fitted", FITTED), ("Held out", HELD_OUT)):
        misses = []
        for realm, year, least, most in cases:
            if wanted and realm not in wanted:
                continue
            ours, settled = millions(realm, year)
            misses.append(max(least / ours, ours / most, 1))
            print(
                f"{realm:20} {year:5} {ours:6.1f} million ({settled:.1f} in settlements), "
                f"against {least} to {most}",
                flush=True,
            )
        if misses:
            within = [int((np.array(misses) <= factor).sum()) for factor in (1, 1.25)]
            print(
                f"{group}: of {len(misses)}, {within[0]} are in their range and {within[1]} "
                f"within a quarter of it. The worst is out by a factor of {max(misses):.2f}."
            )


if __name__ == "__main__":
    main(sys.argv[1:])
