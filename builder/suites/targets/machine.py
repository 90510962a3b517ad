"""Runs the probes on this machine, with no Docker."""

import os
import platform
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from builder.gpus.selection import Selection
from builder.suites.targets.local import LocalRunner, folder_with_probes, variables_for_gpus
from builder.suites.targets.target import CheckTarget, ProbeSite
from builder.support.errors import BadInput, Unavailable


class OnThisMachine(CheckTarget):
    python: str

    def __init__(self, python: str, variables: Mapping[str, str] | None = None) -> None:
        if platform.system() != "Linux" or platform.machine() != "x86_64":
            raise Unavailable("builder checks a local environment on Linux for x86-64 only", "On Windows, use WSL.")
        self.python = _find_interpreter(python)
        self.variables = variables or {}

    @contextmanager
    def open(self) -> Iterator[ProbeSite]:
        with folder_with_probes() as folder, closing(LocalRunner(self.variables)) as runner:
            yield ProbeSite(runner, folder, {"PYTHONDONTWRITEBYTECODE": "1"})

    @contextmanager
    def open_with_gpus(self, selection: Selection, keeps_jit: bool = True) -> Iterator[ProbeSite]:
        environment = variables_for_gpus(selection, keeps_jit)
        with self.open() as site:
            yield replace(site, environment={**site.environment, **environment})


def _find_interpreter(name: str) -> str:
    """Return the Python that a path, an environment's folder or a command's name stands for.

    Links are not followed: a venv's Python is a link to one that does not see its packages.
    """
    path = Path(name).expanduser().absolute()
    candidates = [path / "bin/python3", path / "bin/python", path]
    if "/" not in name:
        candidates += [Path(folder, name) for folder in os.get_exec_path()]
    for candidate in candidates:
        if candidate.is_file() and os.access(candidate, os.X_OK):
            return str(candidate.absolute())
    raise BadInput(f"{name} is not a Python", "Give the path of an interpreter, or of a venv or conda environment.")
