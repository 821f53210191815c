"""Long work, each piece in a process of its own, so that it can be watched and cancelled."""

import multiprocessing
import os
import re
import secrets
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Thread, Timer
from typing import Any, Self

from geohex.app.folder import EXPORTS, UPLOADS, Folder
from geohex.errors import GeohexError

Json = dict[str, Any]
PROCESSES = multiprocessing.get_context("spawn")
_MOST_AT_ONCE = 4
_TIDYING_S = 3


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


def _work(pipe: Connection, task: Callable[..., Json], folder: Folder, arguments: tuple) -> None:
    follow_the_server()
    try:
        result = task(*arguments, lambda step, done: pipe.send({"step": step, "done": done}))
        pipe.send({"result": result})
    except GeohexError as error:
        pipe.send(fault_of(error, folder))


class Job:
    """Its `state` has a `step` and the share `done`, then a `result`, an `error` or `cancelled`."""

    def __init__(self, task: Callable[..., Json], folder: Folder, arguments: tuple) -> None:
        self.state: Json = {"step": "Starting", "done": 0}
        self._is_cancelled = False
        ours, theirs = PROCESSES.Pipe(duplex=False)
        self._process = PROCESSES.Process(target=_work, args=(theirs, task, folder, arguments))
        self._process.start()
        theirs.close()
        self._listener = Thread(target=self._listen, args=[ours], daemon=True)
        self._listener.start()

    def _listen(self, pipe: Any) -> None:
        with pipe, suppress(EOFError, OSError):
            while "step" in self.state:
                self.state = pipe.recv()
        self._process.join()
        if "step" in self.state:
            crash = {"error": "That stopped by a fault of geohex's. Its terminal says more."}
            self.state = {"cancelled": True} if self._is_cancelled else crash

    def cancel(self) -> None:
        """Stop it. It is given a moment to remove its drafts."""
        self._is_cancelled = True
        self._process.terminate()
        self._listener.join(_TIDYING_S)
        self._process.kill()
        self._listener.join(_TIDYING_S)


class Jobs(dict[str, Job]):
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def start(self, task: Callable[..., Json], *arguments: Any) -> Json:
        """Run `task(*arguments, progress)`, and return the name of its `job`."""
        if sum("step" in job.state for job in self.values()) >= _MOST_AT_ONCE:
            raise GeohexError("Several things are being made already. Wait for one to finish.")
        self[name := secrets.token_hex(6)] = Job(task, self._folder, arguments)
        return {"job": name}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for job in self.values():
            job.cancel()
