"""What a way of tiling the world must provide."""

from typing import Literal, NotRequired, Protocol, TypedDict

from geohex.core.units import Floats, Ints, Shapes, Texts


class GridFacts(TypedDict):
    """All that lays the same hexes again."""

    kind: Literal["flat", "h3"]
    hex_miles: float
    """Across the flats; on H3, the mean."""
    origin: list[float]
    """Latitude and longitude."""
    h3_res: NotRequired[int]
    first_hex: NotRequired[list[int]]
    """The column and row of hex 0101."""


class Tiling(Protocol):
    """Cells named by 64-bit keys. Side k of a cell runs anticlockwise from corner k to k + 1."""

    @property
    def crs(self) -> str:
        """The CRS of the polygons."""

    @property
    def hex_km(self) -> float:
        """The distance across the flats."""

    def keys_at(self, lon: Floats, lat: Floats) -> Ints:
        """Return the key of the cell at each position."""

    def keys_near(self, outline: Floats) -> Ints:
        """Return sorted keys: at least all those in the area whose points are given."""

    def centres(self, keys: Ints) -> Floats:
        """Return unit vectors, shaped (cells, 3)."""

    def corners(self, keys: Ints) -> Floats:
        """Return unit vectors, shaped (cells, 6, 3). A pentagon repeats its last corner."""

    def neighbours(self, keys: Ints) -> Ints:
        """Return the key beyond each side, shaped (cells, 6). A side with no cell beyond gets -1."""

    def polygons(self, keys: Ints) -> Shapes:
        """Return each cell's outline."""

    def ids(self, keys: Ints) -> Texts:
        """Return each cell's `hex_id`."""

    def keys_of(self, ids: Texts) -> Ints:
        """Return the key of each `hex_id`."""

    def labels(self, keys: Ints) -> Texts:
        """Return the number that the map shows on each cell."""

    def numbered_from(self, keys: Ints) -> "Tiling":
        """Return the tiling with labels that start at these cells, unless it has a start already."""

    def finer(self) -> "Tiling":
        """Return the tiling of the next level down."""

    def children(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return the keys, in `finer`, of all these cells' children, and each one's parent's index."""

    def describe(self) -> GridFacts:
        """Return what an atlas records of its grid."""
