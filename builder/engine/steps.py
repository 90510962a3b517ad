"""What the builders share: the request, the titles of its steps, and the error for a step that fails."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from builder.diagnose.explain import explain_failure
from builder.host.cache_address import CacheAddress
from builder.support.errors import BuilderError, StepFailed, Unavailable

LINES_KEPT = 400
LINES_SHOWN = 12
# Podman quotes the whole of a command that does not start.
QUOTED_COMMAND = r"container for \[/bin/sh .*\]: "
# The engine's message for a failed command only quotes it, pins and all.
COMMAND_FAILED = r"returned a non-zero code|exit (code:|status) \d+$"
# As compile_package.py prints it.
FIRST_ERROR = r"(?P<name>[\w.-]+) does not compile: (?P<text>.*)"


@dataclass(frozen=True)
class Instruction:
    text: str
    title: str | None
    """The first comment of its paragraph."""

    @property
    def begins_stage(self) -> bool:
        return self.text.startswith("FROM")


@dataclass(frozen=True)
class BuildRequest:
    context: Mapping[str, str | Path]
    arguments: Mapping[str, str]
    network: str | None = None
    use_cache: bool = True
    limits: tuple[str, ...] = ()
    """The ulimits of its steps, each as NAME=SOFT:HARD. Only Podman takes them."""
    cache_from: Sequence[CacheAddress] = ()
    cache_to: Sequence[CacheAddress] = ()
    """Only BuildKit takes these two."""

    def instructions(self) -> list[Instruction]:
        """Return the Dockerfile's instructions, each on one line."""
        dockerfile = str(self.context["Dockerfile"]).replace("\\\n", "")
        instructions = []
        for paragraph in dockerfile.split("\n\n"):
            lines = paragraph.strip().splitlines()
            title = None
            if lines and lines[0].startswith("# "):
                title = lines[0].removeprefix("# ")
            instructions += [Instruction(line, title) for line in lines if not line.startswith("#")]
        return instructions

    def stages(self) -> list[list[Instruction]]:
        """Return the instructions of each stage, from its FROM on. The ARGs before the first belong to none."""
        stages = []
        for instruction in self.instructions():
            if instruction.begins_stage:
                stages.append([instruction])
            elif stages:
                stages[-1].append(instruction)
        return stages


def step_failure(title: str | None, output: Iterable[str], message: str) -> BuilderError:
    """Return the error for a step that printed this output, and that the engine ended with this message."""
    lines = [re.sub(QUOTED_COMMAND, "container: ", line) for line in output if line.strip()]
    if not re.search(COMMAND_FAILED, message):
        lines.append(message)
    known_cause = explain_failure(lines)
    first_error = [found for line in lines if (found := re.match(FIRST_ERROR, line))]
    if first_error and not isinstance(known_cause, Unavailable):
        return _compile_failure(first_error[0]["name"], [found["text"] for found in first_error])
    if known_cause:
        return known_cause
    return StepFailed(
        f"this build step failed: {title or 'the base'}",
        "Correct what the step's output names, and build again.",
        details=lines[-LINES_SHOWN:],
    )


def _compile_failure(name: str, error: list[str]) -> BuilderError:
    """Only the first error is explained, since a build's warnings look like many a cause."""
    text = "\n".join(error)
    if re.search(r"\bKilled\b", text):
        fix = f"It ran out of memory. Give the engine more, or write `compile: {{{name}: {{env: {{MAX_JOBS: 1}}}}}}`."
    elif re.search(r"No module named|No such file or directory|cannot find -l|Could NOT find", text):
        fix = f"Give its build what it lacks, as in `compile: {{{name}: {{pip: [cython], apt: [libeigen3-dev]}}}}`."
    elif (cause := explain_failure(error)) and cause.code in ("hash-mismatch", "wheel-not-found"):
        return cause
    else:
        fix = (
            "Correct the source, or take a release that suits this framework. If it needs a later GPU, set `gpus`.\n"
            f"To do without its compiled code, write `compile: {{{name}: {{skip: true}}}}`."
        )
    return StepFailed(f"{name} does not compile", fix, details=error)
