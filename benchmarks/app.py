"""`geohex app` on an atlas of Europe, in Chromium, against the imports.

    python benchmarks/app.py

Each job is given in seconds, and in the CPU seconds of the server and the browser together, which
move less on a busy machine. Exits 1 if a job takes more times the imports than its limit, or if the
median frame of a pan takes over 20 ms.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from threading import Event, Thread
from urllib.parse import urlsplit

import numpy as np
import psutil
from peer import PEER
from playwright.sync_api import Browser, Page, sync_playwright

import geohex
from geohex.app.kept_map import place_of

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from app_server import Server, until

PHONES, POLL_S = 10, 1.5
TOWNS = ("Kassel", "Lyon", "Leipzig", "Toulouse", "Vienna")
TIMING = """async () => {
    const { table } = await import("./main.js");
    const { reader } = table;
    const frame = () => new Promise(requestAnimationFrame);
    const timed = async (work) => {
        const start = performance.now();
        await work();
        return (performance.now() - start) / 1000;
    };
    const rowOf = async (town) => (await table.places()).find(([name]) => name === town)[2];
    window.visit = async (town) => reader.choose(await rowOf(town), true).then(() => reader.choose(-1));
    window.key = (row) => timed(() => table.keyOf(row));
    window.edit = (action, options) => table.do(action, options).then(frame);
    window.pan = () => timed(() => (reader.map.move(3, 1), frame()));
}"""


def phone(server: Server, root: str, stop: Event) -> None:
    """Unlike a real one, it fetches the whole view each time."""
    while not stop.wait(POLL_S):
        server.request(f"{root}api/view")


def cpu_s() -> float:
    """Return the CPU seconds that all the processes under this one have used."""
    total = sum(psutil.Process().cpu_times()[2:4])
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def clock() -> np.ndarray:
    return np.array([time.perf_counter(), cpu_s()])


def when_quiet() -> np.ndarray:
    """Wait until the last job has died down, and return the clock."""
    before = -np.inf
    while (now := cpu_s()) > before + 0.15:
        before = now
        time.sleep(0.7)
    return clock()


def timed(work: Callable[[], object]) -> np.ndarray:
    """Return the seconds and the CPU seconds of some work."""
    start = when_quiet()
    work()
    return clock() - start


def open_timed(page: Page, server: Server) -> tuple[np.ndarray, np.ndarray]:
    """Return the times until the map can be moved, and until it is all there."""
    start = when_quiet()
    page.goto(server.address, wait_until="commit")
    page.wait_for_selector("body[data-sketched], body[data-ready]", timeout=300_000)
    rough = clock() - start
    page.wait_for_selector("body[data-ready]", timeout=300_000)
    page.evaluate("new Promise(requestAnimationFrame)")
    return rough, clock() - start


def measure(path: Path, browser: Browser) -> bool:
    jobs: dict[tuple[str, float], list[np.ndarray]] = defaultdict(list)
    peer = []
    for visit in ("first", "second"):
        with Server(path) as server, browser.new_page() as page:
            rough, whole = open_timed(page, server)
            jobs[
                f"Opening the {visit} time, to a map that moves", 2 if visit == "first" else 1
            ].append(rough)
            jobs[f"Opening the {visit} time, to every detail", np.inf].append(whole)
            until(lambda: place_of(path, "map").exists())

    with Server(path, "--share") as server, browser.new_page() as page:
        open_timed(page, server)
        page.evaluate(TIMING)

        def keys(first: int) -> list[np.ndarray]:
            rows = range(first, 14_000, 140)
            return [np.array([page.evaluate("row => key(row)", row), np.nan]) for row in rows]

        for town in TOWNS:
            page.evaluate("town => visit(town)", town)
            edits = {
                "A new inn": ["place", {"name": f"The {town} Arms", "at": town, "kind": "inn"}],
                "A painted hex": ["hex", {"hexes": [town], "vegetation": "bog"}],
            }
            for what, edit in edits.items():
                jobs[f"{what}, on screen", 1].append(
                    timed(partial(page.evaluate, "x => edit(...x)", edit))
                )
            peer.append(timed(partial(subprocess.run, PEER)))
        frames = page.evaluate(
            "async () => { const s = []; while (s.length < 120) s.push(await pan()); return s }"
        )

        routes, stop = f"atlases/{path.name}", Event()
        server.ask(f"{routes}/do/party", {"at": "Paris"})
        server.ask(f"{routes}/do/go", {"party": "The party", "start": "Lyon", "play": 10})
        time.sleep(3)  # The page catches up.
        jobs["A key", 0.1] = keys(0)
        root = urlsplit(server.ask(f"{routes}/share", {"on": True})["link"]).path
        until(lambda: server.request(f"{root}api/view")[1])
        for _ in range(PHONES):
            Thread(target=phone, args=(server, root, stop)).start()
        jobs[f"A key beside {PHONES} phones", 0.1] = keys(70)
        stop.set()

    imports, is_within = np.median(peer, axis=0), median(frames) <= 0.02
    print(f"The imports: {imports[0]:.2f} s, and {imports[1]:.2f} CPU seconds")
    for (what, most), times in jobs.items():
        (seconds, _), (ratio, cpu_ratio) = (taken := np.median(times, axis=0)), taken / imports
        in_cpu = f", or {cpu_ratio:.2f} times in CPU" if cpu_ratio > 0 else ""
        print(f"{what}: {seconds:.3f} s, {ratio:.2f} times the imports{in_cpu} (limit {most:g})")
        is_within &= ratio <= most
    print(
        f"A frame of a pan: {median(frames) * 1000:.0f} ms (limit 20), at worst {max(frames) * 1000:.0f}"
    )
    return is_within


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        geohex.build("Europe").write(atlas := Path(folder) / "europe.gpkg")
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        sys.exit(not measure(atlas, chromium))
