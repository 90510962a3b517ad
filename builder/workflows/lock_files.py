"""Loads and saves an image's lock, with the Dockerfiles and the scripts beside it."""

from pathlib import Path

from builder.catalog.choices import Variant
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock, dump, load
from builder.catalog.paths import path_to_read, path_to_write, ships_with_builder
from builder.host.folders import data_folder
from builder.render.context import SCRIPTS_IN_CONTEXT, scripts_of
from builder.render.dockerfile import dockerfile, flavors_of
from builder.render.project import SCRIPTS_FOLDER
from builder.support.errors import BadInput
from builder.support.files import read_text, write_text

RENDERED_MARK = "Rendered by `builder render`"
GIT_SETTINGS = {
    ".gitattributes": f"# {RENDERED_MARK}. These scripts run on Linux, wherever they are checked out.\n"
    "* text eol=lf linguist-generated\n",
    ".gitignore": "# The Dockerfiles need all of these, whatever the project ignores.\n!*\n__pycache__\n",
}


def load_lock(image: ImageDefinition, variant: Variant = "runtime") -> Lock | None:
    """Return the stored lock, or None if there is none or the spec has changed since."""
    own_lock = image.current_lock()
    if not own_lock or variant == "runtime":
        return own_lock
    path = lock_file(image, variant)
    if not path.exists():
        return None
    lock = load(path, Lock)
    return lock if lock.of == own_lock.digest else None


def save_lock(image: ImageDefinition, lock: Lock) -> None:
    """Write the lock, and with that of the spec's variant its Dockerfiles. An unchanged file is left alone."""
    texts = {}
    if lock.variant == image.spec.variant:
        _refuse_to_overwrite(image, lock)
        texts = _files_to_build(image, lock, in_project=not _has_scripts_in_checkout(image))
    texts[lock_file(image, lock.variant)] = dump(lock)
    for path, text in texts.items():
        if not _holds(path, text):
            destination = path_to_write(path)
            destination.parent.mkdir(parents=True, exist_ok=True)
            write_text(destination, text)


def stale_files(image: ImageDefinition, lock: Lock | None) -> list[Path]:
    """Return the lock if it is missing or stale, and else the Dockerfiles and scripts that differ from it."""
    if not lock:
        return [lock_file(image, image.spec.variant if image.current_lock() else "runtime")]
    # A copy of one of builder's own images has no scripts, and nor has what an earlier builder wrote.
    dockerfiles = [path for path in map(image.dockerfile_path, flavors_of(lock)) if path.exists()]
    in_project = any(f"COPY {SCRIPTS_FOLDER} " in read_text(path) for path in dockerfiles)
    return [path for path, text in _files_to_build(image, lock, in_project).items() if not _holds(path, text)]


def lock_file(image: ImageDefinition, variant: Variant) -> Path:
    """Return where this lock is kept. The variants of builder's own images are the user's, even in a checkout."""
    if variant == "runtime":
        return image.lock_path
    if ships_with_builder(image.path):
        return data_folder() / "locks" / f"{image.name}.{variant}.lock.json"
    return image.path.with_suffix(f".{variant}.lock.json")


def stale_lock_error(image: ImageDefinition, variant: Variant = "runtime") -> BadInput:
    if not image.current_lock():
        summary = f"{image.lock_path} is missing, or older than its spec"
        return BadInput(summary, f"Run `builder lock {image.path}`.", code="stale-lock")
    summary = f"{lock_file(image, variant)} is missing, or older than the image's own lock"
    return BadInput(summary, f"Run `builder build {image.path} --variant {variant}` once.", code="stale-lock")


def _has_scripts_in_checkout(image: ImageDefinition) -> bool:
    """Return whether the spec is in images/ of builder itself, or of a clone in which an installed builder runs."""
    return ships_with_builder(image.path) or (image.path.parent / "../.." / SCRIPTS_IN_CONTEXT).is_dir()


def _files_to_build(image: ImageDefinition, lock: Lock, in_project: bool) -> dict[Path, str]:
    """Return the Dockerfiles, and for a project the scripts that they run."""
    indexes, pages = image.asked.indexes, image.asked.link_pages
    files = {
        image.dockerfile_path(flavor): dockerfile(image.name, lock, flavor, indexes, pages, in_project)
        for flavor in flavors_of(lock)
    }
    scripts = GIT_SETTINGS | scripts_of(lock, in_project) if in_project else {}
    return files | {image.path.parent / SCRIPTS_FOLDER / name: text for name, text in scripts.items()}


def _refuse_to_overwrite(image: ImageDefinition, lock: Lock) -> None:
    """Raise if a file or folder of the user's has the name of one of builder's."""
    marked = {path: path for path in map(image.dockerfile_path, flavors_of(lock))}
    scripts = image.path.parent / SCRIPTS_FOLDER
    marked[scripts] = scripts / ".gitattributes"
    for path, file in marked.items():
        if path.exists() and not (file.is_file() and RENDERED_MARK in read_text(file)):
            raise BadInput(f"{path} was not written by builder, and is in the way", "Rename it.")


def _holds(path: Path, text: str) -> bool:
    stored = path_to_read(path)
    return stored.exists() and read_text(stored) == text
