"""Whether an atlas is up to date. The atlas itself holds the answer, so a batch keeps no state."""

import hashlib
import json
from contextlib import closing, suppress
from pathlib import Path

from geohex import __version__
from geohex.errors import GeohexError
from geohex.model.input_files import InputFile, fingerprints
from geohex.model.options import BuildOptions
from geohex.model.rules import load_rules
from geohex.sources.dem.files import local_rasters
from geohex.store import metadata
from geohex.store.database import connect, in_words, reading, transaction

_KEY = "batch fingerprint"


def fingerprint(options: BuildOptions) -> str:
    """Return a digest of the version, the options, the rules, and each input's size and time."""
    files = fingerprints(
        path
        for option, file in options.files()
        if file.is_local and option != "rules"  # Rules count by their values, below.
        for path in _files_of(option, file)
    )
    settings = options.model_dump(mode="json", exclude={"rules"})
    rules = load_rules(options.rules).model_dump(mode="json")
    text = json.dumps([__version__, settings, rules, files], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def _files_of(option: str, file: InputFile) -> list[Path]:
    """Return the files that a name stands for. Of a folder or a glob of rasters, only the rasters."""
    with suppress(GeohexError):  # It holds no rasters.
        return local_rasters(file, option)
    return [
        path
        for top in file.matches()
        for path in (sorted(top.iterdir()) if top.is_dir() else [top])
    ]


def stamp(path: Path, digest: str) -> None:
    """Record what the atlas was built from. Writing it again by other means voids this."""
    with in_words(path), closing(connect(path, "rw")) as db, transaction(db):
        metadata.put(db, _KEY, [digest, metadata.get(db, "edition")])


def is_up_to_date(path: Path, digest: str) -> bool:
    if not metadata.is_atlas(path):
        return False
    with reading(path) as db:
        return bool(metadata.get(db, _KEY) == [digest, metadata.get(db, "edition")])
