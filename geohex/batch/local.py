"""Running jobs on this machine, each in a process of its own, so that a crash takes only one."""

import multiprocessing
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Generator
from multiprocessing.connection import Connection, wait
from typing import Any

from geohex.batch.job import Job, Outcome

_GRACE_S = 3


def run_locally(
    jobs: list[Job], at_once: int, report: Callable[[Job, str, float], None]
) -> Generator[tuple[Job, Outcome], None, None]:
    """Yield each job as it ends. Closing the iterator stops those that are running."""
    context = _context()
    waiting = deque(jobs)
    running: dict[Any, tuple[Job, Any]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                job = waiting.popleft()
                receiver, sender = context.Pipe(duplex=False)
                process = context.Process(target=_work, args=(job, sender), name=job.name)
                process.start()
                running[receiver] = job, process
                sender.close()
                report(job, "Starting", 0)
            for receiver in wait(list(running)):
                job, process = running[receiver]
                message = _next_message(receiver, process)
                if isinstance(message, Outcome):
                    process.join()
                    del running[receiver]
                    yield job, message
                else:
                    report(job, *message)
    finally:
        for _, process in running.values():
            process.terminate()
        for _, process in running.values():
            process.join(_GRACE_S)
            process.kill()


def _context() -> Any:
    if sys.platform != "linux":
        return multiprocessing.get_context("spawn")
    # The server imports the libraries once, and every job starts as a copy of it.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["geohex.api", "geohex.batch"])
    return context


def _next_message(receiver: Any, process: Any) -> Outcome | tuple[str, float]:
    try:
        return receiver.recv()
    except (EOFError, OSError):
        process.join()
    note = (
        f"Its process was killed (status {process.exitcode}). If memory ran out, try fewer `jobs`."
    )
    return Outcome("failed", (note,))


def _work(job: Job, sender: Connection) -> None:
    # Ctrl-C reaches every process. The parent answers it, and an orderly exit removes our drafts.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))

    def send(message: object) -> None:
        try:
            sender.send(message)
        except BrokenPipeError:
            sys.exit(1)

    send(job.finish(lambda: job.build(lambda *step: send(step)), time.monotonic()))
