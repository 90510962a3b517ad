"""Which of a project's packages compile CUDA code, when the image is built or as they run."""

import re

from packaging.utils import canonicalize_name

from builder.catalog.lock import Lock
from builder.project.dependencies import Dependencies
from builder.project.extensions.known import is_known_to_compile, may_compile_at_run_time
from builder.workflows.init.plan import Plan

# A line's name, or else the last word of its repository's address.
NAME = r"^(?!git\+|https?:)(?P<name>[\w.-]+)|/(?P<repository>[\w.-]+?)(\.git)?/?([@#].*)?$"


def compiling_packages(found: Dependencies, plan: Plan, lock: Lock | None) -> list[str]:
    """Return their names. Without a lock, no source has been fetched, and only the well-known names tell."""
    if lock and lock.added:
        names = [*(extension.name for extension in lock.compiled), *lock.added.compiling_at_run_time]
    else:
        names = [package.name for package in found.local if package.build] + _well_known(plan)
    return list(dict.fromkeys(names or (found.needs_nvcc if plan.nvcc else [])))


def _well_known(plan: Plan) -> list[str]:
    names = []
    for line in plan.pip:
        if match := re.search(NAME, line):
            name = canonicalize_name(match["name"] or match["repository"])
            may_have_wheel = "git+" not in line and (plan.find_links or ".whl" in line)
            if may_compile_at_run_time(name) or (is_known_to_compile(name) and not may_have_wheel):
                names.append(str(name))
    return names
