import io
from contextlib import ExitStack

import pytest
from rich.console import Console

from builder.engine.connection import connect
from builder.support.progress import Progress
from tests.played_engine import playing


@pytest.fixture
def play(monkeypatch):
    """Starts a played engine with these settings, and gives an Engine that is connected to it, and the played one."""
    with ExitStack() as running:

        def start(**settings):
            played = running.enter_context(playing(**settings))
            monkeypatch.setenv("DOCKER_HOST", played.settings["DOCKER_HOST"])
            return running.enter_context(connect()), played

        yield start


@pytest.fixture
def shown():
    """What `progress` has shown to the user."""
    return io.StringIO()


@pytest.fixture
def progress(shown, tmp_path):
    with Progress(Console(file=shown, force_terminal=False), tmp_path / "log") as progress:
        yield progress
