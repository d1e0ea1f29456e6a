"""Checking ports before a slow start-up does."""

import os
import socket
from urllib.request import ProxyHandler, build_opener

from corpora.errors import Pa3Error

LOOPBACK = "127.0.0.1"

direct = build_opener(ProxyHandler({}))
"""Opens addresses on this machine without going through a proxy."""


def claim(port: int = 0, host: str = LOOPBACK) -> int:
    """Return the port if it is free. Zero asks for any free port."""
    with listen(port, host) as server:
        return server.getsockname()[1]


def listen(port: int, host: str) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise Pa3Error(
            f"cannot listen on {host} port {port}: {cause.lower()}; choose another with --port"
        ) from None
