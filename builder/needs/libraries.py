"""Everything that will be loaded for a framework, and by whom."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from packaging.version import Version

from builder.needs.needs import Needs
from builder.needs.nvidia_wheels import sonames
from builder.probes.nvidia_libraries import CUDA, CUDNN, product_of
from builder.support.versions import release

# A framework needs these of NVIDIA's products, where it is linked against them. The driver is the host's.
LINKED_PRODUCTS = (CUDA, CUDNN, "NCCL", "cuFile", "cuSPARSELt", "cuDSS", "cuTENSOR")
# The front library opens these at the first convolution. Its own strings name them.
CUDNN_PARTS = {
    8: ("ops_infer", "ops_train", "cnn_infer", "cnn_train", "adv_infer", "adv_train"),
    9: ("graph", "ops", "cnn", "adv", "heuristic", "engines_precompiled", "engines_runtime_compiled"),
}
# cuDNN 8 asks for NVRTC by this name, which NVIDIA's runtime images lack.
UNVERSIONED_NVRTC = "libnvrtc.so"
BUILDER_RESOURCE = "libnvinfer_builder_resource"
FIRST_TENSORRT_WITH_BUILDER_RESOURCE = (8, 2)


@dataclass(frozen=True)
class Library:
    name: str
    opened_by: "Library | None" = None
    """None where the framework itself opens it."""
    essential: bool = True
    """False where the framework still uses the GPU without it."""

    def __str__(self) -> str:
        return self.name

    @property
    def plain_name(self) -> str:
        """The name without the hash that a wheel adds to a library that it bundles."""
        return re.sub(r"-[0-9a-f]{8}\.", ".", self.name)

    @property
    def stem(self) -> str:
        """The plain name without its version, such as libcudnn."""
        return self.plain_name.partition(".")[0]

    @property
    def is_soname(self) -> bool:
        """Whether it is named like libcudnn.so.8 or libcudart.so.11.0. Only these are in the loader's cache."""
        return self.name.count(".") in (2, 3)


def cuda_libraries(needs: Needs) -> list[Library]:
    """Return the libraries of CUDA and cuDNN that a framework loads, and those that they load in turn."""
    found = [Library(name) for name in needs.libraries]
    cudnn = cudnn_of(needs)
    if cudnn:
        major = Version(needs.cudnn).major
        found += [Library(f"libcudnn_{part}.so.{major}", opened_by=cudnn) for part in CUDNN_PARTS.get(major, ())]
    nvrtc = nvrtc_of(needs)
    if nvrtc:
        found.append(nvrtc)
    found += [Library(name, essential=False) for name in needs.late_libraries]
    return found


def cuda_libraries_among(linked: Iterable[str]) -> list[str]:
    """Return those of a framework's linked libraries that are CUDA's, cuDNN's or NCCL's."""
    return [name for name in linked if product_of(name) in LINKED_PRODUCTS]


def cudnn_of(needs: Needs) -> Library | None:
    """Return cuDNN's front library, or None where it is linked into the framework."""
    return _loaded_by_framework(needs, "libcudnn.so")


def nvrtc_of(needs: Needs) -> Library | None:
    """Return NVRTC as the framework or its cuDNN asks for it, or None if neither does."""
    cudnn = cudnn_of(needs)
    cudnn_major = Version(needs.cudnn).major
    if cudnn and cudnn_major == 8:
        return Library(UNVERSIONED_NVRTC, opened_by=cudnn, essential=False)
    own = _loaded_by_framework(needs, "libnvrtc")
    if own:
        return own
    if cudnn and cudnn_major > 8:
        graph = Library(f"libcudnn_graph.so.{cudnn_major}", opened_by=cudnn)
        (soname,) = sonames(["nvrtc"], needs.cuda, needs.cudnn)
        return Library(soname, opened_by=graph, essential=False)
    return None


def tensorrt_libraries(needs: Needs, version: str, resources: Iterable[str]) -> list[Library]:
    """Return the libraries of TensorRT that a framework loads, and the builder resources that TensorRT loads.

    `resources` are those found beside it. Later releases have one for each GPU generation.
    """
    libraries = [Library(name) for name in needs.tensorrt_libraries]
    if not libraries or release(version) < FIRST_TENSORRT_WITH_BUILDER_RESOURCE:
        return libraries
    nvinfer = libraries[0]
    resource_names = list(resources) or [f"{BUILDER_RESOURCE}.so.{version}"]
    return libraries + [Library(name, opened_by=nvinfer) for name in resource_names]


def _loaded_by_framework(needs: Needs, prefix: str) -> Library | None:
    for name in needs.libraries:
        if name.startswith(prefix):
            return Library(name)
    return None
