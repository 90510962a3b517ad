"""A plan from the project's files and the catalog alone, for when the package index cannot be reached."""

from collections.abc import Sequence
from datetime import date

from packaging.version import Version

from builder.catalog.images import catalog
from builder.needs.frameworks.names import framework_named
from builder.project.dependencies import Dependencies
from builder.project.pythons import PYTHONS
from builder.workflows.init.dates import committed_day
from builder.workflows.init.names import mend_names
from builder.workflows.init.pins import take_pins
from builder.workflows.init.plan import Plan
from builder.workflows.init.project import add_implied_frameworks, add_locked_frameworks
from builder.workflows.init.sources import own_sources
from builder.workflows.init.wanted import Use, uses_of

NOTE = "The choices that need the index are left open. To make them, run `builder init --force` when it answers."


def plan_offline(found: Dependencies, as_of: date | None, only: Sequence[str]) -> Plan:
    """Return a plan with the project's first framework, at its pin or else at the catalog's latest in its range."""
    mend_names(found)
    take_pins(found)
    add_implied_frameworks(found)
    add_locked_frameworks(found)
    sources = own_sources(found)
    frameworks = {}
    for use in [use for use in uses_of(found) if use.key in only or not only][:1]:
        if version := _release(use):
            wanted = f"{version}+{use.local}" if use.local and use.local.startswith("cu") else version
            build = use.framework.choose_build(wanted, use.cuda, use.lines)
            frameworks[use.key] = build.version if build else version
            sources.indexes.extend([build.index] if build and build.index else [])
            sources.link_pages.extend([build.link_page] if build and build.link_page else [])

    lines = [line for line in found.requirements if framework_named(line.name) not in frameworks]
    pythons = [python for python in PYTHONS if found.allows(python)]
    return Plan(
        frameworks=frameworks,
        python=pythons[0] if found.python and pythons else None,
        cuda=None,
        as_of=as_of or committed_day(found),
        indexes=sources.indexes,
        find_links=sources.link_pages,
        apt=found.system,
        pip=[str(line) for line in lines] + found.addresses,
        constraints=[str(line) for line in found.constraints if framework_named(line.name) not in frameworks],
        overrides=[str(line) for line in found.overrides],
        nvcc=found.wants_nvcc_kept,
        notes=[*found.notes, NOTE],
    )


def _release(use: Use) -> str | None:
    pins = [clause.version for clause in use.versions if clause.operator == "==" and "*" not in clause.version]
    if pins:
        return pins[0]
    known = [image.spec.frameworks.get(use.key) for image in catalog() if image.is_plain]
    allowed = list(use.versions.filter(Version(version) for version in known if version))
    return max(allowed).public if allowed else None
