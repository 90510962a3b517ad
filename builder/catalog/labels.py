"""What an image says of itself. Copies inherit labels, so any copy can be held to its pins."""

from collections.abc import Mapping
from dataclasses import dataclass

from builder.catalog.choices import Flavor
from builder.catalog.lock import Lock
from builder.support.versions import series


def labels(name: str, lock: Lock, flavor: Flavor) -> dict[str, str]:
    """Those of the shared layers. An image with additions then gives its own identity."""
    stack, tensorrt = lock.stack, lock.tensorrt(flavor)
    name, digest = (lock.base.name, lock.base.lock) if lock.base else (name, lock.digest)
    own = {
        "name": name,
        "flavor": flavor,
        "lock": digest,
        **{f"framework.{key}": version for key, version in lock.spec.frameworks.items()},
        "python": series(lock.python.version),
        "cuda": stack.cuda,
        "cudnn": stack.cudnn,
        "cudnn.built-for": stack.cudnn_built_for or "none",
        "tensorrt": tensorrt.version if tensorrt else "none",
        "ptxas": stack.flavor(flavor).ptxas or "none",
        **{f"library.{stem.lower()}": version for stem, version in stack.reports.items()},
    }
    return {
        "org.opencontainers.image.title": name,
        "org.opencontainers.image.description": f"{lock.title} on CUDA {stack.cuda}",
        "org.opencontainers.image.version": _short(digest),
        **{f"builder.{key}": value for key, value in own.items()},
    }


def identity(name: str, digest: str) -> dict[str, str]:
    described = {"org.opencontainers.image.title": name, "org.opencontainers.image.version": _short(digest)}
    return described | {"builder.name": name, "builder.lock": digest}


def _short(digest: str) -> str:
    return digest.removeprefix("sha256:")[:12]


@dataclass(frozen=True)
class ImageLabels:
    """Reads the labels back. Every answer is None for an image that builder did not make."""

    labels: Mapping[str, str]

    def get(self, key: str) -> str | None:
        value = self.labels.get(f"builder.{key}")
        return value if self.ours and value != "none" else None

    def library(self, stem: str) -> str | None:
        whole = {"libcudnn": "cudnn", "libnvinfer": "tensorrt"}
        return self.get(whole.get(stem, f"library.{stem.lower()}"))

    def of_framework(self, key: str) -> "ImageLabels":
        """They promise nothing for a framework that was added afterwards."""
        return self if self.get(f"framework.{key}") else ImageLabels({})

    @property
    def ours(self) -> bool:
        return bool(self.labels.get("builder.lock"))
