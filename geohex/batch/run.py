"""Running a batch to its end."""

import os
from collections.abc import Callable
from contextlib import closing, suppress

from geohex.batch.cluster import run_on_cluster
from geohex.batch.job import Job, Outcome
from geohex.batch.local import run_locally
from geohex.batch.stamp import is_up_to_date


def run_batch(
    jobs: list[Job],
    *,
    at_once: int | None = None,
    scheduler: str | None = None,
    report: Callable[[Job, str, float], None] = lambda job, step, done: None,
    ended: Callable[[Job, Outcome], None] = lambda job, outcome: None,
) -> list[Outcome]:
    """Build what is not up to date, and return each job's outcome, even after Ctrl-C."""
    outcomes = dict.fromkeys((job.name for job in jobs), Outcome("not finished"))
    due = []
    for job in jobs:
        lacks_picture = job.preview and not job.preview.exists()
        if is_up_to_date(job.output, job.fingerprint) and not lacks_picture:
            outcomes[job.name] = Outcome("up to date", job.warnings)
            ended(job, outcomes[job.name])
        else:
            due.append(job)
    if scheduler and due:
        results = run_on_cluster(due, scheduler, report)
    else:
        results = run_locally(due, at_once or min(os.cpu_count() or 1, 8), report)
    with suppress(KeyboardInterrupt), closing(results):
        for job, outcome in results:
            outcomes[job.name] = outcome
            ended(job, outcome)
    return list(outcomes.values())
