"""The options of a build: one set of names for Python, the command line, batches and QGIS."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    model_validator,
)

from geohex.model.input_copies import saved_as_file
from geohex.model.input_files import InputFile
from geohex.model.years import FIRST_YEAR, LAST_YEAR

GENERATE = "generate"
"""In place of a file of places or realms, asks for invented ones."""
NONE = "none"
_NOT_FILES = {("places", GENERATE), ("realms", GENERATE), ("realms", NONE)}


def _numbers(form: str) -> BeforeValidator:
    """Accept "1,2" as well as (1, 2)."""

    def parse(value: Any) -> Any:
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


_NAMES_FILES = object()
"""Marks an option whose values are input files. All else that is done to them follows from this."""

Text = Annotated[str, BeforeValidator(_text)]
Files = Annotated[
    tuple[str, ...], BeforeValidator(_files), PlainSerializer(_one_or_list), _NAMES_FILES
]
RuleSet = str | dict[str, Any]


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


def _title(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty. Give some words, or leave it out")
    return text


class BuildOptions(BaseModel):
    """What to build. Each field is the flag of the same name."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    place: str | None = None
    bbox: Annotated[tuple[float, float, float, float], _numbers("W,S,E,N")] | None = None
    around: Text | None = None
    radius: float | None = Field(default=None, gt=0, le=12_000)
    area: Files = ()
    dem: Annotated[tuple[str, ...], BeforeValidator(_files), _NAMES_FILES] = ()
    dem_units: Literal["m", "ft"] | None = None
    dem_crs: Text | None = None
    dem_encoding: Literal["terrarium", "terrain-rgb"] | None = None
    dem_width_miles: float | None = Field(default=None, gt=0)
    dem_range: Annotated[tuple[float, float], _numbers("LOWEST,HIGHEST")] | None = None
    sea_level: float | None = Field(default=None, ge=-1e6, le=1e6)
    no_earth: bool = False
    grid: Literal["flat", "h3"] = "flat"
    hex_miles: float = Field(default=20, ge=0.5, le=200)
    h3_res: int = Field(default=4, ge=2, le=8)
    origin: Annotated[tuple[float, float], _numbers("LAT,LON")] | None = None
    beside: Annotated[Text, Field(min_length=1)] | None = None
    title: Annotated[str, Field(max_length=200), AfterValidator(_title)] | None = None
    year: Annotated[int, Field(ge=-10_000, le=3000), BeforeValidator(_year)] | None = None
    seed: int = Field(default=0, ge=-(2**63), lt=2**63)
    rules: Annotated[RuleSet | list[RuleSet] | None, BeforeValidator(rule_sets), _NAMES_FILES] = (
        None
    )
    places: Files = ()
    keep_real_places: bool = False
    roads: Files = ()
    realms: Files = ()
    qhexes: str | None = None
    enrich: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()
    land: Files = ()
    lakes: Files = ()
    rivers: Files = ()
    cover: Files = ()
    layer: Annotated[tuple[str, ...], BeforeValidator(_layers), _NAMES_FILES] = ()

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
        if self.no_earth and not (self.dem or self.land):
            raise ValueError("`no_earth` needs the shape of the land. Give `dem` or `land`")
        if GENERATE in self.places and self.place_files:
            raise ValueError("`places` generate takes the place of a file. Give one or the other")
        if len(self.realms) > 1 and self.realms != self.realm_files:
            raise ValueError("`realms` takes files, generate or none. Give one of the three")
        for name in ("dem_units", "dem_crs", "dem_encoding", "dem_width_miles", "dem_range"):
            if getattr(self, name) is not None and not self.dem:
                raise ValueError(f"`{name}` describes a DEM. Give `dem` too")
        if self.grid == "h3" and self.hex_miles != 20:
            raise ValueError("`hex_miles` sizes flat hexes. For H3 cells, give `h3_res`")
        if self.grid == "flat" and self.h3_res != 4:
            raise ValueError("`h3_res` sizes H3 cells. Give `grid` h3 too, or `hex_miles`")
        if self.keep_real_places and not self.place_files:
            raise ValueError("`keep_real_places` adds to a file of places. Give `places` FILE")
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
        return tuple(name for name in self.realms if ("realms", name) not in _NOT_FILES)

    def files(self) -> list[tuple[str, InputFile]]:
        """Return every input file, with the option that names it."""
        return [
            (option, file)
            for option in FILE_OPTIONS
            for value in _listed(getattr(self, option))
            if (file := _input_file(option, value))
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


FILE_OPTIONS = [
    name for name, field in BuildOptions.model_fields.items() if _NAMES_FILES in field.metadata
]


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, tuple | list) else [value]


def _input_file(option: str, value: Any) -> InputFile | None:
    """Return the file in one value of an option; None for rules written in place, and the like."""
    if not isinstance(value, str) or (option, value) in _NOT_FILES:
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
            f"or an east of {east + 360:g} to go the long way round"
        )
