"""The project's other packages, from PyPI and from apt."""

import re
from collections.abc import Sequence

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from builder.needs.frameworks.names import framework_named
from builder.needs.nvidia_wheels import component
from builder.project.dependencies import Dependencies
from builder.support.tables import table_beside
from builder.support.words import some_of
from builder.workflows.init.builds import Choice
from builder.workflows.init.history import History, is_pinned
from builder.workflows.init.releases import companion_fits
from builder.workflows.init.wanted import Use


def other_packages(found: Dependencies, choices: Sequence[Choice], history: History) -> list[Requirement]:
    """Return the requirements less the frameworks, mended where they could not be installed as they are."""
    leaders = _leaders(choices)
    kept = {}
    brought = []
    for line in found.requirements:
        if framework_named(line.name):
            continue
        if _comes_with_framework(line, choices):
            brought.append(str(line))
            continue
        if line.name in leaders:
            _match_companion(line, leaders[line.name], found)
        elif line.name in found.from_conda and not history.releases(line.name):
            found.notes.append(f"The image lacks {line.name}: it came from conda, and PyPI has no such package.")
            continue
        elif line.name in found.from_conda and not history.pinned_files(line):
            _loosen_condas_pin(line, found, history)
        # By its text, so that a repeated line is kept once.
        kept[str(line)] = line
    if brought:
        found.notes.append(f"Left out {some_of(brought)}: the image has what the framework's own wheel asks for.")
    said_more_of = {line.name for text, line in kept.items() if text != line.name and not line.marker}
    return [line for text, line in kept.items() if text not in said_more_of]


def other_constraints(
    found: Dependencies, uses: Sequence[Use], choices: Sequence[Choice], history: History
) -> list[Requirement]:
    """Return the constraints less those that went into the choice of a framework, and those that PyPI cannot meet."""
    keys = [use.key for use in uses]
    lines = [line for line in found.constraints if framework_named(line.name) not in keys]
    lines = [line for line in lines if not (found.lock_file and _comes_with_framework(line, choices))]
    leaders = _leaders(choices)
    for line in lines:
        if line.name in leaders:
            _match_companion(line, leaders[line.name], found)
    return [line for line in lines if line.name not in found.from_conda or history.pinned_files(line)]


def _loosen_condas_pin(line: Requirement, found: Dependencies, history: History) -> None:
    """Take a release that PyPI numbers with more digits, as conda's opencv 4.10.0 is 4.10.0.84 there, or else any."""
    pin = str(line)
    if re.fullmatch(r"==[\d.]*\d", str(line.specifier)):
        line.specifier = SpecifierSet(f"{line.specifier}.*")
    if not history.pinned_files(line):
        found.notes.append(f"Unpinned {pin}: PyPI has no such version.")
        line.specifier = SpecifierSet()


def _leaders(choices: Sequence[Choice]) -> dict[str, Choice]:
    """Return the framework that each companion, such as torchvision, is built for."""
    return {name: choice for choice in choices for name in choice.framework.companion_series(choice.version)}


def _comes_with_framework(line: Requirement, choices: Sequence[Choice]) -> bool:
    if choices and component(line.name) in table_beside(__file__)["libraries"]:
        return True
    is_brought = any(choice.uses_nvidia_wheels and line.name in choice.framework.brings for choice in choices)
    return is_brought and is_pinned(line)


def _match_companion(line: Requirement, choice: Choice, found: Dependencies) -> None:
    """Change a package such as torchvision to the release and build that go with the framework's."""
    if line.url:
        found.notes.append(f"Unpinned {line.name}: it is taken from where the framework is.")
        line.url = None
    series = choice.framework.companion_series(choice.version)[line.name]
    versions, _, own_build = str(line.specifier).partition("+")
    _, _, framework_build = choice.version.partition("+")
    if not companion_fits(line, series):
        found.notes.append(f"Conflict: {line} does not go with {choice.title}. Took {line.name} {series}, which does.")
        line.specifier = SpecifierSet(f"=={series}.*")
    elif own_build and own_build != framework_build:
        found.notes.append(f"Took the build of {line} that goes with {choice.title}.")
        line.specifier = SpecifierSet(versions)
