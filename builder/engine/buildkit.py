"""Builds with BuildKit, through buildx. The result has no tag."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import docker
from docker.context.config import get_current_context_name

from builder.diagnose.reading import without_colours
from builder.engine.client import PLATFORM, local_image, lost_connection, refusal
from builder.engine.steps import LINES_KEPT, BuildRequest, step_failure
from builder.host.state import note_made
from builder.support.errors import BuilderError, Unavailable
from builder.support.files import write_tree
from builder.support.process import follow
from builder.support.progress import Progress

NETWORKS = (None, "default", "host", "none")
# Only these are steps to BuildKit. The others change metadata.
NUMBERED = ("FROM", "RUN", "COPY", "ADD", "WORKDIR")


class DoesNotStart(Unavailable):
    """buildx and the engine do not work together. Nothing was built."""


def find_buildx() -> list[str] | None:
    """Docker's plugin, or the same program on PATH, where conda-forge puts it."""
    with suppress(OSError):
        # Podman answers to the same words with another builder.
        if b"docker/buildx" in subprocess.run(["docker", "buildx", "version"], capture_output=True).stdout:
            return ["docker", "buildx"]
    return ["docker-buildx"] if shutil.which("docker-buildx") else None


def build(api: docker.APIClient, buildx: list[str], job: BuildRequest, progress: Progress) -> str:
    """Returns the image's id."""
    steps = _Steps(step_titles(job), progress)
    with tempfile.TemporaryDirectory(prefix="builder-") as folder:
        # BuildKit keeps one copy of a folder by its name, but another of an archive for every build.
        context = Path(folder, "builder-context")
        id_file, metadata_file = Path(folder, "id"), Path(folder, "metadata.json")
        write_tree(job.context, context)
        command = [*buildx, "build", "--progress=plain", f"--platform={PLATFORM}", f"--iidfile={id_file}"]
        command += [f"--metadata-file={metadata_file}", f"--network={job.network or 'default'}"]
        if not job.use_cache:
            command.append("--no-cache")
        # By name only: other users can read a command line.
        command += [f"--build-arg={name}" for name in job.arguments]
        # Left running, buildx would hold a step that hangs, and the next build would wait for that step.
        status = follow([*command, context], steps.read, os.environ | job.arguments | _settings())
        if status != 0:
            raise steps.failure()
        image_id = _id_on_engine(api, id_file, metadata_file)
    note_made(image_id)
    return image_id


def _id_on_engine(api: docker.APIClient, id_file: Path, metadata_file: Path) -> str:
    """The classic store knows an image by its configuration, and containerd's by its manifest.

    Before 0.36, buildx may write the first where the engine knows only the second.
    """
    written = id_file.read_text().strip()
    if local_image(api, written):
        return written
    return str(json.loads(metadata_file.read_text()).get("containerimage.digest", written))


def _settings() -> dict[str, str]:
    # The engine's own BuildKit is named after the context. One chosen by `buildx use` would not see the bases.
    context = "default" if os.environ.get("DOCKER_HOST") else os.environ.get("DOCKER_CONTEXT")
    # With an attestation, an image would get a new id in every build.
    return {"BUILDX_BUILDER": context or get_current_context_name(), "BUILDX_NO_DEFAULT_ATTESTATIONS": "1"}


def step_titles(job: BuildRequest) -> dict[tuple[str, int], str]:
    """By stage and number, as BuildKit names them. A base and the scripts on it take no time, and have none."""
    titles, stages, stage, number, base_title = {}, 0, "", 0, ""
    for instruction, title in job.instructions():
        if instruction.startswith("FROM"):
            stage = instruction.partition(" AS ")[2] or f"stage-{stages}"
            stages, number, base_title = stages + 1, 0, title
        if instruction.startswith(NUMBERED):
            number += 1
            titles[stage, number] = "" if title == base_title else title
    return titles


@dataclass
class _Step:
    title: str
    output: deque[str] = field(default_factory=lambda: deque(maxlen=LINES_KEPT))
    error: str | None = None


@dataclass
class _Steps:
    """Follows buildx's plain output, in which steps take turns, each line under its step's number."""

    titles: dict[tuple[str, int], str]
    progress: Progress
    steps: dict[str, _Step] = field(default_factory=dict)
    last_words: str = "buildx ended with no message"

    def read(self, line: str) -> None:
        line = without_colours(line)
        if not (numbered := re.match(r"#([1-9]\d*) (.*)", line)):
            self.progress.line(line)
            if re.match("error|unknown flag", line, re.IGNORECASE):
                self.last_words = line
            return
        number, text = numbered.groups()
        step = self.steps.get(number)
        if not step:
            step = self.steps[number] = _Step(self._title(text))
            if step.title:
                self.progress.begin(step.title)
        elif printed := re.match(r"\d+\.\d+ (.*)", text):
            step.output.append(text := printed[1])
        elif ended := re.fullmatch(r"(DONE|CACHED)(?: ([\d.]+)s)?", text):
            # A step is shown late while another has the turn, so its time is BuildKit's.
            self.progress.end(step.title, ended[1].lower(), float(ended[2] or 0))
        elif text.startswith("ERROR: ") and "context canceled" not in text:
            step.error = text.removeprefix("ERROR: ")
            self.progress.end(step.title, "failed")
        self.progress.line(text, step.title)

    def failure(self) -> BuilderError:
        if not self.steps:
            return DoesNotStart("buildx cannot build on this engine", "Use `--backend sdk`.", details=[self.last_words])
        if re.search(r"code = Unavailable|\bEOF$", self.last_words):
            return lost_connection()
        for step in self.steps.values():
            if step.error:
                return step_failure(step.title or "the base", step.output, step.error)
        return refusal(self.last_words)

    def _title(self, name: str) -> str:
        if place := re.match(r"\[(?:linux/\w+ )?(\S+) +(\d+)/\d+\]", name):
            return self.titles.get((place[1], int(place[2])), "")
        return "Store the layers" if name.startswith("exporting to") else ""
