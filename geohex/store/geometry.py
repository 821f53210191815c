"""Shapely geometries to and from the blobs of a GeoPackage: a short header, then WKB."""

import struct
from collections.abc import Iterable

import numpy as np
import shapely
from shapely import GeometryType

from geohex.core.units import Shapes

_SINGLE = {
    "MULTIPOINT": GeometryType.POINT,
    "MULTILINESTRING": GeometryType.LINESTRING,
    "MULTIPOLYGON": GeometryType.POLYGON,
}
_ENVELOPE_BYTES = (0, 32, 48, 48, 64, 0, 0, 0)


def to_blobs(shapes: Shapes, geometry: str, srs_id: int) -> list[bytes | None]:
    """Encode shapes for a layer of type `geometry`. An empty or missing shape becomes NULL."""
    geometry = geometry.upper()
    shapes = np.where(shapely.is_empty(shapes), np.array(None), shapes)
    types = shapely.get_type_id(shapes)
    header = struct.pack("<2sBBi", b"GP", 0, 1, srs_id)
    headers = np.full(len(shapes), None)
    headers.fill(header)
    fits = types == GeometryType.MISSING
    if geometry in _SINGLE:
        single = types == _SINGLE[geometry]
        # A multi-geometry of one part is that part's WKB behind a type and a count.
        wrapper = struct.pack("<BII", 1, GeometryType[geometry], 1)
        headers[single] = np.array([header + wrapper], dtype=object)
        fits |= single
    if geometry != "GEOMETRY" and (wrong := ~fits & (types != GeometryType[geometry])).any():
        raise ValueError(f"A {geometry} layer cannot hold a {shapes[wrong][0].geom_type}")
    bodies = shapely.to_wkb(shapes, output_dimension=2, byte_order=1)
    return [body and head + body for head, body in zip(headers, bodies, strict=True)]


def from_blobs(blobs: Iterable[bytes | None]) -> Shapes:
    """Decode blobs, whoever wrote them. NULL becomes None, and so does what is no geometry."""
    bodies = [
        blob[8 + _ENVELOPE_BYTES[blob[3] >> 1 & 7] :]
        if isinstance(blob, bytes) and len(blob) > 8
        else None
        for blob in blobs
    ]
    return shapely.from_wkb(np.array(bodies, dtype=object), on_invalid="ignore")
