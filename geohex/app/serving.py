"""Choosing where to listen, saying so, and running the server."""

import errno
import ipaddress
import os
import signal
import socket
import webbrowser
from contextlib import ExitStack
from pathlib import Path
from threading import Thread
from urllib.parse import quote

import ifaddr
import uvicorn

from geohex.app.folder import Folder
from geohex.app.guard import LOOPBACK, Guard
from geohex.app.jobs import Jobs
from geohex.app.routes import application
from geohex.app.sharing import Shares
from geohex.errors import GeohexError
from geohex.store.metadata import require_atlas


def serve(path: Path, *, port: int, share: bool, host: str | None, browser: bool) -> None:
    """Serve a folder of atlases, or the folder of one, until interrupted."""
    if not path.is_dir():
        require_atlas(path)
    if host and not share:
        raise GeohexError(f"`host` {host} is where the players reach it. Add `share`.")
    path, shared_at = path.resolve(), _checked(host or _network_address()) if share else None
    addresses = list(dict.fromkeys([LOOPBACK, shared_at or LOOPBACK]))
    sockets = _listen(addresses, port)
    taken = sockets[0].getsockname()[1]
    if port and taken != port:
        print(f"Port {port} is in use, so this is on port {taken}.")
    folder = Folder(path if path.is_dir() else path.parent)
    with Jobs(folder) as jobs, Shares(shared_at and f"http://{shared_at}:{taken}") as shares:
        guard = Guard(application(folder, jobs, shares), addresses, taken, shares)
        page = f":{taken}/{guard.secret}/" + ("" if path.is_dir() else f"?atlas={quote(path.name)}")
        print(f"The atlases of {folder.path} are at http://{LOOPBACK}{page}")
        if shared_at:
            print(f"From a tablet of your own: http://{shared_at}{page}")
            print("The players' link and its QR code are under Share, in each atlas.")
        print("Keep this address to yourself. Ctrl+C stops it.", flush=True)
        if browser:
            Thread(target=webbrowser.open, args=[f"http://{LOOPBACK}{page}"], daemon=True).start()
        config = uvicorn.Config(
            guard,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        # Being told to end is as Ctrl+C, so that the jobs are ended too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        uvicorn.Server(config).run(sockets)


def _network_address() -> str:
    """Return this computer's address on the local network. A home's, 192.168.…, comes first."""
    own = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4)
    found = [
        address
        for address in map(ipaddress.ip_address, map(str, own))
        if address.is_private and not (address.is_loopback or address.is_link_local)
    ]
    if not found:
        raise GeohexError(
            "`share`: this computer is on no local network. Join one, or give `host`."
        )
    return min(map(str, found), key=lambda text: (not text.startswith("192.168."), text))


def _checked(host: str) -> str:
    try:
        if not ipaddress.IPv4Address(host).is_unspecified:
            return host
    except ValueError:
        pass
    raise GeohexError(f"`host` {host}: give one address of this computer, such as 192.168.1.20.")


def _listen(addresses: list[str], port: int) -> list[socket.socket]:
    """Listen on the port at every address or, if it is in use, on one that the system chooses."""
    with ExitStack() as opened:
        sockets: list[socket.socket] = []
        for address in addresses:
            try:
                at = address, sockets[0].getsockname()[1] if sockets else port
                sockets.append(opened.enter_context(socket.create_server(at)))
            except OSError as error:
                if port and error.errno == errno.EADDRINUSE:
                    opened.close()
                    return _listen(addresses, 0)
                option = f"`port` {port}" if address == LOOPBACK else f"`host` {address}"
                cause = os.strerror(error.errno or 0).lower()
                raise GeohexError(f"{option}: {cause}. Give another.") from None
            # Without this, each small answer on a kept connection waits 40 ms.
            sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        opened.pop_all()
    return sockets
