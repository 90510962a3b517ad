"""Everything that will be loaded for a framework, and by whom."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from builder.needs.needs import Needs
from builder.needs.nvidia_wheels import sonames
from builder.support.versions import release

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
        """Less the hash that a wheel adds to the name of a library that it bundles."""
        return re.sub(r"-[0-9a-f]{8}\.", ".", self.name)

    @property
    def stem(self) -> str:
        return self.plain_name.split(".")[0]

    @property
    def is_soname(self) -> bool:
        """Only these are in the loader's cache."""
        return self.name.count(".") in (2, 3)


def cuda_libraries(needs: Needs) -> list[Library]:
    found = [Library(name) for name in needs.libraries]
    major = release(needs.cudnn)[0]
    if cudnn := cudnn_of(needs):
        found += [Library(f"libcudnn_{part}.so.{major}", cudnn) for part in CUDNN_PARTS.get(major, ())]
    found += filter(None, [nvrtc_of(needs)])
    return found + [Library(name, essential=False) for name in needs.late_libraries]


def cudnn_of(needs: Needs) -> Library | None:
    """None where it is linked into the framework."""
    return next((Library(name) for name in needs.libraries if name.startswith("libcudnn.so")), None)


def nvrtc_of(needs: Needs) -> Library | None:
    cudnn, major = cudnn_of(needs), release(needs.cudnn)[0]
    if cudnn and major == 8:
        return Library(UNVERSIONED_NVRTC, cudnn, essential=False)
    if own := [name for name in needs.libraries if name.startswith("libnvrtc")]:
        return Library(own[0])
    if cudnn and major > 8:
        graph = Library(f"libcudnn_graph.so.{major}", cudnn)
        return Library(sonames(["nvrtc"], needs.cuda, needs.cudnn)[0], graph, essential=False)
    return None


def tensorrt_libraries(needs: Needs, version: str, resources: Iterable[str]) -> list[Library]:
    """`resources` are the builder resources found beside it. Later releases have one for each GPU generation."""
    found = [Library(name) for name in needs.tensorrt_libraries]
    if found and release(version) >= FIRST_TENSORRT_WITH_BUILDER_RESOURCE:
        found += [Library(name, found[0]) for name in list(resources) or [f"{BUILDER_RESOURCE}.so.{version}"]]
    return found
