"""Decides what an image with `slim: true` does without."""

from dataclasses import replace
from datetime import date

from builder.catalog.lock import Lock
from builder.catalog.slim import COMPILERS, PTXAS, TRITON
from builder.host.network import NetworkSettings
from builder.lock.additions import request_for_additions
from builder.lock.uv_compile import Unsatisfiable
from builder.lock.wheel_platform import Platform
from builder.lock.wheels import resolve_wheels
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.framework import Tool
from builder.needs.libraries import Library
from builder.needs.profiles import is_named_for_the_gpu, profile_of
from builder.project.dependencies import Dependencies


def spare_parts(lock: Lock, asked: Dependencies, network: NetworkSettings) -> tuple[str, ...]:
    """Return the parts of the base that no framework loads to run a model."""
    if not lock.spec.frameworks or _adds_gpu_packages(lock):
        return ()
    tools = {tool for key, version in lock.spec.frameworks.items() for tool in FRAMEWORKS[key].tools(version)}
    parts = [] if lock.stack.in_wheels else _spare_in_stack(lock, tools)
    has_triton = any(wheel.name == TRITON for wheel in lock.wheels)
    if COMPILERS in tools and not _may_require_triton(asked, lock, network):
        parts += [COMPILERS, TRITON] if has_triton else [COMPILERS]
    return tuple(parts)


def _adds_gpu_packages(lock: Lock) -> bool:
    """Such a package may load any part, or compile with it. A lock has only the frameworks' needs."""
    of_frameworks = {name for key in lock.needs for name in FRAMEWORKS[key].family}
    # A later version of one of the base's packages, as a project's date brings, is no new package.
    of_frameworks |= {wheel.name for wheel in lock.wheels}
    names = [wheel.name for wheel in lock.additions.wheels if wheel.name not in of_frameworks]
    return bool(lock.compiler) or any(profile_of(name) or is_named_for_the_gpu(name) for name in names)


def _may_require_triton(asked: Dependencies, lock: Lock, network: NetworkSettings) -> bool:
    """Resolve the additions as if PyTorch required nothing. No check sees a kernel that is written in Python."""
    if not (asked.requirements or asked.addresses):
        return False
    request = replace(
        request_for_additions(asked, Platform.of(lock), date.max),
        constraints=[wheel.exact for wheel in lock.installed_wheels],
        childless=["torch"],
    )
    try:
        return any(wheel.name == TRITON for wheel in resolve_wheels(request, network).wheels)
    except Unsatisfiable:
        return True


def _spare_in_stack(lock: Lock, tools: set[Tool]) -> list[str]:
    loaded = {Library(name).stem for needs in lock.needs.values() for name in needs.libraries}
    if "libcusolver" in loaded:
        loaded.add("libcusparse")
    parts = [name for name in ("cupti", "cusolver", "cusparse") if f"lib{name}" not in loaded]
    return parts if PTXAS in tools else [*parts, PTXAS]
