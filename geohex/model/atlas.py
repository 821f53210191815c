"""An atlas as a value: its layers and its record. `geohex.Atlas` is the public cover over it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from geopandas import GeoDataFrame

from geohex.geo.grids.grid import tiling_from
from geohex.model.frames import frame
from geohex.model.input_copies import found_in_scratch
from geohex.model.input_files import InputFile
from geohex.model.layers import Layers
from geohex.model.record import Record
from geohex.model.schema import LAYERS

if TYPE_CHECKING:
    from geohex.geo.raster import Raster


class Track(NamedTuple):
    """Something of play that a map shows: a day's trail, a party, or where a rumour points."""

    kind: Literal["trail", "party", "rumour"]
    name: str | None
    at: list[list[float]]
    """Longitudes and latitudes."""


@dataclass(frozen=True, repr=False)
class Atlas:
    """Each layer is a GeoDataFrame. One that the schema declares and this atlas lacks is empty."""

    layers: Layers
    record: Record
    read_relief: Callable[[], "Raster | None"] = lambda: None
    find_input: Callable[[InputFile], InputFile] = found_in_scratch
    """Returns where one of the input files that it was built from is now."""
    tracks: Sequence[Track] = ()

    @property
    def relief(self) -> "Raster | None":
        """Shaded relief as bytes: 1 is deep shadow, 128 level ground, 255 bright, 0 off the map."""
        return self.read_relief()

    def __getitem__(self, name: str) -> GeoDataFrame:
        if name in self.layers or name not in LAYERS:
            return self.layers[name]
        shapes, columns = np.empty(0, object), dict.fromkeys(LAYERS[name].columns, ())
        return frame(name, columns, shapes if LAYERS[name].geometry else None, self.crs)

    @property
    def crs(self) -> str:
        return tiling_from(self.record.grid).crs

    def __getattr__(self, name: str) -> GeoDataFrame:
        if name not in self.__dict__.get("layers", ()):
            raise AttributeError(f"The atlas has no layer {name!r}")
        return self.layers[name]
