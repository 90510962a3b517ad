"""Chooses the Python that suits the frameworks and the pins."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple
from urllib.parse import unquote

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.tags import Tag
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from builder.catalog.spec import Spec
from builder.lock.python_choice import pythons_to_try
from builder.lock.release import first_upload, pythons_of
from builder.lock.shared_base import CatalogBases
from builder.lock.wheel_platform import Platform
from builder.needs.frameworks.names import framework_named
from builder.project.dependencies import Dependencies
from builder.project.pythons import PYTHONS, holds
from builder.support.errors import BadInput
from builder.support.versions import minor_of
from builder.workflows.init.builds import Choice
from builder.workflows.init.history import History, is_pinned, worth_asking_about

GLIBC = "2.31"


class PinnedFile(NamedTuple):
    name: str
    requires_python: str | None = None


class PythonChoice(NamedTuple):
    python: str
    others: list[str]
    """Those that the project and its frameworks allow as well, the nearest first."""
    without_wheel: list[str]
    """The pinned packages that have none for it."""


def choose_python(
    found: Dependencies, choices: Sequence[Choice], lines: Sequence[Requirement], day: date, history: History
) -> PythonChoice:
    """Return the allowed Python for which most pins have wheels, and of those the catalog's, to share its layers."""
    titles = " and ".join(choice.title for choice in choices)
    offered = [python for python in PYTHONS if all(python in choice.pythons for choice in choices)]
    if not offered:
        summary = f"{titles} have no Python in common"
        raise BadInput(summary, "Choose the one for the GPU with --framework.", where=found.source)
    allowed = [python for python in _within_markers(offered, choices) if found.allows(python)]
    if not allowed:
        python = _nearest_to_named(offered, found.python)
        found.notes.append(
            f"Python {python}: the project names {found.python}, but an image of {titles} cannot have it."
        )
        return PythonChoice(python, [], [])

    pinned = _files_of_pins(found, lines, day, history)
    # Other packages lag behind the newest Python that a release supports.
    settled = offered[-2] if len(offered) > 1 else offered[0]
    in_catalog = CatalogBases({choice.use.key: choice.version for choice in choices}).pythons()
    by_merit = sorted(_nearest_first(allowed, settled), key=lambda each: each not in in_catalog)
    python = min(by_merit, key=lambda each: len(_without_wheel(pinned, each)))
    if python in in_catalog and len(allowed) > 1:
        found.notes.append(f"Python {python}: the project allows it, and the catalog's image of {titles} has it.")
    elif found.python:
        found.notes.append(f"Python {python}: the project names {found.python}.")
    elif pinned:
        found.notes.append(f"Python {python}: there are wheels of {titles} for it, and of most of the pins.")
    else:
        found.notes.append(f"Python {python}: there are wheels of {titles} for it.")
    # A lock file may also pin what is never installed on Linux.
    without_wheel = _without_wheel({line.name: pinned.get(line.name, []) for line in lines}, python)
    return PythonChoice(python, _nearest_first(allowed, python)[1:], without_wheel)


def narrow_to_wheels(found: Dependencies) -> None:
    """Keep to the Python of a wheel that the project installs from its address."""
    for line in found.requirements:
        built_for = pythons_of([line.url]) if line.url and not line.marker and "abi3" not in line.url else []
        if built_for and found.allows(built_for[0]):
            found.python &= f"=={built_for[0]}.*"


def python_without_framework(found: Dependencies, resolved_on: str | None, day: date) -> PythonChoice:
    """Return the Python on which the packages are known to resolve, or else the usual one of the day."""
    usual = pythons_to_try(Spec(frameworks={}, as_of=day))
    allowed = [python for python in usual if found.allows(python)] or usual
    python = resolved_on or allowed[0]
    why = f"the project names {found.python}" if found.python else "it was in common use at that date"
    found.notes.append(f"Python {python}: {why}.")
    return PythonChoice(python, [other for other in allowed if other != python], [])


def _within_markers(pythons: list[str], choices: Sequence[Choice]) -> list[str]:
    """Return the Pythons for which the frameworks' lines are meant, or all if there is none."""
    markers = []
    for choice in choices:
        markers += [line.marker for line in choice.use.lines]
    meant = [python for python in pythons if all(holds(marker, python) for marker in markers)]
    return meant or pythons


def _nearest_to_named(pythons: list[str], named: SpecifierSet) -> str:
    """Return the Python nearest to the first in the project's range, or the oldest if that is no Python 3."""
    first = re.search(r"\b\d+\.\d+", str(named))
    if first and first[0].startswith("3."):
        return _nearest_first(pythons, first[0])[0]
    return pythons[0]


def _nearest_first(pythons: list[str], wanted: str) -> list[str]:
    """Sort the Pythons by their distance from the wanted one. Of two as near, the older comes first."""
    return sorted(pythons, key=lambda python: (abs(minor_of(python) - minor_of(wanted)), minor_of(python)))


def _files_of_pins(
    found: Dependencies, lines: Sequence[Requirement], day: date, history: History
) -> dict[str, list[PinnedFile]]:
    """Return the files of each pinned package: those in the lock file, or else those that the index had on the day."""
    pinned = {
        name: [PinnedFile(unquote(file).rpartition("/")[2]) for file in files]
        for name, files in found.locked_files.items()
        if files and not framework_named(name)
    }
    for line in worth_asking_about(found, lines):
        if is_pinned(line) and line.name not in pinned:
            files = [file for file in history.pinned_files(line) if (first_upload([file]) or day) <= day]
            pinned[line.name] = [PinnedFile(file.filename, file.requires_python) for file in files]
    return pinned


def _without_wheel(pinned: dict[str, list[PinnedFile]], python: str) -> list[str]:
    """Return the names of the packages that have files, but no wheel for this Python."""
    supported = set(Platform(python, GLIBC).tags())
    return [name for name, files in pinned.items() if files and not _has_wheel(files, python, supported)]


def _has_wheel(files: Sequence[PinnedFile], python: str, supported: set[Tag]) -> bool:
    for file in files:
        try:
            _name, _version, _build, tags = parse_wheel_filename(file.name)
            pythons = SpecifierSet(file.requires_python or "")
        except (InvalidWheelFilename, InvalidSpecifier):
            continue
        if tags & supported and f"{python}.99" in pythons:
            return True
    return False
