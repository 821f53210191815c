"""Writing a large PNG.

Pillow tries five filters on each row and uses one core, which adds a tenth or more to a whole render.
"""

import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

_ROWS_AT_ONCE = 64
_RGB, _FROM_ROW_ABOVE, _PER_METRE = 2, 2, 1
_SIGNATURE, _ZLIB_HEADER, _LAST_BLOCK = b"\x89PNG\r\n\x1a\n", b"\x78\x01", b"\x03\x00"


def _chunk(kind: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(body, zlib.crc32(kind)).to_bytes(4)


def save_png(rgba: np.ndarray, path: Path, dots_per_mm: float, software: str) -> None:
    """Write opaque pixels, shaped (rows, columns, 4), as RGB."""
    height, width, _ = rgba.shape

    def band(top: int) -> tuple[np.ndarray, bytes]:
        rows = rgba[top : top + _ROWS_AT_ONCE].copy()
        rows[not top :] -= rgba[max(top - 1, 0) : top + len(rows) - 1]
        lines = np.full((len(rows), 1 + 3 * width), _FROM_ROW_ABOVE, np.uint8)
        rgb = Image.fromarray(rows).tobytes("raw", "RGB")
        lines[:, 1:] = np.frombuffer(rgb, np.uint8).reshape(len(rows), -1)
        # Streams that are flushed to a whole byte, and not ended, join into one.
        packer = zlib.compressobj(1, wbits=-15)
        return lines, packer.compress(lines.data) + packer.flush(zlib.Z_SYNC_FLUSH)

    per_metre, checksum = round(dots_per_mm * 1000), zlib.adler32(b"")
    with path.open("wb") as file, ThreadPoolExecutor(2) as pool:
        file.write(_SIGNATURE + _chunk(b"IHDR", struct.pack(">IIBB3x", width, height, 8, _RGB)))
        file.write(_chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, _PER_METRE)))
        file.write(_chunk(b"tEXt", b"Software\0" + software.encode()))
        file.write(_chunk(b"IDAT", _ZLIB_HEADER))
        for lines, packed in pool.map(band, range(0, height, _ROWS_AT_ONCE)):
            checksum = zlib.adler32(lines.data, checksum)
            file.write(_chunk(b"IDAT", packed))
        file.write(_chunk(b"IDAT", _LAST_BLOCK + checksum.to_bytes(4)) + _chunk(b"IEND", b""))
