"""A campaign played in a real browser: journeys, parties, trade, news, deeds and the key."""

import re
import shutil
from urllib.parse import quote

import pytest
from app_server import point_at
from atlases import built, hex_of
from playwright.sync_api import expect

import geohex

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
FIGURES = re.compile(r"\d{4}-\d\d-\d\d")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    built("Denmark", year=1400).write(path := tmp_path_factory.mktemp("denmark") / "a.gpkg")
    return path


@pytest.fixture
def atlas(written, folder, request):
    return geohex.open(shutil.copy(written, folder / f"{request.node.name[5:40]}.gpkg"))


@pytest.fixture
def play(open_page, server, atlas):
    """Put the Ravens down, and open the panel of play."""

    def opened(at, **options):
        geohex.party(atlas, "Ravens", at=at, date="1400-05-01", **options)
        address = f"{server.address}?atlas={quote(atlas.path.name)}"
        page = open_page(address, viewport={"width": 1280, "height": 800})
        page.wait_for_selector("body[data-ready]")
        press(page, "Play")
        return page

    return opened


@pytest.fixture
def phone(open_page, server, atlas):
    sharing = f"atlases/{quote(atlas.path.name)}/share"
    return lambda: open_page(server.ask(sharing, {"on": True})["link"], **PHONE)


def press(page, name):
    """Press a button, and wait for what it asks of the server."""
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator("body.working, form[aria-busy]")).to_have_count(0)


def click_on(page, atlas, place):
    page.mouse.click(*point_at(page, hex_of(atlas, place).label))


def aim(page, atlas, place):
    click_on(page, atlas, place)
    expect(page.locator(".way, #panel .fault:not(:empty)").first).to_be_visible()


def read(page, label, tab):
    page.evaluate("(label) => location.hash = label", label)
    expect(page.locator("#link")).to_have_text(f"Hex {label}")
    page.get_by_role("tab", name=tab).click()


def state(atlas):
    return geohex.party(atlas)["parties"][0]


def test_a_journey_goes_on_in_the_goals_hex_and_shows_what_is_left(play, atlas):
    page = play("Kolding")
    aim(page, atlas, "Ribe")
    page.get_by_label("Pace").select_option("Slow")
    page.wait_for_selector(".way")
    press(page, "Set out")
    rest = re.search(r"(\d+) miles to go", page.inner_text("#bound"))[1]
    press(page, "Another goal")
    aim(page, atlas, "Ribe")
    expect(page.locator(".way").first).to_contain_text(
        re.compile(f"As they are going.* {rest} miles")
    )
    press(page, "Set out")
    while state(atlas)["place"] != "Ribe":
        press(page, "Next day")
    expect(page.locator("#today")).to_contain_text("near Ribe")
    miles = state(atlas)["miles_left"]
    left = rf"Bound for Ribe.*quickest way, at a slow pace.*{miles:.0f} miles to go: about"
    expect(page.locator("#bound")).to_contain_text(re.compile(left))
    press(page, "Next day")
    expect(page.locator("#today")).to_contain_text("in Ribe")
    page.get_by_text("The weather to come").click()
    expect(page.locator("#panel details[open] p").first).to_contain_text("May 1400")
    assert not FIGURES.search(page.inner_text("#panel"))


def test_riders_keep_their_horses_and_take_the_way_that_is_shown(play, atlas):
    page = play("Kolding", by="horse")
    aim(page, atlas, "Roskilde")
    expect(page.locator("#panel .fault:not(:empty)")).to_contain_text("Water")
    press(page, "Set out")
    assert state(atlas)["day"] == 0
    page.get_by_label("Travel").select_option("any")
    expect(page.locator("#panel form .short")).to_contain_text("leave behind their horses")
    aim(page, atlas, "Viborg")
    expect(page.locator(".way")).to_have_count(1)
    page.get_by_label("Pace").select_option("Forced")
    (way,) = geohex.ways(atlas, "Viborg", by="horse", pace=3)
    expect(page.locator(".way")).to_contain_text(
        f"By horse{way['days']} days · {way['miles']:.0f} miles"
    )
    press(page, "Set out")
    party = state(atlas)
    assert (party["options"]["by"], party["options"]["pace"]) == ("horse", 3)
    assert party["supplies"]["fodder"] and party["supplies"]["food"] > 8


def test_a_new_goal_at_sea_keeps_the_ship(play, atlas):
    page = play("Aalborg")
    aim(page, atlas, "Copenhagen")
    press(page, "Set out")
    expect(page.locator("#today")).to_contain_text("aboard a")
    purse = state(atlas)["supplies"]["money"]
    press(page, "Another goal")
    aim(page, atlas, "Aarhus")
    assert page.get_by_label("Travel").locator("option").count() == 1
    press(page, "Set out")
    expect(page.locator("#log article").first).to_contain_text("makes for")
    assert state(atlas)["supplies"]["money"] == purse


def test_parties_stay_apart_in_the_panel_and_on_the_phones(play, phone, atlas):
    page = play("Ribe")
    press(page, "Rest a day")
    press(page, "Another party")
    click_on(page, atlas, "Lund")
    for name in ("Ravens ", "Rävens", "Crows"):
        assert [x["place"] for x in geohex.party(atlas)["parties"]] == ["Ribe"]
        page.get_by_label("Name").fill(name)
        page.get_by_label("Date").fill("3 June 1400")
        press(page, "Put them here")
        expect(page.locator("[name=name][aria-invalid]")).to_have_count(int(name != "Crows"))
    press(page, "Rest a day")
    players = phone()
    expect(players.locator("#journal summary")).to_have_text("Crows · day 1, 3 June 1400")

    press(page, "Ravens")
    press(page, "Rest a day")
    press(page, "Undo")
    expect(page.locator("#panel h2")).to_have_text("Ravens")
    press(page, "Party")
    page.get_by_label("Name").fill("Rooks")
    press(page, "Change")
    expect(page.locator("#panel h2")).to_have_text("Rooks")
    players.click("#journal summary")
    players.get_by_role("button", name="Follow Rooks").click()
    expect(players.locator("#journal summary")).to_have_text("Rooks · day 1, 1 May 1400")
    press(page, "Remove")
    expect(players.locator("#journal summary")).to_contain_text("Crows")

    press(page, "Another party")
    click_on(page, atlas, "Viborg")
    page.get_by_label("Name").fill("Rooks")
    press(page, "Put them here")
    expect(page.locator("#panel")).to_contain_text(re.compile("Rooks.*Each day will be told here"))


def test_a_lost_party_is_marked_where_it_believes_and_a_phone_finds_its_flag(play, phone, atlas):
    page = play("Ribe", navigator=2)
    blank = page.evaluate("overlay.toDataURL()")
    always = {"wayfinding": {"stray_chance": [1, 1]}}
    geohex.route(atlas, "0309", "0406", play=1, rules=always)
    while not (party := state(atlas))["thinks_label"]:
        assert not geohex.route(atlas, play=1, rules=always)["has_arrived"]
    expect(page.locator("#panel")).to_contain_text(
        f"think that they are in hex {party['thinks_label']}"
    )
    press(page, "Read")
    assert page.evaluate("overlay.toDataURL()") != blank

    players = phone()
    players.wait_for_selector("body[data-ready]")
    players.evaluate("async () => (await import('./players.js')).reader.map.move(900, 900, 5)")
    players.click("#flag")
    x, y = point_at(players, party["thinks_label"], "(await import('./players.js')).reader")
    assert 0 < x < 390 and 100 < y < 700

    geohex.party(atlas, "Ravens", at="Lund")
    geohex.mark(atlas, "Lund", hide=True)
    geohex.wait(atlas, days=1)
    expect(players.locator("#log")).to_contain_text("They wait at Lund", use_inner_text=False)
    players.click("#flag")
    colours = "new Set(new Uint32Array(detail.getContext('2d').getImageData(175, 335, 40, 40).data.buffer))"
    assert players.evaluate(f"{colours}.size") > 10


def test_a_party_trades_waits_and_hears_news(play, atlas):
    page = play("Ribe", people=1, money=2000, food=1, by="any")
    press(page, "Market")
    page.get_by_label("Buy horses").fill("9999")
    press(page, "Deal")
    expect(page.get_by_label("Buy horses")).to_have_attribute("aria-invalid", "true")
    for good, count in {"horses": 1, "food": 5, "salt": 2}.items():
        page.get_by_label(f"Buy {good}").fill(str(count))
    press(page, "Deal")
    page.get_by_label("Sell salt").fill("1")
    press(page, "Deal")
    expect(page.locator("#owned")).to_contain_text("salt × 1 · horses × 1")
    party = state(atlas)
    assert (party["supplies"]["food"], party["options"]["by"]) == (6, "horse")

    press(page, "Journey")
    page.get_by_text("Let time pass").click()
    page.get_by_label("Days to wait").fill("61")
    press(page, "Wait")
    expect(page.locator("#today")).to_contain_text("1 July 1400")
    expect(page.locator("#log")).to_contain_text("They wait at Ribe for 61 days")
    press(page, "News")
    page.get_by_label("Heard at").fill("Lund")
    page.get_by_label("Since").fill("Easter")
    press(page, "Ask")
    expect(page.get_by_label("Since")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Since").fill("1 January 1400")
    press(page, "Ask")
    heard = geohex.news(atlas, "Lund", since="1400-01-01")["news"]
    assert heard and not FIGURES.search(page.inner_text("#panel"))
    expect(page.locator("#news p:not(.hint)")).to_contain_text([x["text"] for x in heard[::-1]])


def test_a_key_has_its_parts_apart_and_each_deed_beside_its_sentence(play, atlas):
    page, key = play("Roskilde"), geohex.show(atlas, "Roskilde")
    (town,) = key["arrival"]["places"]
    shown = page.locator("#key-text")
    for tab, has in {
        "Market": "A week's food",
        "Rumours": "Rumour (",
        "Realm": "Chief towns",
    }.items():
        read(page, key["label"], tab)
        assert (
            has in shown.inner_text() and town["people"][0]["name"] + "," not in shown.inner_text()
        )
    press(page, "Go to war: Denmark")
    press(page, "Start the war")
    (war,) = geohex.show(atlas, "Denmark")["realm_key"]["wars"]
    press(page, f"Make peace: {war['name']}")
    assert not geohex.show(atlas, "Denmark")["realm_key"]["wars"]

    read(page, key["label"], "People")
    press(page, f"Edit: {town['people'][0]['name']}")
    page.get_by_label("Name").fill("Old Tom")
    press(page, "Change")
    expect(shown).to_contain_text("Old Tom,")
    press(page, f"Edit: {town['ruler']['name']}")
    press(page, "They die")
    expect(shown).not_to_contain_text(f"{town['ruler']['name']}, {town['ruler']['age']}")
    press(page, "Settle: Roskilde")
    page.get_by_label("How it ended").fill("All shook hands")
    press(page, "Settle it")
    expect(shown).to_contain_text("settled a trouble on 1 May: All shook hands")

    press(page, "Hide")
    assert not atlas.my_hexes.revealed.any()
    expect(page.get_by_role("button", name="Reveal")).to_be_visible()
    site = atlas.sites[atlas.sites.kind.isin(["lair", "dungeon"])].iloc[0]
    read(page, hex_of(atlas, site.hex_id).label, "Here")
    press(page, f"Clear: {site['name']}")
    expect(shown).to_contain_text("since it was cleared on 1 May 1400")


def test_the_names_in_the_web_atlas_are_links(open_page, server, atlas, folder):
    (folder / "exports").mkdir(exist_ok=True)
    geohex.export(atlas, folder / "exports" / "denmark.html", to="web")
    page = open_page(f"{server.address}api/exports/denmark.html#{hex_of(atlas, 'Ribe').label}")
    page.get_by_role("tab", name="Realm").click()
    page.locator("#key").get_by_role("link", name="Roskilde").click()
    expect(page.locator("#key-title")).to_have_text("Roskilde")
