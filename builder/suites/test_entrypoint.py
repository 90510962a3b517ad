"""Whether the container starts at all, and gets to its command."""

import re
import shlex
from collections.abc import Iterator

import pytest

from builder.diagnose.reading import without_colours
from builder.engine.client import LocalImage
from builder.suites.backend import host_of
from builder.suites.inspection import Inspection
from builder.suites.plugin import Note
from builder.suites.probing import last_words
from builder.suites.programs import Obstacle, why_no_shell_reads, why_not_executable
from builder.suites.targets import InImage
from builder.suites.targets.start import Start, Stop, python_in, script_in, words_in
from builder.suites.verdicts import Failure, skip
from builder.support.secrets import HIDDEN, SHORTEST_PASSWORD, without_secrets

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


@pytest.mark.check("entrypoint", "loads", when=lambda inspection: isinstance(inspection.target, InImage))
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
    if not stop and (script_in(image.command) or "-m" in python_in(image.command)):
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
        if len(value) >= SHORTEST_PASSWORD:
            log = log.replace(value, HIDDEN)
    lines = last_words(without_secrets(without_colours(log)))
    return "\n".join(["It says:", *lines]) if lines else "It says nothing."


def _quoted(words: tuple[str, ...]) -> str:
    return f"`{without_secrets(shlex.join(words))[:QUOTED_WIDTH]}`"
