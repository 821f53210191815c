"""The real `geohex app`, in a process of its own and on loopback alone."""

import http.client
import json
import re
import subprocess
import sys
import time
from urllib.parse import urlsplit


class Server:
    def __init__(self, path, *flags):
        flags = [*flags, "--host", "127.0.0.1"] if "--share" in flags else flags
        port = [] if "--port" in flags else ["--port", "0"]
        command = [sys.executable, "-m", "geohex", "app", path, "--no-browser", *port, *flags]
        self.process = subprocess.Popen(map(str, command), stdout=subprocess.PIPE, text=True)
        self.said = ""
        while "Ctrl+C" not in self.said and (line := self.process.stdout.readline()):
            self.said += line
        self.address = re.search(r"http://\S+", self.said)[0]
        self.port, self.root = urlsplit(self.address).port, urlsplit(self.address).path

    def request(self, path, body=None, method=None, **headers):
        """Return the status and the body. The path goes as it is, under the secret unless from /."""
        if isinstance(body, dict):
            body, headers = json.dumps(body), headers | {"Content-Type": "application/json"}
        path = path if path.startswith("/") else self.root + path
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method or ("POST" if body else "GET"), path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def ask(self, path, body=None, method=None):
        return json.loads(self.request(f"api/{path}", body, method)[1])

    def job(self, path, body):
        name = self.ask(path, body)["job"]
        return until(lambda: "step" not in (state := self.ask(f"jobs/{name}")) and state)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=30)


def until(found, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def point_at(page, label, reader="(await import('./main.js')).table.reader"):
    """Return where a hex is in the window."""
    return page.evaluate(
        f"""async (label) => {{
            const {{ map }} = {reader};
            const [x, y] = map.pixelOf(map.picture.rowOf.get(label));
            const {{ left, top }} = map.element.getBoundingClientRect();
            return [left + x, top + y];
        }}""",
        label,
    )
