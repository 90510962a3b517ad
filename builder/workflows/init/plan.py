"""Makes every choice for a project."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from builder.project.dependencies import Dependencies
from builder.support.errors import BadInput
from builder.support.versions import release
from builder.support.words import some_of
from builder.workflows.init.builds import Choice
from builder.workflows.init.dates import locking_day
from builder.workflows.init.frameworks import choose_frameworks, named_cuda_major, shared_cuda
from builder.workflows.init.history import History
from builder.workflows.init.packages import other_constraints, other_packages
from builder.workflows.init.project import Project
from builder.workflows.init.python import choose_python, python_without_framework
from builder.workflows.init.sources import choose_sources
from builder.workflows.init.wanted import Use, uses_of

FIRST_CUDA_WITH_NVCC = (11,)


@dataclass(frozen=True)
class Plan:
    """What the spec will say. The Python, the CUDA and the date are None where the index could not be asked."""

    frameworks: dict[str, str]
    python: str | None
    cuda: str | None
    as_of: date | None
    pip: list[str]
    notes: list[str]
    named_cuda: str | None = None
    """The spec's `cuda`, where no wheel decides it."""
    indexes: list[str] = field(default_factory=list)
    find_links: list[str] = field(default_factory=list)
    apt: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)
    later: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    local: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    nvcc: bool = False
    left_out: list[str] = field(default_factory=list)
    """The project's lines with which the spec could not be locked."""
    other_pythons: list[str] = field(default_factory=list)
    without_wheel: list[str] = field(default_factory=list)
    open_frameworks: list[str] = field(default_factory=list)
    """Those of which the project allows more than one release."""

    def with_lists(self, lists: Mapping[str, Any]) -> "Plan":
        """Return the plan with other lines under these keys of the spec."""
        return replace(self, **lists)


def make_plan(project: Project, only: Sequence[str], history: History) -> Plan:
    """Return a plan, and leave the project as it is. `only` names the frameworks for the GPU."""
    # Each step changes it, and adds its notes to it.
    found = deepcopy(project.found)
    uses = uses_of(found)
    _refuse_unused(only, uses, found)

    on_gpu, on_cpu = choose_frameworks(uses, only, found, project.day, history, project.gpu_packages)
    lines = other_packages(found, on_gpu, history)
    locked_on = locking_day(found, lines, project.day, [choice.uploaded for choice in on_gpu], history)
    if on_gpu:
        chosen = choose_python(found, on_gpu, lines, locked_on, history)
    else:
        chosen = python_without_framework(found, project.python, locked_on)
    sources = choose_sources(found, on_gpu, on_cpu, history.index.network)
    cuda = shared_cuda(on_gpu, locked_on, history) if on_gpu else _cuda_of_packages(project)
    keeps_nvcc = _keeps_nvcc(found, cuda)
    return Plan(
        frameworks={choice.use.key: choice.version for choice in on_gpu},
        python=chosen.python,
        cuda=cuda,
        named_cuda=_named_cuda(on_gpu, project),
        as_of=locked_on,
        indexes=sources.indexes,
        find_links=sources.link_pages,
        apt=found.system,
        pip=[line for build in on_cpu for line in build.lines] + [str(line) for line in lines] + found.addresses,
        constraints=[str(line) for line in other_constraints(found, uses, on_gpu, history)],
        overrides=[str(line) for line in found.overrides if not any(line in use.lines for use in uses)],
        nvcc=keeps_nvcc,
        notes=found.notes,
        other_pythons=chosen.others,
        without_wheel=chosen.without_wheel,
        open_frameworks=[choice.use.key for choice in on_gpu if not choice.use.is_pinned],
    )


def _refuse_unused(only: Sequence[str], uses: Sequence[Use], found: Dependencies) -> None:
    used = [use.key for use in uses]
    for key in only:
        if key not in used:
            raise BadInput(f"{found.source} does not use {key}", "Leave --framework out, or add it there.")


def _keeps_nvcc(found: Dependencies, cuda: str | None) -> bool:
    if not found.wants_nvcc_kept:
        return False
    asking = some_of(found.needs_nvcc)
    if cuda and release(cuda) < FIRST_CUDA_WITH_NVCC:
        found.notes.append(f"{asking} needs nvcc, which for CUDA {cuda} at most `--variant devel` has.")
        return False
    found.notes.append(f"Wrote `nvcc: true`, which keeps the compiler in the image, for {asking}.")
    return True


def _cuda_of_packages(project: Project) -> str | None:
    return next((package.cuda for package in project.gpu_packages if package.cuda), project.found.cuda)


def _named_cuda(on_gpu: Sequence[Choice], project: Project) -> str | None:
    if on_gpu:
        return named_cuda_major(on_gpu[0])
    named = project.found.cuda
    is_told_by_packages = any(package.cuda for package in project.gpu_packages)
    # NVIDIA has wheels of some minors only.
    return named.partition(".")[0] if named and not is_told_by_packages else None
