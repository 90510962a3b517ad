"""What the devel variant adds: nvcc, headers, and a host compiler that this nvcc accepts."""

import re

from builder.catalog.lock import Devel, Lock
from builder.catalog.stack import AptPackage, CondaPackage, Stack, Wheel
from builder.host.network import NetworkSettings
from builder.lock.conda import NoSolution, solve_for_linux
from builder.needs.nvidia_wheels import component
from builder.support.tables import table_beside
from builder.support.versions import release


def resolve_devel(lock: Lock, network: NetworkSettings) -> Devel:
    stack = lock.stack
    nvidia, portable = _apt_packages(stack), _conda_packages(stack, network)
    cudnn = [each for each in stack.portable.packages if isinstance(each, Wheel) and component(each.name) == "cudnn"]
    gcc = next(each for since, each in table_beside(__file__)["gcc"].items() if release(stack.cuda) >= release(since))
    return Devel(nvidia=nvidia, portable=(*portable, *cudnn) if portable else None, gcc=gcc)


def devel_stack(stack: Stack) -> Stack:
    """NVIDIA's devel image has nvcc, the toolkit's headers and Ubuntu's gcc, all matched."""
    base = stack.nvidia.base
    base = base.model_copy(update={"image": re.sub(r"-(runtime|base)-", "-devel-", base.image)})
    return stack.model_copy(update={"nvidia": stack.nvidia.model_copy(update={"base": base})})


def _apt_packages(stack: Stack) -> tuple[AptPackage, ...] | None:
    nvidia = stack.nvidia
    if not nvidia.base.image.startswith(f"nvidia/cuda:{stack.cuda}.") and not nvidia.compiler:
        return None
    found = [] if nvidia.base.has_cuda else list(nvidia.compiler)
    for package in (each for each in nvidia.all_packages if each.version):
        for rule in table_beside(__file__)["apt"]:
            is_late_enough = release(re.sub(r"-.*", "", str(package.version))) >= release(rule.get("since", "0"))
            if (named := re.fullmatch(rule["package"], package.name)) and is_late_enough:
                evidence = f"inferred: NVIDIA builds it with {package.name}, at one version"
                found.append(AptPackage(name=named.expand(rule["adds"]), version=package.version, evidence=evidence))
    return tuple(found)


def _conda_packages(stack: Stack, network: NetworkSettings) -> tuple[CondaPackage, ...] | None:
    """conda-forge has nvcc from CUDA 12 on. Only the compiler and headers are taken; the image has the libraries."""
    if release(stack.cuda) < (12,):
        return None
    known = table_beside(__file__)
    try:
        packages = solve_for_linux([f"cuda-version {stack.cuda}.*", *known["conda"]], "2.36", network)
    except NoSolution:
        return None
    return tuple(package for name, (_, package) in packages.items() if re.fullmatch(known["taken"], name))
