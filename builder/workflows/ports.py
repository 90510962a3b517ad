"""Which ports `builder run` publishes on loopback."""

import socket
from collections.abc import Sequence

from builder.catalog.lock import Lock
from builder.catalog.serving import Port

LOOPBACK = "127.0.0.1"
JUPYTER = Port(8888, 8888)


def ports_of(lock: Lock, first_on_host: int | None, published: Sequence[str]) -> list[Port]:
    """Return the image's ports, less those that the user has `published` in a way of their own."""
    ports = [JUPYTER] if lock.jupyter else [Port.parse(text) for text in lock.spec.ports]
    if first_on_host and ports:
        ports[0] = ports[0]._replace(on_host=first_on_host)
    elif first_on_host:
        ports = [Port(first_on_host, first_on_host)]
    named = {text.rpartition(":")[2].removesuffix("/tcp") for text in published}
    return [port for port in ports if port.in_image not in named or port.on_host == first_on_host]


def on_loopback(port: Port) -> str:
    """Return the value of `--publish` with which only this machine reaches the port."""
    return f"{LOOPBACK}:{port.on_host}:{port.in_image}"


def is_taken(port: Port) -> bool:
    """Return whether a program on this machine listens there already."""
    with socket.socket() as connection:
        connection.settimeout(1)
        return port.protocol == "tcp" and connection.connect_ex((LOOPBACK, port.on_host)) == 0
