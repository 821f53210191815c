"""Who may ask what. Every request passes through here before any route sees it.

The first part of a path is the game master's secret or a players' token. It is replaced by
`master` or `players`, so the routes under one cannot be reached with the key to the other.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from geohex.app.sharing import Shares

LOOPBACK = "127.0.0.1"
MOST_UPLOAD_BYTES = 2**30
_MOST_OTHER_BYTES = 2**20
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, addresses: list[str], port: int, shares: Shares) -> None:
        self.secret = secrets.token_urlsafe(18)
        self._app, self._shares = app, shares
        names = {"localhost", *addresses}
        self._hosts = {f"{name}:{port}" for name in names} | (names if port == 80 else set())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        key, _, rest = scope["path"].removeprefix("/").partition("/")
        is_master = secrets.compare_digest(key.encode(), self.secret.encode())
        share = self._shares.with_token(key) if scope["method"] == "GET" else None
        answer: ASGIApp = self._app
        if refusal := self._refusal(scope, is_known=is_master or share is not None):
            answer = PlainTextResponse(refusal[1], refusal[0])
        path = f"/{'master' if is_master else 'players'}/{rest}"
        await answer({**scope, "path": path, "state": {"share": share}}, receive, send_guarded)

    def _refusal(self, scope: Scope, *, is_known: bool) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        own = f"http://{headers.get('host')}"
        if headers.get("host") not in self._hosts or headers.get("origin", own) != own:
            return 403, "This request comes from another site."
        if not is_known:
            return 403, "This link is not in use. Open the address that geohex gave, or ask for it."
        most = MOST_UPLOAD_BYTES if scope["method"] == "PUT" else _MOST_OTHER_BYTES
        if "transfer-encoding" in headers:
            return 411, "A request must say how long it is."
        if int(headers.get("content-length", 0)) > most:
            return 413, f"That is over the limit of {most // 2**20:,} MB."
        return None
