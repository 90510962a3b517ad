"""Local paths, as requirements name them."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

LOCAL_PATH = r"\.|/|file:|\{root:uri\}|[\w.-]+[/\\]|[\w.+-]+\.(whl|tar\.gz|zip)(\[|$)"
NAMED_PATH = r"(?P<name>[\w.-]+)(?:\s*(?P<extras>\[[^\]]*\]))?\s*@\s*(?P<path>(\.|file:|\{root:uri\}).*)"
# How Hatch, PDM and the shell name the project's folder.
PROJECT_FOLDER = r"^(\{root:uri\}|file:/*\$\{(PROJECT_ROOT|PWD)\})"
EXTRAS = r"\[(?P<extras>[\w.,\s-]*)\]$"


def local_path(text: str, folder: Path) -> str | None:
    """Return the path that a requirement names, with its extras. None if it is a package or on another machine."""
    if re.match(LOCAL_PATH, text):
        return _plain(text, folder)
    named = re.fullmatch(NAMED_PATH, text)
    if not named:
        return None
    path = _plain(named["path"], folder)
    return None if path.startswith("/") else path + (named["extras"] or "")


def split_extras(text: str) -> tuple[str, list[str]]:
    """Return the path and the extras of a text such as .[gpu,dev]."""
    extras = re.search(EXTRAS, text)
    if not extras:
        return text, []
    return text[: extras.start()].strip(), [name.strip() for name in extras["extras"].split(",") if name.strip()]


def with_extras_of(path: str, extras: list[str] | set[str]) -> str:
    return f"{path}[{','.join(sorted(extras))}]" if extras else path


def as_path_line(path: str, extras: list[str] | set[str]) -> str:
    """Return pip's line for a local path, which cannot be taken for a package's name."""
    return with_extras_of(path if re.match(r"\.|/|file:", path) else f"./{path}", extras)


def _plain(text: str, folder: Path) -> str:
    """Return a path or a file: address as a path, which is relative if it lies within the folder."""
    path, extras = split_extras(text)
    path = re.sub(PROJECT_FOLDER, ".", path.partition("#egg=")[0]).replace("\\", "/")
    if path.startswith("file:"):
        path = unquote(re.sub(r"^file:(//)?", "", path))
    project = Path(os.path.abspath(folder))
    if Path(path).is_relative_to(project):
        path = Path(path).relative_to(project).as_posix()
    return with_extras_of(path, extras)
