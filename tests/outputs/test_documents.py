"""The Markdown gazetteer, and awkward names in pictures."""

import html
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from atlases import altered, built, inner
from markdown_it import MarkdownIt

import geohex
from geohex.outputs.cartography.drawing.fonts import unprintable
from geohex.outputs.cartography.drawing.ink import Page, Words
from geohex.outputs.hex_keys import keys_of
from geohex.outputs.print.maps import render_map
from geohex.outputs.print.painter import picture_of


def test_markdown_keeps_names_as_text_and_links_hexes_to_their_headings(cli, campaign, tmp_path):
    assert cli("export", campaign.path, "--to", "gazetteer", "-o", "book.md")[0] == 0
    page = MarkdownIt().enable("table").render((tmp_path / "book.md").read_text("utf-8"))
    assert re.findall("<h2>(.*)</h2>", page) == ["Towns", "Rivers", "Hexes"]
    assert set(campaign.odd_names) <= set(map(html.unescape, re.findall("<td>([^<]*)</td>", page)))
    assert "<i>" not in page and campaign.note in html.unescape(page)
    headings = re.findall("<h3>(.*)</h3>", page)
    assert headings == sorted(campaign.atlas.hexes.label)
    assert set(re.findall('href="#(.*?)"', page)) == set(headings)


def test_an_svg_holds_odd_names_as_letters_and_not_as_markup(campaign, tmp_path):
    title = campaign.odd_names[0]
    atlas = altered(campaign.atlas, record=replace(campaign.atlas.record, title=title))
    render_map(inner(atlas), tmp_path / "map.svg")
    root = ElementTree.parse(tmp_path / "map.svg").getroot()
    assert root.find("{*}title").text == title
    assert not root.findall(".//{*}script") and not root.findall(".//{*}b")
    assert r"$\x$" in (tmp_path / "map.svg").read_text("utf-8")


def test_a_name_that_no_font_can_draw_is_reported(campaign, tmp_path):
    name = "Tlön \U0010fffd"
    atlas = altered(campaign.atlas, record=replace(campaign.atlas.record, title=name))
    (warning,) = render_map(inner(atlas), tmp_path / "map.png")
    assert warning.startswith(f"No installed font has the letters of {name}")
    assert unprintable(["Αθήνα", "القاهرة", "=1+1"]) == []


@pytest.mark.filterwarnings("error")  # Matplotlib warns of a letter that it cannot draw.
@pytest.mark.parametrize("face", ["regular", "bold", "italic"])
def test_greek_and_arabic_are_drawn_in_every_face(face):
    page = Page([Words("Αθήνα القاهرة", 2, 8, 12, face, halo=True)], 50, 12)
    assert picture_of(page, 6).convert("L").getextrema()[0] < 80


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--to", "foundy", "-o", "a.json"], "Did you mean foundry"),
        (["--to", "web", "-o", "a.gpkg"], ".html"),
        (["--to", "textmapper", "--style", "elevation", "-o", "a.txt"], "holds no picture"),
        (["--to", "foundry", "--foundry-version", "9", "-o", "a.json"], "--foundry-version 9"),
        (["--to", "web", "--foundry-version", "14", "-o", "a.html"], "means nothing to web"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(cli, campaign, tmp_path, flags, said):
    status, _, err = cli("export", campaign.path, *flags)
    assert status == 2 and said in err and err.count("\n") == 1 and not [*tmp_path.iterdir()]


def test_every_key_tells_what_show_tells(tmp_path):
    built("Sicily").write(tmp_path / "sicily.gpkg")
    atlas = geohex.open(tmp_path / "sicily.gpkg")
    geohex.economy(atlas, "Palermo", raze="grain")
    for name, to in (("book.md", "gazetteer"), ("map.html", "web")):
        geohex.export(atlas, tmp_path / name, to=to)
        text = (tmp_path / name).read_text("utf-8")
        assert "Razed, and sending nothing to Palermo" in text
        assert not re.search(r"Feeding Palermo: [^.]*grain", text)
    for key in keys_of(atlas, workings=True)[::4]:
        shown = geohex.show(atlas, key.label)["key"]
        unrolled = {x for head in shown.keys() - {"Passing", "Living"} for x in shown[head]}
        assert unrolled - {"Nothing.", *(f"{heading}:" for heading in key.sections)} == {
            x for lines in key.sections.values() for x in lines
        }


def test_a_file_that_is_open_elsewhere_is_called_that(cli, campaign, tmp_path, monkeypatch):
    def as_windows_does(draft, path):
        raise PermissionError(13, "Access is denied")

    (tmp_path / "a.txt").write_text("old")
    monkeypatch.setattr(Path, "replace", as_windows_does)
    status, _, err = cli("export", campaign.path, "--to", "textmapper", "-o", "a.txt")
    assert status == 2 and "a.txt is open in another program" in err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
