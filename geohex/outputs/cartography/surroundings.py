"""What lies beyond the hexes, and the shapes of the named areas, in the view's metres.

On Earth they come from a digest of the bundled data, since every build asks for them. An island of
another world has sea all round it. Round anything else the paper stays bare.
"""

from collections import defaultdict
from typing import Literal, NamedTuple

import numpy as np
import shapely

from geohex.core.units import KM_PER_DEGREE, Bools
from geohex.geo.grids.grid import tiling_from
from geohex.geo.shapes import mended, parts_of, reprojected
from geohex.geo.sphere import LONLAT, project, to_lonlat, wrap_lon
from geohex.geo.window import Window
from geohex.model.atlas import Atlas
from geohex.model.excerpts import heading_of, select
from geohex.outputs.cartography.style.styles import FAR_RIVER_HEXES, NOT_AREAS, SEAS
from geohex.outputs.cartography.view import MOST_ROWS, Box, ChartLayer, hex_metres, layer_of
from geohex.sources.earth.backdrop import load_backdrop
from geohex.sources.earth.features import names_in
from geohex.sources.earth.load import load_lakes, load_land, load_places

_WIDEST_KM = 12_000
"""A wider frame stays bare."""
_NARROW_KM = 400
"""For a narrower frame the digest is too coarse, so shores and towns come from the full data."""
_FINEST = 1 / 2700
"""A smaller detail of the coast, as a share of the frame's width, is left out."""
_FAR_AREAS = (*SEAS, "range", "desert", "plateau", "island")
"""The kinds of area that are named beyond the hexes."""
_MESH = 17
_FEW_HEXES = 3_000


class Surroundings(NamedTuple):
    """What fills a `box`. The `layers` are named as in `STYLES`. Waters run on under the hexes."""

    box: Box
    kind: Literal["earth", "sea", "paper"]
    layers: dict[str, ChartLayer]
    window: Window | None = None

    def is_land(self, at: np.ndarray) -> Bools:
        """Tell which complex points are on the Earth's land, where that is shown."""
        if self.kind != "earth":
            return np.zeros(at.shape, bool)
        shapely.prepare(seas := self.layers["far_sea"].shapes)
        return ~shapely.contains_xy(seas, at.real[..., None], at.imag[..., None]).any(axis=-1)


def surroundings_of(
    atlas: Atlas, crs: str, frame: Box, towns_apart_m: float, *, quick: bool = False
) -> Surroundings:
    """Return what fills a frame, with a hex to spare. A build is `quick`, and may get fewer names."""
    record, padded = atlas.record, shapely.box(*frame).buffer(hex_metres(atlas), join_style="mitre")
    # A close-up has none, nor has a map of only what a party has seen.
    is_open = not (record.is_partial or record.is_close_up)
    is_earth = record.is_earth and "land" not in record.replaced
    if is_open and is_earth and (window := _window(padded.bounds, crs)):
        layers = _waters(atlas, crs, window, padded)
        if "places" not in record.replaced:
            layers["far_towns"] = _towns(atlas, crs, window, frame, towns_apart_m, quick)
        layers["areas"] = _with_own_areas(atlas, crs, _areas(atlas, crs, window), most_hexes=0)
        return Surroundings(frame, "earth", layers, window)
    layers = {"areas": _with_own_areas(atlas, crs, layer_of([]), _FEW_HEXES if quick else None)}
    if is_open and not is_earth and _is_island(atlas):
        layers["far_sea"] = layer_of([padded.buffer(padded.length / 40)])
    return Surroundings(frame, "sea" if "far_sea" in layers else "paper", layers)


def _is_island(atlas: Atlas) -> bool:
    """Tell whether every coast closes on itself, with the sea outside."""
    coast = select(atlas, "coast", ["geometry"], most_rows=MOST_ROWS).geometry.to_numpy()
    hexes = select(atlas, "hexes", ["surface", "lat"], most_rows=MOST_ROWS)
    ends = shapely.MultiLineString([*parts_of(coast, 1)[0]]).boundary
    return ends.is_empty and str(hexes["surface"].tolist()[hexes["lat"].argmax()]) == "sea"


def _window(frame: Box, crs: str) -> Window | None:
    """Return a window that holds a frame, or None if that takes in too much of the globe."""
    west, south, east, north = frame
    x, y = np.meshgrid(np.linspace(west, east, _MESH), np.linspace(north, south, _MESH))
    lon, lat = project(x, y, crs, LONLAT)
    longer_km = max(east - west, north - south) / 1000
    if longer_km > _WIDEST_KM or not np.isfinite(lon).all():
        return None
    step_deg = longer_km / (_MESH - 1) / KM_PER_DEGREE
    near_pole = abs(lat).max() + step_deg > 90  # The pole may lie between the positions.
    window = Window.around(lon, lat, step_deg * (1 if near_pole else 0.3))
    middle = _MESH // 2, _MESH // 2
    return None if window.holds(lon[middle] + 180, -lat[middle]) else window


def _waters(
    atlas: Atlas, crs: str, window: Window, frame: shapely.Polygon
) -> dict[str, ChartLayer]:
    """Return the Earth's sea, and its lakes and great rivers unless the user's stand in for them."""
    width_km = (frame.bounds[2] - frame.bounds[0]) / 1000
    # The digest rounds each river's drainage down, by up to a half.
    drained_km2 = np.multiply(FAR_RIVER_HEXES, 0.7 * (hex_metres(atlas) / 1000) ** 2)
    least = {"rivers": max(drained_km2[0], (width_km / 40) ** 2), "lakes": (width_km / 300) ** 2}
    found = load_backdrop(window, least | {"sea": 0})
    sea = shapely.union_all(found["sea"].shapes) if window.east > 180 else found["sea"].shapes[0]
    sea = shapely.simplify([sea], _FINEST * width_km / KM_PER_DEGREE, preserve_topology=False)
    sea = reprojected(shapely.segmentize(sea[~shapely.is_empty(sea)], 0.5), LONLAT, crs)
    if window.east - window.west == 360:  # Close the crack along 180°.
        sea = shapely.buffer(sea, _FINEST * width_km * 250, join_style="bevel")
    lakes, rivers = (reprojected(found[name].shapes, LONLAT, crs) for name in ("lakes", "rivers"))
    if width_km < _NARROW_KM:
        land, lakes = shapely.union_all(load_land(window, crs)), load_lakes(window, crs).shapes
        sea = shapely.difference([frame.buffer(width_km * 100, join_style="mitre")], land)
    hexes = np.take(FAR_RIVER_HEXES, np.digitize(found["rivers"].sizes, drained_km2) - 1)
    inland = {"rivers": layer_of(rivers, hexes.astype(str)), "lakes": layer_of(lakes)}
    kept = {f"far_{x}": layer_of([]) if x in atlas.record.replaced else inland[x] for x in inland}
    return kept | {"far_sea": layer_of(sea)}


def _towns(
    atlas: Atlas, crs: str, window: Window, frame: Box, apart_m: float, quick: bool
) -> ChartLayer:
    """Return the greatest towns beyond the hexes that are over `apart_m` from any greater."""
    width_km = (frame[2] - frame[0]) / 1000
    if (year := atlas.record.year) is not None:
        from geohex.sources.earth.history.towns import recorded_towns

        towns = recorded_towns(window, year)[["name", "population", "lon", "lat"]]
        names, people, lon, lat = (column.to_numpy() for _, column in towns.items())
    elif quick and width_km >= _NARROW_KM:
        _, names, people, points = load_backdrop(window, {"towns": width_km * 10})["towns"]
        lon, lat = shapely.get_coordinates(points).T
    else:
        places = (near := load_places(window)).where(near.population > min(width_km * 30, 50_000))
        names, people, (lon, lat) = places.name, places.population, to_lonlat(places.at)
    xy = np.column_stack(project(lon, lat, LONLAT, crs))
    rows = np.flatnonzero(((xy > frame[:2]) & (xy < frame[2:])).all(axis=1) & (people > 0))
    rows = rows[np.argsort(-people[rows], kind="stable")]
    tiling = tiling_from(atlas.record.grid)
    ids = tiling.ids(tiling.keys_at(wrap_lon(lon[rows]), lat[rows])).tolist()
    ours = set(select(atlas, "hexes", ["hex_id"], hex_ids=ids)["hex_id"].tolist())
    free: Bools = np.array([hex_id not in ours for hex_id in ids], bool)
    at, chosen = xy[rows] @ [1, 1j], []
    while free.any():
        chosen.append(rows[free.argmax()])
        free &= abs(at - at[free.argmax()]) > apart_m
    return layer_of(shapely.points(xy[chosen]), "town", names[chosen])


def _areas(atlas: Atlas, crs: str, window: Window) -> ChartLayer:
    """Return the Earth's shapes of the atlas's own areas, and of the chief others."""
    areas = load_backdrop(window, {"areas": (window.north - window.south) ** 2 / 4})["areas"]
    lat = shapely.bounds(areas.shapes)[:, 1::2].mean(axis=1)
    areas = areas._replace(names=names_in(atlas.record.year, areas.names, lat))
    own = set(select(atlas, "features", ["name"])["name"].tolist())
    is_own = np.array([name in own for name in areas.names], bool)
    is_island = areas.kinds == "island"
    if (is_island & ~is_own).any():
        # An island that the hexes lie on is named already, by the title or by a realm.
        hexes = select(atlas, "hexes", ["lon", "lat"], most_rows=MOST_ROWS)
        lon, lat = hexes["lon"].to_numpy(float), hexes["lat"].to_numpy(float)
        centres = shapely.multipoints(np.column_stack([np.append(lon, lon + 360), np.tile(lat, 2)]))
        shapely.prepare(centres)
        is_island[is_island] = shapely.intersects(centres, areas.shapes[is_island])
    is_chief = np.isin(areas.kinds, _FAR_AREAS) & ~is_island & areas.names.astype(bool)
    rows = np.flatnonzero(is_own | is_chief)
    shapes, parts = mended(reprojected(areas.shapes[rows], LONLAT, crs)), defaultdict(list)
    for row, shape in zip(rows, shapes, strict=True):  # 180° may cut one in two.
        parts[areas.kinds[row], areas.names[row]].append(shape)
    whole = [shapely.union_all(some) if some[1:] else some[0] for some in parts.values()]
    return layer_of(whole, [kind for kind, _ in parts], [name for _, name in parts])


def _with_own_areas(
    atlas: Atlas, crs: str, known: ChartLayer, most_hexes: int | None
) -> ChartLayer:
    """Add the atlas's other named areas, each as its hexes or else as a disc round its point."""
    own = select(atlas, "features", ["name", "kind", "geometry"]).drop_duplicates("name")
    own = own[~own["kind"].isin(NOT_AREAS) & ~own["name"].isin(known.table["name"].tolist())]
    points = reprojected(own.geometry.to_numpy(), own.crs.to_wkt(), crs)
    shapes = dict(zip(own["name"], shapely.buffer(points, 0.7 * hex_metres(atlas)), strict=True))
    if shapes and most_hexes != 0 and "named_areas" in heading_of(atlas, "hexes"):
        sample = most_hexes and 3 * most_hexes
        hexes = select(atlas, "hexes", ["named_areas", "geometry"], most_rows=sample)
        hexes = hexes[: 0 if most_hexes and len(hexes) > most_hexes else None]
        cells = mended(reprojected(hexes.geometry.to_numpy(), hexes.crs.to_wkt(), crs))
        members = defaultdict(list)
        for row, names in enumerate(hexes["named_areas"].tolist()):
            for name in filter(shapes.__contains__, str(names).split(", ")):
                members[name].append(row)
        for name, rows in members.items():
            shapes[name] = shapely.geometrycollections(cells[rows]).buffer(2, join_style="bevel")
    kinds, names = ([*known.table[column], *own[column]] for column in ("kind", "name"))
    return layer_of([*known.shapes, *shapes.values()], kinds, names)
