"""Where pieces are built: in this process, in several, or on a Dask cluster."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from geohex.core.scratch import scratch_folder
from geohex.errors import GeohexError
from geohex.store.database import in_words
from geohex.version import __version__

if TYPE_CHECKING:
    from distributed import Client

_CONNECT_S = 10
_WORKERS_S = 60
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
_IDLE_S = 30
"""A local worker whose parent was killed ends after this long."""

Order = TypeVar("Order")
Result = TypeVar("Result")
_Submit = Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Workers:
    """With neither `jobs` nor a `scheduler`, there is a process for each core."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, int) and self.jobs >= 1):
            raise GeohexError(f"`jobs` {self.jobs}: give a number of processes, 1 or more.")
        if self.jobs and self.scheduler:
            raise GeohexError(
                "`jobs` is for this machine, and `scheduler` for a cluster. Give one."
            )

    def map(
        self, work: Callable[[Order], Result], orders: Sequence[Order]
    ) -> Generator[Result, None, None]:
        """Yield the results in order. Only a few are ever waiting, so memory stays level."""
        pool = _cluster(self.scheduler) if self.scheduler else _processes(self.jobs, len(orders))
        waiting, results = deque(orders), deque[Any]()
        task: Callable[[Order], Any] = work
        if not self.scheduler:
            task = partial(_parcelled, work, scratch_folder())
        with pool as (submit, others):
            while waiting or results:
                has_room = bool(waiting) and len(results) < 4 * (others + 1)
                # Each of the others has its next order at hand, until few are left.
                busy = others * (2 if len(waiting) > others + 1 else 1)
                if has_room and sum(not result.done() for result in results) < busy:
                    results.append(submit(task, waiting.popleft()))
                elif has_room and not self.scheduler and not (results and results[0].done()):
                    # This process is one of the workers, which saves the memory of another.
                    results.append(Future())
                    results[-1].set_result(task(waiting.popleft()))
                else:
                    result = results.popleft().result()
                    yield result if self.scheduler else _unpacked(result)


@contextmanager
def _processes(jobs: int | None, most: int) -> Iterator[tuple[_Submit, int]]:
    # Python's own pool would run the user's script again in each process.
    from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

    others = min(jobs or cpu_count(), most) - 1
    pool = ProcessPoolExecutor(max(others, 1), timeout=_IDLE_S, env=_ONE_THREAD)
    try:
        yield pool.submit, others
    except BrokenProcessPool:
        raise GeohexError("A worker was killed. If memory ran out, try fewer `jobs`.") from None
    finally:
        pool.shutdown(kill_workers=True)


def _parcelled(work: Callable[[Order], Any], folder: Path, order: Order) -> Path:
    """Leave the result in a file, where it takes no memory while it waits.

    Through a pipe it would also hold up its worker, as the busy process at the other end reads slowly.
    """
    path, result = folder / os.urandom(8).hex(), work(order)
    with in_words(path):
        path.write_bytes(pickle.dumps(result))
    return path


def _unpacked(path: Path) -> Any:
    result = pickle.loads(path.read_bytes())
    path.unlink()
    return result


@contextmanager
def _cluster(address: str) -> Iterator[tuple[_Submit, int]]:
    """Dask gives the pieces of a lost worker to another."""
    with connect(address) as client:
        from distributed import KilledWorker

        try:
            yield partial(client.submit, pure=False), max(sum(client.nthreads().values()), 1)
        except KilledWorker:
            raise GeohexError(
                "Every worker that took one piece died. Give them more memory."
            ) from None
        except CancelledError:
            raise GeohexError(f"`scheduler` {address} dropped the build. Is it still up?") from None


def require_version(version: str) -> None:
    """On a worker, refuse the order of another geohex."""
    if version != __version__:
        raise GeohexError(f"A worker has geohex {__version__}. Install {version} on all of them.")


def connect(address: str) -> "Client":
    """Return a client of a cluster that is ready to build."""
    try:
        from distributed import Client
    except ImportError:
        raise GeohexError(
            '`scheduler` needs Dask. In your clone of geohex, run: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError):
        raise GeohexError(
            f"`scheduler` {address}: no Dask scheduler answers there. Give tcp://HOST:PORT."
        ) from None
    try:
        client.wait_for_workers(1, timeout=_WORKERS_S)
    except TimeoutError:
        client.close()
        raise GeohexError(f"`scheduler` {address} has no workers. Start some.") from None
    if lacking := _without_geohex(client):
        client.close()
        raise GeohexError(
            f"`scheduler` {address}: geohex is not installed on {' or '.join(lacking)}. "
            f"Install {__version__} on the scheduler and on every worker."
        )
    return client


def _without_geohex(client: "Client") -> list[str]:
    """Return the machines that could not unpickle a job. The scheduler does that too."""

    def has_geohex() -> bool:  # Nested, so that it is sent whole and needs no geohex to run.
        from importlib.util import find_spec

        return find_spec("geohex") is not None

    lacking = [] if client.run_on_scheduler(has_geohex) else ["the scheduler"]
    return lacking + [f"worker {name}" for name, has in client.run(has_geohex).items() if not has]
