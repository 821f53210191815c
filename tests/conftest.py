import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, Phase, settings

from geohex.cli import run

# The tests fill every core, and keep many atlases that the collector would search again and again.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(200_000, 20, 20)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command line in an empty folder. Returns the status, the output and the errors."""
    monkeypatch.chdir(tmp_path)

    def call(*args):
        status = run([str(arg) for arg in args])
        return status, *capsys.readouterr()

    return call


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=_program("chromium", "chromium-browser"))


@pytest.fixture
def firefox(tmp_path_factory):
    from firefox import firefox_tab

    with firefox_tab(_program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


def _program(*names):
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
    return found
