"""Loads, resolves and saves an image's lock, with the Dockerfiles beside it."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from builder.catalog.choices import Variant
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock, dump, load
from builder.catalog.paths import path_to_read, path_to_write, ships_with_builder
from builder.host.folders import data_folder
from builder.lock.conflict import SpecConflict
from builder.project.dependencies import Dependencies
from builder.render.dockerfile import dockerfile, flavors_of
from builder.support.errors import BadInput
from builder.support.files import read_text, write_text
from builder.workflows import Say
from builder.workflows.compile_notes import compile_notes

RENDERED_MARK = "Rendered by `builder render`"

Locks = dict[ImageDefinition, Lock]


def locks_to_read(images: Iterable[ImageDefinition], locked: bool, say: Say, variant: Variant = "runtime") -> Locks:
    """Return each image's lock. One that is missing or stale is resolved in memory, or refused if `locked`."""
    return {image: _current_lock(image, variant, locked, say, save=False) for image in images}


def locks_to_build(images: Iterable[ImageDefinition], locked: bool, say: Say, variant: Variant = "runtime") -> Locks:
    """Return each image's lock. One that is missing or stale is resolved and saved, or refused if `locked`."""
    by_name: dict[str, ImageDefinition] = {}
    for image in images:
        first = by_name.setdefault(image.name, image)
        if not first.path.samefile(image.path):
            summary = f"{first.path} and {image.path} would both get the name {image.name}, and so one tag"
            raise BadInput(summary, "Rename a folder, or build each by itself with its own --repository.")
    return {image: _current_lock(image, variant, locked, say, save=True) for image in by_name.values()}


def _current_lock(image: ImageDefinition, variant: Variant, locked: bool, say: Say, save: bool) -> Lock:
    if lock := load_lock(image, variant):
        return lock
    if locked:
        raise stale_lock_error(image, variant)

    # A variant's lock is resolved on top of the image's own.
    if variant == "runtime":
        own_lock = None
        subject = str(image.path)
        notes = image.asked.notes
    else:
        own_lock = _current_lock(image, "runtime", locked, say, save)
        subject = f"the {variant} variant"
        notes = []
    say(f"Resolving {subject} into {lock_file(image, variant)}" if save else f"Resolving {subject}, in memory only")
    for note in notes:
        say(note)
    lock = resolve_lock(image, variant, own_lock, is_only_read=not save)
    for note in [] if own_lock else compile_notes(lock):
        say(note)
    if save:
        save_lock(image, lock)
    return lock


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


def resolve_lock(
    image: ImageDefinition, variant: Variant = "runtime", own_lock: Lock | None = None, is_only_read: bool = False
) -> Lock:
    """Choose every version anew, online. A variant needs the image's `own_lock`. Nothing is written."""
    # These take longer to import than `builder show` takes to run.
    from builder.host.network import NetworkSettings
    from builder.lock.extend import resolve_image, resolve_variant
    from builder.lock.wheels import running_no_code

    image.refuse_credentials()
    network = NetworkSettings.of_host().with_indexes(image.asked.indexes, image.asked.link_pages)
    try:
        with running_no_code() if is_only_read else nullcontext():
            if own_lock:
                return resolve_variant(image, own_lock, variant, network)
            return resolve_image(image, network)
    except SpecConflict as conflict:
        fix = conflict.reason
        if conflict.nearest:
            fix += f' Write `{conflict.key[0]}: "{conflict.nearest}"`.'
        raise image.document.error(conflict.key, conflict.summary, fix) from None


def save_lock(image: ImageDefinition, lock: Lock) -> None:
    """Write the lock, and with the image's own lock its Dockerfiles. A file that would not change is left alone."""
    texts = _dockerfiles(image, lock) if lock.variant == "runtime" else {}
    for path in texts:
        if path.exists() and RENDERED_MARK not in read_text(path):
            raise BadInput(f"{path} was not written by builder, and is in the way", "Rename it.")
    texts[lock_file(image, lock.variant)] = dump(lock)
    for path, text in texts.items():
        if not _holds(path, text):
            destination = path_to_write(path)
            destination.parent.mkdir(parents=True, exist_ok=True)
            write_text(destination, text)


def stale_files(image: ImageDefinition) -> list[Path]:
    """Return the lock if it is missing or stale, and else the Dockerfiles that differ from it."""
    lock = load_lock(image)
    if not lock:
        return [image.lock_path]
    return [path for path, text in _dockerfiles(image, lock).items() if not _holds(path, text)]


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


def _dockerfiles(image: ImageDefinition, lock: Lock) -> dict[Path, str]:
    # `builder add` writes the spec last.
    asked = image.asked if image.path.exists() else Dependencies()
    return {
        image.dockerfile_path(flavor): dockerfile(image.name, lock, flavor, asked.indexes, asked.link_pages)
        for flavor in flavors_of(lock)
    }


def _holds(path: Path, text: str) -> bool:
    stored = path_to_read(path)
    return stored.exists() and read_text(stored) == text
