"""Pipenv's Pipfile."""

from pathlib import Path

from builder.project.dependencies import Dependencies
from builder.project.poetry import pip_lines
from builder.project.requirements import add_line
from builder.project.toml import open_toml


def read_pipfile(path: Path) -> Dependencies:
    found = Dependencies(files=[path])
    with open_toml(path) as data:
        requires = data.get("requires", {})
        python = requires.get("python_version") or requires.get("python_full_version")
        if python:
            found.python &= f"=={python}.*"
        for name, value in data.get("packages", {}).items():
            for line in pip_lines(name, value, _range):
                add_line(line, str(path), path.parent, found)
        for source in data.get("source", []):
            if source.get("name") != "pypi":
                found.add_index(source["url"], str(path))
        if data.get("dev-packages"):
            found.notes.append(f"Left out the development packages ({', '.join(data['dev-packages'])}).")
    return found


def _range(text: str) -> str:
    """Return what follows the package's name on pip's line."""
    if text.strip() in ("*", ""):
        return ""
    if text[0].isdigit():
        return f"=={text}"
    return text
