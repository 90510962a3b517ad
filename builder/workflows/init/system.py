"""Adds the packages from apt that a project's Python packages need."""

from collections.abc import Sequence
from dataclasses import replace

from builder.catalog.lock import Lock
from builder.lock.source_record import SourceRecord
from builder.project.dependencies import package_of
from builder.support.tables import table_beside
from builder.support.words import some_of
from builder.workflows.init.plan import Plan

C_COMPILERS = ["gcc", "g++"]


def with_system_packages(plan: Plan, lock: Lock | None, records: Sequence[SourceRecord]) -> Plan:
    """Return the plan with a compiler and the libraries that are needed. A lock tells of indirect packages too."""
    apt, notes = list(plan.apt), list(plan.notes)
    if lock:
        in_stages = [extension.name for extension in lock.compiled]
        compiled = [record.name for record in records if record.has_c and record.name not in in_stages]
    else:
        compiled = plan.without_wheel
    if compiled:
        notes.append(f"Added a compiler, since these have no wheel: {some_of(compiled)}.")
        apt += C_COMPILERS

    names = [package_of(line) for line in plan.pip]
    if lock:
        names += [wheel.name for wheel in lock.additions.wheels]
    needed_by = table_beside(__file__, "packages")["apt"]
    for name in names:
        if lacking := [package for package in needed_by.get(name, "").split() if package not in apt]:
            notes.append(f"Added {', '.join(lacking)} from apt, which {name} needs.")
            apt += lacking
    return replace(plan, apt=list(dict.fromkeys(apt)), notes=notes)
