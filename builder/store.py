"""Keeps the lock and the Dockerfiles beside a spec up to date."""

from collections.abc import Callable
from pathlib import Path

from builder.catalog.images import Image
from builder.catalog.lock import Lock, dump
from builder.errors import BadInput
from builder.fields import FLAVORS
from builder.files import read_text, write_text
from builder.render import dockerfile

RENDERED_MARK = "Rendered by `builder render`"


def locked(image: Image, say: Callable[[str], None]) -> Lock:
    """The image's lock, resolved and stored first if the spec is new or has changed."""
    if lock := image.current_lock():
        return lock
    say(f"Resolving {image.path} into {image.lock_path.name}")
    return relock(image)


def relock(image: Image) -> Lock:
    # These take longer to import than `builder list` takes to run.
    from builder.lock.impossible import Impossible
    from builder.lock.resolve import resolve
    from builder.settings.network import Network

    try:
        lock = resolve(image.spec, Network.of_host())
    except Impossible as impossible:
        remedy = f' Write `{impossible.key[0]}: "{impossible.nearest}"`.' if impossible.nearest else ""
        raise image.document.error(impossible.key, impossible.summary, impossible.reason + remedy) from None
    store(image, lock)
    return lock


def store(image: Image, lock: Lock) -> None:
    files = _dockerfiles(image, lock)
    for path in files:
        if path.exists() and RENDERED_MARK not in read_text(path):
            raise BadInput(f"{path} was not written by builder, and is in the way", "Rename it.")
    for path, text in (files | {image.lock_path: dump(lock)}).items():
        if not path.exists() or read_text(path) != text:
            write_text(path, text)


def stale_files(image: Image) -> list[Path]:
    if not (lock := image.current_lock()):
        return [image.lock_path]
    return [path for path, text in _dockerfiles(image, lock).items() if not path.exists() or read_text(path) != text]


def _dockerfiles(image: Image, lock: Lock) -> dict[Path, str]:
    return {image.dockerfile_path(flavor): dockerfile(image.name, lock, flavor) for flavor in FLAVORS}
