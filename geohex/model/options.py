"""The options of a build: one set of names for Python, the command line, batches and QGIS."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator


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


def _texts(value: Any) -> Any:
    if value is None:
        return ()
    return [_text(item) for item in (value if isinstance(value, tuple | list) else [value])]


Text = Annotated[str, BeforeValidator(_text)]


class BuildOptions(BaseModel):
    """What to build. Each field is the flag of the same name."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    place: str | None = None
    bbox: Annotated[tuple[float, float, float, float], _numbers("W,S,E,N")] | None = None
    around: Text | None = None
    radius: float | None = Field(default=None, gt=0, le=12_000)
    area: Text | None = None
    dem: Annotated[tuple[str, ...], BeforeValidator(_texts)] = ()
    dem_units: Literal["m", "ft"] | None = None
    dem_crs: Text | None = None
    dem_encoding: Literal["terrarium", "terrain-rgb"] | None = None
    dem_width_miles: float | None = Field(default=None, gt=0)
    dem_range: Annotated[tuple[float, float], _numbers("LOWEST,HIGHEST")] | None = None
    sea_level: float | None = None
    no_earth: bool = False
    grid: Literal["flat", "h3"] = "flat"
    hex_miles: float = Field(default=20, ge=0.5, le=200)
    h3_res: int = Field(default=4, ge=2, le=8)
    origin: Annotated[tuple[float, float], _numbers("LAT,LON")] | None = None
    seed: int = Field(default=0, ge=-(2**63), lt=2**63)
    rules: Text | dict[str, Any] | None = None
    places: Text | None = None
    keep_real_places: bool = False
    roads: Text | None = None
    qhexes: str | None = None

    @model_validator(mode="after")
    def _agree(self) -> Self:
        regions = [n for n in ("place", "bbox", "around", "area") if getattr(self, n) is not None]
        if len(regions) > 1:
            raise ValueError(f"{' and '.join(regions)} each name a region. Give only one")
        if not regions and not self.dem:
            raise ValueError(
                "no region was given. Name one, or give `bbox`, `around`, `area` or `dem`"
            )
        if (self.around is None) != (self.radius is None):
            raise ValueError("`around` and `radius` go together. Give both")
        if self.no_earth and not self.dem:
            raise ValueError("`no_earth` takes all its terrain from a DEM. Give `dem`")
        for name in ("dem_units", "dem_crs", "dem_encoding", "dem_width_miles", "dem_range"):
            if getattr(self, name) is not None and not self.dem:
                raise ValueError(f"`{name}` describes a DEM. Give `dem` too")
        if self.grid == "h3" and self.hex_miles != 20:
            raise ValueError("`hex_miles` sizes flat hexes. For H3 cells, give `h3_res`")
        if self.grid == "flat" and self.h3_res != 4:
            raise ValueError("`h3_res` sizes H3 cells. Give `grid` h3 too, or `hex_miles`")
        if self.keep_real_places and self.places in (None, "generate"):
            raise ValueError("`keep_real_places` adds to a file of places. Give `places` FILE")
        if self.origin and not (abs(self.origin[0]) <= 90 and abs(self.origin[1]) <= 360):
            raise ValueError(f"`origin` {_text(self.origin)} is not on the globe. Give LAT,LON")
        if self.bbox:
            _check_box(*self.bbox)
        return self

    def relative_to(self, folder: Path) -> Self:
        """Return the same options with each relative path taken from `folder`."""

        def anchored(path: str) -> str:
            remote = "://" in path or path.startswith("/vsi")
            return path if remote else os.path.normpath(folder / Path(path).expanduser())

        files = {name: getattr(self, name) for name in ("area", "rules", "places", "roads")}
        update: dict[str, Any] = {
            name: anchored(path)
            for name, path in files.items()
            if isinstance(path, str) and (name, path) != ("places", "generate")
        }
        return self.model_copy(update=update | {"dem": tuple(map(anchored, self.dem))})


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
