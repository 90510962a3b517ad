"""pyproject.toml, in its standard form and with the tables of Poetry, uv and setuptools."""

from pathlib import Path

from builder.project.dependencies import Dependencies
from builder.project.groups import Group, choose_group, dependency_group
from builder.project.poetry import read_poetry
from builder.project.requirements import add_line, read_requirements
from builder.project.toml import Table, as_lines, as_list, open_toml
from builder.project.uv import UvSources


def read_pyproject(path: Path) -> Dependencies:
    found = Dependencies(files=[path])
    with open_toml(path) as data:
        project = data.get("project", {})
        tools = data.get("tool", {})
        found.python &= project.get("requires-python", "")
        poetry_lines, poetry_groups = read_poetry(tools.get("poetry", {}), found)
        required = as_lines(project.get("dependencies", [])) + poetry_lines
        groups = _standard_groups(data, found) | poetry_groups

        for name in _dynamic_files(tools.get("setuptools", {})):
            read_requirements(path.parent / name, found)
        from_files = [str(requirement) for requirement in found.requirements]
        group = choose_group(required + from_files, list(groups.values()), found)
        optional = as_lines(group.lines) if group else []

        sources = UvSources(tools.get("uv", {}), group, found)
        for listed in required + optional:
            for line in sources.lines_for(listed):
                add_line(line, str(path), path.parent, found)
        for address in _indexes(tools, sources):
            found.add_index(address, str(path))
        if required:
            # The project is a package itself.
            found.folders.append(".")
    return found


def _standard_groups(data: Table, found: Dependencies) -> dict[str, Group]:
    extras = data.get("project", {}).get("optional-dependencies", {})
    groups = {name: Group(name, lines) for name, lines in extras.items()}
    dependency_groups = data.get("dependency-groups", {})
    for name in dependency_groups:
        groups[name] = dependency_group(name, dependency_groups, found)
    return groups


def _dynamic_files(setuptools: Table) -> list[str]:
    """Return the requirements files from which setuptools takes the dependencies."""
    return as_list(setuptools.get("dynamic", {}).get("dependencies", {}).get("file", []))


def _indexes(tools: Table, sources: UvSources) -> list[str]:
    addresses = sources.indexes()
    addresses += [source.get("url") for source in tools.get("poetry", {}).get("source", [])]
    addresses += tools.get("uv", {}).get("extra-index-url", [])
    # Poetry's source for PyPI has none.
    return [address for address in addresses if address]
