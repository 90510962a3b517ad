"""What a package's own files say of it, before any of its optional parts is chosen."""

from dataclasses import dataclass, field
from pathlib import Path

from packaging.utils import canonicalize_name

from builder.project.dependencies import Dependencies
from builder.project.manifests.groups import Group
from builder.project.manifests.sources import Sources
from builder.support.errors import BadInput

MAX_PARTS = 300


@dataclass
class Manifest:
    """Its lines are pip's, and may include a file with -r. Its paths start from its own folder."""

    path: Path
    name: str | None = None
    version: str | None = None
    is_package: bool = True
    required: list[str] = field(default_factory=list)
    tells_all_required: bool = True
    """False where only running a script would tell."""
    extras: dict[str, Group] = field(default_factory=dict)
    groups: dict[str, Group] = field(default_factory=dict)
    constraints: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)
    sources: Sources = field(default_factory=Sources)
    import_from: list[str] = field(default_factory=list)
    entry_points: dict[str, dict[str, str]] = field(default_factory=dict)
    has_extensions: bool = False
    build_requires: list[str] = field(default_factory=list)
    asked: Dependencies = field(default_factory=Dependencies)
    """What holds whichever parts are taken: the Python, and notes."""

    @property
    def package(self) -> str:
        """Its canonical name. One that only running setup.py would tell is taken from the folder."""
        return canonicalize_name(self.name or self.path.resolve().parent.name)

    def add_extra(self, name: str, lines: list[str]) -> Group:
        return self._add(self.extras, Group(canonicalize_name(name), is_extra=True), lines)

    def add_group(self, name: str, lines: list[str]) -> Group:
        return self._add(self.groups, Group(canonicalize_name(name)), lines)

    def add_entry_points(self, group: str, lines: list[str]) -> None:
        """Add lines of the form `name = module:function`."""
        for line in lines:
            name, _, target = line.partition("=")
            if target.strip():
                self.entry_points.setdefault(group, {})[name.strip()] = target.strip()

    def _add(self, parts: dict[str, Group], empty: Group, lines: list[str]) -> Group:
        if len(parts) >= MAX_PARTS:
            summary = f"more than {MAX_PARTS} extras or groups"
            raise BadInput(summary, "Check that this is the right file.", where=self.path)
        group = parts.setdefault(empty.name, empty)
        group.lines += lines
        return group
