"""What builder needs to know of a framework."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from builder.needs.distribution import Distribution
from builder.needs.needs import Needs

Tool = Literal["ptxas", "libdevice", "gcc"]


@dataclass(frozen=True)
class Build:
    version: str
    cuda: str
    index: str | None
    why: str


@dataclass(frozen=True)
class DriverStub:
    """What a framework needs that links its kernels' launchers with -lcuda."""

    package: str
    """The one that links. It has a cuda.h."""
    variables: tuple[str, ...] = ()
    """Those besides LIBRARY_PATH that must name the stub's folder."""


class Framework(ABC):
    title: str
    short_name: str
    """How the names of its images begin."""
    module: str
    """What Python imports."""
    distributions: tuple[str, ...]
    """The projects that have GPU builds. Their wheels state the needs."""
    cpu_distributions: tuple[str, ...] = ()
    other_distributions: tuple[str, ...] = ()
    """Further names under which it may be installed."""
    implied_by: tuple[str, ...] = ()
    """Packages that stand for it in a project that does not name it."""
    family: tuple[str, ...] = ()
    """Packages that are compiled against one build of it."""
    brings: tuple[str, ...] = ()
    """Packages whose versions its own requirements decide, and which may not go with a build that is swapped in."""
    oldest: str
    """The first release that builder makes images of."""
    for_older_code: str
    """The release that code for an earlier one is likeliest to run on."""
    loaders: tuple[str, ...]
    """Globs for the binary that opens NVIDIA's libraries, whose search path the checks imitate."""
    probe: str
    """The script in builder/probes that asks what it would use. Its work is in work_MODULE."""
    work: tuple[str, ...] = (
        "matmul", "convolution", "convolution-backward", "fft", "solver", "jit", "training", "all-reduce",
    )  # fmt: skip
    preloads = True
    """Whether it opens libraries by their full paths, which the loader would not find."""
    preloads_after: str | None = None
    """The call that a program must make for that."""
    tools_remedy: str | None = None
    """How to get ptxas and libdevice, where that is not as for XLA."""
    rehearsal_shows = "registers the GPU of a stand-in driver"
    why_no_rehearsal: str | None = None
    builds_extensions = False
    """Whether it compiles users' CUDA code, with an nvcc that must be of its own CUDA."""
    may_use_tensorrt = False
    tells_linked_tensorrt = False
    takes_later_cuda = False
    """Whether it is meant to run on later minor versions of CUDA than its own."""
    ptx_comes_with_machine_code = False
    """Whether its compute_80 stands for sm_80 as well."""

    @property
    def all_distributions(self) -> tuple[str, ...]:
        return (*self.distributions, *self.other_distributions, *self.cpu_distributions)

    def gpu_distribution(self, version: str, cuda: str | None = None) -> str:
        """The project that has this release's GPU build, for that CUDA if there is a choice."""
        return self.distributions[0]

    def gpu_requirement(self, version: str, cuda: str | None = None) -> str:
        """What to install for the GPU."""
        return f"{self.gpu_distribution(version, cuda)}=={version}"

    def tools(self, version: str) -> Mapping[Tool, tuple[str, ...]]:
        """What it compiles kernels with, and globs for the copies in site-packages that it prefers."""
        return {}

    def driver_stub(self, packages: Mapping[str, str]) -> DriverStub | None:
        """None unless one of these packages, given with their versions, links with -lcuda at run time."""
        return None

    def requires_wheels(self, needs: Needs) -> bool:
        """Whether its libraries are NVIDIA's wheels, which another framework can load too."""
        return needs.own_cuda

    def choose_build(self, version: str, cuda: str | None) -> Build | None:
        """None where PyPI has the only build. `cuda` is what the project names, if anything."""
        return None

    def companion_series(self, version: str) -> Mapping[str, str]:
        """The series of each of its family that goes with this release."""
        return {}

    def cpu_requirement(self, version: str) -> tuple[str, str | None]:
        """With its index, unless that is PyPI."""
        return f"{self.cpu_distributions[0]}=={version}", None

    def always_compiles(self, version: str) -> bool:
        """Whether ordinary work fails without those tools."""
        return False

    def is_other_gpu_build(self, distribution: Distribution) -> bool:
        """Whether this is a GPU build although `needs` cannot read it."""
        return False

    @abstractmethod
    def needs(self, distribution: Distribution) -> Needs | None:
        """None for a CPU-only build."""
