import shutil
from itertools import count

import pytest
from app_server import Server
from atlases import built
from playwright.sync_api import expect

_COPIES = count()
expect.set_options(timeout=40_000)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app") / "atlases"
    built("Sicily", year=1300).write(folder.parent / "outside.gpkg")
    folder.mkdir()
    return folder


@pytest.fixture(scope="session")
def server(folder):
    with Server(folder, "--share") as running:
        yield running


@pytest.fixture
def sicily(folder):
    """A fresh atlas in the server's folder. No atlas is left there, to be listed and drawn later."""
    yield shutil.copy(folder.parent / "outside.gpkg", folder / f"copy {next(_COPIES)}.gpkg")
    for path in folder.glob("*.gpkg"):
        path.unlink()


@pytest.fixture
def open_page(browser, server):
    """The test fails on any error in a page, or any request to another server."""
    faults, pages = [], []
    own = (f"http://127.0.0.1:{server.port}/", "data:")

    def opened(address, **options):
        page = browser.new_page(**{"viewport": {"width": 1100, "height": 600}} | options)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "status of 40" in said.text or faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.set_default_timeout(40_000)
        page.goto(address)
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def page(sicily, open_page, server):
    page = open_page(f"{server.address}?atlas={sicily.name}")
    page.wait_for_selector("body[data-ready]")
    return page
