"""Finding and running the geohex program."""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from typing import IO

from qgis.core import QgsProcessingException, QgsProcessingFeedback

_WHERE_TO_SET = "Settings > Options > Processing > Providers > geohex"
_PROGRESS = re.compile(r"progress (\d\.\d+) (.*)")
_QGIS_VARIABLES = re.compile(
    r"PYTHON|__PYVENV|GDAL_(?!HTTP)|OGR_|PROJ_|GEOTIFF_|QT_|QGIS|LD_LIBRARY_PATH|DYLD_"
)
_REMARKS = ("geohex: ", "Warning: ", "- ")
_USER_MISTAKE = 2
_POLL_S, _GRACE_S = 0.05, 3


def find_program(setting: str) -> list[str]:
    """Return the start of a geohex command: from the setting, the installer, or the PATH."""
    if setting:
        if shutil.which(setting):
            return [setting]
        raise QgsProcessingException(f"{setting} is not a program. Correct it in {_WHERE_TO_SET}.")
    installed_by = Path(__file__).with_name("python.txt")
    if installed_by.exists() and shutil.which(python := installed_by.read_text(encoding="utf-8")):
        return [python, "-P", "-m", "geohex"]
    # A QGIS that was started from the desktop does not get the shell's PATH.
    folders = [os.environ.get("PATH", ""), *_windows_paths(), str(Path.home() / ".local" / "bin")]
    if found := shutil.which("geohex", path=os.pathsep.join(folders)):
        return [found]
    raise QgsProcessingException(
        "The geohex program was not found. Install it outside QGIS, as its README says, and run "
        f"'geohex qgis-plugin install'. If you have it already, point to it in {_WHERE_TO_SET}."
    )


def _windows_paths() -> list[str]:
    """Return the user's and the machine's PATH. QGIS's launcher on Windows replaces them."""
    paths: list[str] = []
    if sys.platform == "win32":
        import winreg

        machine = r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment"
        places = (winreg.HKEY_CURRENT_USER, "Environment"), (winreg.HKEY_LOCAL_MACHINE, machine)
        for root, name in places:
            with suppress(OSError), winreg.OpenKey(root, name) as key:
                paths.append(winreg.ExpandEnvironmentStrings(winreg.QueryValueEx(key, "Path")[0]))
    return paths


def _start(command: list[str]) -> subprocess.Popen[str]:
    environment = {k: v for k, v in os.environ.items() if not _QGIS_VARIABLES.match(k)}
    environment.update(GEOHEX_PROGRESS="lines", PYTHONIOENCODING="utf-8", COLUMNS="200")
    try:
        return subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise QgsProcessingException(
            f"{command[0]} could not be started: {error.strerror}. Check {_WHERE_TO_SET}."
        ) from error


def _stop(process: subprocess.Popen[str]) -> None:
    """End the program and the workers of a batch. Interrupted, it tidies up after itself."""
    if sys.platform == "win32":
        subprocess.run(
            ["taskkill", "/T", "/F", "/PID", str(process.pid)],
            capture_output=True,
            creationflags=subprocess.CREATE_NO_WINDOW,
        )
    else:
        for ending in (signal.SIGINT, signal.SIGKILL):
            with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                os.killpg(process.pid, ending)
                process.wait(_GRACE_S)
    process.wait()


def _forward(stream: IO[str], lines: Queue[str | None]) -> None:
    with stream:
        for line in stream:
            lines.put(line.rstrip())
    lines.put(None)


def run(
    command: list[str], feedback: QgsProcessingFeedback, reword: Callable[[str], str]
) -> str | None:
    """Run a command and relay its progress. Return what it printed, or None if it was cancelled."""
    process = _start(command)
    lines: Queue[str | None] = Queue()
    threading.Thread(target=_forward, args=(process.stdout, lines), daemon=True).start()
    said: list[str] = []
    step = ""
    while not feedback.isCanceled():
        try:
            line = lines.get(timeout=_POLL_S)
        except Empty:
            continue
        if line is None:
            _check(process.wait(), said)
            return "\n".join(said)
        if progress := _PROGRESS.fullmatch(line):
            feedback.setProgress(100 * float(progress[1]))
            if progress[2] != step:
                feedback.setProgressText(step := progress[2])
        elif line:
            # Errors and notes name flags. A key, with the user's own text in it, stays as it is.
            said.append(reword(line) if line.lstrip().startswith(_REMARKS) else line)
            feedback.pushInfo(said[-1])
    _stop(process)
    return None


def _check(status: int, said: list[str]) -> None:
    if status == 0:
        return
    complaints = [line.removeprefix("geohex: ") for line in said if line.startswith("geohex: ")]
    if status == _USER_MISTAKE and complaints:
        raise QgsProcessingException(complaints[-1])
    last_words = said[-1] if said else "it gave no reason"
    raise QgsProcessingException(f"geohex stopped with status {status}: {last_words}")
