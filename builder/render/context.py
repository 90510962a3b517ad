"""Every file that a build reads."""

from pathlib import Path
from typing import Any

from builder.catalog.choices import Flavor
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.project.extensions.inputs import compile_inputs, python_code_in
from builder.render.dockerfile import dockerfile
from builder.render.extensions import sources_of
from builder.render.layers import copy_source
from builder.render.local import OWN_FOLDER, local_copies
from builder.support.files import read_text
from builder.support.locations import COMPILE_SCRIPTS, EXTEND_SCRIPTS, INSTALL_SCRIPTS, PROJECT_SCRIPTS, TEMPLATES

SCRIPTS_IN_CONTEXT = "dockerfiles.j2/install"
# A repository's settings can hold a token.
NEVER_COPIED = ["**/.git", "**/.netrc", "**/__pycache__"]

BuildContext = dict[str, str | Path]
"""By path in the context: a text, or a file or folder of the user's."""


def context(image: ImageDefinition, lock: Lock, flavor: Flavor) -> BuildContext:
    """Return the Dockerfile, the scripts that it runs, and the files that the spec copies."""
    asked = image.asked
    files: BuildContext = {"Dockerfile": dockerfile(image.name, lock, flavor, asked.indexes, asked.link_pages)}
    files |= {f"{TEMPLATES.name}/{name}": text for name, text in scripts_of(lock).items()}
    for number, (source, destination) in enumerate(lock.spec.files.items(), 1):
        files |= _copied(image, source, copy_source(number), into_folder=destination.endswith("/"))
    for copy in local_copies(lock):
        if copy.path == OWN_FOLDER:
            files |= _own_python_code(image, lock, copy.in_context)
        else:
            files |= _copied(image, copy.path, copy.in_context, into_folder=False)
    return files | _sources_to_compile(image, lock)


def scripts_of(lock: Lock, in_project: bool = False) -> dict[str, str]:
    """Return the text of each script that the Dockerfile may run, by its path below dockerfiles.j2."""
    is_needed = {
        INSTALL_SCRIPTS: True,
        EXTEND_SCRIPTS: lock.base,
        COMPILE_SCRIPTS: lock.compiled,
        PROJECT_SCRIPTS: in_project,
    }
    paths = [path for folder in is_needed if is_needed[folder] for path in sorted(folder.iterdir()) if path.is_file()]
    return {f"{path.parent.name}/{path.name}": path.read_text(encoding="utf-8") for path in paths}


def is_ignored(path: str, folder: Path) -> bool:
    """Return whether the folder's .dockerignore keeps this path out of a build."""
    patterns = _ignored_in(folder)
    if not patterns:
        return False
    from docker.utils.build import PatternMatcher

    # The SDK's types ask for a Path, on which it fails.
    as_text: Any = path
    return bool(PatternMatcher(patterns).matches(as_text))


def _sources_to_compile(image: ImageDefinition, lock: Lock) -> BuildContext:
    packages = [package for package in lock.local if package.build]
    files: BuildContext = {}
    for package in packages:
        others = [other.path for other in packages if other is not package]
        for path, content in compile_inputs(image.path.parent, package.path, others).items():
            files[f"{sources_of(package)}/{path}"] = content
    return files


def _own_python_code(image: ImageDefinition, lock: Lock, name: str) -> BuildContext:
    root = image.path.parent.resolve()
    package = next(package for package in lock.local if package.path == OWN_FOLDER)
    modules = [path for folder in package.import_from for path in python_code_in(root / folder, package.name)]
    # The folder must be there even with no module in it.
    return {name: root, **{f"{name}/{path.relative_to(root).as_posix()}": path for path in modules}}


def _copied(image: ImageDefinition, source: str, name: str, into_folder: bool) -> BuildContext:
    """Return the files of one entry of `copy`, which go under this `name` in the context."""
    spec_folder = image.path.parent.resolve()
    path = (spec_folder / source).resolve()
    if not path.exists() or not path.is_relative_to(spec_folder):
        summary = f"there is no {source[:80]!r} in the spec's folder"
        raise image.document.error(("copy", source), summary, "Check the path. A link may not lead out of the folder.")
    if path.is_file() and into_folder:
        return {f"{name}/{Path(source).name}": path}
    if path.is_file():
        return {name: path}

    files: BuildContext = {name: path}
    for kept in _not_ignored(spec_folder):
        if path in kept.parents:
            files[f"{name}/{kept.relative_to(path).as_posix()}"] = kept
    return files


def _not_ignored(folder: Path) -> list[Path]:
    """Return every file and folder below this one, but for those of its .dockerignore and those never copied."""
    # It takes longer to import than `builder render` takes to run.
    from docker.utils.build import exclude_paths

    kept = exclude_paths(str(folder), [*_ignored_in(folder), *NEVER_COPIED])
    return [folder / relative for relative in sorted(kept)]


def _ignored_in(folder: Path) -> list[str]:
    ignore_file = folder / ".dockerignore"
    lines = read_text(ignore_file).splitlines() if ignore_file.is_file() else []
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]
