"""Chooses and reads a project's dependency file."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, NoReturn

from builder.needs.frameworks.names import framework_implied, framework_named
from builder.project.dependencies import Dependencies
from builder.project.environment import read_environment
from builder.project.pipfile import read_pipfile
from builder.project.pyproject import read_pyproject
from builder.project.requirements import read_requirements
from builder.support.errors import BadInput

LOCK_FILE = r"(uv|poetry|pdm|pixi|pipfile)\.lock|pylock\.([^.]+\.)?toml|(.*\.)?conda-lock\.ya?ml"
# Words in a file's name.
FOR_THE_GPU = r"gpus?|cuda"
FOR_SOMETHING_ELSE = (
    r"cpu(only)?|dev(el|elop|eloper|elopment)?|test(s|ing)?|doc(s|umentation)?|lint(ers?|ing)?"
    r"|mac(osx?)?|darwin|win(dows)?|rocm|tpu"
)
BETWEEN_WORDS = r"requirements|environment|[^a-z]+"


@dataclass(frozen=True)
class Reader:
    pattern: str
    """For the whole of a file's name, in lower case."""
    read: Callable[[Path], Dependencies]
    only_if_named: bool = False
    """Whether such a file is passed over in a folder."""


def _refuse(path: Path) -> NoReturn:
    raise BadInput(f"builder does not read {path.name}", "Give it the output of `pip freeze`, or a requirements.txt.")


# The first row that matches reads a file. In a folder, an earlier row wins a tie: an environment also names
# Python and CUDA.
READERS = (
    Reader(LOCK_FILE, _refuse, only_if_named=True),
    Reader(r".*(env|conda)[^/]*\.ya?ml", read_environment),
    Reader(r"(?!image\.).*requirements.*\.(txt|in)", read_requirements),
    Reader(r"pipfile", read_pipfile),
    Reader(r"pyproject\.toml", read_pyproject),
    Reader(r".*\.ya?ml", read_environment, only_if_named=True),
    Reader(r"pipfile.*\.toml", read_pipfile, only_if_named=True),
    Reader(r".*\.toml", read_pyproject, only_if_named=True),
    Reader(r".*\.(py|cfg|lock)", _refuse, only_if_named=True),
    Reader(r".*", read_requirements, only_if_named=True),
)


class Merit(NamedTuple):
    """What speaks for a file, the weightiest first."""

    names_framework: bool
    implies_framework: bool
    is_for_main_use: bool
    is_for_gpu: bool


def read_project(path: Path) -> Dependencies:
    """Return the dependencies in a file, or in the best of a folder's files."""
    if path.is_file():
        found = _reader_of(path.name).read(path)
        found.notes += _unread_locks(path.parent)
    elif path.is_dir():
        found = _read_best(_dependency_files(path))
        found.notes += _unread_locks(path)
    else:
        raise BadInput(f"there is no file or folder {path}", "Name a project's folder, or its requirements file.")
    return found


def _reader_of(name: str) -> Reader:
    return next(reader for reader in READERS if re.fullmatch(reader.pattern, name.lower(), re.DOTALL))


def _dependency_files(folder: Path) -> list[Path]:
    """Return the folder's dependency files in the order of READERS, and by name within a row."""
    ranks = {}
    for file in [*folder.glob("*"), *folder.glob("[Rr]equirements/*")]:
        # With its folder, since requirements/base.txt is a requirements file too.
        name = file.relative_to(folder).as_posix().lower()
        reader = _reader_of(name)
        if not reader.only_if_named and file.is_file():
            ranks[file] = (READERS.index(reader), name)
    if not ranks:
        raise BadInput(
            f"{folder} has no requirements*.txt, environment.yml, pyproject.toml or Pipfile",
            "Name the file, or run `builder add FRAMEWORK==VERSION`. setup.py is not read, since that would run it.",
            details=_unread_locks(folder),
        )
    return sorted(ranks, key=lambda file: ranks[file])


def _read_best(files: list[Path]) -> Dependencies:
    readable: dict[Path, Dependencies] = {}
    errors: dict[Path, BadInput] = {}
    for file in files:
        try:
            readable[file] = _reader_of(file.name).read(file)
        except BadInput as error:
            errors[file] = error
    merits = {file: _merit(found) for file, found in readable.items()}
    has_framework = any(merit.names_framework or merit.implies_framework for merit in merits.values())
    if errors and not has_framework:
        # The framework may be in the file that could not be read.
        first_unreadable = min(errors, key=files.index)
        raise errors[first_unreadable]

    best = readable[max(merits, key=lambda file: merits[file])]
    for file, failure in errors.items():
        best.notes.append(f"Could not read {file}: {failure.summary}.")
    unused = [str(file) for file in readable if file not in best.files]
    if unused:
        best.notes.append(f"Did not use {', '.join(unused)}. Name a file to use it.")
    return best


def _merit(found: Dependencies) -> Merit:
    packages = [requirement.name for requirement in found.requirements]
    words = re.split(BETWEEN_WORDS, found.source.name.lower())
    return Merit(
        names_framework=any(framework_named(package) for package in packages),
        implies_framework=any(framework_implied(package) for package in packages),
        is_for_main_use=not any(re.fullmatch(FOR_SOMETHING_ELSE, word) for word in words),
        is_for_gpu=any(re.fullmatch(FOR_THE_GPU, word) for word in words),
    )


def _unread_locks(folder: Path) -> list[str]:
    """Return a note for each lock file in the folder."""
    locks = sorted(file for file in folder.glob("*") if re.fullmatch(LOCK_FILE, file.name.lower()))
    return [
        f"Did not read {lock}, so its pins are not used. To keep them, export a requirements.txt." for lock in locks
    ]
