"""Keeps the lock and the Dockerfiles beside a spec up to date."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from builder.catalog.choices import FLAVORS, VARIANTS, Variant
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock, dump, load
from builder.lock.conflict import SpecConflict
from builder.render.dockerfile import dockerfile
from builder.support.errors import BadInput
from builder.support.files import read_text, write_text
from builder.support.locations import IMAGES

if TYPE_CHECKING:
    from builder.host.network import NetworkSettings

RENDERED_MARK = "Rendered by `builder render`"
Say = Callable[[str], None]


def locked(image: ImageDefinition, say: Say, variant: Variant = "runtime") -> Lock:
    """The image's lock, resolved and stored first if the spec is new or has changed."""
    if not (lock := image.current_lock()):
        say(f"Resolving {image.path} into {image.lock_path.name}")
        for note in image.asked.notes:
            say(note)
        lock = relock(image)
    if variant == "runtime":
        return lock
    path = _variant_path(image, variant)
    if path.exists() and (stored := load(path, Lock)).of == lock.digest:
        return stored
    say(f"Resolving the {variant} variant into {path}")
    return _relock_variant(image, lock, variant)


def relock(image: ImageDefinition) -> Lock:
    # It takes longer to import than `builder list` takes to run.
    from builder.lock.extend import resolve_image

    with _resolving(image) as network:
        lock = resolve_image(image, network)
    store(image, lock)
    return lock


def relock_variants(image: ImageDefinition, lock: Lock) -> None:
    """Those that have been used."""
    for variant in VARIANTS[1:]:
        if _variant_path(image, variant).exists():
            _relock_variant(image, lock, variant)


def _relock_variant(image: ImageDefinition, lock: Lock, variant: Variant) -> Lock:
    from builder.lock.extend import resolve_variant

    with _resolving(image) as network:
        resolved = resolve_variant(image, lock, variant, network)
    path = _variant_path(image, variant)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, dump(resolved))
    return resolved


def _variant_path(image: ImageDefinition, variant: Variant) -> Path:
    """Beside the spec, unless that is one of builder's own."""
    if image.path.resolve().is_relative_to(IMAGES.resolve()):
        return platformdirs.user_data_path("builder", appauthor=False) / "locks" / f"{image.name}.{variant}.lock.json"
    return image.path.with_suffix(f".{variant}.lock.json")


@contextmanager
def _resolving(image: ImageDefinition) -> Iterator["NetworkSettings"]:
    from builder.host.network import NetworkSettings

    try:
        yield NetworkSettings.of_host().with_indexes(image.asked.indexes)
    except SpecConflict as impossible:
        remedy = f' Write `{impossible.key[0]}: "{impossible.nearest}"`.' if impossible.nearest else ""
        raise image.document.error(impossible.key, impossible.summary, impossible.reason + remedy) from None


def store(image: ImageDefinition, lock: Lock) -> None:
    files = _dockerfiles(image, lock)
    for path in files:
        if path.exists() and RENDERED_MARK not in read_text(path):
            raise BadInput(f"{path} was not written by builder, and is in the way", "Rename it.")
    for path, text in (files | {image.lock_path: dump(lock)}).items():
        if not path.exists() or read_text(path) != text:
            write_text(path, text)


def stale_files(image: ImageDefinition) -> list[Path]:
    if not (lock := image.current_lock()):
        return [image.lock_path]
    return [path for path, text in _dockerfiles(image, lock).items() if not path.exists() or read_text(path) != text]


def _dockerfiles(image: ImageDefinition, lock: Lock) -> dict[Path, str]:
    indexes = image.asked.indexes if image.path.exists() else []
    return {image.dockerfile_path(flavor): dockerfile(image.name, lock, flavor, indexes) for flavor in FLAVORS}
