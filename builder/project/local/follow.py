"""Follows the local paths that a project installs, so that no index is asked for a package of its own."""

import os
import posixpath
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from packaging.utils import canonicalize_name

from builder.project.dependencies import Dependencies, OptionalParts
from builder.project.extensions.known import needs_a_stage
from builder.project.extensions.reading import read_build
from builder.project.local.reading import manifests_at, package_described_by
from builder.project.local_package import LocalPackage
from builder.project.manifests.manifest import Manifest
from builder.project.manifests.parts import add_manifest
from builder.project.manifests.pyproject import pyproject_manifest
from builder.project.manifests.uv import inherit_sources
from builder.project.merge import add_new
from builder.project.notes import NEARLY_ALL
from builder.project.pip.paths import split_extras, with_extras_of
from builder.project.toml import refusing_wrong_forms
from builder.support.errors import BadInput

MAX_PACKAGES = 200
OUTSIDE = "Left out what is outside the project: {}. Move it inside, or add it to `pip`."
NOT_COMPILED = "Only the Python code of these local packages is installed, unless you name them under `compile`: {}."


def follow_local_paths(found: Dependencies, root: Path) -> None:
    """Add the packages in `found.folders` and what they require, and take out every line that names one of them."""
    walk = _Walk(found, root, [file.resolve() for file in found.files])
    asked = list(found.folders)
    while asked:
        for text in asked:
            walk.visit(text)
        asked = walk.take_out_local_names()


def read_local_package(root: Path, path: str, choices: Mapping[str, bool] | None = None) -> LocalPackage:
    """Return the package in a folder or a wheel, given from the project's folder.

    `choices` says by name whether to compile it, whatever its files show.
    """
    inside = _inside(root, path)
    if inside is None:
        raise BadInput(
            f"{path[:100]} is outside the project's folder", "Move it inside, or name its repository in `pip`."
        )
    manifests = manifests_at(root / inside)
    if not manifests:
        fix = "Name a wheel, or a folder with a pyproject.toml or a setup.py. Fetch it first if it is a submodule."
        raise BadInput(f"there is no package in {str(root / inside)[:200]}", fix)
    package = package_described_by(manifests, root, inside)
    build = read_build(root / inside, manifests)
    is_compiled = (choices or {}).get(package.name, needs_a_stage(package.name, package.version, build))
    return package.model_copy(update={"build": build}) if is_compiled and not inside.endswith(".whl") else package


@dataclass
class _Walk:
    found: Dependencies
    root: Path
    already_read: list[Path]
    manifests: dict[str, list[Manifest]] = field(default_factory=dict)
    """By the path of their package."""
    visited: set[tuple[str, str | None]] = field(default_factory=set)
    """Each path, with None and with each extra whose lines were added."""

    def visit(self, text: str) -> None:
        """Add the package at a path such as libs/core[gpu], and those to which it leads."""
        pending = [text]
        while pending:
            path, extras = split_extras(pending.pop(0))
            inside = _inside(self.root, path)
            if inside is None and self.found.files:
                # conda starts pip in the folder of the environment's file.
                inside = _inside(self.root, os.path.abspath(self.found.source.parent / path), must_exist=True)
            if inside is None:
                self.found.note_among(OUTSIDE, path)
                continue
            if inside not in self.manifests:
                self.manifests[inside] = self._open(inside)
            wanted = {(inside, name) for name in [None, *map(canonicalize_name, extras)]}
            if not wanted <= self.visited:
                self.visited |= wanted
                pending += self._add_requirements(inside, tuple(map(canonicalize_name, extras)))

    def take_out_local_names(self) -> list[str]:
        """Remove the lines that name a local package. Return its path for each that asks for extras."""
        found = self.found
        paths = {package.name: package.path for package in found.local}
        named = [each for each in found.requirements if each.name in paths]
        for lines in (found.requirements, found.constraints, found.overrides, found.locked):
            lines[:] = [each for each in lines if each.name not in paths]
        for requirement in named:
            found.note_among(
                "Took these from the project's own folders, and not from an index: {}.", requirement.name, NEARLY_ALL
            )
        return [with_extras_of(paths[each.name], each.extras) for each in named if each.extras]

    def _open(self, path: str) -> list[Manifest]:
        """Return the manifests at a path, and add their package. With none, a note says why."""
        if len(self.manifests) >= MAX_PACKAGES:
            raise BadInput(f"{self.root} installs more than {MAX_PACKAGES} local paths", "Name one of its packages.")
        try:
            manifests = manifests_at(self.root / path)
        except BadInput as error:
            self._note(f"Left out {path[:100]}: {error.summary}. {error.fix}")
            return []
        if not manifests:
            self._note(_why_no_package(self.root / path, path[:100]))
            return []
        self._inherit(manifests[0], path)
        package = package_described_by(manifests, self.root, path)
        twin = next((each for each in self.found.local if each.name == package.name), None)
        if twin and twin.path != path:
            self._note(f"Left out {path}: {twin.path} has a package of the same name, {package.name}.")
            return []
        build = read_build(self.root / path, manifests)
        if needs_a_stage(package.name, package.version, build):
            package = package.model_copy(update={"build": build})
        elif build.has_extensions:
            self.found.note_among(NOT_COMPILED, package.name, NEARLY_ALL)
        if not twin and (manifests[0].is_package or manifests[0].path.suffix != ".toml"):
            self.found.local.append(package)
        return manifests

    def _inherit(self, manifest: Manifest, path: str) -> None:
        if path != "." and self._workspace and f"./{path}" in self._workspace.sources.members.values():
            with refusing_wrong_forms(self._workspace.path):
                inherit_sources(manifest, self._workspace)

    @cached_property
    def _workspace(self) -> Manifest | None:
        path = self.root / "pyproject.toml"
        with suppress(BadInput):
            return pyproject_manifest(path)
        return None

    def _add_requirements(self, path: str, extras: tuple[str, ...]) -> list[str]:
        """Add what the package requires with these extras. Return the local paths among that."""
        manifests, paths = self.manifests[path], []
        for name in extras:
            if manifests and not any(name in manifest.extras for manifest in manifests):
                self._note(f"The local package {manifests[0].package} has no extra {name}.")
        for manifest in manifests:
            if manifest.path.resolve() in self.already_read and set(extras) <= set(self.found.parts.extras):
                continue
            more = Dependencies(files=[manifest.path])
            with refusing_wrong_forms(manifest.path):
                add_manifest(manifest, OptionalParts(extras), more)
            add_new(self.found, more)
            paths += [posixpath.join(path, folder) for folder in more.folders]
        return paths

    def _note(self, note: str) -> None:
        if note not in self.found.notes:
            self.found.notes.append(note)


def _inside(root: Path, path: str, must_exist: bool = False) -> str | None:
    """Return the path from the root, with no links or dots in it, or None if it leads outside."""
    if not path.isprintable():
        return None
    real, real_root = Path(os.path.realpath(root / path.replace("\\", "/"))), root.resolve()
    if not real.is_relative_to(real_root) or (must_exist and not os.path.exists(real)):
        return None
    return real.relative_to(real_root).as_posix()


def _why_no_package(path: Path, shown: str) -> str:
    if os.path.isfile(path):
        return f"Left out {shown}, which is neither a folder nor a wheel. Unpack it, and name its folder."
    try:
        if os.path.isdir(path) and os.listdir(path):
            return f"Left out {shown}, which has no pyproject.toml or setup.py that names a package."
    except OSError as error:
        return f"Left out {shown}, which cannot be read: {error.strerror}."
    return f"Left out {shown}, which is missing or empty. Run `git submodule update --init` or fetch it, and try again."
