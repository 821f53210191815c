"""Using the app's page as a person does."""

import json
from urllib.parse import quote

from app_server import point_at
from atlases import hex_of
from playwright.sync_api import expect

import geohex

TABLE = "(await import('./main.js')).table"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def told(page, words):
    expect(page.locator("#notice")).to_contain_text(words)
    expect(page.locator("body.working")).to_have_count(0)


def fault_of(page, label):
    return page.locator(".field", has=page.get_by_label(label, exact=True)).locator(".fault")


def label_of(path, place):
    return hex_of(geohex.open(path), place).label


def click_on(page, path, *places):
    for place in places:
        page.mouse.click(*point_at(page, label_of(path, place)))


def routes_of(path):
    return f"atlases/{quote(path.name)}"


def data_shown(page):
    """Return the map's data as the page has it. As one text, it comes across many times as fast."""
    return json.loads(page.evaluate(f"async () => JSON.stringify({TABLE}.reader.data)"))
