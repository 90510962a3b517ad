"""Takes the parts that a slim image does without out of its pins."""

from builder.catalog.lock import Lock
from builder.catalog.stack import CondaPackage, Stack, Wheel
from builder.needs.nvidia_wheels import component

COMPILERS, PTXAS, TRITON = "gcc", "ptxas", "triton"
# By part of a stack: its entries in the portable flavor's `keep`.
FILES = {
    "cupti": ("libcupti", "libnvperf*"),
    "cusolver": ("libcusolver",),
    "cusparse": ("libcusparse",),
    PTXAS: ("ptxas", "libdevice"),
}


def as_installed(lock: Lock) -> Lock:
    """Return the lock with only the pins that are installed. Its digest is not the image's."""
    if not lock.left_out:
        return lock
    wheels = tuple(wheel for wheel in lock.wheels if wheel.name not in lock.left_out)
    return lock.model_copy(update={"wheels": wheels, "stack": _without(lock.left_out, lock.stack)})


def _without(parts: tuple[str, ...], stack: Stack) -> Stack:
    files = [name for part in parts for name in FILES.get(part, ())]
    portable = {
        "keep": tuple(name for name in stack.portable.keep if name not in files),
        "packages": tuple(package for package in stack.portable.packages if _part_in(package) not in parts),
        "ptxas": None if PTXAS in parts else stack.portable.ptxas,
    }
    # The libraries of NVIDIA's base image stay, since its layers are there already.
    nvidia = {
        "packages": tuple(each for each in stack.nvidia.packages if set(parts).isdisjoint(each.name.split("-"))),
        "compiler": () if PTXAS in parts else stack.nvidia.compiler,
        "ptxas": None if PTXAS in parts else stack.nvidia.ptxas,
    }
    return stack.model_copy(
        update={
            "portable": stack.portable.model_copy(update=portable),
            "nvidia": stack.nvidia.model_copy(update=nvidia),
            "reports": {stem: version for stem, version in stack.reports.items() if stem not in files},
        }
    )


def _part_in(package: CondaPackage | Wheel) -> str | None:
    """Return None for one of conda's archives, which may hold the whole toolkit."""
    name = component(package.name) if isinstance(package, Wheel) else None
    return PTXAS if name == "nvcc" else name
