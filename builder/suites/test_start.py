"""How the container really starts: its entrypoint, the Python that its command gets, and its variables."""

import glob
import posixpath
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress

import pytest

from builder.diagnose.causes import SEVERITIES
from builder.diagnose.reading import without_colours
from builder.diagnose.variables import findings_for_the_program, findings_for_the_toolkit
from builder.engine.client import LocalImage
from builder.suites.backend import host_of
from builder.suites.inspection import Inspection
from builder.suites.installed import InstalledFramework, find_frameworks
from builder.suites.plugin import Note
from builder.suites.probing import ProbeDied, last_words
from builder.suites.programs import Obstacle, why_no_shell_reads, why_not_executable
from builder.suites.pythons import Pythons
from builder.suites.targets.start import Start, Stop, python_in, words_in
from builder.suites.verdicts import Failure, skip
from builder.support.secrets import without_secrets

# The statuses with which a shell, `env` and `tini` say that they could not run a program.
COULD_NOT_RUN = (126, 127)
# Its group is that program.
NOT_RUN = (
    r"(?m)(?:^|[ '\u2018])([^\s:'\u2018\u2019]+)['\u2019]?(?: failed)?: "
    r"(?:No such file|Permission denied|(?:command )?not found|cannot execute)"
)
# Only a container with GPUs has them.
FROM_THE_DRIVER = ("nvidia-smi", "nvidia-cuda-mps-control")
MOST_WORDS_TRIED = 12
QUOTED_WIDTH = 120
# A shorter value, such as 1, is no secret, and would be found all over a log.
SHORTEST_SECRET = 6


@pytest.mark.check("entrypoint", "loads")
def test_entrypoint_gets_to_its_command(inspection: Inspection, start: Start, note: Note) -> None:
    image = inspection.target.image
    assert image
    if not image.command:
        skip("the image has neither an entrypoint nor a command")
    if obstacle := next(filter(None, _obstacles(inspection, image, start)), None):
        message = f"the container cannot start: {obstacle.message}"
        # A command, unlike an entrypoint, is often meant for a folder that is mounted.
        if obstacle.is_absence and not image.entrypoint:
            raise inspection.options.warning("entrypoint-broken", message)
        raise Failure("entrypoint-broken", message)
    if start.stop:
        _end_unless_it_serves(inspection, start, start.stop)
    note(f"{_quoted(image.command)} starts as user {start.process.uid}")


def _obstacles(inspection: Inspection, image: LocalImage, start: Start) -> Iterator[Obstacle | None]:
    """Yield what is found at each step of the start."""
    prober = inspection.prober
    site = prober.site
    # The entrypoint itself starts before any change of user.
    first_site = site.as_root if start.first.uid == "0" else None
    host = host_of(first_site or site, {}, prober.limit.seconds, is_strict=True)
    yield why_not_executable(host, start.first, image.command[0])

    stop = start.stop
    has_ended_badly = bool(stop and stop.status)
    # What follows the entrypoint is not run, so only its files can tell.
    scripts = image.command if has_ended_badly else image.command[len(image.entrypoint) :]
    for word in words_in(scripts)[:MOST_WORDS_TRIED]:
        yield why_no_shell_reads(host, start.process, word)
    if stop and stop.status in COULD_NOT_RUN:
        own = set(words_in(stop.words)).intersection(words_in(image.entrypoint)).difference(FROM_THE_DRIVER)
        for program in own.intersection(re.findall(NOT_RUN, stop.log)):
            yield why_not_executable(host, start.first, program) or Obstacle(_said_by(inspection, stop))
    if not stop and (_script_of(image) or "-m" in python_in(image.command)):
        yield why_not_executable(prober.host, start.process, python_in(image.command)[0])


def _end_unless_it_serves(inspection: Inspection, start: Start, stop: Stop) -> None:
    if stop.status is None and start.process.python:
        return
    if stop.status is None:
        skip(f"unknown: {_quoted(stop.words)} runs on and never gets to a command, so what it sets up is not seen")
    message = (
        f"{_quoted(stop.words)} ends with status {stop.status} before it gets to a command, so the checks may lack "
        f"what it sets up. If it wants a variable, give that with -e NAME=VALUE. {_said_by(inspection, stop)}"
    )
    raise inspection.options.warning("entrypoint-ends-early", message)


def _said_by(inspection: Inspection, stop: Stop) -> str:
    log = stop.log
    for value in inspection.target.variables.values():
        if len(value) >= SHORTEST_SECRET:
            log = log.replace(value, "***")
    lines = last_words(without_secrets(without_colours(log)))
    return "\n".join(["It says:", *lines]) if lines else "It says nothing."


def _quoted(words: tuple[str, ...]) -> str:
    return f"`{without_secrets(shlex.join(words))[:QUOTED_WIDTH]}`"


@pytest.mark.check("python", "loads")
def test_checked_python_is_the_one_that_the_command_gets(inspection: Inspection, start: Start, note: Note) -> None:
    image, prober = inspection.target.image, inspection.prober
    assert image
    pythons = Pythons(inspection.target, prober.site, prober.limit)
    elsewhere = _frameworks_elsewhere(inspection, pythons)
    others = "".join(f" {python} has {_listed(frameworks)}." for python, frameworks in elsewhere.items())
    own = f"{prober.python} has {_listed(inspection.installed) or 'the GPU packages'}."
    of_command = pythons.of_command()
    if inspection.target.python or not of_command:
        note(f"{own}{others}")
        return

    _check_nothing_is_in_the_way(inspection, image, start)
    remedy = "Put the right one first on PATH or in the command, or name it with --python."
    if of_command != prober.python:
        message = f"the command gets {of_command}, which has no framework for the GPU. {own}{others} {remedy}"
        if not start.stop and _script_of(image):
            raise Failure("wrong-python", message)
        raise inspection.options.warning("wrong-python", message)
    has_it_elsewhere = any(each.is_gpu_build for frameworks in elsewhere.values() for each in frameworks)
    if has_it_elsewhere and not inspection.has_gpu_build:
        raise Failure("wrong-python", f"the command gets the Python with no GPU build. {own}{others} {remedy}")
    note(f"the command gets {prober.python}." + (f" Not checked:{others}" if others else ""))


def _script_of(image: LocalImage) -> str | None:
    """Return the script that the command gives its Python. A module, such as Jupyter, may only start others."""
    return next((word for word in python_in(image.command)[1:3] if word.endswith(".py")), None)


def _check_nothing_is_in_the_way(inspection: Inspection, image: LocalImage, start: Start) -> None:
    """Python looks beside its script first, and the probes lie elsewhere."""
    script = _script_of(image)
    if not script:
        return
    folder = glob.escape(posixpath.dirname(posixpath.join(start.process.folder, script)))
    for installed in inspection.installed:
        module = installed.framework.module
        for path in inspection.prober.files(f"{folder}/{module}.py", f"{folder}/{module}/__init__.py"):
            if not path.startswith(f"{installed.distribution.root}/"):
                message = f"{script} would import {path} in place of {installed.distribution}. Rename it."
                raise Failure("package-conflict", message)


def _frameworks_elsewhere(inspection: Inspection, pythons: Pythons) -> dict[str, list[InstalledFramework]]:
    """Return the frameworks that the checked Python does not see, by the first Python that does."""
    roots = {installed.distribution.root for installed in inspection.installed}
    found = {}
    for prober in pythons.all():
        if prober.python == inspection.prober.python:
            continue
        with suppress(ProbeDied):
            if frameworks := find_frameworks(prober, outside=roots):
                found[prober.python] = frameworks
                roots.update(installed.distribution.root for installed in frameworks)
    return found


def _listed(frameworks: list[InstalledFramework]) -> str:
    builds = {True: "for the GPU", False: "for the CPU"}
    return " and ".join(f"{each.distribution} {builds[each.is_gpu_build]}" for each in frameworks)


@pytest.mark.check("variables", "loads")
def test_no_variable_hides_the_gpu_or_the_driver(inspection: Inspection, start: Start, note: Note) -> None:
    image = inspection.target.image
    assert image
    on_the_gpu = [installed.key for installed in inspection.installed if installed.is_gpu_build]
    found = [
        *findings_for_the_toolkit({**image.variables, **inspection.target.variables}),
        *findings_for_the_program(inspection.prober.variables, on_the_gpu),
    ]
    findings = sorted((finding for _, finding in found), key=lambda finding: SEVERITIES.index(finding.severity))
    if not findings:
        note("none hides the GPU or the driver")
        return
    message = "\n".join(f"{finding.message} {finding.fix}" for finding in findings)
    if findings[0].severity == "error":
        raise Failure(findings[0].cause, message)
    raise inspection.options.warning(findings[0].cause, message)
