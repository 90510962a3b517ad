"""Chooses and reads a project's dependency file."""

import re
from pathlib import Path

from builder.needs.frameworks.names import framework_implied, framework_named
from builder.project.dependencies import Dependencies
from builder.project.environment import read_environment
from builder.project.requirements import read_requirements
from builder.project.toml import read_toml
from builder.support.errors import BadInput

# In order of preference: an environment also names Python and CUDA.
KINDS = (r".*(env|conda)[^/]*\.ya?ml", r"(?!image\.).*requirements.*\.(txt|in)", r"pipfile", r"pyproject\.toml")


def read_project(path: Path) -> Dependencies:
    if path.is_file():
        return _read(path)
    if not path.is_dir():
        raise BadInput(f"there is no file or folder {path}", "Name a project's folder, or its requirements file.")
    names = {str(file.relative_to(path)).lower(): file for file in [*path.glob("*"), *path.glob("[Rr]equirements/*")]}
    files = [
        file for kind in KINDS for name, file in sorted(names.items()) if re.fullmatch(kind, name) and file.is_file()
    ]
    if not files:
        remedy = (
            "Name the file, or run `builder add FRAMEWORK==VERSION`. setup.py is not read, since that would run it."
        )
        raise BadInput(f"{path} has no requirements*.txt, environment.yml, pyproject.toml or Pipfile", remedy)

    read, errors = {}, {}
    for file in dict.fromkeys(files):
        try:
            read[file] = _read(file)
        except BadInput as error:
            errors[file] = error
    best = max(read.values(), key=_merit, default=None)
    if not best or (errors and not any(_merit(best)[:2])):
        raise next(iter(errors.values()))
    best.notes += [f"Could not read {file}: {str(error).splitlines()[0]}." for file, error in errors.items()]
    if others := [str(file) for file in read if file not in best.files]:
        best.notes.append(f"Did not use {', '.join(others)}. Name a file to use it.")
    return best


def _merit(found: Dependencies) -> tuple[bool, ...]:
    names, file = [each.name for each in found.requirements], found.files[0].name.lower()
    for_gpu = bool(re.search("gpu|cuda", file))
    is_aside = bool(re.search("cpu|dev|test|doc|lint|mac|win|rocm|tpu", file))
    return any(map(framework_named, names)), any(map(framework_implied, names)), not is_aside, for_gpu


def _read(path: Path) -> Dependencies:
    name = path.name.lower()
    if name.endswith((".yml", ".yaml")):
        return read_environment(path)
    if name.endswith(".toml") or name == "pipfile":
        return read_toml(path)
    if name.endswith((".py", ".cfg", ".lock")):
        raise BadInput(
            f"builder does not read {path.name}", "Give it the output of `pip freeze`, or a requirements.txt."
        )
    return read_requirements(path)
