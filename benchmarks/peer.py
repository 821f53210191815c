"""Timing whole commands against the time that Python takes to import the GIS libraries."""

import compileall
import os
import subprocess
import sys
import time
from pathlib import Path

import geohex

PEER = [sys.executable, "-c", "import geopandas, rasterio"]


def run(command: list[str]) -> tuple[float, float]:
    """Return a command's seconds, and its peak memory in MB (on Linux)."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def against_peer(
    args: list[str],
    most_times: float,
    *,
    most_mb: float = 1000,
    rounds: int = 5,
    output: Path | None = None,
) -> bool:
    """Time `geohex ARGS` and the peer by turns, print the best of each, and say if it is in bounds."""
    # Installing compiles the source. An editable install leaves that to the first run.
    compileall.compile_dir(Path(geohex.__file__).parent, quiet=1)
    peer, ours = [], []
    for _ in range(rounds):
        if output:
            output.unlink(missing_ok=True)
        peer += [run(PEER)[0] for _ in range(max(1, 5 // rounds))]
        ours.append(run([sys.executable, "-m", "geohex", *args]))
    seconds, megabytes = min(s for s, _ in ours), max(mb for _, mb in ours)
    ratio = seconds / min(peer)
    print(
        f"geohex {' '.join(args)}: {seconds:.2f} s, {ratio:.2f} times the import's {min(peer):.2f} s "
        f"(limit {most_times:g}), {megabytes:,.0f} MB (limit {most_mb:,g})"
    )
    return ratio <= most_times and megabytes < most_mb
