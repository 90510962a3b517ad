"""What the checks need from an image or an environment: a site that has the probes and can run commands."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

import pynvml

from builder.engine.client import LocalImage
from builder.gpus.selection import Selection
from builder.suites.targets.start import Start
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
    start: Start | None = None
    """How the image starts. The runner's commands get the same user and variables."""
    root: Runner | None = None
    """Runs commands as root, where the image's user is another."""

    @property
    def as_root(self) -> "ProbeSite | None":
        """The same site for root, or None if that is its user already or cannot be had."""
        return replace(self, runner=self.root, root=None) if self.root else None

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
    variables: Mapping[str, str]
    """Those that the user gave for this run."""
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
