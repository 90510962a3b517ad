"""The optional groups of a pyproject.toml, and which of them an image gets."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from packaging.dependency_groups import DependencyGroupInclude, DependencyGroupResolver
from packaging.errors import ExceptionGroup
from packaging.utils import canonicalize_name

from builder.needs.frameworks.names import framework_named
from builder.project.dependencies import Dependencies
from builder.project.toml import Table

FOR_THE_GPU = r"gpu|cuda|^cu\d"


@dataclass
class Group:
    """An extra, a dependency group or one of Poetry's groups."""

    name: str
    lines: list[str] = field(default_factory=list)
    included: set[str] = field(default_factory=set)
    """The canonical names of the other groups whose lines it has."""

    def covers(self, name: str) -> bool:
        return name == self.name or canonicalize_name(name) in self.included


def dependency_group(name: str, groups: Table, found: Dependencies) -> Group:
    """Return a group of [dependency-groups], with the lines of those that it includes."""
    own_lines = [entry for entry in groups[name] if isinstance(entry, str)]
    if own_lines == groups[name]:
        # As they are, since PDM also writes lines such as `-e .` here, which packaging refuses.
        return Group(name, own_lines)
    group = Group(name)
    try:
        _expand(name, DependencyGroupResolver(groups), group)
    except ExceptionGroup:
        # No error, since the image may not need this group.
        found.notes.append(f"Left out what the group {name} includes: a group is missing or has a wrong entry.")
        return Group(name, own_lines)
    return group


def _expand(name: str, resolver: DependencyGroupResolver, group: Group) -> None:
    # The resolver's own `resolve` does not say which groups it took, and repeats one each time that it is included.
    for entry in resolver.lookup(name):
        if not isinstance(entry, DependencyGroupInclude):
            group.lines.append(str(entry))
        elif not group.covers(entry.include_group):
            group.included.add(canonicalize_name(entry.include_group))
            _expand(entry.include_group, resolver, group)


def choose_group(required: Sequence[str], groups: Sequence[Group], found: Dependencies) -> Group | None:
    """Return the group for the GPU, or else one with the framework if the required lines lack it."""
    with_framework = [group for group in groups if _has_framework(group.lines) and "cpu" not in group.name.lower()]
    candidates = [group for group in with_framework if re.search(FOR_THE_GPU, group.name.lower())]
    if not candidates and not _has_framework(required):
        candidates = with_framework
    # A group such as `dev` may have the framework only because it includes the right one.
    chosen = min(candidates, key=lambda group: len(group.included), default=None)

    if chosen:
        found.notes.append(f"Took the optional group {chosen.name}, which has the framework for the GPU.")
    for group in groups:
        if chosen is None or not chosen.covers(group.name):
            found.notes.append(f"Left out the optional group {group.name} ({', '.join(_packages(group.lines))}).")
    return chosen


def package_of(line: str) -> str | None:
    """Return the name with which a requirement's line begins."""
    name = re.match(r"[\w.-]+", line)
    return name[0] if name else None


def _packages(lines: Iterable[str]) -> list[str]:
    names = [package_of(line) for line in lines]
    return [name for name in names if name]


def _has_framework(lines: Iterable[str]) -> bool:
    return any(framework_named(name) for name in _packages(lines))
