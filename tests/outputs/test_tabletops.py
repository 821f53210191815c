"""Foundry and Text Mapper, each read back by that program's own geometry."""

import html
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from atlases import altered, built, inner
from PIL import Image
from scipy import ndimage

import geohex
from geohex import GeohexError
from geohex.geo.grids.flat import label_of
from geohex.outputs.cartography.style import palette
from geohex.outputs.formats import export_atlas
from geohex.outputs.players import version_for


def columns_of(atlas):
    return atlas.hexes.hex_id.str.extract(r"c(-?\d+)r(-?\d+)").astype(int).to_numpy().T


def centres_in_hexes(atlas):
    xy = shapely.get_coordinates(atlas.hexes.centroid.to_numpy())
    return xy * [1, -1] / (atlas.record.grid["hex_miles"] * 1609.344)


@pytest.mark.parametrize("skipped_columns", [0, 1])
def test_foundrys_centres_are_within_a_pixel_of_the_hexes_in_the_picture(tmp_path, skipped_columns):
    whole = built("Crete")
    columns, rows = columns_of(whole)
    # Hexes far apart and of one colour, so that each can be found in the picture.
    picked = ((columns - columns.min() - skipped_columns) % 3 == 0) & (rows % 2 == 0)
    bare = dict.fromkeys(("vegetation", "topography", "landscape", "ruggedness"))
    hexes = whole.hexes[picked].assign(surface="lake", label="", **bare)
    on_paper = replace(whole.record, is_earth=False)
    atlas = altered(whole, layers={"hexes": hexes}, record=on_paper, read_relief=lambda: None)
    export_atlas(inner(atlas), tmp_path / "scene.json", "foundry")
    scene = json.loads((tmp_path / "scene.json").read_text())
    picture = Image.open(tmp_path / scene["background"]["src"])
    assert picture.size == (scene["width"], scene["height"]) and scene["padding"] == 0

    lake = list(bytes.fromhex(palette.LAKE[1:]))
    patches, _ = ndimage.label(abs(np.asarray(picture, int) - lake).max(axis=2) < 25)
    large = np.flatnonzero(np.bincount(patches.ravel())[1:] > 500) + 1
    ours = np.array(ndimage.center_of_mass(patches > 0, patches, large))[:, ::-1] + 0.5
    size, lowered = scene["grid"]["size"], {4: 1, 5: 0}[scene["grid"]["type"]]
    width, (j, i) = 2 * size / 3**0.5, np.indices((60, 60)).reshape(2, -1)
    theirs = np.column_stack([0.75 * width * j + width / 2, size * (i + (j % 2 == lowered) / 2)])
    assert len(ours) == len(hexes) > 3
    assert np.linalg.norm(ours[:, None] - theirs, axis=2).min(axis=1).max() < 1


def read_textmapper(atlas, path):
    export_atlas(inner(atlas), path, "textmapper")
    text = path.read_text("utf-8")
    found = re.findall(r"^(?:(\d\d)(\d\d)|(-?\d\d+)\.(-?\d\d+)\.00) (.*)", text, re.MULTILINE)
    x, y = np.array([(a or c, b or d) for a, b, c, d, _ in found], int).T
    return (
        text,
        np.column_stack([x * 3**0.5 / 2, y - x % 2 / 2]),
        [*map(label_of, x.tolist(), y.tolist())],
    )


@pytest.mark.parametrize("shift", [(0, 0), (1, 0), (4, 3), (-97, -96)])
def test_text_mapper_lays_the_hexes_as_we_do_under_our_numbers(tmp_path, shift):
    atlas = built("Switzerland")
    first = np.add(atlas.record.grid["first_hex"], shift).tolist()
    columns, rows = columns_of(atlas)
    labels = [*map(label_of, (columns - first[0] + 1).tolist(), (rows - first[1] + 1).tolist())]
    atlas = altered(
        atlas,
        layers={**atlas.layers, "hexes": atlas.hexes.assign(label=labels)},
        record=replace(atlas.record, grid=atlas.record.grid | {"first_hex": first}),
    )
    text, centres, coordinates = read_textmapper(atlas, tmp_path / "map.txt")
    assert np.ptp(centres - centres_in_hexes(atlas), axis=0).max() < 1e-6
    drawn = re.findall(r"^other <text[^>]*>(.*)</text>", text, re.MULTILINE)
    assert (drawn if first[0] % 2 else coordinates) == labels
    for kind in ("river-4", "highway"):
        assert re.search(rf"^[-\d.]+ {kind}$", text, re.MULTILINE)
        assert f"\n{kind} path attributes " in text


def test_text_mapper_labels_hold_no_markup_and_players_get_no_lairs(campaign, tmp_path):
    text, *_ = read_textmapper(campaign.atlas, tmp_path / "map.txt")
    labels = re.findall(r'^\d{4} [a-z -]+ "([^"<>%]+)"$', text, re.MULTILINE)
    assert set(campaign.odd_names) <= set(map(html.unescape, labels)) and " lair" in text
    players = version_for(campaign.atlas, True, False, None)
    assert "lair" not in read_textmapper(players, tmp_path / "map.txt")[0]


@pytest.mark.parametrize(("to", "name"), [("foundry", "a.json"), ("textmapper", "a.txt")])
def test_h3_is_refused_with_the_reason(tmp_path, to, name):
    with pytest.raises(GeohexError, match=r"straight columns.*H3.*`grid` flat"):
        export_atlas(inner(built("Fiji", grid="h3")), tmp_path / name, to)
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize("version", [12, 13, 14])
def test_a_scene_is_whole_and_has_its_picture_where_its_version_looks(tmp_path, version):
    geohex.export(built("Malta"), tmp_path / "a.json", to="foundry", foundry_version=version)
    scene = json.loads((tmp_path / "a.json").read_text("utf-8"))
    assert scene["_stats"]["coreVersion"] == {12: "12.324", 13: "13.341", 14: "14.359"}[version]
    assert all(scene[name] == [] for name in ("tokens", "walls", "lights", "tiles", "regions"))
    assert {"fog", "environment", "initial", "ownership"} <= scene.keys()
    if version == 14:
        (holder,) = scene["levels"]
        assert holder["_id"] == scene["initialLevel"] and "background" not in scene
    else:
        holder = scene
    assert holder["background"]["src"] == "a.webp"


@pytest.mark.parametrize("listing", [None, "Geneva"])
def test_text_mapper_shows_both_credits_within_its_picture(campaign, tmp_path, listing):
    atlas = version_for(campaign.atlas, False, False, listing)
    text, centres, _ = read_textmapper(atlas, tmp_path / "map.txt")
    (line,) = re.findall("^license (.*)", text, re.MULTILINE)
    texts = ElementTree.fromstring(f"<g>{line}</g>")
    words = " ".join(piece.text for piece in texts)
    assert all(credit in words for credit in ("Gregory B. MacKenzie", "BY-SA", "Made with geohex"))
    # Text Mapper's own viewBox.
    columns, rows = centres[:, 0] / (3**0.5 / 2), np.ceil(centres[:, 1])
    left, right = columns.min() * 150 - 160, columns.max() * 150 + 160
    top, bottom = (rows.min() - 1.5) * 173.2, (rows.max() + 1) * 173.2
    for piece in texts:
        x, y, size = (float(piece.get(name)) for name in ("x", "y", "font-size"))
        assert left <= x and x + 0.55 * size * len(piece.text) <= right
        assert top <= y - size and y <= bottom
