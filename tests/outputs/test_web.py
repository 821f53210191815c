import re

import pytest
from atlases import inner
from playwright.sync_api import expect

from geohex.core.names import fold
from geohex.outputs.formats import export_atlas

TYPED = ["Balıkesir", "L’Aquila", "St. Gallen", "The Wash", "TROMSØ", "Gießen", "Αθήνας", "a-b (c)"]
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def site(campaign, tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "atlas.html"
    export_atlas(inner(campaign.atlas), path, "web")
    return path


@pytest.fixture
def open_map(visit, site):
    def ready(fragment="", **options):
        page = visit(site, fragment, **options)
        page.wait_for_selector("body[data-ready]", state="attached")
        page.evaluate("import('map/atlas.js').then((module) => { window.reader = module.reader })")
        return page

    return ready


def on_screen(page, label):
    return page.evaluate("x => reader.map.pixelOf(reader.map.picture.rowOf.get(x))", label)


def picture(page):
    return page.evaluate("detail.toDataURL()")


def test_a_click_opens_the_key_and_the_address_links_to_it(open_map, campaign):
    page = open_map()
    page.mouse.click(*on_screen(page, campaign.noted))
    assert page.url.endswith(f"#{campaign.noted}") and page.inner_text("#key-title") == "Bern"
    assert campaign.note in page.inner_text("#key")
    page.get_by_role("tab", name="Land").click()
    below = page.locator("#key-text a:visible").last.inner_text()
    page.locator("#key-text a:visible").last.click()
    page.wait_for_selector(f"#link[href='#{below}']")
    page.reload()
    page.wait_for_selector(f"#link[href='#{below}']")


def test_search_finds_hexes_and_towns_and_odd_names_stay_text(open_map, campaign):
    page = open_map()
    wanted = {campaign.noted: "Bern", "GENÉV": "Geneva"} | {n: n for n in campaign.odd_names}
    for typed, title in wanted.items():
        page.fill("#search", typed)
        page.press("#search", "Enter")
        expect(page.locator("#key-title")).to_have_text(title)
    assert page.locator("b, i").count() == 0
    page.fill("#search", "Atlantis")
    expect(page.locator("#found")).to_have_text("Not on this map.")


def test_search_finds_other_names_waters_numbers_and_notes_and_arrows_choose(open_map, campaign):
    page = open_map()
    wanted = {"Genf": "Geneva", "river aare": "Aare", "lake geneva": "Geneva|Léman"}
    wanted |= {f"hex {campaign.noted}": campaign.noted, "doppelganger abbot": "The abbot"}
    for typed, name in wanted.items():
        page.fill("#search", typed)
        expect(page.locator("#found bdi").first).to_contain_text(re.compile(name))
    folded = page.evaluate("x => import('map/search.js').then(({ fold }) => x.map(fold))", TYPED)
    assert folded == [*map(fold, TYPED)]
    page.fill("#search", "b")
    second = page.locator("#found small").nth(1).inner_text().split()[-1]
    page.press("#search", "ArrowDown")
    page.press("#search", "Enter")
    expect(page.locator("#link")).to_have_text(f"Hex {second}")


def test_back_and_reloading_keep_to_the_address_and_an_absent_hex_is_told(open_map, campaign):
    page = open_map("#9999")
    expect(page.locator("#notice")).to_have_text("There is no hex 9999 on this map.")
    page.click("#show-layers")
    page.select_option("#style", "Elevation")
    page.get_by_label("Roads").uncheck()
    page.keyboard.press("Escape")
    page.mouse.click(*on_screen(page, campaign.noted))
    page.wait_for_selector("#key")
    page.go_back()
    expect(page.locator("#key")).to_be_hidden()
    page.reload()
    page.click("#show-layers")
    assert page.input_value("#style") == "Elevation" and not page.get_by_label("Roads").is_checked()
    headings = page.locator("#legend h3").all_text_contents()
    assert headings[0] == "Elevation" and "Roads" not in headings
    assert "Lake" in page.locator("#legend div").all_inner_texts()
    pictures = "all => all.map((line) => [line.textContent, line.firstChild.toDataURL()])"
    cities = [x for name, x in page.locator("#legend div").evaluate_all(pictures) if "ity" in name]
    assert len(set(cities)) == len(cities) > 0


def test_dragging_pans_and_the_wheel_zooms_about_the_pointer(open_map, campaign):
    page = open_map()
    x, y = on_screen(page, campaign.noted)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 90, y + 40, steps=3)
    page.mouse.up()
    assert on_screen(page, campaign.noted) == pytest.approx([x + 90, y + 40], abs=1)
    assert page.is_hidden("#key")
    scale = page.evaluate("reader.map.view.scale")
    page.mouse.wheel(0, -200)
    page.evaluate("new Promise(done => setTimeout(done, 300))")
    assert page.evaluate("reader.map.view.scale") > scale * 1.3
    assert on_screen(page, campaign.noted) == pytest.approx([x + 90, y + 40], abs=2)


def test_layers_and_styles_switch(open_map):
    page = open_map()
    page.click("#show-layers")
    whole = picture(page)
    page.get_by_label("Roads").uncheck()
    assert picture(page) != whole
    page.get_by_label("Roads").check()
    assert picture(page) == whole
    page.select_option("#style", "Elevation")
    assert picture(page) != whole and "ft" in page.inner_text("#legend")


def test_on_a_phone_two_fingers_zoom_and_the_key_leaves_its_hex_in_sight(open_map, campaign):
    page = open_map(**PHONE)
    page.tap("#show-layers")
    page.touchscreen.tap(150, 300)
    assert page.is_hidden("#layers") and page.is_hidden("#key")
    page.touchscreen.tap(*on_screen(page, campaign.noted))
    page.wait_for_selector("#key")
    key = page.locator("#key").bounding_box()
    assert key["width"] == 390 and on_screen(page, campaign.noted)[1] < key["y"]
    scale, fingers = page.evaluate("reader.map.view.scale"), page.context.new_cdp_session(page)
    for kind, gap in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80)):
        points = [{"x": 170 + side * gap, "y": 300} for side in (-1, 1)]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.evaluate("reader.map.view.scale") == pytest.approx(scale * 2, rel=0.05)


def test_the_printable_gazetteer_keeps_names_as_text_and_its_links_lead_somewhere(
    visit, campaign, tmp_path
):
    export_atlas(inner(campaign.atlas), tmp_path / "book.html", "gazetteer")
    page = visit(tmp_path / "book.html")
    assert page.locator("h2").all_inner_texts() == ["Towns", "Rivers", "Hexes"]
    assert set(campaign.odd_names) <= set(page.locator("td").all_inner_texts())
    ids, links = page.evaluate(
        "[[...document.querySelectorAll('section')].map(s => s.id),"
        "[...document.links].map(a => a.hash.slice(1))]"
    )
    assert ids == sorted(campaign.atlas.hexes.label) and set(links) == set(ids)
    assert page.evaluate("document.images[0].naturalWidth") > 1000
