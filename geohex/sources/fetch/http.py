"""Downloading one file over a connection that may fail."""

import ssl
import time
from collections.abc import Callable
from functools import cache
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead, InvalidURL
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

import certifi

from geohex.errors import GeohexError
from geohex.version import __version__

RETRY_WAITS_S = (0.2, 0.5, 1, 3, 8)
_TIMEOUT_S = 30
_CHUNK_BYTES = 1 << 16
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)

Result = TypeVar("Result")


class Remote(NamedTuple):
    """A file on a server. `size` is in bytes, or None if the server does not tell."""

    url: str
    size: int | None
    serves_parts: bool
    head: bytes = b""


def look_up(url: str, head_bytes: int = 1) -> Remote | None:
    """Return what the server says of `url`, with its first bytes, or None if it has no such file."""

    def ask() -> Remote | None:
        try:
            # Asking for a few bytes, unlike HEAD, shows whether parts are really served.
            with _open(url, f"0-{head_bytes - 1}") as response:
                head = response.read(head_bytes)
                serves_parts = response.status == HTTPStatus.PARTIAL_CONTENT
                header = response.headers.get("Content-Range" if serves_parts else "Content-Length")
        except HTTPError as error:
            if error.code == HTTPStatus.NOT_FOUND:
                return None
            raise
        size = (header or "").rpartition("/")[2]
        return Remote(url, int(size) if size.isdigit() else None, serves_parts, head)

    return _retried(url, ask)


def partial(path: Path) -> Path:
    """Return where a download to `path` is kept until it is whole."""
    return path.with_name(f"{path.name}.part")


def download(remote: Remote, path: Path, received: Callable[[int], object] = int) -> None:
    """Download to `path`, going on from any earlier attempt. `received` is told the bytes held.

    Only the first `remote.size` bytes are fetched.
    """
    part = partial(path)

    def held() -> int:
        return part.stat().st_size if part.exists() else 0

    def attempt() -> None:
        start = held() if held() < (remote.size or 0) else 0
        with _open(remote.url, f"{start}-{remote.size - 1}" if remote.size else None) as response:
            is_rest = response.status == HTTPStatus.PARTIAL_CONTENT
            _write(part, b"", "ab" if is_rest and start else "wb")
            while chunk := response.read1(min(_CHUNK_BYTES, (remote.size or 2**62) - held())):
                _write(part, chunk, "ab")
                received(held())
        if remote.size not in (None, held()):
            raise IncompleteRead(b"")

    _retried(remote.url, attempt, held)
    part.replace(path)


def _write(path: Path, data: bytes, mode: str) -> None:
    try:
        with path.open(mode) as file:
            file.write(data)
    except OSError as error:
        raise GeohexError(f"{path}: {error.strerror}. Choose another folder.") from None


def _open(url: str, byte_range: str | None) -> HTTPResponse:
    headers = {"User-Agent": f"geohex/{__version__}"}
    if byte_range:
        headers["Range"] = f"bytes={byte_range}"
    request = Request(quote(url, safe="%/:?&=@+,;[]"), headers=headers)
    return urlopen(request, timeout=_TIMEOUT_S, context=_trusted())


@cache
def _trusted() -> ssl.SSLContext:
    """Trust certifi's authorities beside the system's: python.org's macOS build finds none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _retried(url: str, attempt: Callable[[], Result], held: Callable[[], int] = int) -> Result:
    """Try until it works. An attempt that got further than any before is not a failure."""
    failures, furthest = 0, held()
    while True:
        try:
            return attempt()
        except HTTPError as error:
            cause = f"the server answered {error.code} {error.reason}"
            if error.code < HTTPStatus.INTERNAL_SERVER_ERROR and error.code not in _PASSING:
                raise GeohexError(f"{url}: {cause}. Check the address.") from None
        except (InvalidURL, ValueError) as error:
            raise GeohexError(f"{url} is not a valid address ({error}). Check it.") from None
        except IncompleteRead:
            cause = "the connection broke off"
        except (OSError, HTTPException) as error:
            cause = f"no answer ({getattr(error, 'reason', error)})"
        if held() > furthest:
            failures, furthest = 0, held()
        if failures == len(RETRY_WAITS_S):
            raise GeohexError(f"{url}: {cause}. Check the connection, and run the command again.")
        time.sleep(RETRY_WAITS_S[failures])
        failures += 1
