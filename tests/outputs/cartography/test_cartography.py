"""What makes a map more than a diagram: its surroundings, symbols, rivers, lettering and colours."""

import re
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
import shapely
from atlases import altered, built, inner

import geohex
from geohex.model.record import replaced_by
from geohex.outputs.cartography.chart import JOURNEY, TRAIL, chart_of
from geohex.outputs.cartography.drawing.ground import ground
from geohex.outputs.cartography.drawing.ink import (
    MM_PER_PT,
    Areas,
    Group,
    Lines,
    Page,
    Picture,
    Scatter,
    Shading,
    Stamps,
    Words,
)
from geohex.outputs.cartography.drawing.labels import named_areas
from geohex.outputs.cartography.drawing.tapers import tapered
from geohex.outputs.cartography.drawing.whole_map import draw_map
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.column_styles import hex_styles
from geohex.outputs.cartography.style.hex_styles import HEX_STYLES
from geohex.outputs.cartography.style.matching import rows_drawn
from geohex.outputs.cartography.style.vocabulary import Fill, Pen
from geohex.outputs.cartography.surroundings import Surroundings, surroundings_of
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
        e.paints[0].colour
        for e in HEX_STYLES[style].entries
        if e.label and isinstance(e.paints[0], Fill)
    } - {palette.LAKE}


KEYS = {
    "realms": {*palette.TINTS, palette.SEA},
    "lesser basins": {*palette.PALE_TINTS},
    "lines": {palette.RIVER, palette.ROAD, palette.REALM},
    **{
        name: fills_of(name)
        for name in ("Climate", "Coast access", "Topography", "Elevation", "Settlement chance")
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


@cache
def alps():
    chart = chart_of(inner(built("Alps")))
    return chart, draw_map(chart, "Terrain", 15, 40)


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
    return surroundings_of(chart, (-8, -8, chart.size[0] + 8, chart.size[1] + 8))


def flattened(inks):
    for ink in inks:
        yield from flattened(ink.ink) if isinstance(ink, Group) else [ink]


def test_beyond_the_hexes_are_land_rivers_towns_and_seas():
    chart, drawing = alps()
    around = beyond(built("Alps"))
    assert shapely.area(around.land).sum() > 300 and len(around.rivers.shapes) > 2
    assert not shapely.contains(chart.shown, around.towns.shapes).any()
    assert {"Genoa", "Adriatic Sea"} <= {label.text for label in drawing.labels}


def test_a_year_has_only_its_own_towns_beyond_the_hexes():
    today, then = (
        set(beyond(with_record(built("Sicily"), year=y)).towns.table["name"]) for y in (None, -400)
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
    assert not len(beyond(own_towns).towns.shapes) and len(beyond(built("Crete")).towns.shapes)


def test_a_travellers_chart_has_their_trail_and_place_and_rumours_but_no_surroundings(tmp_path):
    built("Alps").write(tmp_path / "alps.gpkg")
    atlas = geohex.open(tmp_path / "alps.gpkg")
    geohex.route(atlas, "Verona", "Innsbruck", play=4)
    atlas = geohex.open(tmp_path / "alps.gpkg")
    seen = version_for(atlas, False, True, None)
    chart, marks = chart_of(inner(seen)), chart_of(inner(seen)).layers[JOURNEY].table
    assert beyond(seen).kind == "paper" and len(chart.layers[TRAIL].shapes)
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
        assert not isinstance(ink, Picture | Shading)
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
    drawn = rows_drawn(hex_styles(atlas)[style], hexes, 0)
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


def test_all_land_is_painted_as_land_however_the_fjords_cut_it():
    chart = chart_of(inner(built("Norway")))
    around = Surroundings((0, 0, *chart.size), "sea")
    page = Page(ground(chart, around, 6, 1, in_black=False), *np.multiply(chart.size, 6))
    land = shapely.buffer(chart.land, -0.12)
    spots = shapely.get_coordinates(shapely.point_on_surface(land[~shapely.is_empty(land)]))
    column, row = (spots * 6 * 3).astype(int).T
    painted = {"#" + bytes(rgb).hex() for rgb in pixels_of(page, 3)[row, column, :3].tolist()}
    assert len(painted) > 100 and not painted & {palette.SHALLOWS, palette.SEA}


def test_no_frontier_is_drawn_at_sea():
    chart = chart_of(inner(built("England", year=1300)))
    land = shapely.union_all(chart.land).buffer(0.05)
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
    areas = named_areas(chart, surroundings_of(chart, (0, 0, *chart.size)))
    assert (areas.table["name"] == "Lau Group").sum() == 1
