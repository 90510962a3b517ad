"""What the devel variant adds: nvcc, headers, and a host compiler that this nvcc accepts."""

import re

from builder.catalog.lock import Devel, Lock
from builder.catalog.stack import AptPackage, CondaPackage, Stack, Wheel
from builder.host.network import NetworkSettings
from builder.lock.conda import NoSolution, solve_for_linux
from builder.needs.nvidia_wheels import component
from builder.support.tables import table_beside
from builder.support.versions import release

FIRST_CUDA_WITH_NVCC_ON_CONDA_FORGE = (12,)
# That of the portable flavor's Debian.
GLIBC = "2.36"


def resolve_devel(lock: Lock, network: NetworkSettings) -> Devel:
    stack = lock.stack
    return Devel(nvidia=_nvidia_packages(stack), portable=_portable_packages(stack, network), gcc=_gcc_for(stack.cuda))


def devel_stack(stack: Stack) -> Stack:
    """Return the stack on NVIDIA's devel image, which has nvcc, the toolkit's headers and Ubuntu's gcc, all matched."""
    image = re.sub(r"-(runtime|base)-", "-devel-", stack.nvidia.base.image)
    base = stack.nvidia.base.model_copy(update={"image": image})
    nvidia = stack.nvidia.model_copy(update={"base": base})
    return stack.model_copy(update={"nvidia": nvidia})


def _gcc_for(cuda: str) -> str:
    gcc_since: dict[str, str] = table_beside(__file__)["gcc"]
    reached = [since for since in gcc_since if release(since) <= release(cuda)]
    return gcc_since[max(reached, key=release)]


def _nvidia_packages(stack: Stack) -> tuple[AptPackage, ...] | None:
    """Return the apt packages to add, or None if neither the base nor a pin has this CUDA's nvcc."""
    nvidia = stack.nvidia
    base_has_this_cuda = nvidia.base.image.startswith(f"nvidia/cuda:{stack.cuda}.")
    if not base_has_this_cuda and not nvidia.compiler:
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


def _portable_packages(stack: Stack, network: NetworkSettings) -> tuple[CondaPackage | Wheel, ...] | None:
    """Return the packages to add, or None if conda-forge has no nvcc for this CUDA."""
    toolkit = _conda_toolkit(stack.cuda, network)
    if not toolkit:
        return None
    wheels = [package for package in stack.portable.packages if isinstance(package, Wheel)]
    cudnn = [wheel for wheel in wheels if component(wheel.name) == "cudnn"]
    return (*toolkit, *cudnn)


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
