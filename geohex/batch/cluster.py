"""Running jobs on a Dask cluster. Workers build the atlases, and this machine writes them."""

import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from uuid import uuid4

from geohex.batch.job import Job, Outcome
from geohex.errors import GeohexError
from geohex.geo.grids.tiling import GridFacts
from geohex.model.atlas import Atlas
from geohex.model.layers import Layers
from geohex.model.options import FILE_OPTIONS, BuildOptions
from geohex.model.rules import load_rules
from geohex.pipeline.pieces.workers import Workers, connect, require_version
from geohex.store.draft import Draft
from geohex.version import __version__

if TYPE_CHECKING:
    from distributed import Client


class _Order(NamedTuple):
    """A job as a worker gets it: plain text, since a Windows path cannot be unpickled on Linux."""

    name: str
    options: dict[str, Any]
    """With the rules written out, so that the worker needs no rules file."""
    over: str | None
    """The atlas that is there already, whose hex numbers and edits must be kept."""
    version: str
    grid: GridFacts | None
    parts: list[dict[str, Any]]

    @classmethod
    def of(cls, job: Job) -> Self:
        options = job.options.model_dump(mode="json")
        options["rules"] = load_rules(job.options.rules).model_dump(mode="json")
        over = str(job.output) if job.output.exists() and not job.force else None
        parts = [part.model_dump(mode="json") for part in job.parts]
        return cls(job.name, options, over, __version__, job.grid, parts)


def run_on_cluster(
    jobs: list[Job], address: str, report: Callable[[Job, str, float], None]
) -> Generator[tuple[Job, Outcome], None, None]:
    """Yield each job as it ends. Dask gives the jobs of a lost worker to another."""
    with connect(address) as client:
        topic = f"geohex-{uuid4().hex}"
        unfinished = {job.name: job for job in jobs}

        def relay(event: tuple[float, Any]) -> None:
            name, step, done = event[1]
            if job := unfinished.get(name):
                report(job, step, done)

        client.subscribe_topic(topic, relay)
        suspects = []
        for job, outcome in _run(client, jobs, topic):
            if outcome:
                yield unfinished.pop(job.name), outcome
            else:
                suspects.append(job)
        # Dask fails every job that was on a worker that died. Run each alone, to find the cause.
        killed = Outcome("failed", ("Every worker that took it died. Give them more memory.",))
        for suspect in suspects:
            for job, outcome in _run(client, [suspect], topic):
                yield unfinished.pop(job.name), outcome or killed


def _run(client: "Client", jobs: list[Job], topic: str) -> Iterator[tuple[Job, Outcome | None]]:
    """Yield each job as it ends, with None if its workers kept dying."""
    from distributed import KilledWorker, as_completed

    futures = {client.submit(_work, _Order.of(job), topic, pure=False): job for job in jobs}
    for future in as_completed(list(futures), loop=client.loop):
        job = futures.pop(future)
        if future.status == "cancelled":
            yield job, Outcome("failed", ("The cluster dropped it. Is the scheduler still up?",))
        elif isinstance(future.exception(), KilledWorker):
            yield job, None
        else:
            yield job, _collect(job, future)
        future.release()


def _collect(job: Job, future: Any) -> Outcome:
    build_s = 0.0
    as_given = job.options.model_dump(mode="json", include=set(FILE_OPTIONS))

    def fetch() -> Draft:
        nonlocal build_s
        draft, build_s = future.result()
        record = replace(draft.atlas.record, inputs=draft.atlas.record.inputs | as_given)
        return replace(draft, atlas=replace(draft.atlas, record=record))

    outcome = job.finish(fetch, time.monotonic())
    return replace(outcome, seconds=outcome.seconds + build_s) if outcome.seconds else outcome


def _work(order: _Order, topic: str) -> tuple[Draft, float]:
    from distributed import get_worker

    from geohex.pipeline.request import build_atlas

    require_version(order.version)
    if order.over and not Path(order.over).exists():
        raise GeohexError(
            f"A worker cannot see {order.over}, whose hex numbers and edits it must keep. "
            "Share the folder, or set force = true."
        )
    started, worker = time.monotonic(), get_worker()

    def progress(step: str, done: float) -> None:
        worker.log_event(topic, (order.name, step, float(done)))

    options, *parts = (
        BuildOptions(**given).looked_for_in(Path.cwd()) for given in (order.options, *order.parts)
    )
    over = Path(order.over) if order.over else None
    draft = build_atlas(options, over, progress, Workers(1), grid=order.grid, parts=parts)
    relief = draft.atlas.relief
    atlas = Atlas(Layers(draft.atlas.layers), draft.atlas.record, lambda: relief)
    return Draft(atlas, what=draft.what), time.monotonic() - started
