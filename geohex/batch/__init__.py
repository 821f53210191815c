"""Many atlases from one file."""

from geohex.batch.job import Job, Outcome
from geohex.batch.plan import read_batch
from geohex.batch.run import run_batch

__all__ = ["Job", "Outcome", "read_batch", "run_batch"]
