"""Files that last as long as this process."""

import atexit
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp


@cache
def scratch_folder() -> Path:
    """Return a folder that is removed when Python exits."""
    folder = Path(mkdtemp(prefix="geohex-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
