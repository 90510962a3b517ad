"""Following buildx's output."""

import pytest

from builder.engine.buildkit_output import BuildxOutput, DoesNotStart, step_titles
from builder.engine.steps import BuildRequest

DOCKERFILE = """# Header

ARG A

# Base
FROM a AS python
COPY b \\
 c

# One
# Why
RUN d

# Other base
FROM a

# Environment
ENV e=f

# Two
WORKDIR /g
"""
REQUEST = BuildRequest({"Dockerfile": DOCKERFILE}, {})


def after(progress, *lines):
    output = BuildxOutput(REQUEST, progress)
    for line in lines:
        output.read(line)
    return output


def test_going_on_from_an_earlier_stage_is_no_step():
    text = "# Base\nFROM a AS one\n\n# Later\nFROM one AS two\n\n# First\nRUN b\n"
    assert step_titles(BuildRequest({"Dockerfile": text}, {})) == {("two", 1): "First"}


def test_steps_are_named_as_buildkit_names_them():
    assert step_titles(REQUEST) == {("python", 3): "One", ("stage-1", 2): "Two"}


def test_steps_that_take_turns_keep_their_own_outcomes_and_times(progress, shown):
    begun = ["#1 [python 1/3] FROM a", "#2 [python 3/3] RUN d", "#3 [linux/amd64 stage-1 2/2] WORKDIR /g"]
    after(progress, *begun, "#1 DONE 0.1s", "#3 CACHED", "#2 DONE 12.5s")
    assert shown.getvalue().splitlines() == ["start   One", "start   Two", "cached  Two  0.0 s", "done    One  12.5 s"]


def test_failure_is_that_of_the_step_that_failed_and_not_of_those_cancelled(progress):
    cancelled = ["#1 [stage-1 2/2] WORKDIR /g", "#1 0.1 other words", "#1 ERROR: context canceled"]
    failed = ["#2 [python 3/3] RUN d", "#2 0.2 last words", "#2 ERROR: process did not complete: exit code: 1"]
    error = after(progress, *cancelled, *failed).failure()
    assert (error.code, error.details) == ("step-failed", ["last words"])
    assert error.summary.endswith("One")
    assert error.fix


@pytest.mark.parametrize(
    ("last_line", "code"),
    [
        ("ERROR: rpc error: code = Unavailable desc = error reading from server: EOF", "docker-missing"),
        ("ERROR: write /a: no space left on device", "disk-full"),
    ],
)
def test_failure_outside_any_step_is_the_engines(progress, last_line, code):
    assert after(progress, "#1 [python 3/3] RUN d", last_line).failure().code == code


def test_buildx_that_begins_no_step_did_not_start(progress):
    assert isinstance(after(progress, "unknown flag: --iidfile").failure(), DoesNotStart)


def test_cache_that_cannot_be_read_is_a_note_and_not_the_failure(progress, shown):
    missing = ["#1 importing cache manifest from a/b:c", "#1 ERROR: a/b:c: not found"]
    failed = ["#2 [python 3/3] RUN d", "#2 ERROR: process did not complete: exit code: 1"]
    assert after(progress, *missing, *failed).failure().summary.endswith("One")
    assert "There is no cache at a/b:c yet." in shown.getvalue()
