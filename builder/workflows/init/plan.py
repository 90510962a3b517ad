"""Makes every choice for a project."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import PurePosixPath

from builder.project.dependencies import Dependencies
from builder.render.layers import WORKSPACE
from builder.support.errors import BadInput
from builder.workflows.init.alternatives import settle_alternatives
from builder.workflows.init.dates import last_commit, locking_day, project_day
from builder.workflows.init.frameworks import choose_frameworks, named_cuda_major, shared_cuda
from builder.workflows.init.history import History
from builder.workflows.init.packages import other_packages, system_packages
from builder.workflows.init.python import choose_python
from builder.workflows.init.wanted import Use, uses_of


@dataclass(frozen=True)
class Plan:
    frameworks: dict[str, str]
    python: str
    cuda: str
    cuda_major: str | None
    """Where the framework has a build for each, and the project names one."""
    as_of: date
    indexes: list[str]
    apt: list[str]
    pip: list[str]
    constraints: list[str]
    env: dict[str, str]
    notes: list[str]


def make_plan(found: Dependencies, as_of: date | None, only: Sequence[str], history: History) -> Plan:
    """Return what the spec will say. `only` names the frameworks for the GPU. Each step adds its notes to `found`."""
    known_day = as_of or last_commit(found.files)
    settle_alternatives(found, known_day, history)
    uses = uses_of(found)
    _refuse_unused(only, uses, found)
    history.fetch(line.name for line in found.requirements if line.specifier or line.name in found.from_conda)
    day = as_of or project_day(found, known_day, history)

    on_gpu, on_cpu = choose_frameworks(uses, only, found, day, history)
    locked_on = locking_day(found, day, [choice.uploaded for choice in on_gpu], history)
    lines = other_packages(found, on_gpu, history)
    python = choose_python(found, on_gpu, lines, locked_on, history)
    indexes_of_builds = [choice.index for choice in on_gpu] + [build.index for build in on_cpu]
    return Plan(
        frameworks={choice.use.key: choice.version for choice in on_gpu},
        python=python,
        cuda=shared_cuda(on_gpu, locked_on, history),
        cuda_major=named_cuda_major(on_gpu[0]),
        as_of=locked_on,
        indexes=_indexes(found, indexes_of_builds),
        apt=system_packages(found, lines),
        pip=[build.line for build in on_cpu] + [str(line) for line in lines] + found.addresses,
        constraints=_other_constraints(found, uses),
        env=_environment(found),
        notes=found.notes,
    )


def _refuse_unused(only: Sequence[str], uses: Sequence[Use], found: Dependencies) -> None:
    used = [use.key for use in uses]
    for key in only:
        if key not in used:
            raise BadInput(f"{found.source} does not use {key}", "Leave --framework out, or add it there.")


def _indexes(found: Dependencies, indexes_of_builds: Sequence[str | None]) -> list[str]:
    """Return the indexes of the chosen builds, and the project's own other than PyTorch's."""
    indexes = [address for address in indexes_of_builds if address]
    for address in dict.fromkeys(each.rstrip("/") for each in found.indexes):
        if "download.pytorch.org" not in address and re.match("https?://", address):
            indexes.append(address)
        elif address not in indexes:
            found.notes.append(f"Left out the index {address[:100]}: the chosen builds are not from there.")
    for page in found.link_pages:
        found.notes.append(f"Left out the page of links {page[:100]}: builder reads indexes only.")
    return list(dict.fromkeys(indexes))


def _other_constraints(found: Dependencies, uses: Sequence[Use]) -> list[str]:
    """Return the constraints less those that went into the choice of a framework."""
    return [str(line) for line in found.constraints if not any(line in use.lines for use in uses)]


def _environment(found: Dependencies) -> dict[str, str]:
    """Return the variables with which Python finds the project's own packages where `builder run` mounts them."""
    root = found.source.parent.resolve()
    search_path = []
    for name in dict.fromkeys(found.folders):
        folder = root / name
        if (folder / "src").is_dir():
            folder /= "src"
        if folder.is_dir() and folder.resolve().is_relative_to(root):
            mounted = PurePosixPath(WORKSPACE, folder.resolve().relative_to(root).as_posix())
            search_path.append(str(mounted))
            found.notes.append(f"Did not install `-e {name}`, the project itself: `builder run` has it on PYTHONPATH.")
        else:
            found.notes.append(f"Left out {name[:100]}, a local path. Install it with `copy` and `run`.")
    if not search_path:
        return {}
    return {"PYTHONPATH": ":".join(search_path)}
