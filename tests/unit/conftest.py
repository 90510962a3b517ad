"""The unit tests reach nothing but loopback, and no real engine."""

import json
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from builder.cli import main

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


@dataclass(frozen=True)
class Printed:
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def code(self):
        return self.json["error"]["code"]


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs `builder` within this process, which is far quicker than starting it, in an empty folder and home."""
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_STATE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["builder", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = Printed(*capsys.readouterr())
        assert (ending.value.code or 0) == status, printed
        return printed

    return run
