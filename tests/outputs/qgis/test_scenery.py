"""What a project adds to the atlas: surroundings, waterlines, tints, tapers and spread names."""

import json
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pytest
import shapely
import shapely.ops
from atlases import altered, built
from outputs.qgis.colours import distance, is_rock_shade

import geohex
from geohex.outputs.cartography.style import BORDER_OPACITY, palette
from geohex.outputs.cartography.style.tinting import tints_of
from geohex.outputs.players import version_for

WHITE = "#ffffff"
FAR_SEA = palette.mixed(palette.SEA, palette.PAPER, palette.VEIL)


def take_looks(in_qgis: Callable[..., Any], atlas: geohex.Atlas, folder: Path, **looks: Any) -> Any:
    atlas.write(folder / "atlas.gpkg")
    (folder / "looks.json").write_text(json.dumps(looks, default=np.ndarray.tolist))
    return in_qgis("looks", folder / "atlas.qgz", folder / "looks.json")


def placed(crs: Any, lon: Any, lat: Any) -> np.ndarray:
    return shapely.get_coordinates(gpd.points_from_xy(lon, lat, crs=4326).to_crs(crs))


def beside(line: shapely.LineString, metres: Any) -> np.ndarray:
    """Return points to the left of the middle of a line's longest side."""
    xy = shapely.get_coordinates(line) @ [1, 1j]
    side = abs(np.diff(xy)).argmax()
    step = xy[side + 1] - xy[side]
    spots = xy[side] + step / 2 + 1j * step / abs(step) * np.asarray(metres)
    return np.column_stack([spots.real, spots.imag])


def around(xy: np.ndarray, metres: float) -> np.ndarray:
    return np.concatenate([xy.mean(axis=0) - metres, xy.mean(axis=0) + metres])


def inked(look: Any) -> np.ndarray:
    return np.array(look["colours"]) != WHITE


@pytest.fixture(scope="module")
def england() -> geohex.Atlas:
    return built("England", year=1300)


@pytest.fixture(scope="module")
def seen(in_qgis: Any, england: geohex.Atlas, tmp_path_factory: pytest.TempPathFactory) -> Any:
    crs, whole = england.hexes.crs, england.hexes.total_bounds
    frontier = england["frontiers"].iloc[0]
    sides = beside(frontier.geometry.geoms[0], [3_000, -3_000, 12_000])
    off_lincolnshire = placed(crs, np.linspace(-0.3, 0.9, 400), np.full(400, 53.3))
    rivers = england.rivers.query("points == 1 and not is_wadi")
    creek = rivers.geometry[~rivers.reach_id.isin(england.rivers.next_id)].explode()
    creek = creek.iloc[creek.length.argmax()]
    stretches = [shapely.ops.substring(creek, f, f + 0.01, normalized=True) for f in (0.05, 0.93)]
    across = np.vstack([beside(part, np.linspace(-400, 400, 200)) for part in stretches])
    capes = england.fringes.query("surface == 'land'").cx[0:, :0]
    cape = shapely.get_coordinates(capes.geometry[capes.area.idxmax()].representative_point())
    # In Ireland, and in the North Sea.
    far = placed(crs, [-7.8, 3], [52.9, 55])
    return take_looks(
        in_qgis,
        england,
        tmp_path_factory.mktemp("scenery"),
        far=(["Far towns", "Far seas", "Far land"], whole, far),
        names=(["Seas and ranges", "Features", "Realms"], whole, []),
        tints=(["Tinted borders"], around(sides, 120_000), sides),
        waterlines=(["Waterlines"], around(off_lincolnshire, 90_000), off_lincolnshire),
        capes=(["Capes and bays"], around(cape, 20_000), cape, "Realms"),
        creek=(["Rivers"], creek.buffer(2_000).bounds, across),
    ) | {"frontier": frontier, "shore": off_lincolnshire}


def test_land_sea_and_towns_lie_beyond_the_hexes_even_in_a_saved_project(
    seen: Any, england: geohex.Atlas
) -> None:
    land, sea = seen["far"]["colours"]
    red, green, blue = bytes.fromhex(land[1:])
    assert sea == FAR_SEA
    assert green >= red > blue + 20
    assert "Dublin" in seen["far"]["letters"]
    assert not set(seen["far"]["letters"]) & set(england.settlements.name)


def test_names_are_spread_over_their_own_areas_once(seen: Any, england: geohex.Atlas) -> None:
    letters = {name.upper(): np.array(xy) for name, xy in seen["names"]["letters"].items()}
    realm = england["realms"].set_index("name").geometry["England"]
    assert len(letters["ENGLAND"]) == len("England")
    assert shapely.contains_xy(realm, *letters["ENGLAND"].T).all()
    assert np.ptp(letters["ENGLAND"], axis=0).max() > 200_000
    # The Channel runs from west to east, and the Irish Sea from south to north.
    channel, irish = (np.ptp(letters[name], axis=0) for name in ("ENGLISH CHANNEL", "IRISH SEA"))
    assert channel[0] > 2 * channel[1] and irish[1] > irish[0]
    assert len(letters["IRISH SEA"]) <= len("Irish Sea")


def test_each_side_of_a_frontier_has_its_realms_tint(seen: Any, england: geohex.Atlas) -> None:
    tints, (left, right, inland) = tints_of(england.hexes, "realm"), seen["tints"]["colours"]
    for colour, realm in ((left, seen["frontier"].realm), (right, seen["frontier"].neighbour)):
        wanted = palette.mixed(WHITE, tints[realm], BORDER_OPACITY)
        assert distance(colour, wanted) < 5
    assert inland == WHITE


def test_a_cape_has_its_realms_colour_in_the_realms_theme(seen: Any, england: geohex.Atlas) -> None:
    assert seen["capes"]["colours"] == [tints_of(england.hexes, "realm")["England"]]


def test_a_realm_that_an_edit_renames_or_reshapes_is_still_lettered(
    in_qgis: Any, england: geohex.Atlas, tmp_path: Path
) -> None:
    england.write(tmp_path / "atlas.gpkg")
    geohex.edit_realm(
        tmp_path / "atlas.gpkg",
        "Mercia",
        *england.hexes.cx[:, -60e3:150e3].query("surface == 'land'").label,
    )
    look = {"names": [["Realms"], england.hexes.total_bounds.tolist(), []]}
    (tmp_path / "looks.json").write_text(json.dumps(look))
    letters = in_qgis("looks", tmp_path / "atlas.qgz", tmp_path / "looks.json")["names"]["letters"]
    letters = {name.upper(): xy for name, xy in letters.items()}
    realms = geohex.open(tmp_path / "atlas.gpkg")["realms"].set_index("name").geometry
    for name in ("England", "Mercia"):
        assert shapely.contains_xy(realms[name], *np.transpose(letters[name.upper()])).all()


def test_three_waterlines_lie_off_the_coast_and_none_inland(
    seen: Any, england: geohex.Atlas
) -> None:
    ink, spots = inked(seen["waterlines"]), shapely.points(seen["shore"])
    shore = shapely.distance(spots, england["coast"].union_all()).argmin()
    assert not ink[:shore].any()
    assert (np.diff(ink.astype(int)) == 1).sum() == 3


def test_a_creek_swells_from_its_source(seen: Any) -> None:
    darkness = np.array([255 - int(colour[1:3], 16) for colour in seen["creek"]["colours"]])
    source, mouth = darkness.reshape(2, -1).sum(axis=1)
    assert 0 < source < 0.75 * mouth


def test_no_line_runs_along_180_degrees(in_qgis: Any, tmp_path: Path) -> None:
    atlas = built("Fiji", grid="h3")
    hexes, crs = atlas.hexes, "+proj=laea +lat_0={} +lon_0={}".format(*atlas.record.grid["origin"])
    cut = hexes[(hexes.count_geometries() > 1) & (hexes.land_fraction == 0)].geometry.iloc[0]
    seam = shapely.clip_by_rect(cut, 179.99, -90, 181, 90).bounds
    lat = np.linspace(seam[1], seam[3], 9)[1:-1].repeat(300)
    over_it = placed(crs, np.tile(np.linspace(179.99, 180.01, 300), 7), lat)
    over_a_side = placed(crs, np.tile(np.linspace(179.5, 179.99, 300), 7), lat)
    box = around(over_it, 60_000)
    looks = {"seam": over_it, "side": over_a_side}
    seen = take_looks(
        in_qgis,
        atlas,
        tmp_path,
        **{name: (["Hexes"], box, spots) for name, spots in looks.items()},
        far=(["Far seas"], box, over_it),
    )
    blues = {name: [int(colour[5:], 16) for colour in seen[name]["colours"]] for name in looks}
    # A hex's number may lie across one of the rows of spots.
    darkest = {name: np.median(np.reshape(x, (7, -1)).min(axis=1)) for name, x in blues.items()}
    assert darkest["side"] < darkest["seam"] - 15
    assert set(seen["far"]["colours"]) == {FAR_SEA}


def test_the_grid_shows_over_a_towns_plan(in_qgis: Any, tmp_path: Path) -> None:
    atlas = geohex.zoom(built("Sicily"), "Catania")
    sides = atlas.hexes.boundary.union_all().intersection(atlas["plans"].union_all())
    spots = shapely.get_coordinates(shapely.segmentize(sides, 20))[:200]
    box = around(spots, 4_000)
    looks = {"with": (["Grid", "Ground plans"], box, spots), "bare": (["Ground plans"], box, spots)}
    seen = take_looks(in_qgis, atlas, tmp_path, **looks)
    assert (np.array(seen["with"]["colours"]) != seen["bare"]["colours"]).mean() > 0.5
    assert zipfile.ZipFile(tmp_path / "atlas.qgz").namelist() == ["atlas.qgs"]


def test_nothing_of_the_earth_surrounds_revealed_hexes_or_another_world(tmp_path: Path) -> None:
    atlas = built("Sicily")

    def held(version: geohex.Atlas) -> set[str]:
        geohex.open(version).write(tmp_path / "atlas.gpkg", force=True)
        return set(zipfile.ZipFile(tmp_path / "atlas.qgz").namelist())

    earthly = {"far_land.tif", "far_towns.csv"}
    assert earthly <= held(atlas)
    own_land = replace(atlas.record, replaced=["land"])
    assert not earthly & held(altered(atlas, record=own_land))
    assert not {*earthly, "far_sea.csv"} & held(version_for(atlas, True, False, ["Palermo"]))


@pytest.mark.parametrize("place", ["Fiji", "Mauritius", "Iceland"])
def test_an_ocean_is_not_lettered_over_land(in_qgis: Any, tmp_path: Path, place: str) -> None:
    atlas = built(place)
    box = shapely.box(*atlas.hexes.total_bounds).buffer(100_000).bounds
    seen = take_looks(in_qgis, atlas, tmp_path, names=(["Seas and ranges"], box, []))
    (letters,) = (xy for name, xy in seen["names"]["letters"].items() if "OCEAN" in name.upper())
    land = atlas.hexes.query("land_fraction > 0.5").union_all()
    assert not shapely.intersects(land, shapely.points(letters)).any()


def test_mountains_grow_with_the_land(in_qgis: Any, tmp_path: Path) -> None:
    atlas = built("Alps")
    spots = atlas.hexes.query("ruggedness == 'mountainous'").sample_points(20, rng=0)
    look = (["Hexes"], atlas.hexes.total_bounds, spots.get_coordinates().to_numpy())

    def shaded(height_ft: int) -> int:
        hexes = atlas.hexes.assign(elev_ft=0, elev_min_ft=0, elev_max_ft=height_ft)
        changed = altered(atlas, layers={**atlas.layers, "hexes": hexes})
        seen = take_looks(in_qgis, changed, tmp_path / str(height_ft), all=look)["all"]
        return sum(map(is_rock_shade, seen["colours"]))

    # The high ones are 1.7 times as wide, and hide one another.
    assert shaded(11_000) > 1.5 * shaded(2_000) > 0
