"""What lies round the hexes, and the shapes of named areas, as files for a project to hold.

Every write makes them, so they come from a digest of the Earth, and run on under the hexes.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import shapely
from rasterio import Affine, MemoryFile

from geohex.core.units import KM_PER_DEGREE, KM_PER_MILE, Floats, Shapes
from geohex.geo.grids.grid import tiling_from
from geohex.geo.shapes import mended, parts_of, reprojected
from geohex.geo.sphere import LONLAT, project, to_lonlat, to_vectors, wrap_lon
from geohex.geo.window import Window
from geohex.model.atlas import Atlas
from geohex.model.excerpts import heading_of, select
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.far_land import bands_of, far_land, lit
from geohex.outputs.cartography.style.far_styles import (
    FAR_AREAS,
    GREAT_RIVER_HEXES,
    LARGEST_FAR_RIVER,
    WIDEST_KM,
    shows_surroundings,
    standing_apart,
)
from geohex.outputs.cartography.style.vocabulary import VEIL
from geohex.outputs.cartography.view import MOST_ROWS, Bounds, MapView
from geohex.outputs.qgis.open_water import open_water
from geohex.sources.earth.backdrop import Backdrop, load_backdrop

PICTURE = "far_land"
PICTURE_FILE = f"{PICTURE}.tif"
_SCREEN = (1.9, 1.15)
"""The least width and height of the frame, in heights and widths of the map."""
_PIXELS = 16_000
_MESH = 17
_FINEST = 1 / 2700
"""A smaller detail of the coast, as a share of the frame's width, is left out."""
_TOWNS_ACROSS = 9
_SEAS = ("sea", "bay", "strait")
_MOST_AREAS = 40
_MOST_HEXES_IN_AREAS = 3_000


class Table(NamedTuple):
    """Shapes in the project's coordinates, each with a kind and perhaps a name."""

    shapes: Shapes
    kinds: Sequence[object]
    names: Sequence[str] = ()

    def as_csv(self) -> bytes:
        names = (name.replace('"', '""') for name in self.names)
        shapes = shapely.to_wkt(self.shapes, rounding_precision=0)
        rows = zip_longest(shapes, self.kinds, names, fillvalue="")
        lines = (f'"{shape}",{kind},"{name}"' for shape, kind, name in rows)
        return "\n".join(["WKT,kind,name", *lines]).encode(errors="replace")


class Surroundings(NamedTuple):
    files: dict[str, bytes]
    """A CSV file for each layer that has any rows, and on Earth a picture of the land."""
    named: list[str]
    """The areas whose shapes are among them."""


def surroundings_of(atlas: Atlas, view: MapView, sheet: Bounds) -> Surroundings:
    """Return what fills a screen, and the `sheet` of the layout."""
    low, high = np.reshape(sheet, (2, 2))
    size = np.subtract(view.bounds[2:], view.bounds[:2])
    size = np.maximum(size[::-1] * _SCREEN, (high - low) * 1.15)
    frame = np.concatenate([low + high - size, low + high + size]) / 2
    tables, files = dict[str, Table](), dict[str, bytes]()
    record, crs = atlas.record, view.crs.to_wkt()
    is_earth = record.is_earth and "land" not in record.replaced
    if shows_surroundings(record) and is_earth and (mesh := _mesh(frame, crs)):
        tables = _earth(atlas, crs, mesh.window, frame, sheet)
        files[PICTURE_FILE] = _picture(mesh, frame)
    elif shows_surroundings(record) and not is_earth and _is_island(atlas):
        tables["far_sea"] = Table(shapely.buffer([shapely.box(*frame)], size.max() / 9), ())
    if tables:  # The waters run on beyond the frame, and paper covers them there.
        outer = shapely.box(*frame).buffer(2 * size.max(), join_style="mitre")
        tables["far_paper"] = Table(shapely.difference([outer], shapely.box(*frame)), ())
        tables["far_blank"] = Table(np.array([shapely.box(*frame)]), ())
    if "far_names" not in tables:
        tables["far_names"] = _own_areas(atlas, crs)
    files |= {f"{name}.csv": table.as_csv() for name, table in tables.items() if len(table.shapes)}
    return Surroundings(files, list(tables["far_names"].names))


def _features(atlas: Atlas) -> dict[str, str]:
    """Return the kind of each of the atlas's features, by name."""
    if "features" not in atlas.layers:
        return {}
    features = select(atlas, "features")
    return dict(zip(features["name"].tolist(), features["kind"].tolist(), strict=True))


def _own_areas(atlas: Atlas, crs: str) -> Table:
    """Return the hexes of the largest named areas, unless the map is very large."""
    if not (kinds := _features(atlas)) or "named_areas" not in heading_of(atlas, "hexes"):
        return Table(np.empty(0, object), ())
    hexes = select(atlas, "hexes", ["named_areas", "geometry"], most_rows=3 * _MOST_HEXES_IN_AREAS)
    hexes = hexes if len(hexes) <= _MOST_HEXES_IN_AREAS else hexes[:0]
    cells = mended(reprojected(hexes.geometry.to_numpy(), hexes.crs.to_wkt(), crs))
    members = defaultdict(list)
    for row, names in enumerate(hexes["named_areas"].tolist()):
        for name in filter(kinds.__contains__, str(names).split(", ")):
            members[name].append(row)
    largest = sorted(members, key=lambda name: -len(members[name]))[:_MOST_AREAS]
    shapes = [
        shapely.geometrycollections(cells[members[name]]).buffer(2, join_style="bevel")
        for name in largest
    ]
    return Table(np.array(shapes, object), [kinds[name] for name in largest], largest)


def _is_island(atlas: Atlas) -> bool:
    """Tell whether every coast closes on itself, with the sea outside."""
    if "coast" not in atlas.layers:
        return False
    coast = select(atlas, "coast", ["geometry"], most_rows=MOST_ROWS).geometry.to_numpy()
    hexes = select(atlas, "hexes", ["surface", "lat"], most_rows=MOST_ROWS)
    ends = shapely.MultiLineString([*parts_of(coast, 1)[0]]).boundary
    northernmost = hexes["surface"].tolist()[hexes["lat"].argmax()]
    return ends.is_empty and str(northernmost) == "sea"


class _Mesh(NamedTuple):
    """Positions all over a frame, from its top left, and a window that holds them."""

    lon: Floats
    lat: Floats
    window: Window


def _mesh(frame: Floats, crs: str) -> _Mesh | None:
    """Return None if the frame takes in too much of the globe."""
    west, south, east, north = frame
    x, y = np.meshgrid(np.linspace(west, east, _MESH), np.linspace(north, south, _MESH))
    lon, lat = project(x, y, crs, LONLAT)
    if max(east - west, north - south) > WIDEST_KM * 1000 or not np.isfinite(lon).all():
        return None
    # A pole may lie between the positions.
    step_deg = max(east - west, north - south) / (_MESH - 1) / 1000 / KM_PER_DEGREE
    window = Window.around(lon, lat, step_deg * (1 if abs(lat).max() + step_deg > 90 else 0.3))
    middle = _MESH // 2, _MESH // 2
    return None if window.holds(lon[middle] + 180, -lat[middle]) else _Mesh(lon, lat, window)


def _earth(
    atlas: Atlas, crs: str, window: Window, frame: Floats, sheet: Bounds
) -> dict[str, Table]:
    replaced, hex_km = atlas.record.replaced, atlas.record.hex_miles * KM_PER_MILE
    width_km = (frame[2] - frame[0]) / 1000
    least_km2 = max(GREAT_RIVER_HEXES * hex_km**2, (width_km / 30) ** 2)
    least = {"sea": 0, "lakes": (width_km / 200) ** 2, "rivers": least_km2, "towns": width_km * 10}
    for layer in {"lakes", "rivers"} & {*replaced}:  # The user's stand in for the Earth's.
        del least[layer]
    found = load_backdrop(window, least | {"areas": (width_km / 100) ** 2})

    def laid(layer: str) -> Shapes:
        return reprojected(found[layer].shapes, LONLAT, crs)

    tables = {"far_sea": _sea(found["sea"].shapes, window, crs, width_km)}
    if "lakes" in found:
        tables["far_lakes"] = Table(laid("lakes"), ())
    if "rivers" in found:
        sizes = 1 + np.log2(found["rivers"].sizes / least_km2).astype(int)
        tables["far_rivers"] = Table(laid("rivers"), sizes.clip(1, LARGEST_FAR_RIVER).tolist())
    if "places" not in replaced:
        tables["far_towns"] = _towns(atlas, found["towns"], window, crs, frame, sheet)
    names = _areas(found["areas"], _features(atlas), crs, sheet)
    if (is_sea := np.isin(np.array(names.kinds, str), _SEAS)).any():
        water, page = tables["far_sea"].shapes, shapely.box(*sheet)
        names.shapes[is_sea] = open_water(names.shapes[is_sea], water, page)
    return tables | {"far_names": names}


def _sea(sides: Shapes, window: Window, crs: str, width_km: float) -> Table:
    whole = shapely.union_all(sides) if len(sides) > 1 else sides[0]
    simple = shapely.simplify([whole], _FINEST * width_km / KM_PER_DEGREE, preserve_topology=False)
    sea = reprojected(shapely.segmentize(simple[~shapely.is_empty(simple)], 0.5), LONLAT, crs)
    if window.east - window.west == 360:  # Close the crack along 180°.
        sea = shapely.buffer(sea, _FINEST * width_km * 250, join_style="bevel")
    return Table(sea, ())


def _areas(areas: Backdrop, own: Container[str], crs: str, sheet: Bounds) -> Table:
    """Return what lies on the sheet of the atlas's `own` areas, and of the chief others."""
    pairs = zip(areas.kinds, areas.names, strict=True)
    # An island that the hexes lie on is named already, by the title or by a realm.
    rows = np.flatnonzero(
        [n in own or (kind in FAR_AREAS and kind != "island") for kind, n in pairs]
    )
    shapes = shapely.clip_by_rect(mended(reprojected(areas.shapes[rows], LONLAT, crs)), *sheet)
    best = np.argsort(-shapely.area(shapes), kind="stable")[:_MOST_AREAS]
    best = best[shapely.area(shapes[best]) > 0]
    # One that 180° cuts in two is named once.
    best = best[np.sort(np.unique(areas.names[rows[best]], return_index=True)[1])]
    return Table(shapes[best], areas.kinds[rows[best]].tolist(), areas.names[rows[best]].tolist())


def _towns(
    atlas: Atlas, today: Backdrop, window: Window, crs: str, frame: Floats, sheet: Bounds
) -> Table:
    names, people, (lon, lat) = today.names, today.sizes, shapely.get_coordinates(today.shapes).T
    if (year := atlas.record.year) is not None:
        from geohex.sources.earth.history.towns import recorded_towns

        towns = recorded_towns(window, year).query("population > 0")
        names, people, lon, lat = (
            towns[c].to_numpy() for c in ("name", "population", "lon", "lat")
        )
    xy = np.column_stack(project(lon, lat, LONLAT, crs))
    rows = np.flatnonzero(((xy > frame[:2]) & (xy < frame[2:])).all(axis=1))
    rows = rows[np.argsort(-people[rows], kind="stable")]
    rows = rows[
        standing_apart(xy[rows], (sheet[2] - sheet[0] + sheet[3] - sheet[1]) / 2 / _TOWNS_ACROSS)
    ]
    tiling = tiling_from(atlas.record.grid)
    ids = tiling.ids(tiling.keys_at(wrap_lon(lon[rows]), lat[rows])).tolist()
    hexes = heading_of(atlas, "hexes")  # All of them if they are in memory, and else none.
    hexes = hexes if len(hexes) else select(atlas, "hexes", ["hex_id"], hex_ids=ids)
    ours = set(hexes["hex_id"].tolist())
    rows = rows[np.array([hex_id not in ours for hex_id in ids], bool)]
    return Table(shapely.points(xy[rows]), (), names[rows].tolist())


def _picture(mesh: _Mesh, frame: Floats) -> bytes:
    """Return a GeoTIFF of the faded land."""
    width, height = frame[2:] - frame[:2]
    across, down = (round(side * (_PIXELS / width / height) ** 0.5) for side in (width, height))
    # Vectors, unlike degrees, are smooth enough to be interpolated from the mesh.
    rows, columns = (_between_mesh(count) for count in (down, across))
    x, y, z = (
        rows @ np.moveaxis(to_vectors(mesh.lon, mesh.lat), -1, 0).astype(np.float32) @ columns.T
    )
    lon, lat = to_lonlat(np.stack([x, y, z], axis=-1))
    colours = lit(*far_land(mesh.window, lon, lat, width / across / 1000))
    colours += (bands_of(palette.PAPER)[..., None] - colours) * VEIL
    place = Affine(width / across, 0, frame[0], 0, -height / down, frame[3])
    with MemoryFile() as file:
        with file.open("GTiff", across, down, 3, transform=place, dtype="uint8") as picture:
            picture.write(colours.astype(np.uint8))
        return file.read()


def _between_mesh(count: int) -> Floats:
    """Return the weight of each line of the mesh at the middles of so many pixels."""
    at = (np.arange(count) + 0.5) / count * (_MESH - 1)
    return (1 - abs(at[:, None] - np.arange(_MESH))).clip(0).astype(np.float32)
