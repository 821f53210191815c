"""Whether an atlas is up to date. The atlas itself holds the answer, so a batch keeps no state."""

import hashlib
import json
from contextlib import closing
from pathlib import Path

from geohex import __version__
from geohex.model.options import BuildOptions
from geohex.model.rules import load_rules
from geohex.sources.dem.files import is_local, local_files
from geohex.sources.files.vectors import LAYER_MARK
from geohex.store import metadata
from geohex.store.database import connect, in_words, reading, transaction

_KEY = "batch fingerprint"
_SIDE_FILES = (".prj", ".hdr", ".tfw", ".pgw", ".wld", ".msk", ".aux.xml", ".dbf", ".cpg", "-wal")


def fingerprint(options: BuildOptions) -> str:
    """Return a digest of the version, the options, the rules, and each input's size and time."""
    paths = [path for spec in options.dem if is_local(spec) for path in local_files(spec)]
    named = (options.area, options.places, options.roads)
    paths += [Path(name.partition(LAYER_MARK)[0]) for name in named if name]
    paths += [
        path.with_name(name + ending)
        for path in paths
        for name in (path.stem, path.name)
        for ending in _SIDE_FILES
    ]
    files = [(str(p), p.stat().st_size, p.stat().st_mtime_ns) for p in paths if p.is_file()]
    settings = options.model_dump(mode="json", exclude={"rules"})
    rules = load_rules(options.rules).model_dump(mode="json")
    text = json.dumps([__version__, settings, rules, files], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def stamp(path: Path, digest: str) -> None:
    """Record what the atlas was built from. Writing it again by other means voids this."""
    with in_words(path), closing(connect(path, "rw")) as db, transaction(db):
        metadata.put(db, _KEY, [digest, metadata.get(db, "edition")])


def is_up_to_date(path: Path, digest: str) -> bool:
    if not metadata.is_atlas(path):
        return False
    with reading(path) as db:
        return bool(metadata.get(db, _KEY) == [digest, metadata.get(db, "edition")])
