"""Long work, each piece in a process of its own, so that it can be watched and cancelled."""

import math
import multiprocessing
import os
import re
import secrets
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Event, Thread, Timer
from typing import Any, Self

from geohex.app.folder import EXPORTS, UPLOADS, Folder
from geohex.core.scratch import scratch_folder
from geohex.errors import GeohexError

Json = dict[str, Any]
_CAN_FORK = sys.platform == "linux"
PROCESSES: Any = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")
"""Where it is safe, each is forked from one that has done the importing, which is half of a small job."""
_IMPORTED = ["geohex.app.making", "geohex.app.open_atlas", "geohex.outputs.print.maps"]
_MOST_AT_ONCE = 4
_TIDYING_S = 3
_TOO_LATE_S = 10
_MOST_STARTING_S = 60


def fault_of(error: GeohexError, folder: Folder) -> Json:
    """Return a mistake as the page takes it. Files go by their names in the folder."""
    whole, cause = (
        re.sub(rf"{re.escape(f'{folder.path}{os.sep}')}({UPLOADS}.|{EXPORTS}.)?", "", text)
        for text in (str(error) if error.offers else error.cause, error.cause)
    )
    return {"error": whole, "cause": cause, "option": error.option, "offers": error.offers}


def follow_the_server() -> None:
    """Leave Ctrl+C to the server, and end this process with it, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))

    def wait() -> None:
        if server := multiprocessing.parent_process():
            server.join()
            signal.raise_signal(signal.SIGTERM)
            Timer(_TIDYING_S, os._exit, [1]).start()

    Thread(target=wait, daemon=True).start()


@dataclass(frozen=True)
class Reporter:
    """The `progress` of a job's task."""

    pipe: Connection

    def __call__(self, step: str, done: float) -> None:
        self.pipe.send({"step": step, "done": done})

    def begins(self, *paths: Path) -> None:
        """Name new files before making them. They are removed if the job fails or is cancelled."""
        self.pipe.send({"new": paths})


def _work(pipe: Connection, task: Callable[..., Json], folder: Folder, arguments: tuple) -> None:
    follow_the_server()
    try:
        pipe.send({"result": task(*arguments, Reporter(pipe))})
    except GeohexError as error:
        pipe.send(fault_of(error, folder))
    finally:
        shutil.rmtree(scratch_folder(), ignore_errors=True)  # A fork skips what is done at exit.


class Job:
    """Its `state` has a `step` and the share `done`, then a `result`, an `error` or `cancelled`."""

    def __init__(
        self, task: Callable[..., Json], folder: Folder, arguments: tuple, new: Iterable[Path]
    ) -> None:
        self.state: Json = {"step": "Starting", "done": 0}
        self._new, self._is_cancelled, self._ended = [*new], False, math.inf
        ours, theirs = PROCESSES.Pipe(duplex=False)
        self._process = PROCESSES.Process(target=_work, args=(theirs, task, folder, arguments))
        self._started = Event()
        self._listener = Thread(target=self._listen, args=[ours, theirs], daemon=True)
        self._listener.start()

    @property
    def is_running(self) -> bool:
        return "step" in self.state

    def _listen(self, pipe: Any, theirs: Any) -> None:
        with theirs:
            self._process.start()  # The first waits for the imports.
        self._started.set()
        last = None
        with pipe, suppress(EOFError, OSError):
            while not last:
                if "step" in (said := pipe.recv()):
                    self.state = said
                elif "new" in said:
                    self._new += said["new"]
                else:
                    last = said
        if not last:
            self._process.join()
            crash = {"error": "That stopped by a fault of geohex's. Its terminal says more."}
            last = {"cancelled": True} if self._is_cancelled else crash
        if "result" not in last:
            self._remove_new_files()
        self.state, self._ended = last, time.monotonic()
        self._process.join()

    def _remove_new_files(self) -> None:
        while self._new:
            self._new.pop().unlink(missing_ok=True)

    def stop(self) -> None:
        """End it. It is given a moment to remove its drafts."""
        self._is_cancelled = True
        if not self._started.wait(_MOST_STARTING_S):
            return
        self._process.terminate()
        self._listener.join(_TIDYING_S)
        self._process.kill()
        self._listener.join(_TIDYING_S)

    def cancel(self) -> None:
        """End it, and leave none of its new files, even if it has just finished."""
        self.stop()
        if self._new and time.monotonic() < self._ended + _TOO_LATE_S:
            self._remove_new_files()
            self.state = {"cancelled": True}


class Jobs(dict[str, Job]):
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def start(
        self, task: Callable[..., Json], *arguments: Any, uploads: Iterable[Path] = ()
    ) -> Json:
        """Run `task(*arguments, progress)`, and return its `job`'s name. The `uploads` go if it fails."""
        if sum(job.is_running for job in self.values()) >= _MOST_AT_ONCE:
            raise GeohexError("Several things are being made already. Wait for one to finish.")
        new = self._folder.take_uploads([*uploads])
        self[name := secrets.token_hex(6)] = Job(task, self._folder, arguments, new)
        return {"job": name}

    def __enter__(self) -> Self:
        if _CAN_FORK:
            PROCESSES.set_forkserver_preload(_IMPORTED)
        return self

    def __exit__(self, *_: object) -> None:
        for job in self.values():
            job.stop()
        self._folder.drop_uploads()
