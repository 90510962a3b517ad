"""images/stacks/*.yaml: one CUDA and cuDNN, pinned for both flavors."""

from functools import cache
from typing import Annotated

from pydantic import Field

from builder.catalog.choices import Flavor
from builder.support.document import Document
from builder.support.fields import Format, Frozen, Numbers, Sha256, Word
from builder.support.locations import BASES, STACKS
from builder.support.versions import release

DEBIAN_IMAGE = "debian:12-slim"
"""The base of the portable flavor, and of every stage that fetches Python."""

Glob = Annotated[str, Field(pattern=r"^[A-Za-z0-9_*-]+$")]


class AptPackage(Frozen):
    name: Word
    version: Word | None = None
    """None where no version is attested, and the name holds the CUDA series."""
    evidence: str

    @property
    def pin(self) -> str:
        return f"{self.name}={self.version}" if self.version else self.name


class CondaPackage(Frozen):
    file: Word
    sha256: Sha256

    @property
    def pin(self) -> str:
        return f"{self.file}@sha256:{self.sha256}"


class Wheel(Frozen):
    name: Word
    version: Word
    sha256: Sha256

    @property
    def exact(self) -> str:
        return f"{self.name}=={self.version}"

    @property
    def pin(self) -> str:
        return f"{self.exact}@sha256:{self.sha256}"


class BaseImage(Frozen):
    image: Word
    evidence: str

    @property
    def has_cuda(self) -> bool:
        return self.image.startswith("nvidia/cuda:")


class Repository(Frozen):
    url: Word
    key: Word
    fingerprint: Word


class NvidiaTensorRT(Frozen):
    version: Numbers
    note: str = ""
    repository: Repository | None = None
    library_directory: Annotated[str, Field(pattern=r"^/[\w./-]+$")] | None = None
    packages: tuple[AptPackage, ...]


class Nvidia(Frozen):
    base: BaseImage
    glibc: Numbers
    ptxas: Numbers | None = None
    system: tuple[Word, ...] = ()
    """The distribution's own packages, which are not pinned."""
    repositories: tuple[Repository, ...] = ()
    """Those that the base does not know."""
    packages: tuple[AptPackage, ...] = ()
    compiler: tuple[AptPackage, ...] = ()
    tensorrt: NvidiaTensorRT | None = None
    other_tensorrts: tuple[NvidiaTensorRT, ...] = ()
    """For frameworks that the first does not serve. A lock holds only the one chosen."""

    @property
    def all_packages(self) -> tuple[AptPackage, ...]:
        tensorrt = self.tensorrt.packages if self.tensorrt else ()
        return (*self.packages, *self.compiler, *tensorrt)


class PortableTensorRT(Frozen):
    version: Numbers
    keep: tuple[Glob, ...]
    packages: tuple[CondaPackage | Wheel, ...]


class Portable(Frozen):
    ptxas: Numbers | None = None
    system: tuple[Word, ...] = ()
    keep: tuple[Glob, ...] = ()
    packages: tuple[CondaPackage | Wheel, ...] = ()
    tensorrt: PortableTensorRT | None = None

    @property
    def all_packages(self) -> tuple[CondaPackage | Wheel, ...]:
        tensorrt = self.tensorrt.packages if self.tensorrt else ()
        return (*self.packages, *tensorrt)


class Stack(Frozen):
    format: Format
    cuda: Numbers
    cudnn: Numbers | None
    """None for an image with no framework, whose packages load none."""
    cudnn_built_for: Numbers | None = None
    driver: Numbers
    reports: dict[Word, Numbers]
    """The version that each library gives for itself once it is loaded."""
    nvidia: Nvidia
    portable: Portable
    in_wheels: bool = False
    """Whether the libraries are among the locked wheels, so that neither flavor adds any."""

    @property
    def lowest_driver_cuda(self) -> str:
        # From CUDA 11 on, a driver runs every minor version of the major that it knows.
        major = release(self.cuda)[0]
        return f"{major}.0" if major >= 11 else self.cuda

    def flavor(self, flavor: Flavor) -> Nvidia | Portable:
        return self.nvidia if flavor == "nvidia" else self.portable


class _Bases(Frozen):
    format: Format
    bases: dict[Numbers, Nvidia]


@cache
def bases() -> dict[str, Nvidia]:
    """Return the nvidia flavor's bases by CUDA series, for wheels that bring their own libraries."""
    return Document.read(BASES).parse(_Bases).bases


@cache
def stacks() -> list[Stack]:
    """Return every stack, from the oldest CUDA and cuDNN to the newest."""
    found = [Document.read(path).parse(Stack) for path in STACKS.glob("*.yaml")]
    return sorted(found, key=lambda stack: (release(stack.cuda), release(stack.cudnn or "0")))
