"""What builder.probes.binary tells of a GPU package's library."""

import posixpath
import re

from builder.probes.binary import is_nvidias
from builder.probes.nvidia_libraries import DRIVER, product_of, stem_of
from builder.support.fields import Frozen

# From CUDA 11 on, these are numbered by CUDA's major. cuFFT, cuRAND and cuSOLVER are not.
NUMBERED_LIKE_CUDA = ("cudart", "cublas", "cublasLt", "nvrtc", "nvJitLink", "cusparse")


class Kernels(Frozen):
    """The fat binaries that are compiled for one list of targets, such as sm_80 and compute_80."""

    targets: tuple[str, ...]
    count: int


class PackageBinary(Frozen):
    path: str
    soname: str
    needed: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """NVIDIA's libraries that it names without linking them. It may open them, or not."""
    imports_cuda: bool = False
    frameworks: tuple[str, ...] = ()
    """The keys of those that it links."""
    kernels: tuple[Kernels, ...] = ()
    ptx: str | None = None
    """The latest version of PTX in it."""
    cuda: str | None = None
    """That which compiled its kernels, as far as they tell."""
    module: str | None = None
    """The Python package that it lies in."""
    damage: str | None = None
    """The rest of a sentence that begins with its name."""

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def is_nvidias(self) -> bool:
        """Whether it is a copy of one of NVIDIA's libraries, which a wheel has bundled."""
        return is_nvidias(self.name)

    @property
    def linked(self) -> list[str]:
        """NVIDIA's libraries that it links, less the driver's."""
        return [name for name in self.needed if product_of(name) not in (None, DRIVER)]


def major_of(library: str) -> str | None:
    """Return 12 for libcublas.so.12, and for a wheel's libcudart-5a077122.so.12.0.107."""
    found = re.search(r"\.so\.(\d{1,4})\b", library)
    return found[1] if found else None


def cuda_major_of(library: str) -> str | None:
    """Return the major of the CUDA that a library belongs to, if its name tells."""
    return major_of(library) if stem_of(library) in NUMBERED_LIKE_CUDA else None
