"""Chooses a build's flavor, and puts that flavor's base images on the engine."""

from dataclasses import dataclass

from builder.catalog.choices import Flavor
from builder.catalog.lock import Lock
from builder.engine.bases import Bases
from builder.engine.connection import Engine
from builder.engine.pull import ImageUnavailable
from builder.host.network import NetworkSettings
from builder.render.dockerfile import require_flavor
from builder.support.progress import Progress


@dataclass(frozen=True)
class ChosenBases:
    flavor: Flavor
    arguments: dict[str, str]
    """Their names on the engine, by the Dockerfile's argument for each."""
    ids: list[str]

    @property
    def debian(self) -> str:
        return self.arguments["DEBIAN_IMAGE"]


def choose_bases(
    engine: Engine, lock: Lock, wanted: Flavor | None, may_pull: bool, network: NetworkSettings, progress: Progress
) -> ChosenBases:
    """Take the `wanted` flavor. With none, take nvidia where its base can be had, and else portable."""
    if wanted:
        require_flavor(lock, wanted)
    bases = engine.bases(network, progress, may_pull)
    if wanted == "nvidia":
        cuda: str | None = bases.get(lock.stack.nvidia.base.image)
    elif wanted == "portable":
        cuda = None
    else:
        cuda = _cuda_base_if_possible(bases, lock, progress)

    arguments = {"CUDA_IMAGE": cuda} if cuda else {}
    arguments["DEBIAN_IMAGE"] = bases.debian()
    images = [engine.image(name) for name in arguments.values()]
    return ChosenBases("nvidia" if cuda else "portable", arguments, [image.id for image in images if image])


def _cuda_base_if_possible(bases: Bases, lock: Lock, progress: Progress) -> str | None:
    if lock.devel and lock.devel.nvidia is None:
        progress.note(f"The nvidia flavor has no nvcc for CUDA {lock.stack.cuda}; building the portable one.")
        return None
    try:
        return bases.get(lock.stack.nvidia.base.image)
    except ImageUnavailable as unavailable:
        differences = "Debian 12, NVIDIA's libraries from conda-forge and PyPI"
        if lock.tensorrt("nvidia") and not lock.tensorrt("portable"):
            differences += ", no TensorRT"
        progress.note(f"{unavailable.summary}; building the portable flavor: {differences}.")
        return None
