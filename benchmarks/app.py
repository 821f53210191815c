"""`geohex app` on an atlas of Europe, in Chromium, against the imports.

    python benchmarks/app.py

Exits 1 if the median key takes over 0.1 times the imports, alone or beside ten players' phones, if
an edit takes over 2 times to reach the screen, or if the median frame of a pan takes over 20 ms.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from threading import Event, Thread
from urllib.parse import urlsplit

from peer import PEER, run
from playwright.sync_api import sync_playwright

import geohex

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
    window.edit = (action, options) => timed(() => table.do(action, options).then(frame));
    window.pan = () => timed(() => (reader.map.move(3, 1), frame()));
}"""


def phone(server: Server, root: str, stop: Event) -> None:
    """Unlike a real one, it fetches the whole view each time."""
    while not stop.wait(POLL_S):
        server.request(f"{root}api/view")


def within(what: str, seconds: list[float], imports_s: float, most: float) -> bool:
    ratio = median(seconds) / imports_s
    print(f"{what}: {median(seconds):.3f} s, {ratio:.2f} times the imports (limit {most:g})")
    return ratio <= most


def measure(path: Path) -> list[bool]:
    with Server(path, "--share") as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(server.address)
        page.wait_for_selector("body[data-ready]", timeout=300_000)
        print(f"Opening: {time.perf_counter() - start:.1f} s")
        page.evaluate(TIMING)

        def keys(first: int) -> list[float]:
            return [page.evaluate("row => key(row)", row) for row in range(first, 14_000, 140)]

        peer, inns, paints = [], [], []
        for town in TOWNS:
            page.evaluate("town => visit(town)", town)
            inn = {"name": f"The {town} Arms", "at": town, "kind": "inn"}
            inns.append(page.evaluate("x => edit('place', x)", inn))
            paints.append(
                page.evaluate("x => edit('paint', x)", {"hexes": [town], "vegetation": "bog"})
            )
            time.sleep(1)
            peer.append(run(PEER)[0])
        imports_s = median(peer)
        frames = page.evaluate(
            "async () => { const s = []; while (s.length < 120) s.push(await pan()); return s }"
        )

        routes, stop = f"atlases/{path.name}", Event()
        server.ask(f"{routes}/do/party", {"at": "Paris"})
        server.ask(f"{routes}/do/go", {"party": "The party", "start": "Lyon", "play": 10})
        time.sleep(3)  # The page catches up.
        alone = keys(0)
        root = urlsplit(server.ask(f"{routes}/share", {"on": True})["link"]).path
        until(lambda: server.request(f"{root}api/view")[1])
        for _ in range(PHONES):
            Thread(target=phone, args=(server, root, stop)).start()
        shared = keys(70)
        stop.set()
    print(f"The imports: {imports_s:.2f} s")
    print(
        f"A frame of a pan: {median(frames) * 1000:.0f} ms (limit 20), at worst {max(frames) * 1000:.0f}"
    )
    return [
        median(frames) <= 0.02,
        within("A key", alone, imports_s, 0.1),
        within(f"A key beside {PHONES} phones", shared, imports_s, 0.1),
        within("A new inn, on screen", inns, imports_s, 2),
        within("A painted hex, on screen", paints, imports_s, 2),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        geohex.build("Europe").write(atlas := Path(folder) / "europe.gpkg")
        sys.exit(not all(measure(atlas)))
