"""The kinds of file that say what a project needs, and the reader of each."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from builder.project.dependencies import Dependencies, OptionalParts
from builder.project.environment import read_environment
from builder.project.installs.cog import read_cog
from builder.project.installs.dockerfile import read_dockerfile
from builder.project.installs.notebook import read_notebook
from builder.project.installs.readme import read_readme
from builder.project.locks.conda_lock import apply_conda_lock
from builder.project.locks.pdm import apply_pdm_lock
from builder.project.locks.pipenv import apply_pipfile_lock
from builder.project.locks.pixi import apply_pixi_lock
from builder.project.locks.poetry import apply_poetry_lock
from builder.project.locks.pylock import apply_pylock
from builder.project.locks.uv import apply_uv_lock
from builder.project.manifests.pipfile import read_pipfile
from builder.project.manifests.pixi import read_pixi
from builder.project.manifests.pyproject import read_pyproject
from builder.project.requirements import read_requirements
from builder.project.setup.setup_cfg import read_setup_cfg
from builder.project.setup.setup_py import read_setup_py


class Role(Enum):
    LOCK = auto()
    MANIFEST = auto()
    """It has extras or groups to choose from."""
    LIST = auto()
    INSTALL_LINES = auto()


@dataclass(frozen=True)
class Reading:
    """What a reader is asked to read."""

    path: Path
    root: Path
    """The project's folder."""
    parts: OptionalParts


@dataclass(frozen=True)
class Kind:
    pattern: str
    """For the whole of a file's path from the project's folder, in lower case."""
    role: Role
    read: Callable[[Reading], Dependencies]
    manifests: tuple[str, ...] = ()
    """The names of the files that a lock may belong to, in lower case."""
    only_if_named: bool = False
    """Whether such a file is passed over in a folder."""


def _lock(name: str, apply: Callable[[Path, Dependencies], None], *manifests: str) -> Kind:
    def read(reading: Reading) -> Dependencies:
        beside = {file.name.lower(): file for file in reading.path.parent.glob("*") if os.path.isfile(file)}
        manifest = next((beside[name] for name in manifests if name in beside), None)
        if manifest:
            found = kind_of(manifest.name).read(Reading(manifest, reading.root, reading.parts))
            found.files.append(reading.path)
        else:
            found = Dependencies(files=[reading.path], parts=reading.parts)
        found.lock_file = reading.path
        apply(reading.path, found)
        return found

    return Kind(name, Role.LOCK, read, manifests)


def _manifest(name: str, read: Callable[[Path, OptionalParts], Dependencies], only_if_named: bool = False) -> Kind:
    return Kind(name, Role.MANIFEST, lambda reading: read(reading.path, reading.parts), only_if_named=only_if_named)


def _list(pattern: str, read: Callable[[Path], Dependencies], only_if_named: bool = False) -> Kind:
    return Kind(pattern, Role.LIST, lambda reading: read(reading.path), only_if_named=only_if_named)


def _install_lines(pattern: str, read: Callable[[Path, Path], Dependencies], only_if_named: bool = False) -> Kind:
    return Kind(pattern, Role.INSTALL_LINES, lambda reading: read(reading.path, reading.root), (), only_if_named)


CONDA_FILE = _list(r"(?!(.*/)?(cog|image)\.ya?ml).*\.ya?ml", read_environment)

# The first row that matches reads a file. In a folder, an earlier row wins a tie: an environment, for one, also names
# Python and CUDA.
KINDS = (
    _lock(r"uv\.lock", apply_uv_lock, "pyproject.toml"),
    _lock(r"poetry\.lock", apply_poetry_lock, "pyproject.toml"),
    _lock(r"pdm\.lock", apply_pdm_lock, "pyproject.toml"),
    _lock(r"pylock\.([^./]+\.)?toml", apply_pylock),
    _lock(r"pipfile\.lock", apply_pipfile_lock, "pipfile"),
    _lock(r"pixi\.lock", apply_pixi_lock, "pixi.toml", "pyproject.toml"),
    _lock(r"([^/]*\.)?conda-lock\.ya?ml", apply_conda_lock),
    CONDA_FILE,
    _list(r"(?!image\.).*(requirement|\breqs\b).{0,250}\.(txt|in)", read_requirements),
    _manifest(r"pipfile", read_pipfile),
    _manifest(r"pixi\.toml", read_pixi),
    _manifest(r"pyproject\.toml", read_pyproject),
    _manifest(r"setup\.cfg", read_setup_cfg),
    _manifest(r"setup\.py", read_setup_py),
    # builder's own are Dockerfile.nvidia and Dockerfile.portable.
    _install_lines(r"(?!.*\.(nvidia|portable|dockerignore)$).*(docker|container)file[^/]{0,250}", read_dockerfile),
    _install_lines(r"cog\.ya?ml", read_cog),
    _install_lines(r"readme(\.(md|rst|txt))?|(docs?/)?(install(ation)?|setup)\.(md|rst)", read_readme),
    _install_lines(r".*\.ipynb", read_notebook),
    _install_lines(r".*\.(md|rst)", read_readme, only_if_named=True),
    _install_lines(r".*(docker|container)file.*", read_dockerfile, only_if_named=True),
    _manifest(r"pipfile.*\.toml", read_pipfile, only_if_named=True),
    _manifest(r".*\.toml", read_pyproject, only_if_named=True),
    _manifest(r".*\.cfg", read_setup_cfg, only_if_named=True),
    _manifest(r".*\.py", read_setup_py, only_if_named=True),
    _list(r".*", read_requirements, only_if_named=True),
)


def kind_of(path: str) -> Kind:
    return next(kind for kind in KINDS if re.fullmatch(kind.pattern, path.lower(), re.DOTALL))
