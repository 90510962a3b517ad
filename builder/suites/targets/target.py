"""What the checks need from an image or an environment: a site that has the probes and can run commands."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import pynvml

from builder.engine.client import LocalImage
from builder.gpus.selection import Selection
from builder.support.locations import PROBES
from builder.support.process import Output

# The name under which a site's Python imports builder/probes.
PROBES_PACKAGE = "builder_probes"


class NoGpu(Exception):
    """There is no GPU to run on. The message says why."""


class Runner(Protocol):
    def run(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> Output: ...


@dataclass(frozen=True)
class ProbeSite:
    runner: Runner
    folder: str
    """It holds the probes, and a `tmp` that any user can write to."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """What to set on top of the image's or this machine's."""

    @property
    def scratch(self) -> str:
        return f"{self.folder}/tmp"

    def script(self, name: str) -> str:
        """Return the path at this site of one of the shell scripts in builder/probes."""
        return f"{self.folder}/{PROBES_PACKAGE}/{name}"


class CheckTarget(ABC):
    """The image or the environment that is checked."""

    image: LocalImage | None = None
    python: str | None = None
    """The one that the user named."""
    slowness = 1
    """The factor by which time limits are stretched."""

    @abstractmethod
    def open(self) -> AbstractContextManager[ProbeSite]:
        """Open a site for the checks that need no GPU."""

    @abstractmethod
    def open_with_gpus(self, selection: Selection, keeps_jit: bool = True) -> AbstractContextManager[ProbeSite]:
        """Open a site that has these GPUs, or raise NoGpu. `keeps_jit` gives the driver a cache that lasts."""


def probe_files() -> dict[str, str]:
    """Return the text of each file that a site needs, by its path in the site's folder."""
    paths = [path for path in PROBES.iterdir() if path.is_file()]
    paths.append(Path(pynvml.__file__))
    return {f"{PROBES_PACKAGE}/{path.name}": path.read_text(encoding="utf-8") for path in paths}
