"""The project's other packages, and the Python that suits them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from builder.lock.wheels import Platform
from builder.needs.frameworks.names import framework_named
from builder.needs.nvidia_wheels import component
from builder.project.dependencies import PYTHONS, Dependencies, holds
from builder.support.errors import BadInput
from builder.support.tables import table_beside
from builder.support.versions import release
from builder.workflows.init.history import Files, History, is_pinned
from builder.workflows.init.releases import Choice, companion_fits


def other_packages(found: Dependencies, choices: Sequence[Choice], history: History) -> list[Requirement]:
    """Less the frameworks, and mended where they could not be installed as they are."""
    companions = {
        name: (choice, series)
        for choice in choices
        for name, series in choice.use.framework.companion_series(choice.version).items()
    }
    brought = {
        name
        for each in choices
        if each.needs and each.use.framework.requires_wheels(each.needs)
        for name in each.use.framework.brings
    }
    kept = []
    for line in (each for each in found.requirements if not framework_named(each.name)):
        if component(line.name) in table_beside(__file__)["libraries"] or (line.name in brought and is_pinned(line)):
            found.notes.append(f"Left out {line}: the image has what the framework's own wheel asks for.")
            continue
        if line.name in companions and line.url:
            found.notes.append(f"Unpinned {line.name}: it is taken from where the framework is.")
            line.url = None
        if line.name in companions:
            _match(line, *companions[line.name], found)
        elif line.name in found.from_conda and not history.releases(line.name):
            found.notes.append(f"Left out {line.name}: it came from conda, and PyPI has no such package.")
            continue
        elif line.name in found.from_conda and not history.pinned_files(line):
            found.notes.append(f"Unpinned {line}: PyPI has no such version.")
            line.specifier = SpecifierSet()
        kept.append(line)
    return list({str(line): line for line in kept}.values())


def _match(line: Requirement, choice: Choice, series: str, found: Dependencies) -> None:
    title = f"{choice.use.framework.title} {choice.version}"
    if not companion_fits(line, series):
        found.notes.append(f"Conflict: {line} does not go with {title}. Took {line.name} {series}, which does.")
        line.specifier = SpecifierSet(f"=={series}.*")
    elif "+" in (text := str(line.specifier)) and text.partition("+")[2] != choice.version.partition("+")[2]:
        found.notes.append(f"Took the build of {line} that goes with {title}.")
        line.specifier = SpecifierSet(text.partition("+")[0])


def choose_python(
    found: Dependencies, choices: Sequence[Choice], lines: Sequence[Requirement], day: date, history: History
) -> str:
    offered = [each for each in PYTHONS if all(each in choice.pythons for choice in choices)]
    titles = " and ".join(f"{choice.use.framework.title} {choice.version}" for choice in choices)
    if not offered:
        raise BadInput(f"{titles} have no Python in common", "Choose the one for the GPU with --framework.")
    marked = [each for each in offered if all(holds(line.marker, each) for c in choices for line in c.use.lines)]
    allowed = [each for each in marked or offered if found.allows(each)]
    if not allowed:
        stated = next(iter(re.findall(r"\d+\.\d+", str(found.python))), "3.0")
        python = min(offered, key=lambda each: abs(release(each)[1] - release(stated)[1]) if stated[0] == "3" else 0)
        found.notes.append(
            f"Python {python}: the project names {found.python}, but an image of {titles} cannot have it."
        )
        return python

    pinned = {line.name: _until(history.pinned_files(line), day) for line in lines if is_pinned(line)}
    # Other packages lag behind the newest Python that a release supports.
    settled = offered[-2:][0]
    by_preference = sorted(allowed, key=lambda each: abs(release(each)[1] - release(settled)[1] + 0.1))
    python = max(by_preference, key=lambda each: sum(_has_wheel(files, each) for files in pinned.values()))
    why = f"the project names {found.python}" if found.python else f"there are wheels of {titles} for it"
    found.notes.append(f"Python {python}: {why}{', and of most of the pins' * bool(pinned and not found.python)}.")
    if unbuilt := [name for name, files in pinned.items() if files and not _has_wheel(files, python)]:
        found.notes.append(f"Added a compiler, since these have no wheel for it: {', '.join(unbuilt)}.")
        found.system += ["gcc", "g++"]
    return python


def system_packages(found: Dependencies, lines: Sequence[Requirement]) -> list[str]:
    needed = {line.name: each.split() for line in lines if (each := table_beside(__file__)["apt"].get(line.name))}
    found.notes += [f"Added {', '.join(packages)} from apt, which {name} needs." for name, packages in needed.items()]
    return list(dict.fromkeys([*found.system, *(each for packages in needed.values() for each in packages)]))


def _until(files: Files, day: date) -> Files:
    return [file for file in files if not file.upload_time or file.upload_time.date() <= day]


def _has_wheel(files: Files, python: str) -> bool:
    tags = set(Platform(python, "2.31").tags())
    for file in files:
        with suppress(InvalidWheelFilename, InvalidSpecifier):
            if parse_wheel_filename(file.filename)[3] & tags and f"{python}.99" in SpecifierSet(
                file.requires_python or ""
            ):
                return True
    return False
