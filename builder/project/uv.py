"""[tool.uv], which says apart from a requirement that its package does not come from PyPI."""

import glob
from dataclasses import dataclass
from pathlib import Path

from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from builder.project.dependencies import PYTHONS, Dependencies, can_hold, holds, parse_requirement
from builder.project.groups import Group, package_of
from builder.project.toml import Table, address_of, as_list, open_toml, with_markers
from builder.support.errors import BadInput


@dataclass(frozen=True)
class UvSources:
    settings: Table
    group: Group | None
    """The optional group that is installed. A source may be for one group only."""
    found: Dependencies

    def indexes(self) -> list[str]:
        """Return the addresses of the indexes that a package is tied to, and then of those that any may use."""
        addresses = []
        for value in self.settings.get("sources", {}).values():
            for source in as_list(value):
                if self._is_active(source) and self._is_index(source):
                    addresses.append(self._indexes_by_name[source["index"]])
        addresses += [index.get("url") for index in self.settings.get("index", []) if not index.get("explicit")]
        return [address for address in addresses if address]

    def lines_for(self, line: str) -> list[str]:
        """Return pip's lines for a requirement, with its sources written in."""
        sources = self._sources_of(line)
        if all(self._is_index(source) for source in sources):
            return [line]
        requirement = parse_requirement(line, str(self.found.source))
        if not can_hold(requirement.marker):
            return [line]

        lines = []
        without_source = self._pythons
        for source in sources:
            marker = Marker(source["marker"]) if "marker" in source else None
            if self._is_active(source) and can_hold(marker):
                lines += self._lines_from(source, requirement)
                without_source = [python for python in without_source if not holds(marker, python)]
        if without_source:
            lines.append(self._line_as_listed(requirement, without_source))
        return lines

    @property
    def _pythons(self) -> list[str]:
        """The Pythons that the image may get."""
        allowed = [python for python in PYTHONS if self.found.allows(python)]
        return allowed or list(PYTHONS)

    @property
    def _indexes_by_name(self) -> dict[str, str]:
        return {index["name"]: index.get("url") for index in self.settings.get("index", []) if "name" in index}

    def _sources_of(self, line: str) -> list[Table]:
        package = canonicalize_name(package_of(line.strip()) or "")
        for name, value in self.settings.get("sources", {}).items():
            if canonicalize_name(name) == package:
                return as_list(value)
        return []

    def _is_index(self, source: Table) -> bool:
        return source.get("index") in self._indexes_by_name

    def _is_active(self, source: Table) -> bool:
        only_for = source.get("extra", source.get("group"))
        if only_for is None:
            return True
        return self.group is not None and self.group.covers(only_for)

    def _lines_from(self, source: Table, requirement: Requirement) -> list[str]:
        if "path" in source:
            return [f"./{source['path']}"]
        if source.get("workspace") is True:
            return self._member_lines(requirement.name)
        if self._is_index(source):
            return [_line(requirement, marker=source.get("marker"))]
        if address := address_of(source):
            return [_line(requirement, address, source.get("marker"))]
        # Its bare name would install whatever PyPI has under that name.
        raise BadInput(
            f"cannot tell where {requirement.name} comes from",
            "Under [tool.uv.sources], give it `git`, `url`, `path`, `workspace = true` or an `index` of this file.",
            where=self.found.source,
        )

    def _line_as_listed(self, requirement: Requirement, pythons: list[str]) -> str:
        """Return the line for the Pythons to which no source applies. uv too takes it as it is listed."""
        if pythons == self._pythons:
            self.found.notes.append(f"Took {requirement.name} as it is listed: none of its sources is for this image.")
            return _line(requirement)
        self.found.notes.append(
            f"Took {requirement.name} as it is listed for Python {', '.join(pythons)}: no source is for that."
        )
        return _line(requirement, marker=" or ".join(f"python_version == '{python}'" for python in pythons))

    def _member_lines(self, name: str) -> list[str]:
        """Return the folder of a member of the workspace, or no line if it is not among this file's members."""
        root = self.found.source.parent
        folders = ["."]
        for pattern in self.settings.get("workspace", {}).get("members", []):
            folders += sorted(glob.glob(pattern, root_dir=root))
        for folder in folders:
            if _project_in(root / folder) == name:
                return [f"./{folder}"]
        self.found.notes.append(f"Left out {name}, a member of the workspace. Install it with `copy` and `run`.")
        return []


def _line(requirement: Requirement, address: str | None = None, marker: str | None = None) -> str:
    """Return the requirement's line, with this address in place of its range, and this marker beside its own."""
    address = address or requirement.url
    wanted = f" @ {address}" if address else str(requirement.specifier)
    extras = ",".join(sorted(requirement.extras))
    markers = [str(each) for each in (requirement.marker, marker) if each]
    return with_markers(f"{requirement.name}[{extras}]{wanted}", markers)


def _project_in(folder: Path) -> str | None:
    """Return the canonical name of the project in a folder, if it has one."""
    path = folder / "pyproject.toml"
    if not path.is_file():
        return None
    with open_toml(path) as data:
        name = data.get("project", {}).get("name")
        return canonicalize_name(name) if name else None
