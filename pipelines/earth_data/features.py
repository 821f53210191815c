"""Natural Earth's named ranges, deserts, seas, islands and capes."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from earth_data.sources import SourceFiles, texts
from earth_data.tables import read_table
from geohex.geo.shapes import mended, only
from geohex.model.terms import FEATURES
from geohex.sources.earth.packing import write_polygons

_KINDS = {
    **dict.fromkeys(("range/mtn", "foothills"), "range"),
    **dict.fromkeys(("generic", "ocean"), "sea"),
    **dict.fromkeys(("gulf", "fjord", "inlet", "lagoon", "sound", "river"), "bay"),
    **dict.fromkeys(("lowland", "tundra"), "plain"),
    "pen/cape": "peninsula",
    "geoarea": "area",
    "channel": "strait",
    "island group": "islands",
    "gorge": "valley",
    "depression": "basin",
    "wetlands": "marsh",
}
# Some English names are those of a district, or of a larger feature that this is part of.
_NOT_ITS_NAME = r"Regency|Province|District|County|Municipality|Region$|National Park|Taitailei"
_SHORT_FORMS = {
    "I.": "Island",
    "Is.": "Islands",
    "Mts.": "Mountains",
    "Pen.": "Peninsula",
    "Ra.": "Range",
}
_SIMPLIFY_DEG = 0.02


def read_areas(sources: SourceFiles) -> GeoDataFrame:
    """Return the named areas of land and sea, with `title` and `kind`."""
    seas = sources.natural_earth("geography_marine_polys")
    table = pd.concat(
        [
            sources.features.dissolve("ne_id", as_index=False).assign(is_sea=False),
            seas.dissolve(["name_en", "name"], as_index=False).assign(is_sea=True),
        ],
        ignore_index=True,
    )
    table["label"] = table.name.str.casefold()
    is_shared = table.groupby("name_en").label.transform("nunique") > 1
    table["name_en"] = table.name_en.mask(is_shared & (table.name_en.str.casefold() != table.label))
    return _titled(table)


def write_features(path: Path, sources: SourceFiles, areas: GeoDataFrame) -> None:
    """Write the areas in the table's order, with a point for each, and then the capes and islets."""
    shapes = only(mended(shapely.simplify(areas.geometry.to_numpy(), _SIMPLIFY_DEG)), 2)
    spots = _titled(sources.natural_earth("geography_regions_points"))
    spots = spots[spots.kind.isin(FEATURES) & ~spots.title.isin(areas.title)]
    middles = shapely.get_point(shapely.maximum_inscribed_circle(shapes), 0)
    lon, lat = np.round(shapely.get_coordinates([*middles, *spots.geometry]), 3).T
    write_polygons(
        path,
        shapes,
        name=[*areas.title, *spots.title],
        kind=[*areas.kind, *spots.kind],
        lon=lon.tolist(),
        lat=lat.tolist(),
        is_area=[True] * len(areas) + [False] * len(spots),
    )


def _titled(table: GeoDataFrame) -> GeoDataFrame:
    table = table[table.name.notna()].reset_index(drop=True)
    kind = table.featurecla.str.lower().replace(_KINDS)
    titles = pd.Series([_title(row) for row in table.to_dict("records")])
    return table.assign(
        title=titles.replace(dict(read_table("feature_names").to_numpy())), kind=kind
    )


def _title(row: dict[str, Any]) -> str:
    name = next(
        (name for name in texts(row, "name_en") if not re.search(_NOT_ITS_NAME, name)), row["name"]
    )
    name = name.title() if name.isupper() else name[0].upper() + name[1:]
    return " ".join(_SHORT_FORMS.get(word, word) for word in name.partition("/")[0].split())
