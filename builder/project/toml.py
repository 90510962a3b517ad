"""pyproject.toml, in its standard form and in Poetry's, and Pipfile."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import tomli
from packaging.specifiers import SpecifierSet
from poetry.core.constraints.version import parse_constraint

from builder.needs.frameworks.names import framework_named
from builder.project.dependencies import Dependencies
from builder.project.requirements import add_line, read_requirements
from builder.support.errors import BadInput
from builder.support.files import read_text

FOR_THE_GPU = r"gpu|cuda|^cu\d"


def read_toml(path: Path) -> Dependencies:
    found = Dependencies(files=[path])
    try:
        data = tomli.loads(read_text(path))
        (_pipfile if path.name.lower().startswith("pipfile") else _pyproject)(data, path, found)
    except tomli.TOMLDecodeError as error:
        raise BadInput(f"{path} is not TOML", "Correct that line.", details=[str(error)]) from None
    except (AttributeError, TypeError, KeyError, ValueError, RecursionError) as error:
        cause = f"A value has the wrong form or is nested too deeply ({str(error)[:100]})."
        raise BadInput(
            f"cannot read the dependencies of {path}", "Check it with its own tool.", details=[cause]
        ) from None
    return found


def _pyproject(data: Mapping[str, Any], path: Path, found: Dependencies) -> None:
    project, tools = data.get("project", {}), data.get("tool", {})
    poetry, uv = tools.get("poetry", {}), tools.get("uv", {})
    found.python &= project.get("requires-python", "")
    main, extras = _strings(project.get("dependencies", [])), dict(project.get("optional-dependencies", {}))
    extras |= {
        name: [each for each in group if isinstance(each, str)]
        for name, group in data.get("dependency-groups", {}).items()
    }
    sources = {each["name"]: each.get("url") for each in [*poetry.get("source", []), *uv.get("index", [])]}

    tables = {name.lower(): value for name, value in poetry.get("dependencies", {}).items()}
    found.python &= _range(tables.pop("python", "*"))
    lines = {name: _lines(name, value, _range) for name, value in tables.items()}
    main += [line for name in tables if not _table(tables[name]).get("optional") for line in lines[name]]
    extras |= {
        name: [x for each in group for x in lines.get(each.lower(), [])]
        for name, group in poetry.get("extras", {}).items()
    }
    for name, group in poetry.get("group", {}).items():
        extras[name] = [
            line for each, value in group.get("dependencies", {}).items() for line in _lines(each, value, _range)
        ]

    for name in _listed(tools.get("setuptools", {}).get("dynamic", {}).get("dependencies", {}).get("file", [])):
        read_requirements(path.parent / name, found)
    chosen = _choose_extra([*main, *map(str, found.requirements)], extras, found)
    for line in [*main, *(line for name in chosen for line in _strings(extras[name]))]:
        add_line(_with_source(line, uv.get("sources", {})), str(path), path.parent, found)

    tied = [each for value in uv.get("sources", {}).values() for each in _listed(value)]
    used = [each.get("index") for each in tied if each.get("extra", each.get("group")) in (None, *chosen)]
    used += [each["name"] for each in uv.get("index", []) if not each.get("explicit")]
    used += [each["name"] for each in poetry.get("source", [])]
    addresses = [*map(sources.get, used), *uv.get("extra-index-url", [])]
    found.indexes += [found.without_login(address, str(path)) for address in addresses if address]
    found.folders += ["."] * bool(main)


def _choose_extra(main: list[str], extras: Mapping[str, list[str]], found: Dependencies) -> list[str]:
    """The one for the GPU, or else the one with the framework where nothing else has it."""

    def has_framework(lines: Iterable[str]) -> bool:
        return any(framework_named(name) for line in lines for name in re.findall(r"^[\w.-]+", line))

    having = [name for name, lines in extras.items() if has_framework(lines) and "cpu" not in name.lower()]
    chosen = [name for name in having if re.search(FOR_THE_GPU, name.lower())][:1]
    chosen = chosen or ([] if has_framework(main) else having[:1])
    found.notes += [f"Took the optional group {name}, which has the framework for the GPU." for name in chosen]
    for name in (name for name in extras if name not in chosen):
        names = ", ".join(each for line in extras[name] for each in re.findall(r"^[\w.-]+", line))
        found.notes.append(f"Left out the optional group {name} ({names}).")
    return chosen


def _pipfile(data: Mapping[str, Any], path: Path, found: Dependencies) -> None:
    requires = data.get("requires", {})
    if python := requires.get("python_version") or requires.get("python_full_version"):
        found.python &= f"=={python}.*"
    for name, value in data.get("packages", {}).items():
        for line in _lines(name, value, _pipfile_range):
            add_line(line, str(path), path.parent, found)
    others = [each["url"] for each in data.get("source", []) if each.get("name") != "pypi"]
    found.indexes += [found.without_login(address, str(path)) for address in others]
    if development := data.get("dev-packages"):
        found.notes.append(f"Left out the development packages ({', '.join(development)}).")


def _lines(name: str, value: Any, read_range: Callable[[str], str]) -> list[str]:
    """As pip would be given a dependency that Poetry or Pipenv writes as a table."""
    lines = []
    for table in map(_table, _listed(value)):
        markers = [table.get("markers"), table.get("platform") and f"sys_platform == {table['platform']!r}"]
        markers += [f"{key} {table[key]}" for key in ("sys_platform", "platform_machine", "os_name") if key in table]
        pythons = SpecifierSet(_range(table.get("python", "*")))
        markers += [f"python_full_version {each.operator} {each.version!r}" for each in sorted(pythons, key=str)]
        marker = " and ".join(f"({each})" for each in markers if each)
        wanted = _address(table) or read_range(table.get("version", "*"))
        line = f"{name}[{','.join(table.get('extras', []))}]{wanted}{f' ; {marker}' * bool(marker)}"
        lines.append(f"./{table['path']}" if "path" in table else line)
    return lines


def _with_source(line: str, sources: Mapping[str, Any]) -> str:
    """uv says apart that a package comes from a repository."""
    name = "".join(re.findall(r"^[\w.-]+", line))
    source = _table(sources.get(name, {}))
    return f"./{source['path']}" if "path" in source else name + _address(source) if _address(source) else line


def _address(table: Mapping[str, Any]) -> str:
    revision = next((f"@{table[key]}" for key in ("rev", "tag", "branch", "ref") if key in table), "")
    folder = f"#subdirectory={table['subdirectory']}" if "subdirectory" in table else ""
    if "git" in table:
        return f" @ git+{table['git'].removeprefix('git+')}{revision}{folder}"
    return f" @ {address}" if (address := table.get("url") or table.get("file")) else ""


def _range(text: str) -> str:
    """Poetry's carets, tildes and alternatives. pip has no alternatives, so the last of them counts."""
    if re.fullmatch(r"[\d.]+\.\*", text):
        return f"=={text}"
    last = str(parse_constraint(text.rpartition("||")[2].strip()))
    if "||" in last:
        # Exclusions, which Poetry turns into alternatives.
        return str(SpecifierSet(text))
    return "" if last == "*" else f"=={last}" if last[0].isdigit() else last


def _pipfile_range(text: str) -> str:
    return "" if text.strip() in ("*", "") else f"=={text}" if text[0].isdigit() else text


def _table(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {"version": value}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _strings(value: Any) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise TypeError("expected a list of requirements")
    return list(value)
