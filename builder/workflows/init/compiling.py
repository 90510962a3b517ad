"""Which of a project's packages compile CUDA code, when the image is built or as they run."""

import re
from collections.abc import Sequence

import requests
from packaging.utils import canonicalize_name

from builder.catalog.lock import Lock
from builder.host.http import BadAnswer
from builder.lock.sdist import read_source_record
from builder.lock.source_record import SourceRecord
from builder.project.dependencies import ADDRESS, Dependencies, parse_requirement
from builder.project.extensions.known import is_known_to_compile, may_compile_at_run_time
from builder.workflows.init.history import History
from builder.workflows.init.plan import Plan

MOST_LOOKED_UP = 100
# A line's name, or else the last word of its repository's address.
NAME = r"^(?!git\+|https?:)(?P<name>[\w.-]+)|/(?P<repository>[\w.-]+?)(\.git)?/?([@#].*)?$"


def likely_sources(plan: Plan, history: History) -> list[SourceRecord]:
    """For a plan with no lock, read the listed packages whose latest allowed release has no wheel for any machine."""
    lines = [parse_requirement(line, "") for line in plan.pip[:MOST_LOOKED_UP] if not re.search(ADDRESS, line)]
    try:
        history.fetch(line.name for line in lines)
        releases = [(line.name, history.pinned_files(line)) for line in lines]
        return [
            read_source_record(name, str(files[0].version), history.index)
            for name, files in releases
            if files and all(file.package_type == "sdist" for file in files)
        ]
    except (requests.RequestException, BadAnswer):
        # The note that there is no lock says enough.
        return []


def compiling_packages(
    found: Dependencies, plan: Plan, lock: Lock | None, records: Sequence[SourceRecord]
) -> list[str]:
    """Return their names. Without a lock, no repository has been fetched, and there the well-known names tell."""
    if lock and lock.added:
        names = [*(extension.name for extension in lock.compiled), *lock.added.compiling_at_run_time]
    else:
        names = [package.name for package in found.local if package.build] + _well_known(plan)
        names += [record.name for record in records if record.needs_a_stage and not plan.find_links]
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
