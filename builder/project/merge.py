"""Joins what was read from several files."""

from collections.abc import Iterable
from typing import TypeVar

from builder.project.dependencies import Dependencies, check_requirement_count

Item = TypeVar("Item")


def add_new(found: Dependencies, other: Dependencies) -> None:
    """Add to `found` all that `other` asks for and it lacks, except for folders and parts."""
    _extend(found.requirements, other.requirements)
    _extend(found.addresses, other.addresses)
    _extend(found.constraints, other.constraints)
    _extend(found.overrides, other.overrides)
    _extend(found.alternatives, other.alternatives)
    _extend(found.indexes, other.indexes)
    _extend(found.link_pages, other.link_pages)
    _extend(found.system, other.system)
    _extend(found.needs_nvcc, other.needs_nvcc)
    _extend(found.notes, other.notes)
    known = {file.resolve() for file in found.files}
    found.files += [file for file in other.files if file.resolve() not in known]
    found.from_conda |= other.from_conda
    found.python &= other.python
    check_requirement_count(len(found.requirements) + len(found.constraints))


def _extend(items: list[Item], more: Iterable[Item]) -> None:
    known = {str(item) for item in items}
    for item in more:
        if str(item) not in known:
            known.add(str(item))
            items.append(item)
