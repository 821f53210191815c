"""The regions that can be asked for by name."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from geopandas import GeoDataFrame

from earth_data.basins import find_basins
from earth_data.features import read_areas, write_features
from earth_data.provinces import read_provinces, write_provinces
from earth_data.sources import SourceFiles, texts
from earth_data.tables import read_table
from geohex.core.names import fold
from geohex.geo.grids.grid import area_km2
from geohex.geo.hydrology.network import RiverNetwork
from geohex.geo.shapes import mended, only
from geohex.sources.earth.gazetteer import entry
from geohex.sources.earth.packing import write_polygons, write_zip

_SIMPLIFY_DEG = 0.02
_LESSER_BASIN_KM2 = 100_000
_BASIN_RANK_KM2 = 20_000
"""A region this large comes before a river of its name: Ohio is the state, but Loire the river."""


class _Region(NamedTuple):
    names: list[str]
    """Its English and own names. The first is its title."""
    other_names: list[str]
    kind: str
    within: str
    shapes: list[shapely.Geometry]
    file: str = "regions"
    numbers: tuple[int, ...] = ()
    """Its shapes in the file, unless they are still to be written."""


def write_regions(target: Path, sources: SourceFiles, rivers: RiverNetwork) -> None:
    """Write the regions' outlines, and the gazetteer that finds them by name."""
    provinces, areas = read_provinces(sources), read_areas(sources)
    write_provinces(target / "provinces.zip", provinces)
    write_features(target / "features.zip", sources, areas)
    own = [*_countries(sources), *_lakes(sources), *_basins(sources, rivers, provinces)]
    shapes = shapely.simplify([region.shapes[0] for region in own], _SIMPLIFY_DEG)
    write_polygons(target / "regions.zip", only(mended(shapes), 2))

    regions = [region._replace(numbers=(number,)) for number, region in enumerate(own)]
    regions += [*_provinces(provinces), *_areas(areas)]
    river_names = {region.names[1] for region in own if region.kind == "river"}
    lines = [
        entry(
            [*r.names, *r.other_names],
            *(r.names[0], r.kind, r.within, r.file, ",".join(map(str, r.numbers))),
            len(set(map(fold, r.names))),
        )
        for r in sorted(regions, key=lambda region: _rank(region, river_names))
        if r.names
    ]
    write_zip(target / "region_names.zip", {"entries": "\n".join(["", *lines, ""]).encode()})


def _rank(region: _Region, river_names: set[str]) -> tuple[bool, float, float]:
    km2 = area_km2(np.array(region.shapes)).sum()
    counted_km2 = min(km2, _BASIN_RANK_KM2) if region.kind == "river" else km2
    if region.kind == "region" and region.names[0] in river_names:
        counted_km2 = 0  # It is a group of provinces, named for the river.
    return region.kind != "country", -counted_km2, -km2


def _countries(sources: SourceFiles) -> Iterator[_Region]:
    for row in sources.natural_earth("admin_0_countries").to_dict("records"):
        names = texts(row, "name_en", "name", "name_long", "admin", "geounit")
        short = [re.sub(r"^.*Republic of (the )?", "", name) for name in names]
        others = texts(row, "formal_en", "abbrev", "iso_a3", "name_alt") + _translations(row)
        yield _Region(names + short, others, "country", "", [row["geometry"]])


def _provinces(provinces: GeoDataFrame) -> Iterator[_Region]:
    """Yield the provinces and the larger divisions. No part takes a name of its whole."""

    def region(names: list[str], others: list[str], kind: str, rows: GeoDataFrame) -> _Region:
        within, shapes = rows.country.iloc[0], rows.geometry.tolist()
        return _Region(names, others, kind, within, shapes, "provinces", tuple(rows.index))

    for admin, country in provinces.groupby("admin"):
        rows = country.to_dict("index")
        alternatives = {number: set(texts(row, "name_alt")) for number, row in rows.items()}
        bearers = Counter(name for names in alternatives.values() for name in names)
        columns = ("title", "name", "region", "geonunit", "admin", "country")
        taken = {fold(name) for row in rows.values() for name in texts(row, *columns)}
        stems = {fold(title)[:5] for title in country.title.dropna()}
        for title, group in country.groupby("title"):
            stolen = stems - {fold(name)[:5] for name in [title, *group.name.dropna()]}
            others = [
                name
                for name in sorted(
                    {name for number in group.index for name in alternatives[number]}
                )
                if bearers[name] <= len(group) and fold(name) not in taken
                if fold(name)[:5] not in stolen
            ]
            yield region([title, *group.name.dropna()], others, "province", group)
        for column in ("geonunit", "region"):
            if country[column].notna().mean() < 0.9:
                continue  # Some provinces lack it, so its divisions would have holes.
            for name, group in country.groupby(column):
                if name != admin and len(group) < len(country):
                    counts = Counter(n for number in group.index for n in alternatives[number])
                    others = sorted(n for n, count in counts.items() if count == bearers[n] > 1)
                    yield region([name], others, "region", group)


def _areas(areas: GeoDataFrame) -> Iterator[_Region]:
    for number, row in enumerate(areas.to_dict("records")):
        names = [row["title"], *texts(row, "name")]
        # "Rocky Mountains" and "Gobi Desert" are often asked for without their last word.
        others = [
            re.sub(r"(?i) (mountains|mts\.?|desert|sea|islands?|peninsula)$", "", name)
            for name in names
        ]
        if isinstance(row["name_en"], str):  # Otherwise they translate the name of its whole.
            others += texts(row, "namealt") + _translations(row)
        yield _Region(names, others, row["kind"], "", [row["geometry"]], "features", (number,))


def _lakes(sources: SourceFiles) -> Iterator[_Region]:
    for row in (
        sources.natural_earth("lakes").dissolve("name_en", as_index=False).to_dict("records")
    ):
        others = texts(row, "name_alt") + _translations(row)
        yield _Region(texts(row, "name_en", "name"), others, "lake", "", [row["geometry"]])


def _basins(
    sources: SourceFiles, rivers: RiverNetwork, provinces: GeoDataFrame
) -> Iterator[_Region]:
    lines = sources.natural_earth("rivers_lake_centerlines")
    english = lines.name_en.fillna(lines.name).str.removesuffix(" River")
    named = set(english)
    lesser = set(read_table("river_names").name) - named
    for name, shape in find_basins(rivers):
        rows = lines[(english == name) & lines.intersects(shape)].to_dict("records")
        others = [other for row in rows for other in (*texts(row, "name"), *_translations(row))]
        names = [f"{name} basin", name, f"{name} River", f"River {name}", f"{name} River basin"]
        if name in lesser and area_km2(shape) < _LESSER_BASIN_KM2:
            names.remove(name)  # It must not hide a province or a town, such as Somme or Brisbane.
        within = provinces.country[provinces.sindex.nearest(shape.point_on_surface())[1, 0]]
        yield _Region(names, [n for n in others if n not in named], "river", within, [shape])


def _translations(row: dict[str, Any]) -> list[str]:
    return texts(row, *(column for column in row if re.fullmatch("name_[a-z]{2}", column)))
