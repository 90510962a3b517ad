"""Starts other programs so that they end with builder, even if builder is killed outright."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

WATCHER = Path(__file__).with_name("watcher.py")

Command = Sequence[str | Path]
Environment = Mapping[str, str] | None


@dataclass(frozen=True)
class Output:
    status: int
    stdout: bytes
    stderr: bytes


def run(
    command: Command,
    environment: Environment = None,
    folder: Path | None = None,
    *,
    stdin: bytes = b"",
    timeout: float | None = None,
    may_prompt: bool = False,
) -> Output:
    """Run a program to its end. Past the `timeout`, it is killed and subprocess.TimeoutExpired is raised."""
    with tethered(command, environment, folder, may_prompt=may_prompt) as process:
        try:
            stdout, stderr = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            process.kill()
            raise
    return Output(process.returncode, stdout, stderr)


def follow(
    command: Command, on_line: Callable[[str], None], environment: Environment = None, folder: Path | None = None
) -> int:
    """Run a program, pass on each line of both its streams as it comes, and return its exit status."""
    with tethered(command, environment, folder, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT) as process:
        for data in process.stdout or ():
            # A progress bar ends its lines with a carriage return.
            for line in data.splitlines():
                on_line(line.decode(errors="replace").rstrip())
    return process.returncode


@contextmanager
def tethered(
    command: Command,
    environment: Environment = None,
    folder: Path | None = None,
    *,
    stdin: int = subprocess.PIPE,
    stderr: int = subprocess.PIPE,
    may_prompt: bool = False,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a program, and wait for it at the end of the block. If the block raises, the program is stopped.

    Its children are stopped with it, as an older `docker` passes no signal on to a plugin. That takes a session of
    its own, which has no terminal. A program that `may_prompt`, as ssh does for a passphrase, is stopped alone.
    """
    has_own_group = os.name == "posix" and not may_prompt
    with (
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            start_new_session=has_own_group,
        ) as process,
        _watch(-process.pid if has_own_group else process.pid) as watcher,
    ):
        yield process
        process.wait()
        watcher.kill()


def _watch(pid: int) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-IS", WATCHER, str(pid)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
