"""The part of the world that an atlas covers."""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import shapely
from pyproj import Geod

from geohex.core.names import fold
from geohex.core.units import EARTH_RADIUS_KM, KM_PER_MILE
from geohex.errors import GeohexError, Offers, suggesting
from geohex.geo.antimeridian import polygon_on_globe
from geohex.geo.grids.grid import area_km2
from geohex.geo.position import parse_position
from geohex.geo.shapes import only, ring_on_globe, wrapped
from geohex.geo.sphere import to_vectors
from geohex.model.input_copies import title_of
from geohex.model.options import BuildOptions
from geohex.sources.earth import DATA, gazetteer
from geohex.sources.earth.gazetteer import RegionEntry
from geohex.sources.earth.packing import Polygons
from geohex.sources.earth.provinces import joined_provinces, shape_of
from geohex.sources.earth.tables import read_table

_POLITICAL = ("country", "province", "region")
_NEAR_KM, _ISLET_NEAR_KM, _ISLET_KM2, _MAJOR_SHARE = 380, 100, 50, 0.25
_OFFSHORE_DEG, _ISLAND_KM2 = 2, 1e6
_TOWN_RADIUS_MILES = 150


@dataclass(frozen=True)
class Region:
    """A shape in degrees, cut at 180°."""

    title: str
    """Empty for a box, which has no name."""
    shape: shapely.Geometry
    notes: list[str] = field(default_factory=list)
    border_rings: int = 0
    """Hexes to add all round, so that a coast has its sea."""


def region_of(options: BuildOptions) -> Region | None:
    """Return the region that the options name, or None if they leave it to the DEM."""
    if options.place is not None:
        return _realm(options.place, options) or find_region(options.place)
    if options.bbox:
        west, south, east, north = options.bbox
        box = shapely.box(west, south, east + 360 * (east < west), north)
        shape = shapely.segmentize(wrapped(np.array([box]), 2)[0], 1)
        return Region("", shape)
    if options.around is not None and options.radius:
        return _circle(options.around, options.radius)
    if areas := options.area or (() if options.dem or options.no_earth else options.land):
        from geohex.sources.files.shapes import read_area

        shape = shapely.union_all([read_area(area) for area in areas])
        return Region(title_of(areas[0]), shape, border_rings=0 if options.area else 1)
    return None


def find_region(name: str) -> Region:
    """Return a named region. "Georgia, United States" and "Ireland, island" choose among several."""
    matches = _matches(name)
    if not matches:
        raise _unknown(name)
    best, shape = matches[0], _outline(matches[0])
    within = best.within if best.kind in _POLITICAL else ""
    notes = [f"Took {best.title} ({', '.join(filter(None, (best.kind, within)))})."]
    others = (m for m in matches[1:] if not _is_same_ground(shape, _outline(m)))
    if choices := list(islice(filter(None, (_name_for(m, name) for m in others)), 4)):
        notes[0] += f" For another, ask for {' or '.join(choices)}."
    if best.kind == "continent":
        shape = _with_islands(shape)
    if best.kind in _POLITICAL or (best.file == "table" and _is_compact(shape)):
        whole_km2, shape = area_km2(shape), _heartland(shape)
        if (left_km2 := whole_km2 - area_km2(shape)) > _ISLET_KM2:
            notes.append(
                f"Left out {left_km2:,.0f} km² of far-off parts, which can be built by name."
            )
    return Region(best.title, shape, notes, border_rings=1)


def _realm(name: str, options: BuildOptions) -> Region | None:
    """Return the realm of this name, unless today's map has the name: for that, "France, realm"."""
    own, _, which = name.rpartition(",")
    is_asked_for = fold(which) == "realm" and bool(own)
    name, matches = (own, []) if is_asked_for else (name, _matches(name))
    if matches and (matches[0].kind != "historical" or not (options.year or options.realm_files)):
        return None
    from geohex.sources.realm_lands import no_such_realm, realm_lands

    lands = realm_lands(name, options)
    if lands is None or (matches and fold(lands.name) != fold(name)):
        if not matches and (message := no_such_realm(name, options, is_asked_for)):
            raise GeohexError(message)
        return None
    shape = _heartland(lands.with_vassals, _heartland(lands.own))
    notes = [f"Took {lands.name} (realm), with any vassals."]
    if (left_km2 := area_km2(lands.with_vassals) - area_km2(shape)) > _ISLET_KM2:
        notes.append(f"Left out {left_km2:,.0f} km² of far-off parts.")
    return Region(lands.name, shape, notes, border_rings=1)


def _matches(name: str) -> list[RegionEntry]:
    matches = gazetteer.find_regions(name)
    if not matches and "," in name:
        own, _, which = name.rpartition(",")
        matches = [m for m in gazetteer.find_regions(own) if _is_described(m, fold(which))]
    # A name in another language counts only if no region has it for its own.
    return [match for match in matches if match.is_own_name] or matches


def _is_compact(shape: shapely.Geometry) -> bool:
    """Tell whether the far-off parts are next to nothing, as Britain's are and Polynesia's are not."""
    return bool(area_km2(_heartland(shape)) > 0.999 * area_km2(shape))


def _outline(match: RegionEntry) -> shapely.Geometry:
    if match.file == "provinces":
        return joined_provinces(np.array(match.numbers))
    if match.file != "table":
        return Polygons(DATA / f"{match.file}.zip").shapes(np.array(match.numbers))[0]
    row = read_table("regions")[match.numbers[0]]
    shapes = [shape_of(row["parts"])] if row["parts"] else []
    if row["outline"]:
        corners = np.array([corner.split() for corner in row["outline"].split(";")], float)
        shapes.append(shapely.segmentize(polygon_on_globe(shapely.Polygon(corners)), 1))
    return only(np.array([shapely.intersection_all(shapes)]), 2)[0]


def _circle(centre: str, radius_miles: float) -> Region:
    notes = []
    if position := parse_position(centre):
        lat, lon = position
    elif towns := gazetteer.find_towns(centre):
        centre, country, lat, lon = towns[0]
        notes.append(f"Took {centre}, {country} ({lat:.2f},{lon:.2f}).")
        if other := next((town for town in towns if town.country != country), None):
            notes[0] += f' For another, ask for "{other.name}, {other.country}" or give LAT,LON.'
    else:
        hint = suggesting(gazetteer.near_towns(centre))
        raise GeohexError(f"`around` {centre}: no town has that name.{hint or ' Give LAT,LON.'}")
    radius_m = radius_miles * KM_PER_MILE * 1000
    bearings = np.linspace(360, 0, 360, endpoint=False)
    ring = Geod(ellps="WGS84").fwd(
        np.full(360, lon), np.full(360, lat), bearings, np.full(360, radius_m)
    )[:2]
    shape = ring_on_globe(*ring)
    if radius_m / 1000 > EARTH_RADIUS_KM * np.radians(90 + abs(lat)):
        shape = shapely.box(-180, -90, 180, 90).difference(shape)  # It holds both poles.
    return Region(f"{radius_miles:g} miles around {centre}", shape, notes)


def _heartland(shape: shapely.Geometry, core: shapely.Geometry | None = None) -> shapely.Geometry:
    """Return the large parts, or those in `core`, and all that short crossings join to them."""
    parts = shapely.get_parts(shape)
    size_km2 = area_km2(parts)
    xy, part = shapely.get_coordinates(shapely.simplify(parts, 0.15), return_index=True)
    at = to_vectors(*xy.T)
    reach = np.cos(np.where(size_km2 < _ISLET_KM2, _ISLET_NEAR_KM, _NEAR_KM) / EARTH_RADIUS_KM)
    kept = added = size_km2 >= min(_MAJOR_SHARE * size_km2.sum(), size_km2.max())
    if core is not None:
        kept = added = shapely.intersects(core, parts)
    while added.any():
        waiting = ~kept[part]
        near = (at[waiting] @ at[added[part]].T).max(axis=1) >= reach[part[waiting]]
        added = np.bincount(part[waiting][near], minlength=len(parts)) > 0
        kept = kept | added
    return shapely.multipolygons(parts[kept])


def _with_islands(mainland: shapely.Geometry) -> shapely.Geometry:
    """Return a continent with its gulfs and the islands near it, which the source leaves out."""
    land = Polygons(DATA / "land.zip")
    islands = land.shapes(land.touching(mainland.envelope.buffer(5).bounds))
    islands = islands[(area_km2(islands) < _ISLAND_KM2) & (area_km2(islands) > 1000)]
    for _ in range(2):  # An island may lie behind another.
        mainland = shapely.union_all(
            [mainland, *islands[shapely.dwithin(islands, mainland.simplify(0.2), _OFFSHORE_DEG)]]
        )
    closed = (
        mainland.simplify(0.1)
        .buffer(_OFFSHORE_DEG, quad_segs=2)
        .buffer(-_OFFSHORE_DEG, quad_segs=2)
    )
    return shapely.union(mainland, closed).intersection(shapely.box(-180, -90, 180, 90))


def _is_same_ground(a: shapely.Geometry, b: shapely.Geometry) -> bool:
    return bool(shapely.intersection(a, b).area > 0.85 * max(a.area, b.area))


def _is_described(match: RegionEntry, which: str) -> bool:
    if which in (match.kind, fold(match.within), fold(f"{match.within} {match.kind}")):
        return True
    return any(country.title == match.within for country in gazetteer.find_regions(which))


def _name_for(match: RegionEntry, asked: str) -> str | None:
    """Return, in quotes, the shortest name that finds this region, if any does."""
    details = match.within, match.kind, f"{match.within} {match.kind}"
    names = [f"{name}, {d}" for name in (match.title, asked) for d in details if d.strip()]
    for name in (match.title, *names):
        if any((m.file, m.numbers) == (match.file, match.numbers) for m in _matches(name)[:1]):
            return f'"{name}"'
    return None


def _unknown(name: str) -> GeohexError:
    cause = f'No region is called "{name}".'
    if Path(name).suffix.lower() in (".tif", ".tiff", ".hgt", ".asc", ".nc", ".zip", ".vrt"):
        return GeohexError(cause, f"For an elevation file, use `dem` {name}.")
    offers: Offers
    if towns := gazetteer.find_towns(name):
        circle = f"{_TOWN_RADIUS_MILES} miles around {towns[0].name}, {towns[0].country}"
        offers = {circle: {"place": None, "around": name, "radius": _TOWN_RADIUS_MILES}}
        cure = f'For the town in {towns[0].country}, use `around` "{name}" `radius` {_TOWN_RADIUS_MILES}.'
        return GeohexError(cause, cure, offers=offers)
    near = gazetteer.near_regions(name)
    offers = {region: {"place": region} for region in near}
    return GeohexError(cause, suggesting(near).strip() or "Try `bbox` or `around`.", offers=offers)
