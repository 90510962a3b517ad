"""Finds a subject's Pythons, each with the environment that a program would get."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from builder.suites.backend import host_of
from builder.suites.probing import Prober
from builder.suites.targets import PACKAGE, CheckTarget, ProbeSite

PYTHON = r"(?:[^\s;&]*/)?python[\d.]*"
# An entrypoint that starts a server never gets to its command.
ENTRYPOINT_SECONDS = 8
PASSES_ON = r"\$\{?[@*1]"


def probers(subject: CheckTarget, place: ProbeSite, timeout: int, chosen: str | None) -> Iterator[Prober]:
    """The likeliest first. The file system is searched only if the caller asks for more."""
    environment = _after_entrypoint(subject, place)
    host = host_of(place, environment, timeout)
    words = [word for each in subject.image.command for word in each.split()] if subject.image else []
    named = [word for word in words if re.fullmatch(PYTHON, word)]
    script, default = f"{place.folder}/{PACKAGE}/find-pythons", host.run("command -v python3").stdout.strip()

    def candidates() -> Iterator[str]:
        if chosen:
            yield from host.run("command -v %s", chosen).stdout.splitlines()
            return
        yield from host.run("sh %s" + " %s" * len(named), script, *named).stdout.splitlines()
        yield from sorted(host.run("sh %s --anywhere", script).stdout.splitlines())

    seen = set()
    for python in candidates():
        if python not in seen:
            seen.add(python)
            is_active = posixpath.dirname(python) == posixpath.dirname(default)
            yield Prober(place, python, environment if is_active else _activated(python, place, environment), timeout)


def _after_entrypoint(subject: CheckTarget, place: ProbeSite) -> dict[str, str]:
    if not subject.image or not (wrapper := wrapper_in(subject.image.entrypoint)):
        return {}
    seconds = ENTRYPOINT_SECONDS * subject.slowness
    recorder = f"{place.folder}/{PACKAGE}/record-environment"
    # To a file, so that a daemon that it leaves behind holds no pipe open.
    script = 'log=$1 seconds=$2; shift 2; timeout --foreground -k 1 "$seconds" "$@" >"$log" 2>&1 </dev/null'
    place.runner.run(
        ["/bin/sh", "-c", script, "sh", f"{place.folder}/tmp/entrypoint", str(seconds), *wrapper, recorder]
    )
    return _variables(place.runner.run(["cat", f"{place.folder}/tmp/environment"]).stdout)


def wrapper_in(entrypoint: Sequence[str]) -> list[str]:
    """The part of an entrypoint that may prepare an environment and then run a command."""
    for index, word in enumerate(entrypoint):
        if re.fullmatch(PYTHON, word):
            return list(entrypoint[:index])
        if index and re.fullmatch(r"-[a-z]*c", entrypoint[index - 1]) and not re.search(PASSES_ON, word):
            # A shell's own command line, such as `. venv/bin/activate && python serve.py`.
            before = re.match(rf"(.*?)(?:exec +)?(?<![^\s;&]){PYTHON}(?!\S)", word)
            return [*entrypoint[:index], f'{before[1]} "$0"'] if before else []
    return list(entrypoint)


def _activated(python: str, place: ProbeSite, environment: dict[str, str]) -> dict[str, str]:
    """conda's scripts are written for bash."""
    command = '"$(command -v bash || command -v sh)" %s %s'
    result = host_of(place, environment, 60).run(command, f"{place.folder}/{PACKAGE}/activate", python)
    return _variables(result.stdout_bytes) or environment


def _variables(record: bytes) -> dict[str, str]:
    entries = (entry.partition("=") for entry in record.decode(errors="replace").split("\0"))
    return {name: value for name, equals, value in entries if name and equals}
