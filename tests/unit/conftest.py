"""The unit tests reach nothing but loopback, and no real engine."""

from pathlib import Path

import pytest

LOOPBACK = ["127.0.0.1", "127.0.0.2", "::1"]
# The discard port, on which nothing listens.
NOWHERE = "127.0.0.1:9"


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.allow_hosts(LOOPBACK))


@pytest.fixture(autouse=True)
def programs_stay_offline(monkeypatch):
    """pytest-socket holds this process to loopback. These variables do the same for the programs that it starts."""
    for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, f"http://{NOWHERE}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, ",".join(["localhost", *LOOPBACK]))
    monkeypatch.setenv("DOCKER_HOST", f"tcp://{NOWHERE}")
