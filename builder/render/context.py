"""Every file that a build reads."""

import os
from pathlib import Path

from builder.catalog.choices import Flavor
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.render.dockerfile import copy_source, dockerfile
from builder.support.files import read_text
from builder.support.locations import EXTEND_SCRIPTS, INSTALL_SCRIPTS

SCRIPTS_IN_CONTEXT = "dockerfiles.j2/install"
# A repository's settings can hold a token.
NEVER_COPIED = ["**/.git", "**/.netrc", "**/__pycache__"]

Context = dict[str, str | Path]
"""By path in the context: a text, or a file or folder of the user's."""


def context(image: ImageDefinition, lock: Lock, flavor: Flavor) -> Context:
    folders = [INSTALL_SCRIPTS, *[EXTEND_SCRIPTS] * bool(lock.base)]
    scripts = [path for folder in folders for path in sorted(folder.iterdir()) if path.is_file()]
    files: Context = {"Dockerfile": dockerfile(image.name, lock, flavor, image.asked.indexes)}
    files |= {f"dockerfiles.j2/{path.parent.name}/{path.name}": path.read_text(encoding="utf-8") for path in scripts}
    for number, (source, destination) in enumerate(lock.spec.files.items(), 1):
        files |= _copied(image, source, copy_source(number), into_folder=destination.endswith("/"))
    return files


def _copied(image: ImageDefinition, source: str, name: str, into_folder: bool) -> Context:
    # It takes longer to import than `builder render` takes to run.
    from docker.utils.build import exclude_paths

    root = image.path.parent.resolve()
    path = (root / source).resolve()
    if not path.exists() or not path.is_relative_to(root):
        summary = f"there is no {source[:80]!r} in the spec's folder"
        raise image.document.error(("copy", source), summary, "Check the path. A link may not lead out of the folder.")
    if path.is_file():
        return {f"{name}/{Path(source).name}" if into_folder else name: path}
    ignored = read_text(root / ".dockerignore").splitlines() if (root / ".dockerignore").is_file() else []
    patterns = [line.strip() for line in ignored if line.strip() and not line.startswith("#")]
    kept = (root / each for each in sorted(exclude_paths(os.fspath(root), [*patterns, *NEVER_COPIED])))
    inside = [each for each in kept if path in each.parents]
    return {f"{name}/{each.relative_to(path).as_posix()}".removesuffix("/."): each for each in [path, *inside]}
