"""Whether an atlas is up to date. The atlas itself holds the answer, so a batch keeps no state."""

from contextlib import closing
from pathlib import Path

from geohex.model.options import BuildOptions
from geohex.model.rules import load_rules
from geohex.pipeline.applied import digest_of, input_fingerprints
from geohex.store import metadata
from geohex.store.database import connect, in_words, reading, transaction
from geohex.version import __version__

_KEY = "batch fingerprint"


def fingerprint(options: BuildOptions) -> str:
    """Return a digest of the version, the options, the rules, and each input's size and time."""
    settings = options.model_dump(mode="json", exclude={"rules"})
    rules = load_rules(options.rules).model_dump(mode="json")
    return digest_of([__version__, settings, rules, input_fingerprints(options)])


def stamp(path: Path, digest: str) -> None:
    """Record what the atlas was built from. Writing it again by other means voids this."""
    with in_words(path), closing(connect(path, "rw")) as db, transaction(db):
        metadata.put(db, _KEY, [digest, metadata.get(db, "edition")])


def is_up_to_date(path: Path, digest: str) -> bool:
    if not metadata.is_atlas(path):
        return False
    with reading(path) as db:
        return bool(metadata.get(db, _KEY) == [digest, metadata.get(db, "edition")])
