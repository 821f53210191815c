"""Rendering France and the Alps, or with --web a web atlas of 10,000 hexes. Exits 1 if one is too slow.

python benchmarks/render.py [--web]
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from peer import against_peer

import geohex
from geohex.outputs.formats import export_atlas

MOVE = """async () => {
  const { map } = (await import("map/atlas.js")).reader;
  const frame = () => new Promise(requestAnimationFrame), gaps = [];
  for (let i = 0, last = await frame(); i < 120; i++) {
    map.move(Math.sin(i / 9) * 12, Math.cos(i / 9) * 12, 1.012);
    const now = await frame();
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""
REPAINT = """async () => {
  const { map } = (await import("map/atlas.js")).reader, start = performance.now();
  map.paint();
  detail.getContext("2d").getImageData(0, 0, 1, 1);
  return performance.now() - start;
}"""


def frames_ms(path: Path) -> float:
    """Return the mean time of a frame while the map is panned and zoomed."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]", state="attached")
        opened_s, whole_ms = time.perf_counter() - start, page.evaluate(REPAINT)
        frame_ms = statistics.mean(page.evaluate(MOVE))
        print(
            f"{path.name}: {path.stat().st_size / 1e6:.1f} MB, opens in {opened_s:.1f} s, "
            f"{frame_ms:.1f} ms a frame in motion; at rest, repainted in {whole_ms:.0f} ms whole "
            f"and {page.evaluate(REPAINT):.0f} ms closer in"
        )
    return frame_ms


def web_stays_smooth(folder: Path, alps: geohex.Atlas) -> bool:
    """Say if the large map moves nearly as smoothly as the Alps."""
    frames = []
    for atlas in (alps, geohex.build(around="47,15", radius=1060)):
        path, start = folder / f"{len(atlas.hexes)}-hexes.html", time.perf_counter()
        export_atlas(atlas, path, "web")
        print(f"{path.name}: written in {time.perf_counter() - start:.1f} s")
        frames.append(frames_ms(path))
    print(f"A frame takes {frames[1] / frames[0]:.2f} times as long as in the Alps (limit 1.5)")
    return frames[1] <= 1.5 * frames[0]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder, alps = Path(name), geohex.build("Alps")
        if "--web" in sys.argv:
            passed = [web_stays_smooth(folder, alps)]
        else:
            alps.write(folder / "alps.gpkg")
            command = ["render", f"{folder}/alps.gpkg", "-o"]
            passed = [against_peer([*command, f"{folder}/a.{x}"], 4) for x in ("png", "svg", "pdf")]
            geohex.build("France").write(folder / "france.gpkg")
            passed.append(
                against_peer(["render", f"{folder}/france.gpkg", "-o", f"{folder}/f.png"], 3.5)
            )
    sys.exit(not all(passed))
