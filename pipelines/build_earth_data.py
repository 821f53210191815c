"""Rebuild the Earth data that comes with geohex. docs/earth.md lists the source files.

python pipelines/build_earth_data.py SOURCE_FOLDER [TARGET_FOLDER] [--only PART...]
"""

import argparse
from pathlib import Path

from earth_data import PARTS, prepare_earth
from geohex import GeohexError
from geohex.sources.earth import DATA

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=Path, help="the folder of source files")
    parser.add_argument("target", type=Path, nargs="?", default=DATA, help="default: the package")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="default: all")
    args = parser.parse_args()
    try:
        prepare_earth(
            args.source, args.target, args.only, lambda step, done: print(step, flush=True)
        )
    except GeohexError as error:
        parser.exit(2, f"{error}\n")
