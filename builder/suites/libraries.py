"""Everything that will be loaded for a framework, and by whom."""

from dataclasses import dataclass

from builder.frameworks.needs import Needs
from builder.versions import release

# The front library opens these at the first convolution. Its own strings name them.
CUDNN_PARTS = {
    8: ("ops_infer", "ops_train", "cnn_infer", "cnn_train", "adv_infer", "adv_train"),
}
# cuDNN 8 asks for NVRTC by this name, which NVIDIA's runtime images lack.
UNVERSIONED_NVRTC = "libnvrtc.so"
FIRST_TENSORRT_WITH_BUILDER_RESOURCE = (8, 2)


@dataclass(frozen=True)
class Library:
    name: str
    opened_by: "Library | None" = None
    """None where the framework itself opens it."""
    essential: bool = True
    """False where the framework still uses the GPU without it."""

    @property
    def stem(self) -> str:
        return self.name.split(".")[0]

    @property
    def is_soname(self) -> bool:
        """Only these are in the loader's cache."""
        return self.name.count(".") in (2, 3)


def cuda_libraries(needs: Needs) -> list[Library]:
    found = [Library(name) for name in needs.libraries]
    cudnn, major = cudnn_of(needs), release(needs.cudnn)[0]
    found += [Library(f"libcudnn_{part}.so.{major}", cudnn) for part in CUDNN_PARTS.get(major, ())]
    found += filter(None, [nvrtc_of(needs)])
    return found + [Library(name, essential=False) for name in needs.late_libraries]


def cudnn_of(needs: Needs) -> Library:
    return Library(f"libcudnn.so.{release(needs.cudnn)[0]}")


def nvrtc_of(needs: Needs) -> Library | None:
    return Library(UNVERSIONED_NVRTC, cudnn_of(needs), essential=False) if release(needs.cudnn)[0] == 8 else None


def tensorrt_libraries(needs: Needs, version: str) -> list[Library]:
    found = [Library(name) for name in needs.tensorrt_libraries]
    if found and release(version) >= FIRST_TENSORRT_WITH_BUILDER_RESOURCE:
        found.append(Library(f"libnvinfer_builder_resource.so.{version}", found[0]))
    return found
