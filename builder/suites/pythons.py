"""Finds a target's Pythons, each with the environment that a program would get."""

import posixpath
from collections.abc import Iterator, Sequence

from builder.suites.backend import TimeLimit, host_of
from builder.suites.probing import Prober
from builder.suites.programs import python_of_script
from builder.suites.targets import CheckTarget, ProbeSite
from builder.suites.targets.start import python_in, variables_in, words_in

ACTIVATION_SECONDS = 60
USUAL_NAMES = ("python", "python3")


class Pythons:
    def __init__(self, target: CheckTarget, site: ProbeSite, limit: TimeLimit) -> None:
        self._target = target
        self._site = site
        self._limit = limit
        self._host = host_of(site, {}, limit.seconds, is_strict=True)
        self._on_path = self._find(USUAL_NAMES)

    def of_command(self) -> str | None:
        """Return the Python that the image's command runs, or else the one that `python` leads to."""
        return next(iter(self._find(self._named_by_command()) or self._on_path), None)

    def named(self, name: str) -> Iterator[Prober]:
        """Yield a prober for this Python, if there is one."""
        return map(self._prober, self._find([name]))

    def all(self) -> Iterator[Prober]:
        """Yield a prober for each, the likeliest first. The file system is searched only if the caller asks on."""
        seen = set()
        for python in self._paths():
            # Its names in one folder lead to one environment. The same file in another folder may be a venv's.
            identity = (posixpath.dirname(python), self._host.run("readlink -f -- %s", python).stdout)
            if identity not in seen:
                seen.add(identity)
                yield self._prober(python)

    def _paths(self) -> Iterator[str]:
        variables = self._site.start.process.variables if self._site.start else {}
        prefixes = filter(None, map(variables.get, ("VIRTUAL_ENV", "CONDA_PREFIX")))
        yield from self._find([*self._named_by_command(), *USUAL_NAMES, *(f"{each}/bin/python" for each in prefixes)])
        yield from sorted(self._host.run("sh %s --anywhere", self._site.script("find-pythons")).stdout.splitlines())

    def _named_by_command(self) -> list[str]:
        image, start = self._target.image, self._site.start
        if not image or not start:
            return []
        if start.process.python:
            return [start.process.python]
        if named := python_in(image.command)[:1]:
            return named
        # Such as uvicorn, whose first line names the Python that installed it.
        for program in words_in(image.command[len(image.entrypoint) :])[:1]:
            if python := python_of_script(self._host, start.process, program):
                return [python]
        return []

    def _find(self, names: Sequence[str]) -> list[str]:
        """Return the whole path of each that exists."""
        folder = self._site.start.process.folder if self._site.start else ""
        paths = [posixpath.normpath(posixpath.join(folder, name)) if "/" in name else name for name in names]
        found = self._host.run("sh %s" + " %s" * len(paths), self._site.script("find-pythons"), *paths)
        return list(found.stdout.splitlines())

    def _prober(self, python: str) -> Prober:
        is_active = posixpath.dirname(python) in map(posixpath.dirname, self._on_path)
        return Prober(self._site, python, {} if is_active else self._after_activation(python), self._limit)

    def _after_activation(self, python: str) -> dict[str, str]:
        """Return the variables that activating this Python's venv or conda environment leads to."""
        # conda's scripts are written for bash.
        command = '"$(command -v bash || command -v sh)" %s %s'
        result = host_of(self._site, {}, ACTIVATION_SECONDS).run(command, self._site.script("activate"), python)
        return variables_in(result.stdout.split("\0"))
