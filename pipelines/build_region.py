"""Build one atlas and list its largest towns: python pipelines/build_region.py Alps alps.gpkg"""

import argparse
import sys

import geohex

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("place")
parser.add_argument("output")
parser.add_argument("--dem", help="your own terrain, in place of the bundled heights")
args = parser.parse_args()

try:
    atlas = geohex.build(place=args.place, dem=args.dem)
    notes = atlas.write(args.output)
except geohex.GeohexError as error:
    print(error, file=sys.stderr)
    sys.exit(2)

print(f"{args.output}: {len(atlas.hexes):,} hexes", *notes, sep="\n")
largest = atlas.settlements.nlargest(5, "population")
print(largest[["name", "kind", "population"]].to_string(index=False))
