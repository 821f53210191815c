"""Keeping atlases, making them, editing them, going inside them and taking them away, in a browser."""

import os
import re
import shutil
import sys
import zipfile
from importlib.util import find_spec

import numpy as np
import pytest
import rasterio.shutil
from app_pages import TABLE, click_on, data_shown, fault_of, label_of, press, routes_of, told
from app_server import Server, point_at, until
from atlases import hex_of, inner, land, write_dem
from PIL import Image
from playwright.sync_api import expect
from sources.fetch.bucket import serving

import geohex
from geohex.app import kept_map
from geohex.app.open_atlas import OpenAtlas
from geohex.model.options import OPTIONS
from geohex.play.plans import rows_at
from geohex.sources.fetch import copernicus
from geohex.store.file import AtlasFile


@pytest.fixture
def home(sicily, open_page, server):
    return open_page(server.address)


def card_of(page, file):
    return page.locator(".atlas", has=page.get_by_text(file, exact=True))


def files_in(folder):
    return {path for path in folder.rglob("*.*") if path.is_file() and path.parent.name != ".cache"}


def arrived(page, address):
    page.wait_for_url(re.compile(address))
    page.wait_for_selector("body[data-ready]")


def search(page, name):
    page.fill("#search", name)
    page.press("#search", "Enter")
    expect(page.locator("#key-title")).to_contain_text(name)


def preview(page, kind):
    page.get_by_label("What", exact=True).select_option(kind)
    press(page, "Preview")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    return download.value


def test_an_atlas_is_shown_renamed_copied_downloaded_deleted_and_brought_back(
    sicily, open_page, server, folder, tmp_path
):
    geohex.party(sicily, name="Ravens", at="Enna", date="1300-05-01")
    os.utime(sicily, (0, 0))  # When the file was written is not when it was played.
    (folder / "torn.gpkg").write_bytes(sicily.read_bytes()[:50_000])
    page = open_page(server.address)
    card = card_of(page, sicily.name)
    expect(card).to_contain_text(
        re.compile(r"1300 · hexes.*Ravens · 1 May 1300.*Last played \d+ \w+ 2")
    )
    expect(card.locator("img")).to_be_visible()
    expect(card_of(page, "torn.gpkg")).to_contain_text(re.compile("Cannot be opened.*damaged"))
    press(card_of(page, "torn.gpkg"), "Delete")
    expect(card_of(page, "torn.gpkg")).to_have_count(0)

    press(card, "Rename")
    page.locator("dialog").get_by_label("Title").fill("Trinacria")
    page.keyboard.press("Enter")
    expect(card.locator("strong")).to_have_text("Trinacria")
    with page.expect_download() as download:
        card.get_by_role("link", name="Download").click()
    download.value.save_as(carried := tmp_path / "Carried.gpkg")
    press(card, "Copy")
    expect(page.locator(".atlas", has_text="Trinacria (copy)")).to_contain_text("Ravens")

    before = sicily.read_bytes()
    press(card, "Delete")
    expect(card).to_have_count(0)
    assert not sicily.exists()
    page.reload()
    page.click("#deleted summary")
    press(page.locator("#deleted p", has_text="Trinacria"), "Get it back")
    expect(card).to_be_visible()
    assert sicily.read_bytes() == before

    press(page.locator(".atlas", has_text="Trinacria (copy)"), "Delete")
    expect(page.locator("#told")).to_contain_text("Deleted Trinacria (copy)")
    page.click("#deleted summary")
    for answer in ("dismiss", "accept"):
        assert [*folder.glob("deleted/*/*-copy.gpkg")]
        page.once("dialog", lambda asked, answer=answer: getattr(asked, answer)())
        press(page.locator("#deleted p", has_text="(copy)"), "Remove for good")
    expect(page.locator("#told")).to_contain_text("is gone")
    assert not [*folder.glob("deleted/*/*-copy.*")]

    chooser, kept = page.locator("header [type=file]"), files_in(folder)
    chooser.set_input_files(next(folder.glob("deleted/*/torn.gpkg")))
    expect(page.locator("#told")).to_contain_text("damaged")
    assert files_in(folder) == kept
    chooser.set_input_files(carried)
    expect(card_of(page, "carried.gpkg")).to_contain_text(re.compile("Trinacria.*Ravens"))
    for scrolled in (0, 5000):
        page.evaluate("y => scrollTo(0, y)", scrolled)
        expect(page.get_by_role("button", name="Make an atlas")).to_be_in_viewport()


def test_every_option_of_a_build_is_offered_and_a_build_outlasts_a_reload(home, folder, tmp_path):
    offered = set()
    for way in ("My own heights", "A real place"):
        press(home, way)
        offered |= {*home.locator("#make [name]").evaluate_all("all => all.map(x => x.name)")}
    assert {option.name for option in OPTIONS} <= offered
    expect(home.get_by_label("House rules")).to_be_hidden()

    home.get_by_label("Region").fill("Inverness")
    expect(fault_of(home, "Region")).not_to_contain_text("Cess")
    fault_of(home, "Region").get_by_role("button", name="150 miles around Inverness").click()
    expect(home.locator("#count")).to_contain_text(re.compile("hexes. Took Inverness"))
    home.get_by_label("Region").fill("Malta")
    home.get_by_label("Year", exact=True).fill("1900")
    expect(fault_of(home, "Year")).to_contain_text(
        "Year 1900 is outside the record. Give -500 (500 BC) to 1850"
    )
    home.get_by_label("Year", exact=True).fill("")

    for group in ("More options", "Grid", "Game", "Your own layers"):
        home.locator("summary").get_by_text(group, exact=True).click()
    (tmp_path / "towns.csv").write_text("name,lat,lon,population\nNewhaven,35.88,14.43,9000\n")
    (tmp_path / "house.toml").write_text("[rivers]\nrapids_ft = 'high'\n")
    home.get_by_label("Grid", exact=True).select_option("h3")
    home.get_by_label("H3 level").fill("5.5")
    expect(fault_of(home, "H3 level, if not 4")).to_contain_text("should be a whole number")
    home.get_by_label("H3 level").fill("5")
    home.get_by_label("Your own towns", exact=True).set_input_files(tmp_path / "towns.csv")
    home.get_by_label("Layers to make columns of").set_input_files(tmp_path / "towns.csv")
    home.get_by_label("Their columns").fill("inns:count")
    home.get_by_label("House rules").set_input_files(tmp_path / "house.toml")
    before = files_in(folder)
    press(home, "Make the atlas")
    expect(fault_of(home, "House rules")).to_contain_text("house.toml: rivers.rapids_ft")
    assert files_in(folder) == before

    (tmp_path / "house.toml").write_text("[rivers]\nrapids_ft = 123\n")
    home.get_by_label("House rules").set_input_files(tmp_path / "house.toml")
    press(home, "Make the atlas")
    expect(home.locator("dialog progress")).to_be_visible()
    home.reload()
    arrived(home, "atlas=malta")
    made = geohex.open(folder / home.url.split("=")[1])
    assert made.record.grid["kind"] == "h3" and made.record.rules["rivers"]["rapids_ft"] == 123
    assert hex_of(made, "Newhaven").inns == 1
    press(home, "Take away")
    expect(home.get_by_label("What", exact=True)).to_contain_text("GeoJSON")
    expect(home.get_by_label("What", exact=True)).not_to_contain_text(
        re.compile("Foundry|Text Mapper")
    )


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the cache cannot be moved aside.")
def test_fine_terrain_is_a_tick(browser, tmp_path, monkeypatch):
    (tile := tmp_path / "bucket" / copernicus.tile_name(35, 14)).mkdir(parents=True)
    flat = write_dem(
        tmp_path / "a.tif", np.full((1200, 1200), 400), west=14, north=36, pixel=1 / 1200
    )
    rasterio.shutil.copy(
        flat, tile / f"{tile.name}.tif", driver="COG", blocksize=2048, overview_count=2
    )
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with serving(tile.parent) as address:
        monkeypatch.setenv(copernicus.MIRROR_VARIABLE, address)
        with Server(tmp_path) as server, browser.new_page() as page:
            page.goto(server.address)
            page.get_by_label("Region").fill("Malta")
            page.get_by_label("Fetch fine terrain").check()
            press(page, "Make the atlas")
            page.wait_for_url(re.compile("atlas=malta"), timeout=60_000)
    assert land(geohex.open(tmp_path / "malta.gpkg")).elev_ft.max() == pytest.approx(
        400 / 0.3048, abs=3
    )


def test_builds_of_one_name_get_a_file_each_and_a_late_cancel_leaves_none(server, folder):
    before = files_in(folder)
    jobs = [
        server.ask("build", {"place": "Malta", "title": "Twin", "seed": n})["job"] for n in (1, 2)
    ]
    made = [folder / until(lambda: server.ask(f"jobs/{job}").get("result"))["file"] for job in jobs]  # noqa: B023
    server.request(f"api/jobs/{jobs[1]}/cancel", method="POST")
    assert server.ask(f"jobs/{jobs[1]}") == {"cancelled": True}
    assert files_in(folder) - before == {made[0], made[0].with_suffix(".qgz")}
    assert geohex.open(made[0]).record.seed == 1


def test_move_takes_the_namesake_that_was_chosen_and_what_is_typed_outlasts_a_click(page, sicily):
    name, (first, second, third) = "Rest, and Be Thankful", ("Enna", "Caltagirone", "Palermo")
    labels = {town: label_of(sicily, town) for town in (first, second, third)}

    def inns():
        atlas = geohex.open(sicily)
        homes = atlas.hexes.set_index("hex_id").label[atlas.sites.hex_id[atlas.sites.name == name]]
        return {town for town, label in labels.items() if label in set(homes)}, len(homes)

    geohex.edit_place(sicily, name, at=second, kind="shrine")
    geohex.edit_place(sicily, "Other", at=first, kind="shrine")
    geohex.edit_place(sicily, "Other", rename=name)
    press(page, "Edit")
    click_on(page, sicily, first)
    page.locator("summary", has_text=name).click()
    geohex.edit_place(sicily, "Late", at=first, kind="shrine")
    expect(page.locator("summary", has_text="Late")).to_be_visible()
    page.locator("details[open]").get_by_label("What its key says").fill("Half a thought")
    page.get_by_label("Name").last.fill("Sea Tower")
    press(page, "Move")
    page.keyboard.press("Escape")
    click_on(page, sicily, third)
    expect(page.locator("#panel h2")).to_have_text(f"Hex {labels[third]}")
    expect(page.get_by_label("Name").last).to_have_value("Sea Tower")
    assert inns() == ({first, second}, 2)

    hexes, fringes = (geohex.open(sicily)[x].set_index("hex_id") for x in ("hexes", "fringes"))
    capes = fringes[fringes.surface == "land"]
    offshore = hexes.label[capes.distance(hexes.centroid[capes.index]).idxmax()]
    page.mouse.click(*point_at(page, offshore))
    expect(page.locator("#panel h2")).to_have_text(f"Hex {offshore}")
    press(page, "Add the place")
    expect(page.locator("#panel form > .fault").last).to_have_text(
        "That spot is open water. Choose one on land."
    )

    click_on(page, sicily, first)
    expect(page.locator("#panel")).not_to_contain_text("open water")
    expect(page.locator("details[open]").get_by_label("What its key says")).to_have_value(
        "Half a thought"
    )
    press(page, "Move")
    click_on(page, sicily, second)
    told(page, "moved")
    assert inns() == ({second}, 2)


def test_a_way_that_is_shut_offers_the_means_that_get_through(page, sicily):
    geohex.party(sicily, at="Noto", date="1300-05-01")
    press(page, "Play")
    press(page, "Party")
    press(page, "Move")
    click_on(page, sicily, "Palermo")
    press(page, "Journey")
    expect(page.locator("#today")).to_contain_text("Palermo")
    click_on(page, sicily, "Catania")
    page.get_by_label("Travel").select_option("ketch")
    expect(fault_of(page, "Travel")).to_contain_text("unfit for")
    press(fault_of(page, "Travel"), "By cog")
    expect(page.locator(".way")).to_contain_text(["cog"])


def test_paint_stays_on_its_hex_when_the_map_grows_from_elsewhere(page, sicily):
    press(page, "Edit")
    press(page, "Terrain")
    click_on(page, sicily, "Enna")
    (grown := geohex.rebuild(sicily, grow=20)).write(sicily)
    count = f"async () => {TABLE}.reader.data.hexes.labels.length"
    until(lambda: page.evaluate(count) == len(grown.hexes))
    click_on(page, sicily, "Caltagirone")
    page.get_by_label("Vegetation").select_option("erg")
    press(page, "Paint")
    told(page, "Painted")
    painted = geohex.open(sicily).hexes.query("vegetation == 'erg'").label
    assert set(painted) == {label_of(sicily, town) for town in ("Enna", "Caltagirone")}


def test_a_plan_opens_from_its_place_links_back_and_keeps_the_rooms_seen(
    page, open_page, server, sicily
):
    dungeon = geohex.open(sicily).sites.query("kind == 'dungeon'").name.iloc[0]
    search(page, "Palermo")
    press(page, "Plan of Palermo")
    arrived(page, "plan-palermo")
    page.locator("#map").press("Enter")
    press(page, "Mark as seen")
    told(page, "now see this plan")
    expect(page.locator("#undo")).to_have_attribute("title", "Undo: Palermo: revealed.")
    press(page, "Share")
    expect(page.locator("#panel")).to_contain_text("the whole of this plan")
    page.get_by_role("link", name="Sicily in 1300").click()
    expect(page.locator("#key-title")).to_have_text("Palermo")

    page.evaluate("label => location.hash = label", label_of(sicily, dungeon))
    expect(page.locator("#link")).to_have_text(f"Hex {label_of(sicily, dungeon)}")
    for more in page.get_by_role("button", name="more plans").all():
        more.click()
    press(page, f"Plan of {dungeon}")
    arrived(page, "-plan-")
    (path,) = set(sicily.parent.glob(f"{sicily.stem}-hex-*.gpkg")) - {
        *sicily.parent.glob("*palermo*")
    }
    plan = geohex.open(path)
    room = plan.rooms.iloc[1]
    page.evaluate("label => location.hash = label", label_of(path, str(room.number)))
    expect(page.locator("#key-title")).to_have_text(room["name"])
    press(page, "Mark as seen")
    told(page, f"now see room {room.number}")
    assert page.evaluate(f"async () => {TABLE}.state.seenRooms.map(x => x.row)") == [1]
    wish = {"kind": "notes", "reader": "players"}
    text = server.job(f"{routes_of(path)}/take-away", wish)["result"]["text"]
    assert room.text in text and plan.rooms.text.iloc[0] not in text
    assert "Hex" not in page.inner_text("#key")

    value = inner(plan)
    hexes = value["hexes"].label[rows_at(value, "rooms", np.arange(len(plan.hexes))) == 1]
    assert geohex.mark(path, hexes.iloc[0], note="A mimic.")["spot"] == f"Room {room.number}"
    assert len(hexes) > 1 and geohex.show(path, hexes.iloc[-1])["notes"] == ["A mimic."]
    press(page, "Share")
    press(page, "Make the players' link")
    phone = open_page(link := page.inner_text("#players-link"))
    phone.wait_for_selector("body[data-ready]")
    sent = phone.request.get(f"{link}api/view").json()
    assert [x[0] for x in sent["places"]] == [room["name"]]
    kept_back = ["A mimic.", *plan.rooms.secret.dropna(), *plan.levels.secret.dropna()]
    assert room.text in sent["book"]["sentences"]
    assert not [x for x in kept_back if x in " ".join(sent["book"]["sentences"])]
    press(page, "Mark as not seen")
    told(page, "no longer see")
    expect(phone.locator("#words")).to_contain_text("blank")

    page.click("#back")
    expect(card_of(page, sicily.name)).to_contain_text("Close-ups and plans (2)")
    press(card_of(page, sicily.name), "Copy")
    expect(page.locator(".atlas", has_text="(copy)")).to_contain_text("Close-ups and plans (2)")
    press(card_of(page, sicily.name), "Delete")
    expect(page.locator("#told")).to_contain_text("Deleted")
    expect(phone.locator("#words")).to_contain_text("no longer in use")
    assert not path.exists()
    press(page.locator("#told"), "Get it back")
    expect(card_of(page, sicily.name)).to_contain_text("Close-ups and plans (2)")


def test_a_preview_is_of_the_file_and_says_whose_it_is(page, sicily, tmp_path):
    press(page, "Take away")
    kinds = page.get_by_label("What", exact=True)
    expect(kinds).to_contain_text("Foundry")
    assert ("GeoParquet" in kinds.inner_text()) == bool(find_spec("pyarrow"))
    assert "journal" not in kinds.inner_text()
    page.get_by_label("Hex width").fill("30")
    pdf = preview(page, "pages")
    expect(page.locator("#preview")).to_contain_text("Holds secrets")
    pages = len(re.findall(rb"/Type /Page\b", pdf.path().read_bytes()))
    assert "SECRET" in pdf.suggested_filename and page.locator("#preview img").count() == pages > 2
    size = Image.open(next(sicily.parent.glob(f"exports/{sicily.stem}-pages-*-page-2.jpg"))).size
    assert max(size) / min(size) == pytest.approx(297 / 210, abs=0.01)
    press(page, "Close")

    page.get_by_label("For whom").select_option("players")
    page.reload()
    expect(page.get_by_label("For whom")).to_have_value("players")
    scene = preview(page, "foundry")
    expect(page.locator("#preview")).to_contain_text(
        re.compile("Import Data.*For the players", re.S)
    )
    assert "SECRET" not in scene.suggested_filename
    with zipfile.ZipFile(shutil.copy(scene.path(), tmp_path / "scene.zip")) as archive:
        *files, _ = archive.namelist()
        assert len(files) == 2 and all(x.encode() in archive.read("README.txt") for x in files)


def test_a_large_map_moves_before_it_is_drawn_and_is_kept_for_the_next_opening(
    sicily, open_page, server
):
    geohex.build(around="Valletta", radius=11, hex_miles=0.5).write(
        path := sicily.with_name("large.gpkg")
    )
    page, held = open_page("about:blank"), []
    page.route("**/news", lambda route: held.append(route))
    page.goto(f"{server.address}?atlas={path.name}")
    page.wait_for_selector("body[data-sketched]")
    page.locator("#map").press("+")
    page.wait_for_timeout(200)  # The view comes to rest.
    scale = page.evaluate("scale.style.width + scale.textContent")
    held[0].continue_()
    page.wait_for_selector("body[data-ready]")
    assert page.evaluate("scale.style.width + scale.textContent") == scale

    def kept():
        page.wait_for_timeout(100)
        return kept_map.read(path, "map", AtlasFile(path).stamp())

    assert until(kept) == data_shown(page)
    page.close()
    with OpenAtlas(path).current() as again:
        first = again.news(-1)
        geohex.mark(path, "Valletta", note="The chain is up.")
        assert kept_map.read(path, "map", AtlasFile(path).stamp()) is None
        with again.current():
            (change,) = again.news(first["version"])["changes"]
    assert [*change["layers"]] == ["my_hexes"] and not change["styles"]
