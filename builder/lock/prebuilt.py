"""Chooses among the wheels that a project's own indexes and pages have of a compiled package.

Their makers write the framework, the CUDA and the C++ ABI into the version, and an installer takes the last by name.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version

from builder.catalog.lock import Lock
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.index import Index, further_indexes, is_linux_wheel, open_index
from builder.lock.link_pages import link_pages
from builder.lock.pylock import Solution
from builder.lock.release import by_version
from builder.lock.sdist import read_source_record
from builder.lock.uv_compile import ResolveRequest, Unsatisfiable
from builder.lock.wheels import resolve_wheels
from builder.needs.frameworks import FRAMEWORKS
from builder.support.versions import release
from builder.support.words import some_of

# As in cu12torch2.4cxx11abiFALSE, pt24cu121 and pt2.4.1cu124.
TORCH_IN_BUILD = r"(?:torch|pt)\.?(?P<major>\d)\.?(?P<rest>\d[\d.]*)"
CUDA_IN_BUILD = r"cu(?:da)?(?P<major>\d\d)\.?(?P<minor>\d)?"
ABI_IN_BUILD = r"cxx11abi(true|false)"
MOST_TRIED = 3


def resolve_preferring_prebuilt(
    request: ResolveRequest, base: Lock, asked: Sequence[Requirement], network: NetworkSettings
) -> Solution:
    """Return a solution with no wheel for another image, and with a wheel in place of a source where one fits."""
    solution = resolve_wheels(request, network)
    if not further_indexes(network) and not link_pages(network):
        return solution
    seen = {wheel.name for wheel in base.wheels} | {line.name for line in asked if "+" in str(line.specifier)}
    seen |= {name for key in base.needs for name in FRAMEWORKS[key].family}
    with open_index(network) as index:
        while wheel := next((each for each in solution.wheels if each.name not in seen), None):
            seen.add(wheel.name)
            if _is_to_be_chosen(wheel, solution, index):
                request, solution = _choose(wheel.name, request, base, index)
    return solution


def fits(version: Version, base: Lock) -> bool:
    """Tell whether nothing in the name of a build speaks against this image."""
    build = version.local or ""
    torch = base.spec.frameworks.get("torch")
    for_torch, for_cuda, abi = (re.search(each, build) for each in (TORCH_IN_BUILD, CUDA_IN_BUILD, ABI_IN_BUILD))
    if for_torch and not torch:
        # It is for a PyTorch on the CPU, of which the base knows nothing.
        return True
    if for_torch and torch and not _is_this_torch(for_torch, torch):
        return False
    if abi and torch and (abi[1] == "true") != _has_cxx11_abi(torch, base.stack.cuda):
        return False
    if for_cuda:
        return int(for_cuda["major"]) == release(base.stack.cuda)[0]
    return not re.search("cpu|rocm", build)


def _is_to_be_chosen(wheel: Wheel, solution: Solution, index: Index) -> bool:
    if wheel.name in solution.unbuilt:
        return read_source_record(wheel.name, wheel.version, index).needs_a_stage
    build = Version(wheel.version).local or ""
    return bool(re.search(f"{TORCH_IN_BUILD}|cu(da)?\\d\\d", build))


def _choose(name: str, request: ResolveRequest, base: Lock, index: Index) -> tuple[ResolveRequest, Solution]:
    """Return the request with the best wheel that resolves, or else with none that does not fit."""
    offered = _offered(name, request, index)
    fitting = sorted((version for version in offered if fits(version, base)), key=_merit_for(base), reverse=True)
    others = [str(version) for version in offered if version not in fitting]
    request = replace(request, constraints=[*request.constraints, *(f"{name}!={other}" for other in others)])
    lines = [Requirement(line) for line in [*request.requirements, *request.constraints] if line.startswith(name)]
    allowed = [each for each in fitting if all(each in line.specifier for line in lines if line.name == name)]
    for version in allowed[:MOST_TRIED]:
        # The page's wheel was made after the release, and often has no date at all.
        pinned = replace(request, constraints=[*request.constraints, f"{name}=={version}"])
        pinned = replace(pinned, undated=[*request.undated, name])
        with suppress(Unsatisfiable):
            return pinned, resolve_wheels(pinned, index.network)
    try:
        return request, resolve_wheels(request, index.network)
    except Unsatisfiable as failure:
        account = f"These wheels of {name} are not built for {base.title} on CUDA {base.stack.cuda}: {some_of(others)}."
        raise Unsatisfiable(f"{account} Name a page that has one for it, or its repository.", failure.undated) from None


def _offered(name: str, request: ResolveRequest, index: Index) -> list[Version]:
    """Return the versions of which the project's own addresses have a compiled wheel for this Python."""
    tags = set(request.platform.tags())
    usable = []
    for file in index.further_files(name):
        with suppress(InvalidWheelFilename):
            if is_linux_wheel(file.filename) and tags & parse_wheel_filename(file.filename)[3]:
                usable.append(file)
    return sorted(by_version(usable))


def _merit_for(base: Lock) -> Callable[[Version], tuple[Version, bool, Version]]:
    """The latest release wins, and of its builds the one for the image's very CUDA."""
    own = re.compile(rf"cu(da)?{base.stack.cuda.replace('.', '[.]?')}")
    return lambda version: (Version(version.public), bool(own.search(version.local or "")), version)


def _is_this_torch(named: re.Match[str], torch: str) -> bool:
    major, minor, patch = (*release(torch), 0)[:3]
    rest = named["rest"].strip(".")
    # With no dots, 210 is 2.10 and not 2.1.0. Extensions usually survive a patch release.
    is_with_patch = rest == f"{minor}{patch}" and minor >= 3
    return int(named["major"]) == major and (rest.split(".")[0] == str(minor) or is_with_patch)


def _has_cxx11_abi(torch: str, cuda: str) -> bool:
    # PyTorch's wheels changed over with 2.7, and in 2.6 that for CUDA 12.6: pytorch/pytorch#143423 and #142064.
    return release(torch) >= (2, 7) or (release(torch) >= (2, 6) and release(cuda) >= (12, 6))
