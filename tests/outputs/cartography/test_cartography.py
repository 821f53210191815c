"""What makes a map more than a diagram: its surroundings, symbols, rivers, lettering and colours."""

import re
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import shapely
from atlases import altered, built, inner

import geohex
from geohex.core.units import MM_PER_PT
from geohex.model.record import replaced_by
from geohex.model.schema import LAYERS
from geohex.outputs.cartography.chart import chart_of, frame_of
from geohex.outputs.cartography.drawing.ground import ground
from geohex.outputs.cartography.drawing.ink import (
    Areas,
    Group,
    Lines,
    Page,
    Picture,
    Scatter,
    Stamps,
    Words,
)
from geohex.outputs.cartography.drawing.painting import tapered
from geohex.outputs.cartography.drawing.plate import Plate
from geohex.outputs.cartography.drawing.whole_map import draw_map
from geohex.outputs.cartography.lettering import spines
from geohex.outputs.cartography.style import Fill, Pen, palette
from geohex.outputs.cartography.style.atlas_styles import hex_styles, realm_tints
from geohex.outputs.cartography.style.hex_styles import HEX_STYLES
from geohex.outputs.cartography.style.plan_styles import PLAN_STYLES
from geohex.outputs.cartography.style.styles import INK, STYLES, styles_of
from geohex.outputs.cartography.style.tinting import tints_of
from geohex.outputs.cartography.surroundings import Surroundings
from geohex.outputs.cartography.view import ChartLayer
from geohex.outputs.players import version_for
from geohex.outputs.print.maps import single_sheet
from geohex.outputs.print.painter import pixels_of
from geohex.outputs.print.tiles import book_pages

# Machado, Oliveira and Fernandes 2009, at full severity, for linear RGB.
EYES = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
RGB_TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


def lab(colour, eye):
    """Return CIELAB as that eye sees it."""
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    x, y, z = np.cbrt(RGB_TO_XYZ @ np.clip(EYES[eye] @ linear, 0, 1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def fills_of(style):
    return {
        e.paints[0].colour for e in HEX_STYLES[style].entries if isinstance(e.paints[0], Fill)
    } - {palette.LAKE, palette.BLANK}


KEYS = {
    "realms": {*palette.TINTS, palette.SEA},
    "lesser basins": {*palette.PALE_TINTS},
    "lines": {palette.RIVER, palette.ROAD, palette.REALM},
    **{
        name: fills_of(name)
        | ({palette.BLANK} if name in ("Coast access", "Settlement chance") else set())
        for name in sorted(HEX_STYLES.keys() - {"Terrain", "Ink", "Realms", "River basins"})
    },
}


@pytest.mark.parametrize("key", KEYS)
def test_colours_that_carry_meaning_differ_for_every_eye(key):
    gap, *pair = min(
        (np.linalg.norm(lab(a, eye) - lab(b, eye)), a, b, eye)
        for a, b in combinations(KEYS[key], 2)
        for eye in EYES
    )
    assert gap > 7, pair


@pytest.mark.parametrize("eye", EYES)
def test_a_depression_looks_like_no_water(eye):
    (hollow,) = (e for e in HEX_STYLES["Topography"].entries if e.label == "Depression")
    for water in (palette.LAKE, palette.SEA, palette.RIVER, palette.WATERLINE):
        assert np.linalg.norm(lab(hollow.paints[0].colour, eye) - lab(water, eye)) > 20


@cache
def alps():
    chart = chart_of(inner(built("Alps")))
    return chart, draw_map(chart, "Terrain", 15, (-3, -3, chart.size[0] + 3, chart.size[1] + 3))


def with_record(atlas, is_earth=True, **inputs):
    record = replace(
        atlas.record,
        is_earth=is_earth,
        inputs=atlas.record.inputs | inputs,
        replaced=replaced_by(inputs),
    )
    return altered(atlas, record=record)


def beyond(atlas):
    chart = chart_of(inner(atlas))
    return frame_of(chart, (-8, -8, chart.size[0] + 8, chart.size[1] + 8), 1)


def flattened(inks):
    for ink in inks:
        yield from flattened(ink.ink) if isinstance(ink, Group) else [ink]


def test_beyond_the_hexes_are_land_rivers_towns_and_seas():
    chart, drawing = alps()
    around = beyond(built("Alps"))
    places = chart.from_lonlat(np.array([11.3, 13.5]), np.array([44.5, 44.3])) @ [1, 1j]
    assert around.is_land(places).tolist() == [True, False]
    assert len(around.layers["far_rivers"].shapes) > 2
    assert not shapely.contains(chart.shown, around.layers["far_towns"].shapes).any()
    assert {"Genoa", "Adriatic Sea"} <= {label.text for label in drawing.labels}


def test_a_year_has_only_its_own_towns_beyond_the_hexes():
    today, then = (
        set(beyond(with_record(built("Sicily"), year=y)).layers["far_towns"].table["name"])
        for y in (None, -400)
    )
    assert "Tunis" in today and "Carthage" in then - today


@pytest.mark.parametrize("players", [False, True])
def test_nothing_of_the_earth_surrounds_a_world_of_ones_own(players):
    def kind_of(atlas):
        return beyond(version_for(atlas, players, False, None)).kind

    assert kind_of(built("Alps")) == "earth"
    assert kind_of(with_record(built("Alps"), land=["mine.gpkg"])) == "paper"
    assert kind_of(with_record(built("Crete"), is_earth=False)) == "sea"
    own_towns = version_for(with_record(built("Crete"), places=["mine.csv"]), players, False, None)
    assert "far_towns" not in beyond(own_towns).layers
    assert len(beyond(built("Crete")).layers["far_towns"].shapes)


def test_a_travellers_chart_has_their_trail_and_place_and_rumours_but_no_surroundings(tmp_path):
    built("Alps").write(tmp_path / "alps.gpkg")
    atlas = geohex.open(tmp_path / "alps.gpkg")
    geohex.route(atlas, "Verona", "Innsbruck", play=4)
    atlas = geohex.open(tmp_path / "alps.gpkg")
    seen = version_for(atlas, False, True, None)
    chart, marks = chart_of(inner(seen)), chart_of(inner(seen)).layers["journey"].table
    assert beyond(seen).kind == "paper" and len(chart.layers["trail"].shapes)
    assert (marks["kind"] == "party").sum() == 1
    rumoured = set(marks["name"][marks["kind"] == "rumour"])
    assert set() < rumoured < set(atlas.sites.query("kind == 'dungeon'")["name"])
    names = set(single_sheet(chart, "Terrain")[1])
    hidden = set(atlas.settlements["name"].dropna()) - set(seen.settlements["name"].dropna())
    assert rumoured <= names and not names & hidden


def test_mountains_grow_with_the_land_and_stand_clear_of_names():
    chart, drawing = alps()
    (symbols,) = (ink.table for ink in drawing.ink if isinstance(ink, Scatter))
    tall = symbols[symbols["is_tall"]]
    row = chart.row_at(tall[["x", "y"]].to_numpy() / 15)
    high_ft = chart.layers["hexes"].table["elev_max_ft"].to_numpy(float)[row]
    assert tall["size_mm"][high_ft > 8000].mean() > 1.2 * tall["size_mm"][high_ft < 4000].mean()
    assert symbols["glyph"].nunique() > 12
    names = shapely.STRtree(shapely.box(*np.vstack([label.boxes for label in drawing.labels]).T))
    bodies = shapely.points(symbols["x"], symbols["y"] - symbols["size_mm"] * 0.08)
    assert not names.query(bodies, "intersects").size


def test_a_river_swells_from_its_feeders_width_without_a_step():
    bends = [[(x + n, n % 2) for n in range(11)] for x in (0, 10)]
    lines = tapered(shapely.linestrings(bends), np.array([0.4, 0.8]), Pen(palette.RIVER, 0))
    along = sorted((part.bounds[0], line.pen.width_mm) for line in lines for part in line.shapes)
    widths = [width for _, width in along]
    assert widths[0] < 0.2 and widths[-1] == pytest.approx(0.8)
    assert np.diff(widths).min() >= 0 and np.diff(widths).max() < 0.05


def test_a_range_is_spaced_capitals_and_a_peak_has_its_height():
    labels = {label.text: label for label in alps()[1].labels}
    letters = labels["Alps"].words
    assert [words.text for words in letters] == list("ALPS")
    assert (
        np.hypot(letters[1].x - letters[0].x, letters[1].y - letters[0].y)
        > letters[0].size_pt * MM_PER_PT * 0.8
    )
    assert any(re.fullmatch(r"Mont Blanc 15,\d{3} ft", text) for text in labels)


def test_a_sheet_has_its_year_and_degrees():
    page, _ = single_sheet(chart_of(inner(with_record(built("Crete"), year=-400))), "Terrain")
    assert {"Crete", "in the year 400 BC", "35°N"} <= {
        ink.text for ink in flattened(page.ink) if isinstance(ink, Words)
    }


def test_ink_is_black_on_white_and_nothing_else():
    page, _ = single_sheet(chart_of(inner(built("Sicily"))), "Ink")
    used = {page.colour}
    for ink in flattened(page.ink):
        assert not isinstance(ink, Picture)
        if isinstance(ink, Areas | Lines | Words):
            paint = getattr(ink, "pen", ink)
            used.add(paint.colour)
            assert getattr(paint, "opacity", 1) == 1
        for glyph in [ink.glyph] if isinstance(ink, Stamps) else getattr(ink, "glyphs", []):
            used |= {colour for shape in glyph for colour in (shape.fill, shape.line) if colour}
    assert used == {"#000000", "#ffffff"}
    pixels = pixels_of(page, 4)[..., :3]
    assert np.ptp(pixels, axis=2).max() == 0 and (pixels == 255).mean() > 0.7


@pytest.mark.parametrize(
    ("style", "column", "options"),
    [("River basins", "basin", {}), ("Realms", "realm", {"year": 1300})],
)
def test_neighbours_never_share_a_colour(style, column, options):
    atlas = built("Alps", **options)
    hexes, shown = atlas.hexes, np.full(len(atlas.hexes), "", object)
    drawn = hex_styles(atlas)[style].rows_drawn(hexes, 0)
    for entry, rows in drawn.items():
        shown[rows] = entry.paints[0].colour
    land = (
        hexes.assign(colour=shown)
        .query("surface == 'land'")
        .dropna(subset=column)
        .set_index("hex_id")
    )
    pairs = atlas.borders[
        atlas.borders[["hex_id", "neighbour_id"]].isin(set(land.index)).all(axis=1)
    ]
    one, other = (
        land.loc[pairs[end], [column, "colour"]].to_numpy() for end in ("hex_id", "neighbour_id")
    )
    assert (one != other)[:, 0].sum() > 50 and ((one != other)[:, 0] == (one != other)[:, 1]).all()
    assert column == "realm" or {"Po", "Danube", "Rhône", "Rhine"} <= {e.label for e in drawn}


@pytest.mark.parametrize("seed", range(4))
def test_scattered_realms_that_need_more_tints_than_there_are_still_differ(seed):
    atlas = built("Alps")
    realms = np.random.default_rng(seed).integers(0, 12, len(atlas.hexes))
    hexes = atlas.hexes.assign(realm=realms).set_index("hex_id")
    tints = tints_of(hexes, "realm")
    one, other = (hexes.realm[atlas.borders[end]].to_numpy() for end in ("hex_id", "neighbour_id"))
    assert all((a == b) == (tints[a] == tints[b]) for a, b in zip(one, other, strict=True))


def test_realms_that_share_a_tint_lie_far_apart():
    atlas = inner(built("Alps"))
    strips = pd.cut(atlas["hexes"].lon, 11, labels=False)
    tints = tints_of(atlas["hexes"].assign(realm=strips), "realm")
    assert min(b - a for a in tints for b in tints if a < b and tints[a] == tints[b]) >= 3


def test_a_realm_that_a_sample_misses_differs_from_its_neighbours():
    atlas = inner(built("Alps", year=1300))
    tints = realm_tints(hex_styles(atlas, most_rows=20))
    sides = atlas["frontiers"].dropna(subset=["realm", "neighbour"])
    assert (sides.realm.map(tints.__getitem__) != sides.neighbour.map(tints.__getitem__)).all()


@pytest.mark.parametrize("hex_mm", [2.5, 3, 4])
def test_the_greatest_cities_are_named_however_crowded(hex_mm):
    atlas = inner(built("Japan"))
    chart, greatest = chart_of(atlas), atlas["settlements"].query("population >= 40_000")["name"]
    labels = draw_map(chart, "Terrain", hex_mm, (0, 0, *chart.size)).labels
    assert len(greatest) > 4 and set(greatest) <= {label.text for label in labels}


def test_the_line_for_a_realms_name_does_not_run_out_to_sea():
    realm = built("England", year=1300).realms.query("name == 'England'")
    (line,) = spines(
        STYLES["realms"], ChartLayer(realm, realm.geometry.to_numpy()), 4000, 1
    ).values()
    assert line.intersection(realm.union_all()).length > 0.85 * line.length


def test_a_cape_is_in_the_realm_of_the_land_beside_it():
    chart = chart_of(inner(built("England", year=1300)))
    capes = chart.fringes.of(surface="land").table
    drawn = {
        e.label: rows for e, rows in chart.style_of("fringes", "Realms").rows_drawn(capes).items()
    }
    assert drawn["England"].mean() > 0.8


def test_all_land_is_painted_as_land_however_the_fjords_cut_it():
    chart = chart_of(inner(built("Norway")))
    plate = Plate(chart, "Terrain", 6, Surroundings((0, 0, *chart.size), "sea", {}))
    page = Page(ground(plate), *np.multiply(chart.size, 6))
    land = shapely.buffer(np.append(chart.dry.whole, chart.dry.shore), -0.12)
    spots = shapely.get_coordinates(shapely.point_on_surface(land[~shapely.is_empty(land)]))
    column, row = (spots * 6 * 3).astype(int).T
    painted = {"#" + bytes(rgb).hex() for rgb in pixels_of(page, 3)[row, column, :3].tolist()}
    assert len(painted) > 100 and not painted & {palette.SHALLOWS, palette.SEA}


def test_no_frontier_is_drawn_at_sea():
    chart = chart_of(inner(built("England", year=1300)))
    land = shapely.union_all([*chart.dry.whole, *chart.dry.shore]).buffer(0.05)
    assert shapely.covers(land, chart.layers["frontiers"].shapes).all()


def test_a_books_pages_number_every_hex_in_type_that_can_be_read():
    numbers = {}
    for page in book_pages(alps()[0], "Terrain").values():
        (group,) = page.ink
        for ink in group.ink:
            if (
                isinstance(ink, Words)
                and 0 < ink.x + group.x < page.width_mm - 5
                and 2 < ink.y + group.y < page.height_mm
            ):
                numbers[ink.text] = ink.size_pt
    sizes = built("Alps").hexes.label.map(numbers)
    assert sizes.notna().mean() > 0.95 and sizes.min() >= 5


def test_a_cape_has_the_landscape_of_a_hex_beside_it():
    atlas = built("Crete")
    capes = atlas.fringes.query("surface == 'land'").dropna(subset="landscape")
    near = capes.set_geometry(capes.buffer(33_000)).sjoin(atlas.hexes[["landscape", "geometry"]])
    assert len(capes) and (near.landscape_left == near.landscape_right).groupby(level=0).any().all()


def test_an_area_in_two_parts_is_named_once():
    atlas = built("Fiji")
    assert (atlas["features"]["name"] == "Lau Group").sum() == 2
    chart = chart_of(inner(atlas))
    areas = frame_of(chart, (0, 0, *chart.size), 1).layers["areas"]
    assert (areas.table["name"] == "Lau Group").sum() == 1


def test_a_style_asks_only_for_columns_that_its_layer_has():
    """QGIS draws nothing by a rule that names a missing column."""
    for name in STYLES.keys() & LAYERS.keys():
        for style in styles_of(name).values():
            assert style.columns <= LAYERS[name].columns.keys(), name


def test_no_pen_of_a_plan_is_too_faint_to_be_drawn_in_ink():
    for layer in PLAN_STYLES:
        for entry in styles_of(layer)[INK].entries:
            assert any(getattr(paint, "opacity", 1) for paint in entry.paints), entry.label
