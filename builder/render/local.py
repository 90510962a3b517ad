"""The layers that install the project's own packages."""

import posixpath
from dataclasses import dataclass

from builder.catalog.lock import Lock
from builder.project.local_package import LocalPackage
from builder.render.layers import WORKSPACE

OWN_FOLDER = "."


@dataclass(frozen=True)
class LocalCopy:
    path: str
    """In the spec's folder."""
    in_context: str

    @property
    def destination(self) -> str:
        """Where `builder run` mounts the original, which then takes the copy's place."""
        return posixpath.normpath(f"{WORKSPACE}/{self.path}")


def local_copies(lock: Lock) -> list[LocalCopy]:
    """Return what is copied. The project's own folder is not, since it often holds data and credentials.

    If that is compiled, its Python code alone is, without which the checks could not import the result.
    """
    paths = [package.path for package in lock.local if package.path != OWN_FOLDER or package.build]
    return [LocalCopy(path, f"local/{number}") for number, path in enumerate(paths, 1)]


def link_commands(lock: Lock) -> list[list[str]]:
    script = ["/opt/python/bin/python", "/opt/builder/link_package.py"]
    return [[*script, description_of(package), WORKSPACE] for package in lock.local if not package.build]


def description_of(package: LocalPackage) -> str:
    """Return the package as link_package.py takes it."""
    return package.model_dump_json(exclude={"build"})
