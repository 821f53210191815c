"""An enricher and an exporter to copy from. pyproject.toml gives them their names."""

from pathlib import Path

import pandas as pd

import geohex

BEACON_FT = 3000


def add_beacons(atlas: geohex.Atlas) -> dict[str, pd.Series | pd.DataFrame]:
    """Add the column `relief_ft`, and a layer with a beacon in each hex where that is great."""
    hexes = atlas.hexes
    relief_ft = hexes["elev_max_ft"] - hexes["elev_min_ft"]
    steep = hexes[relief_ft.fillna(0) >= BEACON_FT]
    beacons = steep[["hex_id", "geometry"]].set_geometry(steep.representative_point())
    return {"relief_ft": relief_ft, "beacons": beacons}


def write_town_list(atlas: geohex.Atlas, path: Path) -> None:
    """Write the settlements, largest first, one to a line."""
    places = atlas.settlements.sort_values("population", ascending=False)
    lines = (f"{place.name}, {place.population:,}\n" for place in places.itertuples())
    path.write_text("".join(lines), encoding="utf-8")
