"""The app as it is used: a real browser against the real server, and then the server's guards."""

import gzip
import json
import re
import socket
import zipfile
from io import BytesIO
from urllib.parse import quote, urlsplit

import geopandas
import numpy as np
import pytest
from app_pages import TABLE, click_on, data_shown, fault_of, label_of, press, routes_of, told
from app_server import Server, point_at, until
from atlases import append_rows, hex_of, island_m
from PIL import Image
from playwright.sync_api import expect

import geohex
from geohex.app.guard import MOST_UPLOAD_BYTES
from geohex.model.options import FILE_OPTIONS

ODD = '<img src=x onerror="alert(1)"> (a+b)'
PHONE = {"viewport": {"width": 390, "height": 780}}
PLAYERS_READER = "(await import('./players.js')).reader"
DATA = f"{TABLE}.reader.data"


def test_a_region_is_suggested_counted_built_and_listed(open_page, server, folder):
    page = open_page(server.address)
    box = page.locator("#world").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.5, box["y"] + box["height"] * 0.22)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.53, box["y"] + box["height"] * 0.25)
    page.mouse.up()
    expect(page.locator("#count")).to_contain_text("hexes")
    drawn = page.get_by_label("Or a box").input_value().split(",")
    assert [*map(float, drawn)] == pytest.approx([0, 45, 10.8, 50.4], abs=1)

    page.get_by_label("Region").fill("malt")
    page.get_by_label("Year", exact=True).fill("1990")
    expect(fault_of(page, "Year")).to_contain_text("Year 1990 is outside the record")
    page.get_by_label("Year", exact=True).fill("1565")
    press(page, "Malta")
    expect(page.locator("#count")).to_contain_text("Took Malta")
    count = int(page.inner_text("#count").split()[0])
    press(page, "Make the atlas")
    page.wait_for_selector("body[data-ready]")
    assert len(geohex.open(folder / "malta-in-1565.gpkg").hexes) == count
    page.click("#back")
    expect(page.locator(".atlas", has_text="Malta in 1565").locator("img")).to_be_visible()

    before = set(folder.rglob("*.*"))
    press(page, "An invented world")
    page.get_by_label("Length").fill("3000")
    press(page, "Invent the world")
    expect(page.locator("dialog progress[value]")).to_be_visible()
    press(page, "Cancel")
    expect(page.locator("dialog")).to_have_count(0)
    assert set(folder.rglob("*.*")) == before


def test_a_heightmap_or_the_dice_make_a_world(open_page, server, folder, tmp_path):
    inventing = server.ask("build", {"size": 60, "seed": 3, "title": "../Nod"})["job"]
    heights = island_m(120)
    grey = np.interp(heights, (heights.min(), heights.max()), (0, 65_535)).astype(np.uint16)
    Image.fromarray(grey).save(tmp_path / "My isle.png")
    page = open_page(server.address)
    press(page, "My own heights")
    press(page, "Make the atlas")
    expect(fault_of(page, "Your own heights (DEMs)")).to_contain_text("Choose a file")
    page.get_by_label("Your own heights").set_input_files(tmp_path / "My isle.png")
    press(page, "Make the atlas")
    expect(fault_of(page, "Width, in miles")).to_contain_text(
        "give its width as “Width”, and the heights of black and white as “Lowest and highest”, such"
    )
    assert not list(folder.glob("uploads/my-isle*"))
    page.get_by_label("Width, in miles", exact=True).fill("100")
    page.get_by_label("Lowest and highest").fill("-500, 700")
    press(page, "Make the atlas")
    page.wait_for_selector("body[data-ready]")
    assert "land" in set(geohex.open(folder / page.url.split("=")[1]).hexes.surface)
    made = until(lambda: server.ask(f"jobs/{inventing}").get("result"))
    assert made["file"] == "nod.gpkg" and not geohex.open(folder / "nod.gpkg").record.is_earth


def test_a_key_is_the_commands_with_links_a_close_up_and_a_print(page, sicily):
    page.fill("#search", "palermo")
    page.press("#search", "Enter")
    expect(page.locator("#key-title")).to_have_text("Palermo")
    key = geohex.show(geohex.open(sicily), "Palermo")
    lines = [line for section in key["key"].values() for line in section]
    shown = page.locator("#key-text").text_content().lower()
    told = [line for line in lines if line != "At Palermo:"]
    parts = [part for line in told for part in line.removeprefix("Market: ").split("; ")]
    assert not [part for part in parts if part.lower() not in shown]
    named = [x for x in key["links"] if x["kind"] != "hex" and x["name"] in " ".join(lines)]
    assert {x["name"] for x in named} <= set(page.locator("#key dd a").all_text_contents())
    far = key["arrival"]["places"][0]["rumours"][-1]
    page.get_by_role("tab", name="Rumours").click()
    page.locator("#key dd a:visible", has_text=far["name"]).first.click()
    expect(page.locator("#link")).to_have_text(f"Hex {far['label']}")
    page.go_back()
    expect(page.locator("#key-title")).to_have_text("Palermo")

    press(page, "Take away")
    page.get_by_label("What", exact=True).select_option("web")
    page.get_by_label("For whom").select_option("players")
    press(page, "Preview")
    expect(page.frame_locator("iframe").locator("h1")).to_have_text("Sicily in 1300")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    kept = sicily.parent / "exports" / download.value.suggested_filename
    assert download.value.path().read_bytes() == kept.read_bytes()
    press(page, "Close")

    press(page, "Close-up")
    page.wait_for_url(re.compile(f"hex-{key['label']}"))
    page.wait_for_selector("body[data-ready]")
    page.locator("#map").press("Enter")
    expect(page.locator("#link")).to_contain_text(key["label"])
    page.get_by_role("link", name="Sicily in 1300").click()
    expect(page.locator("#link")).to_have_text(f"Hex {key['label']}")


def test_a_place_is_added_renamed_moved_removed_and_undone_and_stays_text(page, sicily):
    def where(name):
        return [x["name"] for x in geohex.show(geohex.open(sicily), name)["sites"]]

    press(page, "Edit")
    click_on(page, sicily, "Enna")
    page.get_by_label("Name").last.fill("Palermo")
    press(page, "Add the place")
    expect(fault_of(page, "Name").last).to_contain_text("on this map already")
    page.get_by_label("Name").last.fill("Old Stones")
    page.get_by_label("Kind").last.fill("ruin")
    picture = page.evaluate("detail.toDataURL()")
    press(page, "Add the place")
    told(page, "Added Old Stones")
    assert page.evaluate("detail.toDataURL()") != picture and "Old Stones" in where("Enna")

    page.locator("summary", has_text="Old Stones").click()
    page.locator("details[open]").get_by_label("Name").fill(ODD)
    press(page, "Change")
    page.locator("summary", has_text=ODD).click()
    press(page, "Move")
    click_on(page, sicily, "Caltagirone")
    told(page, "oved")
    expect(page.locator("#panel h2")).to_have_text(f"Hex {label_of(sicily, 'Caltagirone')}")
    assert ODD in where("Caltagirone") and ODD not in where("Enna")
    page.locator("summary", has_text=ODD).click()
    press(page, "Remove")
    told(page, "Removed")
    page.keyboard.press("Control+z")
    told(page, "Undone")
    assert ODD in where("Caltagirone")

    press(page, "Notes")
    for note in ("A first thought", f"Beware {ODD}"):
        page.get_by_label("Note", exact=True).fill(note)
        with page.expect_response(re.compile("/keys/")):
            press(page, "Write the note")
        expect(page.locator("form[aria-busy]")).to_have_count(0)
    press(page, "Read")
    page.fill("#search", "beware")
    page.press("#search", "Enter")
    expect(page.locator("#key dd").first).to_have_text(f"Beware {ODD}")
    expect(page.locator("#key dd a", has_text=ODD).first).to_be_visible()
    assert page.locator("img").count() == 0


def test_roads_terrain_and_realms_reach_the_file_and_the_page_stays_the_servers(
    page, server, sicily
):
    press(page, "Edit")
    press(page, "Terrain")
    page.get_by_label("Vegetation").select_option("erg")
    ends = [point_at(page, label_of(sicily, town)) for town in ("Enna", "Caltagirone")]
    page.mouse.move(*ends[0])
    page.mouse.down()
    page.mouse.move(*ends[1], steps=4)
    page.mouse.up()
    press(page, "Paint")
    told(page, "Painted")
    assert hex_of(geohex.open(sicily), "Caltagirone").vegetation == "erg"

    press(page, "Realms")
    page.get_by_label("Realm", exact=True).fill("Grimmark")
    click_on(page, sicily, "Enna")
    press(page, "Give to the realm")
    told(page, "Grimmark")
    press(page, "Roads")
    click_on(page, sicily, "Palermo", "Trapani")
    press(page, "Remove the road")
    told(page, "Removed the road")
    press(page, "Undo")
    told(page, "Undone")
    press(page, "Redo")
    told(page, "Redone")
    assert hex_of(geohex.open(sicily), "Enna").realm == "Grimmark"
    assert len(geohex.history(sicily)["undo"]) == 3

    shown, whole = data_shown(page), server.ask(f"{routes_of(sicily)}/news")
    assert shown["mends"] and shown == whole["data"]


def test_what_others_write_appears_and_nothing_is_overwritten(page, sicily):
    click_on(page, sicily, "Enna")
    geohex.mark(geohex.open(sicily), "Enna", note="From a command")
    expect(page.locator("#key")).to_contain_text("From a command")
    here = hex_of(geohex.open(sicily), "Enna")
    row = {"name": ["Drawn in QGIS"], "kind": ["dungeon"]}
    point = geopandas.points_from_xy([here.lon], [here.lat])
    append_rows(sicily, "my_places", geopandas.GeoDataFrame(row, geometry=point, crs=4326))
    expect(page.locator("#key")).to_contain_text("Drawn in QGIS")

    hexes = len(geohex.open(sicily).hexes)
    press(page, "Edit")
    press(page, "Map")
    page.get_by_label("Grow").fill("20")
    press(page, "Grow the map")
    until(lambda: page.evaluate(f"async () => {DATA}.hexes.labels.length") > hexes)
    expect(page.locator("#key")).to_contain_text(re.compile("From a command.*Drawn in QGIS"))


def test_a_draft_outlasts_a_stray_click_and_overwrites_no_note_made_meanwhile(page, sicily):
    press(page, "Edit")
    press(page, "Notes")
    click_on(page, sicily, "Enna")
    note = page.get_by_label("Note", exact=True)
    note.fill("From the page")
    click_on(page, sicily, "Caltagirone")
    expect(note).to_have_value("")
    geohex.mark(geohex.open(sicily), "Enna", note="From a command")
    click_on(page, sicily, "Enna")
    expect(note).to_have_value("From the page")
    press(page, "Write the note")
    expect(note).to_have_value("From a command\nFrom the page")
    note.fill("Both")
    press(page, "Write the note")
    until(lambda: geohex.open(sicily).my_hexes.note.tolist() == ["Both"])


def test_a_journey_is_played_and_the_players_phones_follow_it(page, open_page, sicily):
    press(page, "Share")
    press(page, "Make the players' link")
    link = page.inner_text("#players-link")
    assert page.evaluate("qr.decode().then(() => qr.naturalWidth)") > 20
    phone = open_page(link, **PHONE, has_touch=True, is_mobile=True)
    expect(phone.locator("#words")).to_contain_text("blank until")

    press(page, "Play")
    click_on(page, sicily, "Palermo")
    page.get_by_label("Date").fill("May Day")
    press(page, "Put them here")
    expect(fault_of(page, "Date")).to_contain_text("May Day")
    page.get_by_label("Date").fill("1300-05-01")
    press(page, "Put them here")
    expect(page.locator("#today")).to_contain_text("Palermo")
    seen = page.evaluate(f"async () => {TABLE}.state.revealed.length")
    click_on(page, sicily, "Catania")
    expect(page.locator(".way").first).to_contain_text("Quickest")
    page.get_by_label("Travel").select_option("horse")
    expect(page.locator(".way")).to_contain_text(["By horse"])
    press(page, "Set out")
    for day in (1, 2):
        expect(page.locator("#log article")).to_have_count(day)
        press(page, "Next day")
    expect(page.locator("#log article")).to_have_count(3)
    party = geohex.party(geohex.open(sicily))["parties"][0]
    assert party["date"] == "1300-05-04" and page.inner_text("#sky") == party["sky"]["text"]
    assert page.evaluate(f"async () => {TABLE}.state.revealed.length") > seen
    veiled = page.evaluate("detail.toDataURL()")
    page.evaluate(f"async () => {TABLE}.showFog(false)")
    assert page.evaluate("detail.toDataURL()") != veiled

    expect(phone.locator("#journal summary")).to_contain_text("day 3")
    phone.touchscreen.tap(*point_at(phone, label_of(sicily, "Palermo"), PLAYERS_READER))
    expect(phone.locator("#key-title")).to_have_text("Palermo")
    assert phone.locator("#key").bounding_box()["width"] == 390
    assert phone.locator("#key button:not([role=tab])").count() == 1
    press(page, "Share")
    press(page, "New link")
    expect(phone.locator("#words")).to_contain_text("no longer in use")


def test_the_players_view_works_in_firefox(server, sicily, firefox):
    geohex.mark(geohex.open(sicily), "Palermo", reveal=True)
    link = server.ask(f"{routes_of(sicily)}/share", {"on": True})["link"]
    firefox.call("browsingContext.setViewport", **PHONE)
    firefox.call("browsingContext.navigate", url=link, wait="complete")
    until(lambda: firefox.evaluate("'ready' in document.body.dataset"))
    firefox.click(195, 415)
    assert until(lambda: firefox.evaluate("window['key-title']?.textContent")) == "Palermo"
    assert firefox.evaluate("key.offsetWidth") == 390


def test_the_players_are_sent_no_secret_and_reach_no_other_route(server, sicily, tmp_path):
    geohex.edit_place(sicily, "Wyrmhole", at="Enna", kind="lair", secret=True)
    geohex.mark(atlas := geohex.open(sicily), "Enna", note="The abbot lies", reveal=True)
    root = urlsplit(server.ask(f"{routes_of(sicily)}/share", {"on": True})["link"]).path
    sent = gzip.decompress(until(lambda: server.request(f"{root}api/view")[1])).decode()
    assert hex_of(atlas, "Enna").label in sent
    assert not [secret for secret in ("Wyrmhole", "abbot lies", "Trapani") if secret in sent]
    geohex.export(atlas, tmp_path / "a.html", to="web", revealed=True)
    page = (tmp_path / "a.html").read_text("utf-8")
    for part in ("data", "places", "book"):
        assert json.loads(sent)[part] == json.loads(
            re.search(f'id="{part}">(.*?)</script>', page)[1]
        )

    geohex.mark(atlas, "Trapani", reveal=True)
    geohex.mark(
        atlas, "Enna", hide=True
    )  # No phone is looking. The next must not get the old view.
    sent = json.loads(gzip.decompress(until(lambda: server.request(f"{root}api/view")[1])))
    assert sent["data"]["hexes"]["labels"] == [hex_of(atlas, "Trapani").label]

    news = f"api/{routes_of(sicily)}/news"
    for path in ("api/atlases", news, "main.js", f"../master/{news}", f"%2e%2e/master/{news}"):
        assert server.request(root + path)[0] == 404
    assert server.request(f"{root}api/{routes_of(sicily)}/do/undo", {"redo": False})[0] == 403
    server.ask(f"{routes_of(sicily)}/share", {"on": False})
    assert server.request(f"{root}api/view")[0] == 403


def test_only_the_secret_from_our_own_page_is_answered(server):
    own = f"127.0.0.1:{server.port}"
    assert server.request("api/atlases", Origin=f"http://{own}")[0] == 200
    for path in ("/", "/master/api/atlases", "/players/api/view", "/%C3%A9/", server.root[:-2]):
        assert server.request(path)[0] == 403
    for headers in (
        {"Host": f"other.invalid:{server.port}"},
        {"Origin": "http://other.invalid"},
        {"Origin": f"http://{own}0"},
        {"Origin": "null"},
    ):
        assert server.request("api/atlases", **headers)[0] == 403


def test_nothing_outside_the_folder_is_read_or_written(server, folder, sicily):
    outside = folder.parent / "outside.gpkg"
    (folder / "link.gpkg").symlink_to(outside)
    before = set(folder.parent.rglob("*.*"))
    for name in (
        "..%2Foutside.gpkg",
        "..%5Coutside.gpkg",
        quote(str(outside), ""),
        "link.gpkg",
        "%00",
    ):
        for path in (f"api/atlases/{name}/news", f"api/exports/{name}", name):
            assert server.request(path)[0] in (400, 404)
    assert "link.gpkg" not in [atlas["file"] for atlas in server.ask("atlases")["atlases"]]
    for option in (*FILE_OPTIONS, "beside"):
        for name in (str(outside), "../../outside.gpkg", f"a={outside}"):
            assert "not a file of this folder" in server.ask("build", {option: name})["error"]
    assert server.ask("build", {"place": "Malta", "over": str(outside)})["option"] == "over"
    assert server.ask(f"{routes_of(sicily)}/do/party", {"rules": str(outside)})["option"] == "rules"
    pointer = b'<VRTDataset rasterXSize="1" rasterYSize="1"></VRTDataset>'
    with zipfile.ZipFile(zipped := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.shp", pointer * 9)
    for name, content in {
        "a.vrt": pointer,
        "a.tif": pointer,
        "a.r16": pointer,
        "a.csv": b"<OGRVRTDataSource></OGRVRTDataSource>",
        "a.zip": zipped.getvalue(),
        ".a.png": b"\x89PNG",
    }.items():
        assert server.request(f"api/uploads/{name}", content, "PUT")[0] == 400
    huge = {"Content-Length": str(MOST_UPLOAD_BYTES + 1)}
    assert server.request("api/uploads/a.tif", None, "PUT", **huge)[0] == 413
    assert (
        server.request("api/uploads/a.tif", None, "PUT", **{"Transfer-Encoding": "chunked"})[0]
        == 411
    )
    assert set(folder.parent.rglob("*.*")) == before


def test_a_cancelled_upload_is_silent_and_a_grid_may_have_capitals(tmp_path, capfd):
    grid = b"Ncols 1\nNrows 1\nXllcorner 7\nYllcorner 46\nCellsize 1\n900\n"
    with Server(tmp_path) as server:
        with socket.create_connection(("127.0.0.1", server.port)) as browser:
            head = f"PUT {server.root}api/uploads/a.asc HTTP/1.1\r\nHost: 127.0.0.1:{server.port}"
            browser.sendall(f"{head}\r\nContent-Length: 9999\r\n\r\n".encode() + grid)
            until(lambda: list(tmp_path.glob("uploads/*")))
        until(lambda: not list(tmp_path.glob("uploads/*")))
        assert server.ask("uploads/b.asc", grid, "PUT") == {"file": "b.asc"}
    assert capfd.readouterr().err == ""


def test_a_port_in_use_gets_another_and_a_kill_loses_nothing(sicily):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with Server(sicily, "--port", port) as server:
            assert f"Port {port} is in use, so this is on port {server.port}." in server.said
            assert server.address.endswith(f"?atlas={quote(sicily.name)}")
            assert "--share" in server.ask(f"{routes_of(sicily)}/share", {"on": True})["error"]
            server.ask(f"{routes_of(sicily)}/do/mark", {"where": "Enna", "note": "Kept"})
            server.process.kill()
    assert geohex.open(sicily).my_hexes.note.tolist() == ["Kept"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["absent.gpkg"], "no such file"),
        (["--host", "127.0.0.1"], "Add --share"),
        (["--share", "--host", "here"], "give one address"),
    ],
)
def test_mistakes_in_the_command_are_told(cli, flags, words):
    status, _, error = cli("app", "--no-browser", *flags)
    assert status == 2 and words in error
