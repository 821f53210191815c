"""A file server that behaves like a bucket, and like a bad line when told to.

It runs as its own process, because GDAL may hold Python's lock while it waits for an answer.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote


@contextmanager
def serving(folder: Path, mood: str = "good") -> Iterator[str]:
    """Yield the address of `folder`. Each request is logged in its `requests.log`.

    A "flaky" server answers every third request for a file with 503, and cuts every body at
    3000 bytes. A "plain" one ignores Range. A "down" one always answers 503.
    """
    command = [sys.executable, __file__, str(folder), mood]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.kill()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self) -> None:
        self.answer()

    def do_GET(self) -> None:
        body = self.answer()
        self.wfile.write(body[:3000] if MOOD == "flaky" else body)

    def answer(self) -> bytes:
        path = FOLDER / unquote(self.path).lstrip("/")
        with (FOLDER / "requests.log").open("a") as log:
            log.write(f"{path.name} {self.headers['Range']}\n")
        SEEN[path] += 1
        fails = MOOD == "down" or (MOOD == "flaky" and SEEN[path] % 3 == 1)
        if fails or not path.is_file():
            self.send_error(503 if fails else 404)
            return b""
        body = path.read_bytes()
        wanted = MOOD != "plain" and re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers["Range"] or "")
        self.send_response(206 if wanted else 200)
        if wanted:
            first, last = int(wanted[1]), min(int(wanted[2] or len(body)), len(body) - 1)
            self.send_header("Content-Range", f"bytes {first}-{last}/{len(body)}")
            body = body[first : last + 1]
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def log_message(self, *args: object) -> None:
        pass


if __name__ == "__main__":
    FOLDER, MOOD, SEEN = Path(sys.argv[1]), sys.argv[2], Counter()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        print(httpd.server_port, flush=True)
        httpd.serve_forever()
