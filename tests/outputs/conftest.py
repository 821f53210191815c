import os
from typing import NamedTuple

import pytest
from atlases import altered, built, hex_of

import geohex

ODD_NAMES = ("</script><b>\"&'", "=1+1", "Αθήνα", "القاهرة", "北京", r"$\x$ *a*|[[b]] --%s")
NOTE = "The abbot is a doppelganger <i>"


class Campaign(NamedTuple):
    path: os.PathLike
    atlas: geohex.Atlas
    odd_names: tuple[str, ...]
    note: str
    noted: str
    revealed: set[str]


@pytest.fixture(scope="session")
def campaign(tmp_path_factory):
    """Switzerland, with towns of awkward names, a note in Bern, and two hexes revealed."""
    atlas, path = built("Switzerland"), tmp_path_factory.mktemp("export") / "campaign.gpkg"
    places, sites = atlas.settlements.copy(), atlas.sites.copy()
    others = places[~places["name"].isin(["Bern", "Geneva"])]
    places.loc[others.nlargest(len(ODD_NAMES), "population").index, "name"] = ODD_NAMES
    # A lair, and a kind that geohex does not know, where the players have been.
    bern = hex_of(atlas, "Bern")
    secrets = [["lair", "Wyrm of the Aare", True], ["portal", "Door of Nod", False]]
    for row, (kind, name, is_secret) in zip(sites.index, secrets, strict=False):
        sites.loc[row, ["hex_id", "kind", "name"]] = bern.hex_id, kind, name
        sites.loc[row, ["is_secret", "geometry"]] = is_secret, bern.geometry.centroid
    altered(atlas, layers={**atlas.layers, "settlements": places, "sites": sites}).write(path)
    for town, note in (("Bern", NOTE), ("Geneva", None)):
        geohex.mark(geohex.open(path), town, note=note, reveal=True)
    revealed = {bern.label, hex_of(atlas, "Geneva").label}
    return Campaign(path, geohex.open(path), ODD_NAMES, NOTE, bern.label, revealed)


@pytest.fixture
def visit(browser):
    """Open a file with no network. The test fails on any console message, error or request."""
    faults, pages = [], []

    def open_page(path, fragment="", **options):
        page = browser.new_page(offline=True, **options)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        page.set_default_timeout(20_000)
        page.goto(path.as_uri() + fragment)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
