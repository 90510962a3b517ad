"""What Docker's two builders share: the job, the titles of its steps, and the error for one that fails."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from builder.diagnose.explain import explain_failure
from builder.support.errors import BuilderError, StepFailed

LINES_KEPT = 400


@dataclass(frozen=True)
class BuildRequest:
    context: Mapping[str, str | Path]
    arguments: Mapping[str, str]
    network: str | None = None
    use_cache: bool = True
    limits: tuple[str, ...] = ()
    """Of its steps, each as NAME=SOFT:HARD. Only Podman takes them."""

    def instructions(self) -> Iterator[tuple[str, str]]:
        """Each with its title, which is the first comment of its paragraph."""
        for paragraph in str(self.context["Dockerfile"]).replace("\\\n", "").split("\n\n"):
            lines = paragraph.strip().splitlines()
            title = lines[0][2:] if lines and lines[0].startswith("# ") else ""
            yield from ((line, title) for line in lines if not line.startswith("#"))


def step_failure(title: str, output: Iterable[str], message: str) -> BuilderError:
    # Podman quotes the whole of a command that does not start.
    lines = [re.sub(r"container for \[/bin/sh .*\]: ", "container: ", line) for line in output if line.strip()]
    # The engine's message for a failed command only quotes it, pins and all.
    lines += [] if re.search(r"returned a non-zero code|exit (code:|status) \d+$", message) else [message]
    return explain_failure(lines) or StepFailed(f"this build step failed: {title}", details=lines[-12:])
