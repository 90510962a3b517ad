"""Builds with the SDK, which has Docker's classic builder, or Podman's. The result has no tag."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import docker

from builder.diagnose.reading import without_colours
from builder.engine.archive import archive
from builder.engine.client import PLATFORM
from builder.engine.container import remove
from builder.engine.pull import error_in
from builder.engine.steps import LINES_KEPT, BuildRequest, step_failure
from builder.host.state import note_made
from builder.support.progress import Progress


class _Failed(Exception):
    pass


def build(api: docker.APIClient, job: BuildRequest, progress: Progress) -> str:
    """Returns the image's id."""
    steps = list(job.instructions())
    output: deque[str] = deque(maxlen=LINES_KEPT)
    instruction, title, outcome = "", "", "done"
    container = image_id = None
    try:
        for line in _lines(_events(api, job)):
            if step := step_begun_by(line, steps):
                output.clear()
                instruction, own_title = step
                if own_title and own_title != title:
                    progress.end(title, outcome)
                    title, outcome = own_title, "done"
                    progress.begin(title)
            elif running := re.match(r" ---> Running in (\w+)", line):
                container = running[1]
            elif re.match(r"( -)?--> Using cache", line):
                outcome = "cached"
            elif layer := re.fullmatch(r"(?: -)?--> ([0-9a-f]{12})", line):
                if not instruction.startswith("FROM"):
                    note_made(layer[1])
            elif built := re.match(r"Successfully built (\w+)", line):
                image_id = built[1]
            elif not line.startswith("Removing intermediate"):
                output.append(line)
            progress.line(line)
        if not image_id:
            raise _Failed("the engine ended the build with no image")
    except _Failed as failure:
        progress.line(str(failure))
        progress.end(title, "failed")
        raise step_failure(title, output, str(failure)) from None
    finally:
        if container and not image_id:
            remove(api, container)
    progress.end(title, outcome)
    return str(api.inspect_image(image_id)["Id"])


def step_begun_by(line: str, steps: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
    """Docker numbers the instructions of the whole file, and Podman those of each stage."""
    if dockers := re.match(r"Step (\d+)/\d+ : ", line):
        index = int(dockers[1]) - 1
    elif podmans := re.match(r"(?:\[(\d+)/\d+\] )?STEP (\d+)/\d+: ", line):
        stage_starts = [index for index, (instruction, _) in enumerate(steps) if instruction.startswith("FROM")]
        stage, number = int(podmans[1] or 1), int(podmans[2])
        if stage > len(stage_starts):
            return None
        index = stage_starts[stage - 1] + number - 1
    else:
        return None
    # A step's own output may look the same.
    return steps[index] if 0 <= index < len(steps) else None


def _events(api: Any, job: BuildRequest) -> Iterable[dict[str, Any]]:
    # The bases are present, so no login is needed. Left alone, the SDK would run every
    # credential helper, and one broken helper would stop the build.
    api._set_auth_headers = lambda headers: None
    # The SDK has no argument for them, but adds these to its request.
    api.params = {"ulimits": json.dumps(job.limits)} if job.limits else {}
    try:
        events: Iterable[dict[str, Any]] = api.build(
            fileobj=archive(job.context),
            custom_context=True,
            buildargs=dict(job.arguments),
            network_mode=job.network,
            nocache=not job.use_cache,
            platform=PLATFORM,
            rm=True,
            forcerm=True,
            decode=True,
        )
    finally:
        api.params = {}
    return events


def _lines(events: Iterable[dict[str, Any]]) -> Iterator[str]:
    """Whole lines, since a secret split over two events could not be hidden."""
    pending = ""
    for event in events:
        *lines, pending = re.split(r"\r\n|\r|\n", pending + without_colours(event.get("stream", "")))
        yield from lines
        if message := error_in(event):
            yield pending
            raise _Failed(message)
