"""conda's environment.yml."""

import re
from pathlib import Path
from typing import Any

from builder.project.conda.aliases import without_aliases
from builder.project.conda.packages import add_channel, add_conda
from builder.project.conda.selectors import selects_linux
from builder.project.dependencies import Dependencies
from builder.project.notes import NEARLY_ALL
from builder.project.requirements import PipLines
from builder.support.document import Document, Key
from builder.support.errors import BadInput
from builder.support.files import read_text

# Those of conda, and then those of conda-lock and micromamba.
KEYS = {"name", "channels", "dependencies", "prefix", "variables", "platforms", "category"}
A_CONDA_PACKAGE = r"(\S{1,100}::)?(python|pip|numpy|pytorch|tensorflow|cudatoolkit)(?![\w.])|[\w.-]{1,100}=\d"
SELECTOR = r"#\s?\[(?P<platforms>[\w ()]{1,100})\]"
LONGEST_COMMENT = 200
MICROMAMBAS_SELECTOR = r"sel\((?P<platforms>\w+)\)"

Lines = list[tuple[str, str]]
"""Each with its place."""


def is_environment(path: Path) -> bool:
    """Return whether a YAML file of any name is a conda environment, though perhaps a broken one."""
    try:
        text = read_text(path)
    except BadInput:
        return False
    # Most YAML files end here, without the cost of parsing them.
    if not _has_key("dependencies", text):
        return False
    try:
        data = _document(path, text).data
    except BadInput:
        return _has_key("channels", text)
    entries = data.get("dependencies") if isinstance(data, dict) else None
    if not isinstance(entries, list):
        return False
    packages = [entry for entry in entries if isinstance(entry, str)]
    has_pip = any(isinstance(entry, dict) and "pip" in entry for entry in entries)
    if has_pip or (packages and "channels" in data):
        return True
    return data.keys() <= KEYS and any(re.match(A_CONDA_PACKAGE, package) for package in packages)


def read_environment(path: Path) -> Dependencies:
    """Return what stands for the environment's packages in an image."""
    document = _document(path, read_text(path, code="bad-spec"))
    data = document.data
    found = Dependencies(files=[path])
    conda_lines, pip_lines = _lines_for_linux(document, found)
    for line, where in conda_lines:
        add_conda(line, where, found)
    conda_count = len(found.requirements)
    pip = PipLines(found)
    for line, where in pip_lines:
        pip.add(line, where, path.parent)
    _let_pip_win(conda_count, found)

    channels = data.get("channels", [])
    for channel in channels if isinstance(channels, list) else [channels]:
        add_channel(str(channel), found)
    if isinstance(data.get("variables"), dict):
        names = ", ".join(data["variables"]).upper()[:300]
        found.notes.append(f"Left out the variables {names}. Set them under `env` in image.yaml.")
    return found


def lines_of_environment(path: Path) -> tuple[str | None, Lines, Lines]:
    """Return the environment's name, conda's lines and pip's, as they are written."""
    document = _document(path, read_text(path))
    conda_lines, pip_lines = _lines_for_linux(document, Dependencies(files=[path]))
    name = document.data.get("name")
    return name if isinstance(name, str) else None, conda_lines, pip_lines


def _has_key(key: str, text: str) -> bool:
    return bool(re.search(rf"^ {{0,4}}{key} ?:", text, re.MULTILINE | re.IGNORECASE))


def _document(path: Path, text: str) -> Document:
    return Document(path, without_aliases(text, path), fold_case=True)


def _lines_for_linux(document: Document, found: Dependencies) -> tuple[Lines, Lines]:
    """Return conda's lines and pip's, less those that a selector keeps for another platform."""
    entries = document.data.get("dependencies") if isinstance(document.data, dict) else None
    if not isinstance(entries, list):
        raise document.error(
            ("dependencies",), "it lists no dependencies", "Write them as a list under `dependencies:`."
        )
    typed = {f"{document.path}:{number}": text for number, text in enumerate(document.text.split("\n"), 1)}
    conda_lines: Lines = []
    pip_lines: Lines = []

    def add(lines: Lines, line: str, key: Key, platforms: str = "") -> None:
        where = document.place(key)
        comment = re.search(SELECTOR, typed.get(where, "")[-LONGEST_COMMENT:])
        if selects_linux(platforms or (comment["platforms"] if comment else "")):
            lines.append((line, where))
        else:
            found.note_among("Left out what is for other platforms: {}.", line, NEARLY_ALL)

    for index, entry in enumerate(entries):
        key = ("dependencies", index)
        if isinstance(entry, str):
            add(conda_lines, entry, key)
        elif _is_pip_section(entry):
            for number, line in enumerate(entry.get("pip", [])):
                add(pip_lines, line, (*key, "pip", number))
        elif selected := _selected_package(entry):
            add(conda_lines, selected[1], key, selected[0])
        else:
            raise document.error(
                key, "this is neither a package nor a `pip:` list", "Write `- numpy=1.23` or `- pip:`."
            )
    return conda_lines, pip_lines


def _is_pip_section(entry: Any) -> bool:
    """Return whether the entry is `pip:` with a list of lines, or with nothing."""
    if not isinstance(entry, dict) or any(key != "pip" for key in entry):
        return False
    lines = entry.get("pip", [])
    return isinstance(lines, list) and all(isinstance(line, str) for line in lines)


def _selected_package(entry: Any) -> tuple[str, str] | None:
    """Return the platform and the package of an entry such as `sel(win): pywin32`."""
    if not isinstance(entry, dict) or len(entry) != 1:
        return None
    [(key, package)] = entry.items()
    selector = re.fullmatch(MICROMAMBAS_SELECTOR, key)
    return (selector["platforms"], package) if selector and isinstance(package, str) else None


def _let_pip_win(conda_count: int, found: Dependencies) -> None:
    """Take out conda's line for a package that pip pins too. pip runs last, and replaces it."""
    from_conda, from_pip = found.requirements[:conda_count], found.requirements[conda_count:]
    pinned = {each.name for each in from_pip if (each.url or "==" in str(each.specifier)) and not each.marker}
    for requirement in from_conda:
        if requirement.name in pinned:
            found.from_conda.discard(requirement.name)
            found.note_among("Took pip's version of what conda lists too: {}.", requirement.name, NEARLY_ALL)
    found.requirements = [each for each in from_conda if each.name not in pinned] + from_pip
