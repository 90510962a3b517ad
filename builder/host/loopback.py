"""Tells this machine's own addresses from all others."""

import re

LOOPBACK = r"(localhost|127\.[\d.]+|\[::1\])(:\d+)?"


def is_loopback(host_and_port: str) -> bool:
    """Return whether a host, with or without a port, is on loopback. An IPv6 address is written in brackets."""
    return re.fullmatch(LOOPBACK, host_and_port, re.IGNORECASE) is not None
