"""The options of a build, each declared once.

`build()`, the command line, batch files, the app and the QGIS plugin are all made from `BuildOptions`.
"""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, Union, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    model_validator,
)

from geohex.core.declaring import FileKind, Parsed, described, for_editors, option
from geohex.model.input_copies import saved_as_file
from geohex.model.input_files import InputFile
from geohex.model.years import FIRST_YEAR, LAST_YEAR

if TYPE_CHECKING:
    from geopandas import GeoSeries
    from pandas import DataFrame
    from rasterio.io import DatasetReader
    from shapely import Geometry

PathLike = str | os.PathLike[str]
Numbers = Sequence[float] | str
OneShapes = Union[PathLike, "DataFrame", "GeoSeries", "Geometry"]
OneRaster = Union[PathLike, "DatasetReader"]
Shapes = OneShapes | Sequence[OneShapes]
Rasters = OneRaster | Sequence[OneRaster]
RuleSet = str | dict[str, Any]
HouseRules = PathLike | dict[str, Any] | Sequence[PathLike | dict[str, Any]]

GENERATE = "generate"
"""In place of a file of places or realms, asks for invented ones."""
NONE = "none"
NOT_FILES = {("places", GENERATE), ("realms", GENERATE), ("realms", NONE)}


def _numbers(form: str) -> BeforeValidator:
    """Accept "1,2" as well as (1, 2)."""

    def parse(value: Any) -> Any:
        if value is None:
            return None
        parts = value.replace("−", "-").split(",") if isinstance(value, str) else value
        try:
            numbers = tuple(float(part) for part in parts)
        except (TypeError, ValueError):
            numbers = ()
        if len(numbers) != form.count(",") + 1:
            raise ValueError(f"give numbers as {form}, with a point for decimals")
        return numbers

    return BeforeValidator(parse)


def _text(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _names(value: Any) -> Any:
    return (value,) if isinstance(value, str) else value or ()


def _file(value: Any) -> str:
    return os.fspath(value) if isinstance(value, str | os.PathLike) else saved_as_file(value)


def _files(value: Any) -> tuple[str, ...]:
    """Accept one file or several, each a path or a Python object."""
    if value is None:
        return ()
    values = value if isinstance(value, tuple | list) else [value]
    if any(isinstance(item, str) and not item.strip() for item in values):
        raise ValueError("is empty. Give the name of a file")
    return tuple(dict.fromkeys(map(_file, values)))


def _layers(value: Any) -> tuple[str, ...]:
    """Accept {"rain:mean": FILE} as well as "rain:mean=FILE"."""
    if isinstance(value, dict):
        return tuple(f"{head}={file}" for head, files in value.items() for file in _files(files))
    values = value if isinstance(value, tuple | list) else [] if value is None else [value]
    if not all(isinstance(item, str) for item in values):
        raise ValueError('give NAME[:HOW[:FIELD]]=FILE, or a table such as {"rain:mean": FILE}')
    return tuple(dict.fromkeys(values))


def rule_sets(value: Any) -> Any:
    """Return house rules as a path, a table, or a list of several such."""
    if not isinstance(value, tuple | list):
        return _text(value)
    return _one_or_list(tuple(map(_text, value)))


def _one_or_list(values: tuple[Any, ...]) -> Any:
    """Atlases store a single file as plain text."""
    return list(values) if len(values) > 1 else next(iter(values), None)


def _year(value: Any) -> Any:
    """Accept "400 BC" and "AD 100" as well as -400 and 100."""
    if isinstance(value, str):
        form = r"(?:AD|CE)?\s*([-−]?\d+)\s*(?:AD|CE|(BCE?))?"
        if not (found := re.fullmatch(form, value.strip().upper().replace(".", ""))) or re.search(
            r"\d\.\d", value
        ):
            raise ValueError("give a year such as 1300, or -400 for 400 BC")
        number = int(found[1].replace("−", "-"))
        value = -abs(number) if found[2] else number
    if isinstance(value, bool) or value == 0:
        raise ValueError("there is no such year. 1 BC is -1, and AD 1 is 1")
    return value


def _title(text: str | None) -> str | None:
    if text is not None and not text.strip():
        raise ValueError("is empty. Give some words, or leave it out")
    return text


Text = Annotated[str, BeforeValidator(_text)]
Flag = Parsed[bool, bool]
Names = tuple[str, ...]
Pair = Parsed[Numbers, tuple[float, float] | None]
Maps = Annotated[
    Parsed[Rasters | Shapes, Names], BeforeValidator(_files), PlainSerializer(_one_or_list)
]
Vectors = Annotated[Parsed[Shapes, Names], BeforeValidator(_files), PlainSerializer(_one_or_list)]
REGION, TERRAIN, GRID, GAME, OWN = "Region", "Terrain", "Grid", "Game", "Your own layers"


@for_editors
class BuildOptions(BaseModel):
    """What to build. Each field is the flag of the same name, with its group, label and help."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    # fmt: off
    place: str | None = option(
        REGION, "Place, such as Alps or Iceland", "A country, province, range, island, sea or desert.",
        common=True, one_map=True)
    bbox: Annotated[Parsed[Numbers, tuple[float, float, float, float] | None], _numbers("W,S,E,N")] = option(
        REGION, "Extent (W,S,E,N in degrees)", "A box in degrees. It may cross 180°.", "W,S,E,N",
        common=True, one_map=True)
    around: Parsed[Numbers, Text | None] = option(
        REGION, "Middle of a circle (a town, or LAT,LON)", "The middle of a circle.", "TOWN|LAT,LON",
        one_map=True)
    radius: float | None = option(
        REGION, "Radius of the circle (miles)", "The radius of that circle, in miles.", "MILES",
        gt=0, le=12_000, one_map=True)
    area: Vectors = option(
        REGION, "Polygons (instead of a place)", "A vector file of polygons.", "FILE",
        default=(), kind="polygons", common=True, one_map=True)

    dem: Annotated[Parsed[Rasters, Names], BeforeValidator(_files)] = option(
        TERRAIN, "Your own heights (DEMs)",
        "Your own heights: a file, folder, glob or URL. Alone, it is the region.", "PATH",
        default=(), kind="rasters", common=True)
    fine_terrain: Flag = option(
        TERRAIN, "Fetch fine terrain",
        "Fetch Copernicus heights for the region, and keep them in your cache folder.",
        default=False, common=True)
    dem_units: Literal["m", "ft"] | None = option(
        TERRAIN, "Units of the DEM", "The unit of its heights, if it does not say.",
        choices={"": "As the file says", "m": "Metres", "ft": "Feet"})
    dem_crs: Text | None = option(
        TERRAIN, "CRS of the DEM (as EPSG:32632)", "Its coordinate system, if it does not say.", "CRS")
    dem_encoding: Literal["terrarium", "terrain-rgb"] | None = option(
        TERRAIN, "Encoding of the DEM", "For heights that are stored as colours.",
        choices={"": "Plain heights", "terrarium": "Terrarium colours", "terrain-rgb": "Terrain-RGB colours"})
    dem_width_miles: float | None = option(
        TERRAIN, "Width of a heightmap (miles)", "The width of a heightmap that has no georeference.",
        "MILES", gt=0)
    dem_range: Annotated[Pair, _numbers("LOW,HIGH")] = option(
        TERRAIN, "Heights of its black and white (LOW,HIGH)",
        "The heights of that heightmap's black and white.", "LOW,HIGH")
    sea_level: float | None = option(
        TERRAIN, "Sea level, in the DEM's units",
        "The sea of another world, in the DEM's units. Default 0.", "N", ge=-1e6, le=1e6)
    no_earth: Flag = option(
        TERRAIN, "Another world, with nothing of the Earth", "Another world: use nothing of the Earth.",
        default=False)

    grid: Parsed[Literal["flat", "h3"], Literal["flat", "h3"]] = option(
        GRID, "Grid", "Flat hexes (the default), or H3 cells for a continent or the globe.",
        default="flat", choices={"flat": "Flat hexes", "h3": "H3 cells, for very large regions"})
    hex_miles: Parsed[float, float] = option(
        GRID, "Miles across a flat hex, if not 20", "The width of a flat hex. Default 20.", "MILES",
        default=20, ge=0.5, le=200)
    h3_res: Parsed[int, int] = option(
        GRID, "H3 level, if not 4", "The H3 level. Default 4, about 28 miles.", "N",
        default=4, ge=2, le=8)
    origin: Annotated[Pair, _numbers("LAT,LON")] = option(
        GRID, "Origin of the grid (LAT,LON)",
        "Where the grid is centred. Atlases that share it share their hexes.", "LAT,LON")
    beside: Parsed[PathLike, Text | None] = option(
        GRID, "Neighbouring atlas, whose world this one joins",
        "Join this atlas's world: take its grid, numbers, seed, year, rules and inputs.", "ATLAS",
        kind="atlas", min_length=1, one_map=True)

    title: Annotated[str | None, AfterValidator(_title)] = option(
        GAME, "Title", "What the map is called. By default, after its regions.", "TEXT",
        max_length=200, common=True, one_map=True)
    year: Annotated[Parsed[int | str, int | None], BeforeValidator(_year)] = option(
        GAME, "Year, from 500 BC to 1850", "The world of this year, from -500 (500 BC) to 1850.", "YEAR",
        ge=-10_000, le=3000, kind="text", common=True)
    seed: Parsed[int, int] = option(
        GAME, "Seed of the dice", "Another seed gives other hamlets. Default 0.", "N",
        default=0, ge=-(2**63), lt=2**63, common=True)
    rules: Annotated[Parsed[HouseRules, RuleSet | list[RuleSet] | None], BeforeValidator(rule_sets)] = option(
        GAME, "House rules", "House rules: a TOML file of the numbers to change.", "FILE",
        kind="rules", repeats=True)
    places: Vectors = option(
        GAME, "Your own towns", "Your own towns, as CSV or vector; or generate, to invent them.",
        "FILE|generate", default=(), kind="vectors")
    keep_real_places: Flag = option(
        GAME, "Keep the real towns too", "Add your own towns to the real ones, not in their stead.",
        default=False)
    roads: Vectors = option(
        GAME, "Your own roads", "Your own roads, as a vector file of lines.", "FILE",
        default=(), kind="lines")
    realms: Vectors = option(
        GAME, "Your own realms", "Your own realms, as named polygons; or generate, or none.",
        "FILE|generate|none", default=(), kind="polygons")
    qhexes: str | None = option(
        GAME, "Province for qhexes, on a very large map",
        "Make qhexes only here. A very large atlas has none otherwise.", "PROVINCE", one_map=True)
    enrich: Annotated[Parsed[str | Sequence[str], Names], BeforeValidator(_names)] = option(
        GAME, "Enrichers to run, with commas between them",
        "Run an installed enricher, now and on every rebuild. Repeatable.", "NAME", default=())

    land: Vectors = option(
        OWN, "Your own land", "Polygons of land. All else is sea. Alone, it is the region.", "FILE",
        default=(), kind="polygons")
    lakes: Vectors = option(OWN, "Your own lakes", "Polygons of lakes.", "FILE", default=(), kind="polygons")
    rivers: Vectors = option(
        OWN, "Your own rivers", "Lines of rivers, drawn either way.", "FILE", default=(), kind="lines")
    keep_real_water: Flag = option(
        OWN, "Keep the real rivers and lakes", "Your rivers and lakes add to the Earth's.",
        default=False)
    cover: Maps = option(
        OWN, "Your own land cover", "Land cover: a raster of classes, or polygons.", "FILE",
        default=(), kind="maps")
    layer: Annotated[
        Parsed[str | Sequence[str] | Mapping[str, Rasters | Shapes], Names], BeforeValidator(_layers)
    ] = option(
        OWN, "Layers to make columns of",
        "A column of the hexes from any raster or vector file, as NAME:HOW:FIELD=FILE. HOW is mean, "
        "median, std, min, max, sum, majority, share, count or length: rain:mean=rain.tif", "NAME=FILE",
        default=(), kind="maps")
    # fmt: on

    @model_validator(mode="after")
    def _agree(self) -> Self:
        regions = [
            n for n in ("place", "bbox", "around", "area") if getattr(self, n) not in (None, ())
        ]
        if len(regions) > 1:
            raise ValueError(f"{' and '.join(regions)} each name a region. Give only one")
        if not (regions or self.dem or self.land):
            raise ValueError(
                "no region was given. Name one, or give `bbox`, `around`, `area` or `dem`"
            )
        if (self.around is None) != (self.radius is None):
            raise ValueError("`around` and `radius` go together. Give both")
        if self.fine_terrain and (self.dem or self.no_earth):
            other = "dem" if self.dem else "no_earth"
            raise ValueError(
                f"`fine_terrain` fetches the Earth's heights. Leave it or `{other}` out"
            )
        if self.no_earth and not (self.dem or self.land):
            raise ValueError("`no_earth` needs the shape of the land. Give `dem` or `land`")
        if GENERATE in self.places and self.place_files:
            raise ValueError("`places` generate takes the place of a file. Give one or the other")
        if len(self.realms) > 1 and self.realms != self.realm_files:
            raise ValueError("`realms` takes files, generate or none. Give one of the three")
        for name, value in self:
            if name.startswith("dem_") and value is not None and not self.dem:
                raise ValueError(f"`{name}` describes a DEM. Give `dem` too")
        if self.grid == "h3" and self.hex_miles != 20:
            raise ValueError("`hex_miles` sizes flat hexes. For H3 cells, give `h3_res`")
        if self.grid == "flat" and self.h3_res != 4:
            raise ValueError("`h3_res` sizes H3 cells. Give `grid` h3 too, or `hex_miles`")
        if self.keep_real_places and not self.place_files:
            raise ValueError("`keep_real_places` adds to a file of places. Give one as `places`")
        if self.origin and not (abs(self.origin[0]) <= 90 and abs(self.origin[1]) <= 360):
            raise ValueError(f"`origin` {_text(self.origin)} is not on the globe. Give LAT,LON")
        if (
            self.year is not None
            and not FIRST_YEAR <= self.year <= LAST_YEAR
            and not self.place_files
            and not self.realm_files
            and not self.no_earth
        ):
            raise ValueError(
                f"`year` {self.year} is outside the record. Give {FIRST_YEAR} (500 BC) to {LAST_YEAR}, "
                "or a file of your own as `places` or `realms`"
            )
        if self.bbox:
            _check_box(*self.bbox)
        return self

    @property
    def place_files(self) -> tuple[str, ...]:
        return tuple(name for name in self.places if name != GENERATE)

    @property
    def realm_files(self) -> tuple[str, ...]:
        return tuple(name for name in self.realms if ("realms", name) not in NOT_FILES)

    def files(self) -> list[tuple[str, InputFile]]:
        """Return every input file, with the option that names it."""
        return [
            (name, file)
            for name in FILE_OPTIONS
            for value in _listed(getattr(self, name))
            if (file := _input_file(name, value))
        ]

    def with_files(self, change: Callable[[InputFile], InputFile]) -> Self:
        """Return the same options with each input file changed."""

        def changed(option: str, value: Any) -> Any:
            if isinstance(value, tuple | list):
                return type(value)(changed(option, item) for item in value)
            file = _input_file(option, value)
            return str(change(file)) if file else value

        return self.model_copy(
            update={
                name: changed(name, value) for name, value in self if value and name in FILE_OPTIONS
            }
        )

    def relative_to(self, folder: Path) -> Self:
        """Return the same options with each relative path taken from `folder`."""
        return self.with_files(lambda file: file.relative_to(folder))

    def looked_for_in(self, folder: Path) -> Self:
        """Return the same options with each file that has moved taken from `folder`, if it is there."""
        return self.with_files(lambda file: file.looked_for_in(folder))


OPTIONS = described(BuildOptions)
"""The options as plain data, for the command line, the plugin and the app."""
FILE_OPTIONS = [one.name for one in OPTIONS if one.kind in get_args(FileKind)]
MAP_OPTIONS = [one.name for one in OPTIONS if one.one_map]


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, tuple | list) else [value]


def _input_file(option: str, value: Any) -> InputFile | None:
    """Return the file in one value of an option; None for rules written in place, and the like."""
    if not isinstance(value, str) or (option, value) in NOT_FILES:
        return None
    if option != "layer":
        return InputFile.parse(value)
    head, _, name = value.partition("=")
    file = InputFile.parse(name)
    return replace(file, before=f"{head}={file.before}") if name else None


def _check_box(west: float, south: float, east: float, north: float) -> None:
    given = f"`bbox` {west:g},{south:g},{east:g},{north:g}"
    if max(abs(south), abs(north)) > 90 or max(abs(west), abs(east)) > 360 or east - west > 360:
        raise ValueError(f"{given} is not on the globe. Give W,S,E,N in degrees")
    if south >= north:
        raise ValueError(f"{given}: south ({south:g}) is not below north ({north:g}). Give W,S,E,N")
    if west == east:
        raise ValueError(f"{given}: west and east are the same. Give W,S,E,N")
    if west > east and (east - west) % 360 > 180:
        raise ValueError(
            f"{given}: west ({west:g}) is east of east ({east:g}). Give W,S,E,N, "
            f"or {west - 360:g},{south:g},{east:g},{north:g} to go the long way round"
        )
