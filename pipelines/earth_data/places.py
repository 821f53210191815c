"""Real places: where they stand on this map, and how far each dominates its surroundings."""

from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from scipy.spatial import KDTree

from earth_data.sources import SourceFiles
from earth_data.towns import read_places
from geohex.core.units import EARTH_RADIUS_KM, Bools, Floats
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.shapes import parts_of
from geohex.geo.sphere import to_lonlat, to_vectors
from geohex.sources.earth.gazetteer import entry
from geohex.sources.earth.load import NO_SHORE_M
from geohex.sources.earth.packing import tile_of, write_points, write_zip

# The mapped shores and rivers are simplified, so a port or a river town may lie a little off them.
_TO_SHORE_KM = 3
_TO_RIVER_KM = 4
_FROM_WATER_KM = 12
_PEOPLE_PER_KM2 = 20_000
_INLAND_DEG = 0.004
_ALONE_KM = 2000


def write_places(
    target: Path, sources: SourceFiles, lakes: GeoDataFrame, rivers: RiverNetwork
) -> None:
    """Write the places by tile, and the gazetteer that finds them by name."""
    # A district can still be asked for by name, but a town of that name comes first.
    table = read_places(sources).sort_values("is_town", ascending=False, kind="stable")
    true = to_vectors(table.longitude.to_numpy(), table.latitude.to_numpy())
    at, by_shore = _on_the_map(true, table.population.to_numpy(), sources, lakes, rivers)
    on_land = np.isfinite(at[:, 0])
    lon, lat = np.round(to_lonlat(np.where(on_land[:, None], at, true)), 3)

    countries = sources.natural_earth("admin_0_countries").sort_values("pop_est")
    country = table.country.map(dict(zip(countries.iso_a2_eh, countries.name_en, strict=True)))
    names = table.short_name + "|" + table.name + "|" + table.other_names
    rows = zip(names, table.short_name, country.fillna(table.country), lat, lon, strict=True)
    lines = [entry(names.split("|"), *fields) for names, *fields in rows]
    write_zip(target / "town_names.zip", {"entries": "\n".join(["", *lines, ""]).encode()})

    shown = on_land & table.is_town.to_numpy()
    table["shore_m"] = np.where(by_shore, _heights_m(table, sources), NO_SHORE_M)
    table = table.assign(lon=lon * 1000, lat=lat * 1000, tile=tile_of(lon, lat))[shown]
    table = table.assign(isolation_km=_isolation_km(true[shown])).sort_values("tile", kind="stable")
    numbers = {
        c: table[c].to_numpy() for c in ("lon", "lat", "population", "isolation_km", "shore_m")
    }
    write_points(target / "places.zip", table.tile.to_numpy(), numbers, table.short_name.tolist())


def moved_ports(
    ports: pd.DataFrame, sources: SourceFiles, lakes: GeoDataFrame, rivers: RiverNetwork
) -> pd.DataFrame:
    """Return the river ports, each at the spot where the map will show its town."""
    towns = read_places(sources)
    true = to_vectors(towns.longitude.to_numpy(), towns.latitude.to_numpy())
    town = KDTree(true).query(to_vectors(ports.lon.to_numpy(), ports.lat.to_numpy()))[1]
    at, _ = _on_the_map(true[town], towns.population.to_numpy()[town], sources, lakes, rivers)
    lon, lat = np.round(to_lonlat(at), 3)
    return ports.assign(lon=lon, lat=lat)


def _heights_m(places: pd.DataFrame, sources: SourceFiles) -> Floats:
    known_m = sources.town_heights.set_index("geonameid").height_m
    return places.geonameid.map(known_m).fillna(NO_SHORE_M).to_numpy()


def _on_the_map(
    at: Floats, population: Floats, sources: SourceFiles, lakes: GeoDataFrame, rivers: RiverNetwork
) -> tuple[Floats, Bools]:
    """Move each place onto the land, and to the shore or river beside it; NaN if no land is near.

    Also return which are near a shore.
    """
    water = shapely.union_all(lakes.geometry[~lakes.is_seasonal])
    dry = shapely.difference(shapely.multipolygons(sources.land), water)
    dry = shapely.multipolygons(
        parts_of(shapely.buffer(shapely.get_parts(dry), -_INLAND_DEG, quad_segs=1), 2)[0]
    )
    shapely.prepare(dry)
    shore = to_vectors(*shapely.get_coordinates(shapely.segmentize(dry, 0.01)).T)
    banks = rivers.at[rivers.is_mapped]
    banks = banks[shapely.contains_xy(dry, *to_lonlat(banks))]
    (shore_gap, to_shore), (bank_gap, to_bank) = (KDTree(v).query(at) for v in (shore, banks))
    is_dry = shapely.contains_xy(dry, *to_lonlat(at))
    shore_km, bank_km = shore_gap * EARTH_RADIUS_KM, bank_gap * EARTH_RADIUS_KM
    # A great city's point is its modern centre, which may be well inland of its old port.
    radius_km = np.minimum(np.sqrt(population / _PEOPLE_PER_KM2 / np.pi), _FROM_WATER_KM)
    choices = [
        ~is_dry & (shore_km > _FROM_WATER_KM),
        ~is_dry | (shore_km < np.maximum(_TO_SHORE_KM, radius_km)),
        bank_km < _TO_RIVER_KM,
    ]
    at = np.select([c[:, None] for c in choices], [np.nan, shore[to_shore], banks[to_bank]], at)
    return at, choices[1] | (shore_km < 2 * _TO_SHORE_KM)


def _isolation_km(at: Floats) -> Floats:
    """Return each place's distance to the nearest before it that overshadows it.

    A place overshadows only as far as it is itself alone. Otherwise, in a chain of cities, each
    would hide the next, and only the first be left.
    """
    tree, gap = KDTree(at), np.full(len(at), _ALONE_KM / EARTH_RADIUS_KM)
    for place, here in enumerate(at):
        near = np.array(tree.query_ball_point(here, gap[place], return_sorted=False), np.intp)
        near = near[near > place]
        gap[near] = np.minimum(gap[near], np.linalg.norm(at[near] - here, axis=1))
    return gap * EARTH_RADIUS_KM
