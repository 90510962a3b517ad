"""nvcc, headers, and a host compiler that this nvcc accepts: for the devel variant, and for compiling packages."""

import re
from datetime import date

from builder.catalog.lock import Devel, Lock
from builder.catalog.stack import AptPackage, CondaPackage, Stack, Wheel
from builder.host.network import NetworkSettings
from builder.lock.conda import NoSolution, solve_for_linux
from builder.lock.uv_compile import ResolveRequest, Unsatisfiable
from builder.lock.wheel_platform import Platform
from builder.lock.wheels import resolve_wheels
from builder.needs.nvidia_wheels import component
from builder.project.dependencies import package_of
from builder.support.errors import Unavailable
from builder.support.tables import table_beside
from builder.support.versions import release

FIRST_CUDA_WITH_NVCC_ON_CONDA_FORGE = (12,)
# That of the portable flavor's Debian.
GLIBC = "2.36"


def resolve_devel(lock: Lock, network: NetworkSettings) -> Devel:
    """Return what the devel variant adds, whose nvcc is of the image's very CUDA."""
    cuda = lock.stack.cuda
    portable = _portable_nvcc(cuda, lock, network) or Devel(nvidia=None, portable=None, gcc=_gcc_for(cuda))
    return portable.model_copy(update={"nvidia": _nvidia_packages(lock.stack)})


def resolve_portable_nvcc(lock: Lock, network: NetworkSettings) -> tuple[str, Devel] | None:
    """Return the portable flavor's nearest nvcc of the image's major, with its series.

    That is the same or an earlier minor, whose code runs on the later ones. Of CUDA 11 there is only the last.
    """
    major, minor = release(lock.stack.cuda)[:2]
    debians = table_beside(__file__)["debian"]["cuda"]
    nearest_first = [f"{major}.{earlier}" for earlier in reversed(range(minor + 1))]
    for cuda in [debians] if major == release(debians)[0] else nearest_first:
        if devel := _portable_nvcc(cuda, lock, network):
            return cuda, devel
    return None


def devel_image(stack: Stack) -> str | None:
    """Return NVIDIA's devel image of the stack's very CUDA, if there is one."""
    return devel_stack(stack).nvidia.base.image if _base_has_this_cuda(stack) else None


def devel_stack(stack: Stack) -> Stack:
    """Return the stack on NVIDIA's devel image, which has nvcc, the toolkit's headers and Ubuntu's gcc, all matched."""
    image = re.sub(r"-(runtime|base)-", "-devel-", stack.nvidia.base.image)
    base = stack.nvidia.base.model_copy(update={"image": image})
    nvidia = stack.nvidia.model_copy(update={"base": base})
    return stack.model_copy(update={"nvidia": nvidia})


def _base_has_this_cuda(stack: Stack) -> bool:
    return stack.nvidia.base.image.startswith(f"nvidia/cuda:{stack.cuda}.")


def _gcc_for(cuda: str) -> str:
    gcc_since: dict[str, str] = table_beside(__file__)["gcc"]
    reached = [since for since in gcc_since if release(since) <= release(cuda)]
    return gcc_since[max(reached, key=release)]


def _nvidia_packages(stack: Stack) -> tuple[AptPackage, ...] | None:
    """Return the apt packages to add, or None if neither the base nor a pin has this CUDA's nvcc."""
    nvidia = stack.nvidia
    if not _base_has_this_cuda(stack) and not nvidia.compiler:
        return None
    packages: list[AptPackage] = []
    if not nvidia.base.has_cuda:
        packages += nvidia.compiler
    for package in nvidia.all_packages:
        packages += _header_packages(package)
    return tuple(packages)


def _header_packages(package: AptPackage) -> list[AptPackage]:
    """Return the packages with the headers of a pinned one."""
    if not package.version:
        return []
    upstream_version, _, _ = package.version.partition("-")
    evidence = f"inferred: NVIDIA builds it with {package.name}, at one version"
    headers = []
    for rule in table_beside(__file__)["apt"]:
        match = re.fullmatch(rule["package"], package.name)
        if match and release(upstream_version) >= release(rule.get("since", "0")):
            headers.append(AptPackage(name=match.expand(rule["adds"]), version=package.version, evidence=evidence))
    return headers


def _portable_nvcc(cuda: str, lock: Lock, network: NetworkSettings) -> Devel | None:
    """Return the portable flavor's nvcc of this very series, if it can be had."""
    debian = table_beside(__file__)["debian"]
    wheels = [package for package in lock.stack.portable.packages if isinstance(package, Wheel)]
    cudnn = [wheel for wheel in wheels if component(wheel.name) == "cudnn"]
    if cuda == debian["cuda"]:
        headers = _header_wheels(lock, network)
        return Devel(nvidia=None, portable=(*headers, *cudnn), gcc=_gcc_for(cuda), debian=AptPackage(**debian["nvcc"]))
    toolkit = _conda_toolkit(cuda, network)
    return Devel(nvidia=None, portable=(*toolkit, *cudnn), gcc=_gcc_for(cuda)) if toolkit else None


def _header_wheels(lock: Lock, network: NetworkSettings) -> list[Wheel]:
    """Return the wheels with the headers for Debian's nvcc, less those whose libraries the image has as wheels."""
    debian = table_beside(__file__)["debian"]
    installed = {wheel.name for wheel in lock.wheels}
    lines = [*debian["runtime"], *(line for line in debian["libraries"] if package_of(line) not in installed)]
    try:
        solution = resolve_wheels(ResolveRequest(lines, Platform.of(lock), date.today()), network)
    except Unsatisfiable as failure:
        summary = f"the package index lacks the headers of CUDA {debian['cuda']}"
        raise Unavailable(summary, "Check that your mirror is complete.", details=[failure.account]) from None
    named = [package_of(line) for line in lines]
    return sorted((wheel for wheel in solution.wheels if wheel.name in named), key=lambda each: named.index(each.name))


def _conda_toolkit(cuda: str, network: NetworkSettings) -> list[CondaPackage]:
    """Return only the compiler and the headers, since the image has the libraries."""
    if release(cuda) < FIRST_CUDA_WITH_NVCC_ON_CONDA_FORGE:
        return []
    table = table_beside(__file__)
    try:
        solution = solve_for_linux([f"cuda-version {cuda}.*", *table["conda"]], GLIBC, network)
    except NoSolution:
        return []
    return [solved.package for name, solved in solution.items() if re.fullmatch(table["taken"], name)]
