"""images/stacks/*.yaml: one CUDA and cuDNN, pinned for both flavors."""

from functools import cache
from typing import Annotated

from pydantic import Field

from builder.catalog.document import Document
from builder.fields import Flavor, Format, Frozen, Numbers, Sha256, Word
from builder.locations import STACKS
from builder.versions import release

Glob = Annotated[str, Field(pattern=r"^[A-Za-z0-9_*-]+$")]


class AptPackage(Frozen):
    name: Word
    version: Word
    evidence: str

    @property
    def pin(self) -> str:
        return f"{self.name}={self.version}"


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
    def pin(self) -> str:
        return f"{self.name}=={self.version}@sha256:{self.sha256}"


class Base(Frozen):
    image: Word
    evidence: str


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
    base: Base
    glibc: Numbers
    ptxas: Numbers
    packages: tuple[AptPackage, ...]
    compiler: tuple[AptPackage, ...]
    tensorrt: NvidiaTensorRT | None = None


class PortableTensorRT(Frozen):
    version: Numbers
    keep: tuple[Glob, ...]
    packages: tuple[CondaPackage | Wheel, ...]


class Portable(Frozen):
    ptxas: Numbers
    keep: tuple[Glob, ...]
    packages: tuple[CondaPackage | Wheel, ...]
    tensorrt: PortableTensorRT | None = None


class Stack(Frozen):
    format: Format
    cuda: Numbers
    cudnn: Numbers
    cudnn_built_for: Numbers
    driver: Numbers
    reports: dict[Word, Numbers]
    nvidia: Nvidia
    portable: Portable

    @property
    def lowest_driver_cuda(self) -> str:
        # From CUDA 11 on, a driver runs every minor version of the major that it knows.
        major = release(self.cuda)[0]
        return f"{major}.0" if major >= 11 else self.cuda

    def flavor(self, flavor: Flavor) -> Nvidia | Portable:
        return self.nvidia if flavor == "nvidia" else self.portable


@cache
def stacks() -> list[Stack]:
    found = [Document.read(path).parse(Stack) for path in STACKS.glob("*.yaml")]
    return sorted(found, key=lambda stack: (release(stack.cuda), release(stack.cudnn)))
