"""Close-ups: the inside of a hex, in subhexes."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.closeup.ground import shape_ground
from geohex.closeup.hexagon import outline_layer, touching, whole_lakes
from geohex.closeup.layers import close_up_layers
from geohex.closeup.nesting import check_depth, nest
from geohex.closeup.origin import origin_of
from geohex.closeup.parent import numbers, read_parent, river_heights_ft
from geohex.closeup.to_scale import scale_layers
from geohex.core.dice import Dice
from geohex.core.progress import Progress, silent
from geohex.core.units import KM_PER_DEGREE, M_PER_FT
from geohex.errors import GeohexError
from geohex.geo.grids.grid import tiling_from, widened
from geohex.geo.grids.tiling import Tiling
from geohex.geo.raster import Raster
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.model.edits import ticked
from geohex.model.layers import Layers
from geohex.model.own_work import columns_of
from geohex.model.rules import load_rules
from geohex.model.terms import CTV_KINDS
from geohex.play.lookup import find_place
from geohex.stages.land.shading import blurred, lit
from geohex.version import __version__

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

_DEM_MARGIN_RINGS = 16


def zoom(
    atlas: Atlas,
    where: str,
    *,
    levels: int = 2,
    neighbours: bool = False,
    dem: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None = None,
    dem_units: str | None = None,
    dem_crs: str | None = None,
    progress: Progress = silent,
) -> Atlas:
    """Return the close-up of a hex, as an atlas of subhexes that can itself be zoomed.

    It holds every subhex that the hex touches. Each hex's own family of subhexes is made on its own,
    so a subhex is the same in every close-up, and with or without the `neighbours`.
    """
    record, hexes, tiling = atlas.record, atlas["hexes"], tiling_from(atlas.record.grid)
    if record.plan:
        raise GeohexError("A plan cannot be zoomed into. Give the atlas that it was made from.")
    found = find_place(atlas, where)
    keys = widened(
        tiling, tiling.keys_of(np.array([hexes["hex_id"].iloc[found.row]], object)), int(neighbours)
    )
    rows = np.flatnonzero(hexes["hex_id"].isin(tiling.ids(keys)))
    check_depth(tiling, len(rows), levels)
    terrain = _open_dem(atlas, {"dem": dem, "dem_units": dem_units, "dem_crs": dem_crs})
    rules, dice, rivers_ft = load_rules(record.rules), Dice(record.seed), river_heights_ft(atlas)

    zoomed, ids = hexes["hex_id"].iloc[rows].tolist(), pd.Index(hexes["hex_id"].to_numpy(object))
    keys = tiling.keys_of(np.array(zoomed, object))
    seam = tiling.hex_km * (1e-9 if tiling.crs == LONLAT else 1e-4)
    hexagon = shapely.union_all(shapely.buffer(tiling.polygons(keys), seam, join_style="mitre"))
    families, parts = [*keys, *np.setdiff1d(widened(tiling, keys, 1), keys)], []
    for number, key in enumerate(families):
        row = _row_for(int(key), tiling, ids)
        parent = read_parent(atlas, int(key), row, rivers_ft)
        progress(f"Zooming into {parent.hex['label']}", number / len(families))
        margin = min(2 ** (levels + 1), _DEM_MARGIN_RINGS) if terrain else 2
        cells = nest(tiling, parent.key, parent.hex["label"], levels, margin)
        ground = shape_ground(parent, cells, terrain, rules, dice)
        family = close_up_layers(parent, cells, ground, zoomed, rules, dice)
        parts.append(family if number < len(keys) else touching(family, hexagon, parent))
    layers = {
        name: pd.concat([part[name] for part in parts], ignore_index=True) for name in parts[0]
    }
    layers["lakes"] = whole_lakes(layers["lakes"], seam)
    layers["outline"] = outline_layer(layers["hexes"], hexagon, tiling.crs)
    parent = read_parent(
        atlas, int(tiling.keys_of(ids[[found.row]].to_numpy())[0]), found.row, rivers_ft
    )
    layers |= scale_layers(
        parent, layers, rules.close_up.plans, dice, cells.grid.tiling.hex_km * 1000
    )

    notes = [found.note] if found.note else []
    if terrain:
        notes += [*terrain.notes, _what_the_dem_gave(terrain, layers["hexes"], cells.grid.tiling)]
    elif record.inputs.get("dem"):
        notes.append("The detail is rolled. For the real ground, give the atlas's DEM as `dem`.")
    home = hexes.iloc[found.row]
    towns = layers["settlements"][layers["settlements"]["kind"].isin(CTV_KINDS)]
    towns = towns[~ticked(towns["is_secret"])].sort_values("population")["name"]
    record = replace(
        record,
        title=f"Hex {home['label']}" + (f", {towns.iloc[-1]}" if len(towns) else ""),
        grid=cells.grid.tiling.describe(),
        zoom=record.zoom + levels,
        taken=[],
        origin=origin_of(atlas, tiling.ids(np.array(families))),
        credits=list(dict.fromkeys([*(terrain.credits if terrain else []), *record.credits])),
        notes=notes,
        warnings=[],
        made=columns_of(layers),
        place_rows=[],
        road_steps={},
        applied={},
        geohex_version=__version__,
    )
    relief = _shade(layers, cells.grid.tiling)
    return Atlas(Layers(layers), record, lambda: relief)


def _row_for(key: int, tiling: Tiling, ids: pd.Index) -> int:
    """Return a hex's row or, if it is off the map, that of its first neighbour on it."""
    around = tiling.neighbours(np.array([key]))[0]
    rows = ids.get_indexer(tiling.ids(np.append(key, around[around >= 0])))
    return int(rows[rows >= 0][0])


def _open_dem(atlas: Atlas, given: dict[str, Any]) -> "Dem | None":
    if not any(given.values()):
        return None
    from geohex.core.settings import validate
    from geohex.model.options import BuildOptions
    from geohex.pipeline.world import open_terrain

    # A heightmap without a georeference lies where the atlas's own options put it.
    inputs = atlas.record.inputs
    same = (
        {}
        if atlas.record.is_earth
        else {name: inputs[name] for name in ("origin", "dem_width_miles", "dem_range")}
    )
    options = (
        same | given | ({"no_earth": not atlas.record.is_earth} if given["dem"] else {"place": ""})
    )
    return open_terrain(validate(BuildOptions, options).relative_to(Path.cwd()))


def _what_the_dem_gave(dem: "Dem", hexes: GeoDataFrame, tiling: Tiling) -> str:
    lon, lat = hexes["lon"].to_numpy(), hexes["lat"].to_numpy()
    if not shapely.contains_xy(dem.extent(), lon, lat).any():
        raise GeohexError(
            f"{dem.name} does not reach this hex. Give a DEM that covers it, or none."
        )
    if dem.pixel_km > tiling.hex_km:
        return (
            f"The DEM's pixels ({dem.pixel_km * 1000:,.0f} m) are larger than a subhex: "
            "it shapes the land, and dice add the rest."
        )
    measured, land = (hexes["source"] == "dem").sum(), hexes["source"].notna().sum()
    return f"The DEM gives {measured:,} of the {land:,} land subhexes their heights and streams."


def _shade(layers: dict[str, GeoDataFrame], tiling: Tiling) -> Raster | None:
    hexes = layers["hexes"]
    west, south, east, north = hexes.total_bounds
    size = tiling.hex_km / KM_PER_DEGREE if tiling.crs == LONLAT else tiling.hex_km * 1000
    if tiling.crs == LONLAT and east - west > 180:
        return None
    pixel = max(size / 8, (east - west) / 700)
    raster = Raster(
        np.empty((int((north - south) / pixel) + 2, int((east - west) / pixel) + 2)),
        west,
        north,
        pixel,
        tiling.crs,
    )
    cell = raster.burn(hexes.geometry.to_numpy(), np.arange(len(hexes)) + 1) - 1
    weight, height_m = (
        (cell >= 0).astype(float),
        np.where(cell >= 0, numbers(hexes["elev_ft"])[cell] * M_PER_FT, 0),
    )
    for _ in range(int((size / pixel) ** 2 / 3) + 1):
        weight, height_m = blurred(weight), blurred(height_m)
    fringes = layers["fringes"]
    is_cape = (fringes["surface"] == "land").to_numpy(bool)
    on_land = np.append((hexes["surface"] == "land").to_numpy(bool), False)[cell] | raster.burn(
        fringes.geometry[is_cape]
    )
    return lit(
        replace(raster, values=height_m / np.maximum(weight, 1e-9)),
        on_land & ~raster.burn(fringes.geometry[~is_cape]),
    )
