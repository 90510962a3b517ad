import io
from pathlib import Path

import pytest
from rich.console import Console

from builder.support.progress import Progress


def shown(tmp_path, terminal):
    screen = io.StringIO()
    console = Console(file=screen, force_terminal=terminal, force_interactive=terminal)
    with Progress(console, tmp_path / "log") as progress:
        progress.begin("First")
        progress.end("First", "cached")
        with progress.step("Second [red]"):
            progress.line("chatter")
    assert "chatter" in (tmp_path / "log").read_text()
    return screen.getvalue()


def test_ci_gets_plain_lines(tmp_path):
    lines = [line.split("  ")[0] for line in shown(tmp_path, terminal=False).splitlines()]
    assert lines == ["start", "cached", "start", "done"]


def test_terminal_gets_one_line_for_each_step(tmp_path):
    screen = shown(tmp_path, terminal=True)
    assert "start" not in screen
    assert "Second [red]" in screen


def test_full_disk_names_the_log():
    with pytest.raises(OSError, match=r"No space.*/dev/full"), Progress(Console(), Path("/dev/full")) as progress:
        progress.line("chatter")
