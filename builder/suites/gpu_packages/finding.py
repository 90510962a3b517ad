"""Finds the GPU packages that a Python has, with no list of names."""

from collections.abc import Sequence

from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.names import what_frameworks_offer
from builder.needs.gpu_package import GpuPackage
from builder.needs.profiles import profiles
from builder.suites.probing import Prober

OF_FRAMEWORKS = [name for each in FRAMEWORKS.values() for name in (*each.all_distributions, *each.parts)]


def find_packages(prober: Prober) -> list[GpuPackage]:
    """Return those that pip or conda has installed, less the frameworks and NVIDIA's wheels of libraries."""
    # Even a build with no GPU code is of interest if the package has one with it.
    profiled = [
        name for profile in profiles() if profile.gpu_build or profile.compilers for name in profile.distributions
    ]
    answer = prober.ask(
        "find_packages", "find", frameworks=what_frameworks_offer(), left_out=OF_FRAMEWORKS, profiled=profiled
    )
    return sorted((GpuPackage(**record) for record in answer.value), key=lambda package: package.name)


def find_unowned(prober: Prober, folders: Sequence[str]) -> list[GpuPackage]:
    """Return the libraries with GPU code that were built or copied into place, as llama.cpp's often are."""
    return [GpuPackage(**record) for record in prober.ask("find_packages", "find_unowned", folders=folders).value]


def has_gpu_build(packages: Sequence[GpuPackage]) -> bool:
    return any(package.uses_cuda for package in packages)
