"""What builder needs to know of a framework."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Protocol

from builder.frameworks.needs import Needs


@dataclass(frozen=True)
class Distribution:
    """The files of a release, whether in a wheel on an index or installed in an image."""

    name: str
    version: str
    files: Sequence[str]
    read: Callable[[str], bytes]

    def find(self, pattern: str) -> str | None:
        return min((path for path in self.files if fnmatchcase(path, pattern)), default=None)

    def text(self, pattern: str) -> str:
        path = self.find(pattern)
        return self.read(path).decode(errors="replace") if path else ""


class Framework(Protocol):
    title: str
    module: str
    """What Python imports."""
    distributions: tuple[str, ...]
    """The names under which it may be installed, GPU builds first."""
    loader: str
    """A glob for the binary that opens NVIDIA's libraries, whose search path the checks imitate."""
    probe: str
    """The script in builder/probes that runs it."""

    def gpu_distribution(self, version: str) -> str:
        """The name of this release's GPU build."""

    def needs(self, distribution: Distribution) -> Needs | None:
        """None for a CPU-only build."""
