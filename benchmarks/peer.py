"""Timing whole commands against the time that Python takes to import the GIS libraries."""

import compileall
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

import psutil

import geohex

PEER = [sys.executable, "-c", "import geopandas, rasterio"]


def run(command: list[str]) -> tuple[float, float]:
    """Return a command's seconds, and the peak resident memory of all its processes in MB."""
    start, sizes = time.perf_counter(), [0]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def watch() -> None:
        while process.returncode is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                sizes.append(sum(member.memory_info().rss for member in family))
            time.sleep(0.2)

    Thread(target=watch, daemon=True).start()
    if process.wait():
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, max(sizes) / 1e6


def against_peer(
    args: list[str],
    most_times: float,
    *,
    most_mb: float = 1000,
    rounds: int = 5,
    output: Path | None = None,
    before: Callable[[], object] = lambda: None,
) -> bool:
    """Time `geohex ARGS` and the peer by turns, print the best of each, and say if it is in bounds."""
    # Installing compiles the source. An editable install leaves that to the first run.
    compileall.compile_dir(Path(geohex.__file__).parent, quiet=1)
    peer, ours = [], []
    for _ in range(rounds):
        if output:
            output.unlink(missing_ok=True)
        before()
        peer += [run(PEER)[0] for _ in range(max(1, 5 // rounds))]
        ours.append(run([sys.executable, "-m", "geohex", *args]))
    seconds, megabytes = min(s for s, _ in ours), max(mb for _, mb in ours)
    ratio = seconds / min(peer)
    print(
        f"geohex {' '.join(args)}: {seconds:.2f} s, {ratio:.2f} times the import's {min(peer):.2f} s "
        f"(limit {most_times:g}), {megabytes:,.0f} MB (limit {most_mb:,g})"
    )
    return ratio <= most_times and megabytes < most_mb
