"""Dependencies as Poetry writes them. Pipenv's tables have the same form, with pip's ranges."""

import re
from collections.abc import Callable
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from poetry.core.constraints.version import parse_constraint

from builder.project.dependencies import PYTHONS, Alternatives, Dependencies, admits
from builder.project.groups import Group
from builder.project.toml import Table, address_of, as_list, with_markers

BETWEEN_ALTERNATIVES = r"\|\|?"
# Pipenv takes these as keys, each with a comparison for its value.
MARKER_KEYS = ("sys_platform", "platform_machine", "os_name")


def read_poetry(poetry: Table, found: Dependencies) -> tuple[list[str], dict[str, Group]]:
    """Return the lines that [tool.poetry] always installs, and its optional groups."""
    packages = {name.lower(): value for name, value in poetry.get("dependencies", {}).items()}
    found.python &= _choose_python(packages.pop("python", "*"), found)

    required = []
    lines_by_package = {}
    for name, value in packages.items():
        lines_by_package[name] = _lines(name, value, found)
        if not _as_table(value).get("optional"):
            required += lines_by_package[name]

    groups = {}
    for extra, names in poetry.get("extras", {}).items():
        groups[extra] = Group(extra)
        for name in names:
            groups[extra].lines += lines_by_package.get(name.lower(), [])
    for group, table in poetry.get("group", {}).items():
        groups[group] = Group(group)
        for name, value in table.get("dependencies", {}).items():
            groups[group].lines += _lines(name, value, found)
    return required, groups


def pip_lines(name: str, value: Any, read_range: Callable[[str], str]) -> list[str]:
    """Return pip's lines for a dependency whose value is a range, a table or a list of tables."""
    lines = []
    for entry in as_list(value):
        table = _as_table(entry)
        if "path" in table:
            lines.append(f"./{table['path']}")
            continue
        extras = ",".join(table.get("extras", []))
        address = address_of(table)
        wanted = f" @ {address}" if address else read_range(table.get("version", "*"))
        lines.append(with_markers(f"{name}[{extras}]{wanted}", _markers(table)))
    return lines


def _lines(name: str, value: Any, found: Dependencies) -> list[str]:
    def read_range(text: str) -> str:
        ranges = _ranges(text)
        if len(ranges) > 1:
            # Only the index can tell which of them can be met.
            found.alternatives.append(Alternatives(canonicalize_name(name), tuple(ranges)))
        return str(ranges[-1])

    return pip_lines(name, value, read_range)


def _as_table(value: Any) -> Table:
    return value if isinstance(value, dict) else {"version": value}


def _markers(table: Table) -> list[str]:
    markers = []
    if table.get("markers"):
        markers.append(table["markers"])
    if table.get("platform"):
        markers.append(f"sys_platform == {table['platform']!r}")
    markers += [f"{key} {table[key]}" for key in MARKER_KEYS if key in table]
    return markers + _python_markers(table.get("python", "*"))


def _python_markers(text: str) -> list[str]:
    """Return markers that all hold for just the Pythons in this range."""
    alternatives = []
    for versions in _ranges(text):
        if not versions:
            return []
        clauses = sorted(versions, key=str)
        alternatives.append([f"python_full_version {clause.operator} {clause.version!r}" for clause in clauses])
    if len(alternatives) == 1:
        return alternatives[0]
    return [" or ".join(" and ".join(markers) for markers in alternatives)]


def _choose_python(text: str, found: Dependencies) -> SpecifierSet:
    """Return the last of the alternatives that an image can have."""
    ranges = _ranges(text)
    chosen = ranges[-1]
    for versions in ranges:
        if any(admits(versions, python) for python in PYTHONS):
            chosen = versions
    if len(ranges) > 1:
        found.notes.append(f"Took Python {chosen} of the alternatives {text}.")
    return chosen


def _ranges(text: str) -> list[SpecifierSet]:
    """Return pip's range for each alternative, of which there is mostly one."""
    return [_range(alternative.strip()) for alternative in re.split(BETWEEN_ALTERNATIVES, text)]


def _range(text: str) -> SpecifierSet:
    """Return a range that may have Poetry's carets and tildes as pip's."""
    if re.fullmatch(r"[\d.]+\.\*", text):
        return SpecifierSet(f"=={text}")
    plain = str(parse_constraint(text))
    if "||" in plain:
        # Exclusions, which Poetry turns into alternatives.
        return SpecifierSet(text)
    if plain == "*":
        return SpecifierSet()
    if plain[0].isdigit():
        return SpecifierSet(f"=={plain}")
    return SpecifierSet(plain)
