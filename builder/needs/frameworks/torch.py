"""PyTorch names its CUDA in version.py, and brings the libraries: in its wheel, or as requirements."""

import re
from collections.abc import Mapping, Sequence

from packaging.requirements import Requirement
from packaging.version import Version

from builder.needs import nvidia_wheels
from builder.needs.distribution import Distribution
from builder.needs.frameworks.framework import Build, DriverStub, Framework, Tool
from builder.needs.frameworks.torch_builds import (
    choose_torch_build,
    cudas_by_series,
    index_of,
    known_builds,
    versions_not_on_pypi,
)
from builder.needs.libraries import cuda_libraries_among
from builder.needs.needs import Needs
from builder.support.versions import agree, release, series

LIBTORCH_CUDA = "torch/lib/libtorch_cuda.so"
BUNDLED = re.compile(r"torch/lib/(lib(?:cudart|cublas|cublasLt|cudnn|nvrtc|cusparseLt)(?:-[0-9a-f]{8})?\.so\.[\d.]+)")
# As in `cuda: Optional[str] = '12.1'`.
STATED_CUDA = re.compile(r"^cuda\b[^=\n]*= *['\"](\d+\.\d+)", re.MULTILINE)
# Of nvcc's flags, as in `arch=compute_86,code=sm_86`.
GPU_CODE = re.compile(r"code=((?:sm|compute)_\d+[a-z]?)")


class Torch(Framework):
    title = "PyTorch"
    short_name = "torch"
    module = "torch"
    distributions = ("torch",)
    implied_by = ("torchvision", "torchaudio", "pytorch-lightning", "lightning", "timm", "accelerate", "fastai")
    family = ("torchvision", "torchaudio")
    brings = ("triton", "pytorch-triton", "cuda-toolkit", "cuda-bindings")
    parts = ("libtorch", "pytorch", "pytorch-gpu")
    offers = r"lib(torch(_cpu|_cuda|_python)?|c10(_cuda)?)\.so|_ZNK?(3c10|2at|5torch)\d|aoti_torch_"
    oldest = "1.4"
    for_older_code = "1.4"
    loaders = (LIBTORCH_CUDA, "torch/lib/libtorch.so")
    probe = "run_torch"
    builds_extensions = True
    tools_remedy = "Install the triton that this PyTorch requires."
    why_no_rehearsal = "PyTorch leaves finding a GPU to CUDA's runtime, which accepts no simulated driver"

    def tools(self, version: str) -> Mapping[Tool, tuple[str, ...]]:
        if release(version) < (2,):
            return {}
        # What torch.compile uses, through Triton.
        return {
            "ptxas": ("triton/*/*/bin/ptxas",),
            "libdevice": ("triton/*/*/lib/libdevice.10.bc", "triton/language/libdevice.10.bc"),
            "gcc": (),
        }

    def driver_stub(self, packages: Mapping[str, str]) -> DriverStub | None:
        if "triton" not in packages:
            return None
        triton = release(packages["triton"])
        # From 3.6 on, Triton names libcuda.so.1 itself: https://github.com/triton-lang/triton/pull/8668
        if triton >= (3, 6):
            return None
        # 2.1 to 2.3 first insist on a libcuda.so beside the driver. From 2.2 on, a variable stands in for that search.
        if (2, 2) <= triton < (3,):
            return DriverStub("triton", variables=("TRITON_LIBCUDA_PATH",))
        return DriverStub("triton")

    def requires_wheels(self, needs: Needs) -> bool:
        # PyPI's builds from 2.0 on. Others bundle their libraries.
        return any(name.startswith("libcusolver") for name in needs.libraries)

    def versions_elsewhere(self) -> list[str]:
        return versions_not_on_pypi()

    def choose_build(self, version: str, cuda: str | None, lines: Sequence[Requirement] = ()) -> Build | None:
        return choose_torch_build(version, cuda)

    def is_built_for(self, version: str, cuda: str) -> bool:
        known = known_builds(version)
        cudas = [known.pypi, *(known.others or [])] if known else [cuda]
        return any(each and agree(cuda, each) for each in cudas)

    def cudas_by_series(self) -> Mapping[str, Sequence[str]]:
        return cudas_by_series()

    def companion_series(self, version: str) -> Mapping[str, str]:
        torch = Version(version)
        if torch.major == 1:
            return {"torchvision": f"0.{torch.minor + 1}", "torchaudio": f"0.{torch.minor}"}
        companions = {"torchvision": f"0.{torch.minor + 15}"}
        # torchaudio stopped following PyTorch's releases after 2.11.
        if (torch.major, torch.minor) <= (2, 11):
            companions["torchaudio"] = f"{torch.major}.{torch.minor}"
        return companions

    def cpu_requirement(self, version: str) -> tuple[str, str | None]:
        public, _, _ = version.partition("+")
        return f"torch=={public}+cpu", index_of(public, "cpu")

    def needs(self, distribution: Distribution) -> Needs | None:
        stated = STATED_CUDA.search(distribution.text("torch/version.py"))
        if not stated:
            return None
        cuda = stated[1]
        required = nvidia_wheels.components(distribution.requirements)
        libraries = _bundled_libraries(distribution)
        if not required and not libraries:
            # A build by conda or from source has neither, and is linked against the system's.
            libraries = cuda_libraries_among(distribution.binary(LIBTORCH_CUDA)["needed"])
        cudnn = _cudnn(distribution, cuda, libraries)
        gpu_code = GPU_CODE.findall(distribution.text("torch/include/ATen/cuda/CUDAConfig.h"))
        return Needs(
            cuda=cuda,
            cudnn=cudnn,
            libraries=(*nvidia_wheels.sonames(required, cuda, cudnn), *libraries),
            compute_capabilities=tuple(dict.fromkeys(gpu_code)),
            own_cuda=True,
            # torchvision names its PyTorch from 0.5 on. Triton and extensions import setuptools.
            companions=("torchvision>=0.5", "setuptools"),
        )


def _bundled_libraries(distribution: Distribution) -> list[str]:
    matches = [BUNDLED.fullmatch(path) for path in distribution.files]
    return sorted(match[1] for match in matches if match)


def _cudnn(distribution: Distribution, cuda: str, libraries: list[str]) -> str:
    """Return its cuDNN, from the most exact of the places that may tell it."""
    required = nvidia_wheels.lowest(distribution.requirements, "cudnn")
    if required:
        return series(required)
    stated = re.search(r'"CUDNN_VERSION", "(\d+\.\d+)', distribution.text("torch/include/caffe2/core/macros.h"))
    if stated:
        return stated[1]
    for name in libraries:
        if name.startswith("libcudnn"):
            _, _, major = name.rpartition(".so.")
            return major
    # Older wheels link it statically and do not say which. The suites ask the wheel.
    return "7" if release(cuda) < (11,) else "8"
