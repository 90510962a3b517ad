"""Chooses a build's flavor, and puts that flavor's base images on the engine."""

from dataclasses import dataclass

from builder.catalog.choices import Flavor
from builder.catalog.lock import Lock
from builder.engine.bases import Bases
from builder.engine.connection import Engine
from builder.engine.pull import ImageUnavailable
from builder.host.network import NetworkSettings
from builder.render.dockerfile import flavors_of, require_flavor
from builder.render.extensions import has_compiler_stage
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
        of_nvidia = _nvidias_bases(bases, lock)
    elif wanted == "portable":
        of_nvidia = {}
    else:
        of_nvidia = _nvidias_bases_if_possible(bases, lock, progress)

    arguments = of_nvidia | {"DEBIAN_IMAGE": bases.debian()}
    images = [engine.image(name) for name in arguments.values()]
    return ChosenBases("nvidia" if of_nvidia else "portable", arguments, [image.id for image in images if image])


def _nvidias_bases(bases: Bases, lock: Lock) -> dict[str, str]:
    found = {"CUDA_IMAGE": bases.get(lock.stack.nvidia.base.image)}
    if has_compiler_stage(lock) and lock.compiler and lock.compiler.nvidia_image:
        found["CUDA_DEVEL_IMAGE"] = bases.get(lock.compiler.nvidia_image)
    return found


def _nvidias_bases_if_possible(bases: Bases, lock: Lock, progress: Progress) -> dict[str, str]:
    if "nvidia" not in flavors_of(lock):
        require_flavor(lock, "portable")
        progress.note(f"The nvidia flavor has no nvcc for CUDA {lock.stack.cuda}; building the portable one.")
        return {}
    try:
        return _nvidias_bases(bases, lock)
    except ImageUnavailable as unavailable:
        differences = "Debian 12, NVIDIA's libraries from conda-forge and PyPI"
        if lock.tensorrt("nvidia") and not lock.tensorrt("portable"):
            differences += ", no TensorRT"
        progress.note(f"{unavailable.summary}; building the portable flavor: {differences}.")
    require_flavor(lock, "portable")
    return {}
