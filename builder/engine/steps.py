"""What the builders share: the request, the titles of its steps, and the error for a step that fails."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from builder.diagnose.explain import explain_failure
from builder.support.errors import BuilderError, StepFailed

LINES_KEPT = 400
LINES_SHOWN = 12
# Podman quotes the whole of a command that does not start.
QUOTED_COMMAND = r"container for \[/bin/sh .*\]: "
# The engine's message for a failed command only quotes it, pins and all.
COMMAND_FAILED = r"returned a non-zero code|exit (code:|status) \d+$"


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
    if known_cause := explain_failure(lines):
        return known_cause
    return StepFailed(
        f"this build step failed: {title or 'the base'}",
        "Correct what the step's output names, and build again.",
        details=lines[-LINES_SHOWN:],
    )
