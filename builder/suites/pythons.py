"""Finds a target's Pythons, each with the environment that a program would get."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from testinfra.host import Host

from builder.suites.backend import TimeLimit, host_of
from builder.suites.probing import Prober
from builder.suites.targets import CheckTarget, ProbeSite

PYTHON = r"(?:[^\s;&]*/)?python[\d.]*"
# Its group is the part of a shell's command line that comes before `python` or `exec python`.
UP_TO_PYTHON = rf"(.*?)(?:exec +)?(?<![^\s;&]){PYTHON}(?!\S)"
# Such as -c and -lc.
SHELLS_COMMAND_OPTION = r"-[a-z]*c"
# Such as "$@" and ${1}.
USES_ITS_ARGUMENTS = r"\$\{?[@*1]"
# An entrypoint that starts a server never gets to its command.
ENTRYPOINT_SECONDS = 8
ACTIVATION_SECONDS = 60
# To a file, so that a daemon that the entrypoint leaves behind holds no pipe open.
RUN_INTO_LOG = 'log=$1 seconds=$2; shift 2; timeout --foreground -k 1 "$seconds" "$@" >"$log" 2>&1 </dev/null'


def probers(target: CheckTarget, site: ProbeSite, limit: TimeLimit, chosen: str | None) -> Iterator[Prober]:
    """Yield a prober for the chosen Python, or else for each of the target's, the likeliest first."""
    environment = _environment_after_entrypoint(target, site)
    host = host_of(site, environment, limit.seconds, is_strict=True)
    default_python = host.run("command -v python3").stdout.strip()
    pythons = host.run("command -v %s", chosen).stdout.splitlines() if chosen else _search(target, site, host)
    seen = set()
    for python in pythons:
        if python in seen:
            continue
        seen.add(python)
        is_active = posixpath.dirname(python) == posixpath.dirname(default_python)
        if is_active:
            yield Prober(site, python, environment, limit)
        else:
            yield Prober(site, python, _environment_after_activation(python, site, environment), limit)


def _search(target: CheckTarget, site: ProbeSite, host: Host) -> Iterator[str]:
    """Yield the Pythons that the target names. The file system is searched only if the caller asks for more."""
    words = " ".join(target.image.command).split() if target.image else []
    named = [word for word in words if re.fullmatch(PYTHON, word)]
    script = site.script("find-pythons")
    yield from host.run("sh %s" + " %s" * len(named), script, *named).stdout.splitlines()
    yield from sorted(host.run("sh %s --anywhere", script).stdout.splitlines())


def _environment_after_entrypoint(target: CheckTarget, site: ProbeSite) -> dict[str, str]:
    """Return the variables with which the image's entrypoint runs a command. Empty if it runs none."""
    if not target.image:
        return {}
    wrapper = wrapper_in(target.image.entrypoint)
    if not wrapper:
        return {}
    log = f"{site.scratch}/entrypoint"
    seconds = ENTRYPOINT_SECONDS * target.slowness
    recorder = site.script("record-environment")
    site.runner.run(["/bin/sh", "-c", RUN_INTO_LOG, "sh", log, str(seconds), *wrapper, recorder])
    record = site.runner.run(["cat", f"{site.scratch}/environment"]).stdout
    return _parse_environment(record)


def wrapper_in(entrypoint: Sequence[str]) -> list[str]:
    """Return the part of an entrypoint that may prepare an environment and then run a command."""
    wrapper: list[str] = []
    for word in entrypoint:
        if re.fullmatch(PYTHON, word):
            return wrapper
        is_command_line = bool(wrapper) and re.fullmatch(SHELLS_COMMAND_OPTION, wrapper[-1])
        if is_command_line and not re.search(USES_ITS_ARGUMENTS, word):
            # Such as `. venv/bin/activate && python serve.py`. The next argument, $0, takes Python's place.
            preparation = re.match(UP_TO_PYTHON, word)
            if not preparation:
                return []
            return [*wrapper, f'{preparation[1]} "$0"']
        wrapper.append(word)
    return wrapper


def _environment_after_activation(python: str, site: ProbeSite, environment: dict[str, str]) -> dict[str, str]:
    """Return the variables that activating this Python's venv or conda environment leads to."""
    # conda's scripts are written for bash.
    command = '"$(command -v bash || command -v sh)" %s %s'
    result = host_of(site, environment, ACTIVATION_SECONDS).run(command, site.script("activate"), python)
    return _parse_environment(result.stdout_bytes) or environment


def _parse_environment(record: bytes) -> dict[str, str]:
    """Return the variables in a copy of /proc/PID/environ."""
    variables = {}
    for entry in record.decode(errors="replace").split("\0"):
        name, equals_sign, value = entry.partition("=")
        if name and equals_sign:
            variables[name] = value
    return variables
