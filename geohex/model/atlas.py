"""The atlas in memory."""

import os
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from geohex.geo.raster import Raster


@dataclass(frozen=True)
class Record:
    """How an atlas was made: enough to build it again. Every value is plain JSON."""

    title: str
    seed: int
    grid: dict[str, Any]
    """`kind`, `hex_miles` (across the flats; the mean on H3), `origin` (lat, lon), and `h3_res` or
    `first_hex` (the column and row of hex 0101)."""
    rules: dict[str, Any]
    inputs: dict[str, Any]
    """The fields of `BuildOptions`, with absolute paths."""
    credits: list[str]
    notes: list[str] = field(default_factory=list)
    """What was assumed or chosen, in sentences."""
    warnings: list[str] = field(default_factory=list)
    geohex_version: str = ""
    is_earth: bool = True
    made: dict[str, list[str]] = field(default_factory=dict)
    """The columns of each layer that the build made. Any others are the user's own."""
    place_rows: list[list[int]] = field(default_factory=list)
    """The row id and hex key of each row of `my_places` that the build applied."""
    drawn_steps: list[list[int]] = field(default_factory=list)
    """The keys of each two neighbours that only a road of the user's joins."""
    enriched: dict[str, list[str]] = field(default_factory=dict)
    """The columns of `hexes` and the layers that each enricher added."""
    region_names: list[str] = field(default_factory=list)
    """Those of the regions that make up the map, for its title. "" stands for unnamed ground."""
    settings: str = ""
    """A digest of the version, rules, options and input files."""
    applied: dict[str, list[list[int]]] = field(default_factory=dict)
    """Digests of the edits that the build applied, hex by hex."""
    owners_names: list[str] = field(default_factory=list)
    """What the owner added under a name that play took up later, such as `my_places.text`."""

    def owners_columns(self, layer: str) -> list[str]:
        """Return the columns of a `my_` layer that are among the `owners_names`."""
        return [x.partition(".")[2] for x in self.owners_names if x.startswith(f"{layer}.")]


@dataclass
class Basis:
    """The state of the file that an atlas was opened or rebuilt from.

    If the file has changed since, writing the atlas over it would undo somebody's work.
    """

    path: Path
    edition: str | None
    """Each write of the file makes a new one. None if there was no atlas there."""
    edits: str | None = None
    """For a rebuild, a digest of the edits that it read."""
    written_with: Callable[[Any], None] | None = None
    """Changes the `my_` layers of the database, in the transaction that writes the atlas."""


@dataclass(frozen=True, repr=False)
class Atlas:
    """A hex atlas. Each layer is a GeoDataFrame, reached as `atlas.hexes` or `atlas["hexes"]`."""

    layers: MutableMapping[str, "GeoDataFrame"]
    record: Record
    _relief: Callable[[], "Raster | None"] = lambda: None
    path: Path | None = None
    """The file that it was opened from."""
    _basis: Basis | None = None

    @property
    def relief(self) -> "Raster | None":
        """Shaded relief as bytes: 1 is deep shadow, 128 level ground, 255 bright, 0 off the map."""
        return self._relief()

    def __getitem__(self, name: str) -> "GeoDataFrame":
        return self.layers[name]

    def __setitem__(self, name: str, layer: "GeoDataFrame") -> None:
        """Add a layer of your own, or replace one. `write` saves it, and a rebuild keeps it."""
        self.layers[name] = layer

    def __getattr__(self, name: str) -> "GeoDataFrame":
        if name not in self.__dict__.get("layers", ()):
            raise AttributeError(f"The atlas has no layer {name!r}")
        return self.layers[name]

    def __repr__(self) -> str:
        return f"<Atlas {self.record.title!r}: {', '.join(self.layers)}>"

    def _repr_png_(self) -> bytes | None:
        from geohex.outputs.notebook import thumbnail

        return thumbnail(self)

    def plot(
        self, column: str | None = None, *, style: str = "terrain", ax: Any = None, **options: Any
    ) -> Any:
        """Draw the map, or colour the hexes by a `column`, and return the matplotlib axes.

        On the flat grid the axes are in the layers' coordinates, so any layer can be plotted on
        top. `options` go to `GeoDataFrame.plot`, or with no column to `imshow`.
        """
        from geohex.outputs.notebook import plot

        return plot(self, column, style, ax, options)

    def write(self, path: str | os.PathLike[str], *, force: bool = False) -> list[str]:
        """Write a styled GeoPackage and its QGIS project. Return what the user should know.

        Over an older atlas, the user's own work is kept. Any other file needs `force`.
        """
        from geohex.outputs.qgis.styled_atlas import write_atlas

        return write_atlas(self, Path(path), force=force)
