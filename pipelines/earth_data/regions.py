"""The regions that can be asked for by name."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from earth_data.sources import SourceFiles
from geohex.core.names import fold
from geohex.geo.grids.grid import area_km2
from geohex.geo.shapes import mended, only
from geohex.sources.earth.gazetteer import entry
from geohex.sources.earth.packing import write_polygons, write_zip

_KINDS = {"Range/mtn": "range", "Pen/cape": "peninsula", "Geoarea": "area", "Generic": "sea"}
_SIMPLIFY_DEG = 0.02


class _Region(NamedTuple):
    names: list[str]
    """Its English and own names. The first is its title."""
    other_names: list[str]
    kind: str
    within: str
    shape: shapely.Geometry


def write_regions(target: Path, sources: SourceFiles) -> None:
    """Write the regions' outlines, and the gazetteer that finds them by name."""
    regions = [region for region in _regions(sources) if region.names]
    regions.sort(key=lambda region: (region.kind != "country", -area_km2(region.shape)))
    shapes = np.array([region.shape for region in regions])
    write_polygons(target / "regions.zip", only(mended(shapely.simplify(shapes, _SIMPLIFY_DEG)), 2))
    lines = [
        entry(
            [*r.names, *r.other_names],
            r.names[0],
            r.kind,
            r.within,
            n,
            len(set(map(fold, r.names))),
        )
        for n, r in enumerate(regions)
    ]
    write_zip(target / "region_names.zip", {"entries": "\n".join(["", *lines, ""]).encode()})


def _regions(sources: SourceFiles) -> Iterator[_Region]:
    for row in sources.natural_earth("admin_0_countries").to_dict("records"):
        names = _texts(row, "name_en", "name", "name_long", "admin", "geounit")
        short = [re.sub(r"^.*Republic of (the )?", "", name) for name in names]
        others = _texts(row, "formal_en", "abbrev", "iso_a3", "name_alt") + _translations(row)
        yield _Region(names + short, others, "country", "", row["geometry"])

    provinces = sources.natural_earth("admin_1_states_provinces")
    for row in provinces.to_dict("records"):
        names, others = _texts(row, "name_en", "name"), _texts(row, "name_alt")
        yield _Region(names, others, "province", row["admin"], row["geometry"])
    for column in ("geonunit", "region"):
        for (country, name), group in provinces.groupby(["admin", column]):
            if name != country:
                shape = shapely.union_all(
                    shapely.buffer(group.geometry.to_numpy(), 0.02, quad_segs=1)
                )
                yield _Region([name], [], "region", country, shape)

    natural = [sources.features, *map(sources.natural_earth, ("geography_marine_polys", "lakes"))]
    for table in natural:
        for _, group in table.groupby(table.ne_id if table is natural[0] else "name_en"):
            row = group.iloc[0].to_dict()
            names = [
                name.title() if name.isupper() else name for name in _texts(row, "name_en", "name")
            ]
            kind = _KINDS.get(row["featurecla"].capitalize(), row["featurecla"].lower())
            others = _texts(row, "namealt", "name_alt") + _translations(row)
            # "Rocky Mountains" and "Gobi Desert" are often asked for without their last word.
            others += [
                re.sub(r"(?i) (mountains|mts\.?|desert|sea|islands?|peninsula)$", "", n)
                for n in names
            ]
            yield _Region(names, others, kind, "", shapely.union_all(group.geometry))


def _texts(row: dict[str, Any], *columns: str) -> list[str]:
    values = (row.get(column) for column in columns)
    return [
        name
        for value in values
        if isinstance(value, str)
        for name in value.split("|")
        if fold(name)
    ]


def _translations(row: dict[str, Any]) -> list[str]:
    return _texts(row, *(column for column in row if re.fullmatch("name_[a-z]{2}", column)))
