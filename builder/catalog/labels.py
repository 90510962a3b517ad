"""What an image says of itself. Copies inherit labels, so any copy can be held to its pins."""

from collections.abc import Mapping
from dataclasses import dataclass

from builder.catalog.choices import Flavor
from builder.catalog.lock import Lock
from builder.gpus.cards import capability_of, written
from builder.needs.nvidia_wheels import sonames_in
from builder.project.dependencies import package_of
from builder.support.versions import series

ABSENT = "none"
"""The value of a label for what the image lacks."""
LIBRARIES_WITH_OWN_LABEL = {"libcudnn": "cudnn", "libnvinfer": "tensorrt"}


def labels(name: str, lock: Lock, flavor: Flavor) -> dict[str, str]:
    """Return the labels of the shared layers. An image with additions then gives its own `identity`."""
    digest = lock.digest
    if lock.base:
        name = lock.base.name
        digest = lock.base.lock
    stack = lock.stack
    tensorrt = lock.tensorrt(flavor)
    own = {
        "name": name,
        "flavor": flavor,
        "lock": digest,
        **{f"framework.{key}": version for key, version in lock.spec.frameworks.items()},
        "python": series(lock.python.version),
        "cuda": stack.cuda,
        "cudnn": stack.cudnn or ABSENT,
        "cudnn.built-for": stack.cudnn_built_for or ABSENT,
        "tensorrt": tensorrt.version if tensorrt else ABSENT,
        "ptxas": stack.flavor(flavor).ptxas or ABSENT,
        **{f"library.{stem.lower()}": version for stem, version in stack.reports.items()},
    }
    description = lock.title
    if lock.spec.frameworks:
        description += f" on CUDA {stack.cuda}"
    else:
        # There is no framework to say what must load.
        own["libraries"] = " ".join(libraries_of(lock))
    return {
        "org.opencontainers.image.title": name,
        "org.opencontainers.image.description": description,
        "org.opencontainers.image.version": _short(digest),
        **{f"builder.{key}": value for key, value in own.items()},
    }


def libraries_of(lock: Lock) -> list[str]:
    """Return the sonames in NVIDIA's wheels of the base."""
    return sorted(soname for wheel in lock.wheels for soname in sonames_in(wheel.name, wheel.version))


def identity(name: str, digest: str) -> dict[str, str]:
    """Return the labels that tell an image from the one whose layers it shares."""
    return {
        "org.opencontainers.image.title": name,
        "org.opencontainers.image.version": _short(digest),
        "builder.name": name,
        "builder.lock": digest,
    }


def addition_labels(lock: Lock, flavor: Flavor) -> dict[str, str]:
    """Return what the checks hold added packages and a kept nvcc to."""
    compiler = lock.compiler
    added = lock.additions
    names = [*(wheel.name for wheel in added.wheels), *map(package_of, added.sources)]
    own = {
        "added": " ".join(sorted(filter(None, names))),
        "left-out": " ".join(lock.left_out),
        "gpus": " ".join(dict.fromkeys(written(capability_of(name)) for name in lock.spec.gpus)),
        "compiled": " ".join(each.name for each in lock.compiled),
        **{f"targets.{each.name}": " ".join(each.targets) for each in lock.compiled if each.has_kernels},
    }
    if compiler and lock.keeps_compiler:
        own["nvcc"] = lock.stack.cuda if flavor == "nvidia" else str(compiler.portable_cuda)
    return {f"builder.{key}": value for key, value in own.items() if value}


def _short(digest: str) -> str:
    return digest.removeprefix("sha256:")[:12]


@dataclass(frozen=True)
class ImageLabels:
    """Reads the labels back. Every answer is None for an image that builder did not make."""

    labels: Mapping[str, str]

    def get(self, key: str) -> str | None:
        """Return the value of the label builder.KEY."""
        value = self.labels.get(f"builder.{key}")
        if not self.ours or value == ABSENT:
            return None
        return value

    def library(self, stem: str) -> str | None:
        """Return the pinned version of a library such as libcublas."""
        return self.get(LIBRARIES_WITH_OWN_LABEL.get(stem, f"library.{stem.lower()}"))

    @property
    def libraries(self) -> list[str]:
        """The sonames that an image with no framework promises. Any other image has none."""
        return self.words("libraries")

    def words(self, key: str) -> list[str]:
        return (self.get(key) or "").split()

    def of_framework(self, key: str) -> "ImageLabels":
        """Return the labels that hold for a framework, which are none if it was added afterwards."""
        return self if self.get(f"framework.{key}") else ImageLabels({})

    @property
    def ours(self) -> bool:
        """Whether builder made the image."""
        return bool(self.labels.get("builder.lock"))
