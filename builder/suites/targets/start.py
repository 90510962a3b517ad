"""Runs an image's entrypoint once, to learn with which user and variables its command starts."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from builder.engine.client import LocalImage
from builder.support.process import Output

PYTHON = r"(?:[^\s;&]*/)?python[\d.]*"
# Its group is the part of a shell's command line that comes before `python` or `exec python`.
UP_TO_PYTHON = rf"(?s)(.*?)(?:exec +)?(?<![^\s;&]){PYTHON}(?!\S)"
# Such as -c and -lc.
SHELLS_COMMAND_OPTION = r"-[a-z]*c"
# Such as "$@" and ${1}.
USES_ITS_ARGUMENTS = r"\$\{?[@*1]"
# An entrypoint that starts a server never gets to its command.
ENTRYPOINT_SECONDS = 8
# The exit statuses of `timeout`.
WAS_STOPPED = (124, 137)
SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH")
# run-entrypoint puts this folder on PYTHONPATH.
RECORDS_FOLDER = "/tmp/start"


@dataclass(frozen=True)
class Process:
    """What a program gets from whatever starts it."""

    uid: str
    groups: tuple[str, ...]
    """Its own comes first."""
    folder: str
    python: str | None
    """The interpreter, if it is a Python that the entrypoint ran in place of its command."""
    variables: Mapping[str, str]

    @property
    def user(self) -> str:
        """As an engine takes it. Only without a group does an engine add the user's further ones."""
        return self.uid if len(self.groups) > 1 else f"{self.uid}:{self.groups[0]}"


@dataclass(frozen=True)
class Stop:
    """How an entrypoint failed to get to its command."""

    words: tuple[str, ...]
    status: int | None
    """None if it was still running."""
    log: str


@dataclass(frozen=True)
class Start:
    first: Process
    """That of the entrypoint itself."""
    process: Process
    """That of its command, or the nearest to it that is known."""
    stop: Stop | None = None


RunEntrypoint = Callable[[Sequence[str]], Output]


def start_of(image: LocalImage, run: RunEntrypoint) -> Start | None:
    """Return how the image starts, or None if not even a shell script runs in it."""
    first = _process_in(run([]))
    if not first:
        return None
    of_entrypoint = wrapper_in(image.entrypoint)
    # The command may prepare too, as `conda run -n env python train.py` does.
    words = wrapper_in(image.command) if python_in(image.command) else of_entrypoint
    start = _try(words, first, run)
    if start.stop and "syntax error" in start.stop.log.lower():
        # A line was cut within an `if` or a quotation.
        start = _try(image.command, first, run)
    if start.stop and not start.process.python and words != of_entrypoint:
        without_command = _try(of_entrypoint, first, run)
        return replace(without_command, stop=without_command.stop or start.stop)
    return start


def _try(words: Sequence[str], first: Process, run: RunEntrypoint) -> Start:
    if not words:
        return Start(first, first)
    output = run(words)
    process = _process_in(output)
    if process and not process.python:
        return Start(first, process)
    status = None if output.status in WAS_STOPPED else output.status
    return Start(first, process or first, Stop(tuple(words), status, output.stderr.decode(errors="replace")))


def words_in(command: Sequence[str]) -> list[str]:
    """Return the words of a command, and those of the shell's command lines in it."""
    return re.findall(r"""[^\s;&|()"']+""", " ".join(command))


def python_in(command: Sequence[str]) -> list[str]:
    """Return the first Python that a command names, with the words after it."""
    words = words_in(command)
    for index, word in enumerate(words):
        if re.fullmatch(PYTHON, word):
            return words[index:]
    return []


def script_in(command: Sequence[str]) -> str | None:
    """Return the script that a command gives its Python. A module, such as Jupyter, may only start other Pythons."""
    return next((word for word in python_in(command)[1:3] if word.endswith(".py")), None)


def wrapper_in(command: Sequence[str]) -> list[str]:
    """Return the part of a command that may prepare an environment and then run a program."""
    wrapper: list[str] = []
    for word in command:
        if re.fullmatch(PYTHON, word):
            return wrapper
        is_command_line = bool(wrapper) and re.fullmatch(SHELLS_COMMAND_OPTION, wrapper[-1])
        if is_command_line and not re.search(USES_ITS_ARGUMENTS, word):
            # Such as `. venv/bin/activate && python serve.py`. The next argument, $0, takes Python's place.
            preparation = re.match(UP_TO_PYTHON, word)
            return [*wrapper, f'{preparation[1]} "$0"' if preparation else word]
        wrapper.append(word)
    return wrapper


def variables_in(entries: Sequence[str]) -> dict[str, str]:
    """Return the variables among the entries of /proc/PID/environ."""
    parts = (entry.partition("=") for entry in entries)
    return {name: value for name, equals_sign, value in parts if name and equals_sign}


def _process_in(output: Output) -> Process | None:
    fields = output.stdout.decode(errors="replace").split("\0")
    if len(fields) < 4 or not fields[0]:
        return None
    uid, groups, folder, python, *entries = fields
    variables = variables_in(entries)
    for name in filter(variables.get, SEARCH_PATHS):
        # The probes run in another folder, so a relative entry is written out.
        kept = [entry for entry in variables[name].split(":") if not entry.endswith(RECORDS_FOLDER)]
        variables[name] = ":".join(entry and posixpath.join(folder, entry) for entry in kept)
    return Process(uid, tuple(groups.split()), folder, python or None, variables)
