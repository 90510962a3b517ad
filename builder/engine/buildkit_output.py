"""Follows buildx's plain output, in which steps take turns, each line under its step's number."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from builder.diagnose.reading import without_colours
from builder.engine.failures import lost_connection, refusal
from builder.engine.steps import LINES_KEPT, BuildRequest, step_failure
from builder.support.errors import BuilderError, Unavailable
from builder.support.progress import Progress

# Only these are steps to BuildKit. The others change metadata.
COUNTED_INSTRUCTIONS = ("FROM", "RUN", "COPY", "ADD", "WORKDIR")

LINE_OF_A_STEP = r"#(?P<number>[1-9]\d*) (?P<text>.*)"
# As in "[linux/amd64 python 2/3] RUN ...".
STEP_HEADING = r"\[(?:linux/\w+ )?(?P<stage>\S+) +(?P<number>\d+)/\d+\]"
# What a step prints comes after the seconds since it began.
PRINTED = r"\d+\.\d+ (?P<text>.*)"
ENDED = r"(?P<outcome>DONE|CACHED)(?: (?P<seconds>[\d.]+)s)?"
IMPORTING_CACHE = r"importing cache manifest from (?P<reference>\S+)"
OWN_ERROR = "error|unknown flag"
ENGINE_GONE = r"code = Unavailable|\bEOF$"


class DoesNotStart(Unavailable):
    """buildx and the engine do not work together. Nothing was built."""


class Position(NamedTuple):
    """An instruction's place in the Dockerfile, as BuildKit names it."""

    stage: str
    number: int


@dataclass
class _Step:
    title: str | None
    """None for one that is not shown."""
    output: deque[str] = field(default_factory=lambda: deque(maxlen=LINES_KEPT))
    error: str | None = None
    cache: str | None = None
    """The cache that it reads. The build goes on if that fails."""


class BuildxOutput:
    """Shows the steps of one build, and remembers enough to explain a failure."""

    def __init__(self, request: BuildRequest, progress: Progress) -> None:
        self._titles = step_titles(request)
        self._progress = progress
        self._steps: dict[str, _Step] = {}
        self._last_error = "buildx ended with no message"

    def read(self, line: str) -> None:
        line = without_colours(line)
        numbered = re.match(LINE_OF_A_STEP, line)
        if not numbered:
            self._progress.line(line)
            if re.match(OWN_ERROR, line, re.IGNORECASE):
                self._last_error = line
        elif numbered["number"] in self._steps:
            self._continue(self._steps[numbered["number"]], numbered["text"])
        else:
            self._steps[numbered["number"]] = self._begin(numbered["text"])

    def failure(self) -> BuilderError:
        """Return the error for a buildx that has failed after this output."""
        if not self._steps:
            summary = "buildx cannot build on this engine"
            return DoesNotStart(summary, "Use `--backend sdk`.", details=[self._last_error])
        if re.search(ENGINE_GONE, self._last_error):
            return lost_connection()
        for step in self._steps.values():
            if step.error:
                return step_failure(step.title, step.output, step.error)
        return refusal(self._last_error)

    def _begin(self, heading: str) -> _Step:
        title = self._title_of(heading)
        if title:
            self._progress.begin(title)
        self._progress.line(heading, title)
        importing = re.match(IMPORTING_CACHE, heading)
        return _Step(title, cache=importing["reference"] if importing else None)

    def _continue(self, step: _Step, text: str) -> None:
        if printed := re.match(PRINTED, text):
            text = printed["text"]
            step.output.append(text)
        elif ended := re.fullmatch(ENDED, text):
            # A step is shown late while another has the turn, so its time is BuildKit's.
            self._end(step, ended["outcome"].lower(), float(ended["seconds"] or 0))
        elif text.startswith("ERROR: ") and step.cache:
            self._progress.note(_about_unread_cache(step.cache, text.removeprefix("ERROR: ")))
        elif text.startswith("ERROR: ") and "context canceled" not in text:
            step.error = text.removeprefix("ERROR: ")
            self._end(step, "failed")
        self._progress.line(text, step.title)

    def _end(self, step: _Step, outcome: str, seconds: float | None = None) -> None:
        if step.title:
            self._progress.end(step.title, outcome, seconds)

    def _title_of(self, heading: str) -> str | None:
        if found := re.match(STEP_HEADING, heading):
            return self._titles.get(Position(found["stage"], int(found["number"])))
        return "Store the layers" if heading.startswith("exporting to") else None


def _about_unread_cache(reference: str, error: str) -> str:
    if error.endswith("not found"):
        return f"There is no cache at {reference} yet."
    return f"Building without the cache at {reference}, which cannot be read: {error}"


def step_titles(request: BuildRequest) -> dict[Position, str]:
    """Return the titles of the steps to show. A base and the scripts on it take no time, and are left out."""
    titles = {}
    names = []
    for index, stage in enumerate(request.stages()):
        base = stage[0]
        _, _, alias = base.text.partition(" AS ")
        name = alias or f"stage-{index}"
        counted = [instruction for instruction in stage if instruction.text.startswith(COUNTED_INSTRUCTIONS)]
        # Going on from an earlier stage is no step.
        if base.text.split()[1] in names:
            counted.remove(base)
        names.append(name)
        for number, instruction in enumerate(counted, start=1):
            if instruction.title and instruction.title != base.title:
                titles[Position(name, number)] = instruction.title
    return titles
