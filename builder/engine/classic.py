"""Builds with the SDK, which has Docker's classic builder, or Podman's. The result has no tag."""

import re
from collections import deque

from builder.diagnose.reading import without_colours
from builder.engine import container
from builder.engine.api import Api
from builder.engine.archive import archive
from builder.engine.client import PLATFORM
from builder.engine.events import Event, error_in
from builder.engine.steps import LINES_KEPT, BuildRequest, Instruction, step_failure
from builder.host.state import note_made
from builder.support.errors import BuilderError
from builder.support.progress import Progress

# Docker numbers the instructions of the whole file, and Podman those of each stage.
DOCKERS_STEP = r"Step (?P<number>\d+)/\d+ : "
PODMANS_STEP = r"(?:\[(?P<stage>\d+)/\d+\] )?STEP (?P<number>\d+)/\d+: "
RUNNING = r" ---> Running in (?P<container>\w+)"
# Docker's arrow is " --->", and Podman's "-->".
CACHED = r"(?: -)?--> Using cache"
LAYER = r"(?: -)?--> (?P<id>[0-9a-f]{12})"
BUILT = r"Successfully built (?P<id>\w+)"
LINE_END = r"\r\n|\r|\n"


def build(api: Api, request: BuildRequest, progress: Progress) -> str:
    """Build an image, and return its id."""
    output = ClassicOutput(request, progress)
    events = api.build_with_limits(
        request.limits,
        fileobj=archive(request.context),
        custom_context=True,
        buildargs=dict(request.arguments),
        network_mode=request.network,
        nocache=not request.use_cache,
        platform=PLATFORM,
        rm=True,
        forcerm=True,
    )
    try:
        for event in events:
            output.read(event)
        short_id = output.finish()
    finally:
        if output.unfinished_container:
            container.remove(api, output.unfinished_container)
    return str(api.inspect_image(short_id)["Id"])


class ClassicOutput:
    """Shows the steps of one build, which run one after the other, and raises when one fails."""

    def __init__(self, request: BuildRequest, progress: Progress) -> None:
        self._instructions = request.instructions()
        self._stages = request.stages()
        self._progress = progress
        self._partial_line = ""
        self._instruction: Instruction | None = None
        self._output: deque[str] = deque(maxlen=LINES_KEPT)
        # What is shown as one step may be several instructions, which share a title.
        self._title: str | None = None
        self._outcome = "done"
        self._container: str | None = None
        self._image_id: str | None = None

    @property
    def unfinished_container(self) -> str | None:
        """The container of the latest step, unless the build has come to its end."""
        return None if self._image_id else self._container

    def read(self, event: Event) -> None:
        # Only whole lines are passed on, since a secret split over two events could not be hidden.
        text = self._partial_line + without_colours(event.get("stream", ""))
        *lines, self._partial_line = re.split(LINE_END, text)
        for line in lines:
            self._read_line(line)
        if message := error_in(event):
            self._read_line(self._partial_line)
            raise self._failure(message)

    def finish(self) -> str:
        """End the last step, and return the image's short id."""
        if not self._image_id:
            raise self._failure("the engine ended the build with no image")
        self._end_step(self._outcome)
        return self._image_id

    def _read_line(self, line: str) -> None:
        if instruction := self._instruction_begun_by(line):
            self._begin(instruction)
        elif running := re.match(RUNNING, line):
            self._container = running["container"]
        elif re.match(CACHED, line):
            self._outcome = "cached"
        elif layer := re.fullmatch(LAYER, line):
            is_base = self._instruction is not None and self._instruction.begins_stage
            if not is_base:
                note_made(layer["id"])
        elif built := re.match(BUILT, line):
            self._image_id = built["id"]
        elif not line.startswith("Removing intermediate"):
            self._output.append(line)
        self._progress.line(line)

    def _instruction_begun_by(self, line: str) -> Instruction | None:
        # A step's own output may look the same, with numbers that this Dockerfile does not have.
        if step := re.match(DOCKERS_STEP, line):
            return _numbered(self._instructions, int(step["number"]))
        if step := re.match(PODMANS_STEP, line):
            stage = int(step["stage"] or 1)
            if 1 <= stage <= len(self._stages):
                return _numbered(self._stages[stage - 1], int(step["number"]))
        return None

    def _begin(self, instruction: Instruction) -> None:
        self._instruction = instruction
        self._output.clear()
        if instruction.title and instruction.title != self._title:
            self._end_step(self._outcome)
            self._title = instruction.title
            self._outcome = "done"
            self._progress.begin(instruction.title)

    def _end_step(self, outcome: str) -> None:
        if self._title:
            self._progress.end(self._title, outcome)

    def _failure(self, message: str) -> BuilderError:
        self._progress.line(message)
        self._end_step("failed")
        return step_failure(self._title, self._output, message)


def _numbered(instructions: list[Instruction], number: int) -> Instruction | None:
    return instructions[number - 1] if 1 <= number <= len(instructions) else None
