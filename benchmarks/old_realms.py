"""Measure the realms against a historical map: python benchmarks/old_realms.py YEAR FILE.geojson

The file is one of Ourednik's historical-basemaps, with a NAME for each shape. On the type 1 hexes of
two boxes, each named state gets its best overlap (intersection over union) with one of our realms, or
with all the lands of one overlord. The score is the mean over hexes. Today's countries are the baseline.
"""

import re
import sys

import geopandas
import numpy as np
import pandas as pd
import shapely

import geohex
from geohex.model.realms import DrawnRealms, Holdings, Realm

BOXES = {"Europe": (-10, 35, 40, 62), "Asia": (30, 5, 145, 50)}
NOT_A_STATE = re.compile(
    r"people|culture|tribe|hunter|gatherer|nomad|farmer|pastoral|herder|fisher|forager", re.I
)


def arable_hexes(year: int, box: tuple[int, ...], path: str) -> pd.DataFrame:
    """Return the type 1 hexes, with our `realm` and `liege` and the file's `state`."""
    atlas, theirs = geohex.build(bbox=box, year=year), geopandas.read_file(path)
    hexes = pd.DataFrame(atlas.hexes[atlas.hexes.vegetation_type == 1])
    rows = atlas["realms"][list(Realm._fields)].astype(object)
    realms = [Realm(*row) for row in rows.where(rows.notna(), None).to_numpy()]
    lieges = dict(zip(rows["name"], Holdings(realms, np.empty(0, int)).lieges(), strict=True))
    drawn = DrawnRealms.from_table(
        shapely.make_valid(theirs.geometry.to_numpy()), theirs.rename(columns={"NAME": "name"})
    )
    states = drawn.at(hexes.lon.to_numpy(), hexes.lat.to_numpy(), np.zeros(len(hexes))).names
    return hexes.assign(liege=hexes.realm.map(lieges), state=states)


def overlaps(hexes: pd.DataFrame, ours: str) -> pd.Series:
    """Return each state's best intersection over union with a value of the column `ours`."""
    both = pd.crosstab(hexes.state, hexes[ours])
    sizes = hexes.state.value_counts()[both.index], hexes[ours].value_counts()[both.columns]
    return (both / (np.add.outer(*map(np.asarray, sizes)) - both)).max(axis=1)


def main(year: int, path: str, *peoples: str) -> None:
    """Any further arguments are the file's names that mean a people, though no word says so."""
    for title, box in BOXES.items():
        hexes = arable_hexes(year, box, path)
        table = hexes.state.value_counts().to_frame("hexes")
        table = table[[not (NOT_A_STATE.search(name) or name in peoples) for name in table.index]]
        ours = pd.concat([overlaps(hexes, "realm"), overlaps(hexes, "liege")], axis=1).max(axis=1)
        table = table.assign(ours=ours, today=overlaps(hexes, "country")).fillna(0)
        print(table.round(2).to_string())
        means = {c: np.average(table[c], weights=table.hexes) for c in ("ours", "today")}
        print(
            f"{title} in {year}: {means['ours']:.3f} over {table.hexes.sum():,} hexes. "
            f"Today's borders: {means['today']:.3f}\n"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]), *sys.argv[2:])
