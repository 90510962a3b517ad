"""A program that ends with builder, even if builder is killed outright."""

import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

# Its input closes when builder ends. It signals the whole group, as older `docker` passes no signal to a plugin.
WATCHER = "import os, sys; sys.stdin.read(); getattr(os, 'killpg', os.kill)(int(sys.argv[1]), 15)"


@contextmanager
def tethered(
    command: Sequence[str], environment: Mapping[str, str], folder: Path | None = None
) -> Iterator["subprocess.Popen[str]"]:
    """All its output is in `stdout`. It is waited for, unless the block raises: then it is stopped."""
    with (
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process,
        subprocess.Popen(
            [sys.executable, "-IS", "-c", WATCHER, str(process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as watcher,
    ):
        yield process
        process.wait()
        watcher.kill()
