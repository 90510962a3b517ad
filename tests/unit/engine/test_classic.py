"""Following the output of Docker's classic builder, and of Podman's."""

import re

import pytest

from builder.engine.classic import ClassicOutput
from builder.engine.steps import BuildRequest
from builder.host.state import was_made
from builder.support.errors import StepFailed

DOCKERFILE = "ARG A\nFROM a\n\n# One\nRUN a\n\nFROM b\n\n# Two\nRUN b\n"


@pytest.fixture
def output(progress):
    return ClassicOutput(BuildRequest({"Dockerfile": DOCKERFILE}, {}), progress)


def feed(output, *lines):
    for line in lines:
        output.read({"stream": f"{line}\n"})


@pytest.mark.parametrize(
    ("line", "begun"),
    [
        ("Step 3/5 : RUN a", ["One"]),
        ("STEP 2/2: RUN a", ["One"]),
        ("[1/2] STEP 2/2: RUN a", ["One"]),
        ("[2/2] STEP 2/2: RUN b", ["Two"]),
        ("Step 9/9 : the output of a step", []),
        ("[3/3] STEP 1/1: the output of a step", []),
        ("STEP 4/9: the output of a step", []),
    ],
)
def test_steps_are_followed_as_docker_and_podman_number_them(output, shown, line, begun):
    feed(output, line)
    assert re.findall(r"start +(\w+)", shown.getvalue()) == begun


def test_finished_build_gives_its_image_and_each_steps_outcome(output, shown):
    feed(output, "Step 3/5 : RUN a", " ---> Using cache", "Step 5/5 : RUN b", " ---> Running in c0ffee")
    feed(output, "Successfully built 0123456789ab")
    assert output.finish() == "0123456789ab"
    assert re.findall(r"(cached|done) +(\w+)", shown.getvalue()) == [("cached", "One"), ("done", "Two")]
    assert output.unfinished_container is None


def test_layers_are_noted_for_prune_but_the_base_is_not(output):
    feed(output, "Step 2/5 : FROM a", " ---> 111111111111", "Step 3/5 : RUN a", " ---> 222222222222")
    assert not was_made("111111111111")
    assert was_made("222222222222")


def test_failed_step_has_its_own_output_and_leaves_its_container(output):
    feed(output, "Step 3/5 : RUN a", "earlier words", "Step 5/5 : RUN b", " ---> Running in c0ffee")
    output.read({"stream": "last "})
    output.read({"stream": "words"})
    with pytest.raises(StepFailed, match="Two") as failure:
        output.read({"error": "The command '/bin/sh -c b' returned a non-zero code: 1"})
    assert failure.value.details == ["last words"]
    assert output.unfinished_container == "c0ffee"


def test_build_that_ends_with_no_image_has_failed(output):
    feed(output, "Step 3/5 : RUN a")
    with pytest.raises(StepFailed, match="One"):
        output.finish()
