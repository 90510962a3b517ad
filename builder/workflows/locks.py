"""Gives each image a current lock: the stored one, or else one that is resolved now."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from builder.catalog.added_layers import with_layers_of
from builder.catalog.choices import Variant
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.lock.conflict import SpecConflict
from builder.support.errors import BadInput
from builder.workflows import Say
from builder.workflows.lock_files import load_lock, lock_file, save_lock, stale_lock_error
from builder.workflows.lock_notes import lock_notes

if TYPE_CHECKING:
    from builder.workflows.init.record import Change

Locks = dict[ImageDefinition, Lock]
"""An image here takes the place of the one that was asked for, whose spec may have followed its project since."""


def locks_to_read(images: Iterable[ImageDefinition], locked: bool, say: Say, variant: Variant | None = None) -> Locks:
    """Return each image's lock. One that is missing or stale is resolved in memory, or refused if `locked`."""
    return dict(_with_current_lock(image, variant, locked, say, save=False) for image in images)


def locks_to_build(images: Iterable[ImageDefinition], locked: bool, say: Say, variant: Variant | None = None) -> Locks:
    """Return each image's lock. One that is missing or stale is resolved and saved, or refused if `locked`."""
    by_name: dict[str, ImageDefinition] = {}
    for image in images:
        first = by_name.setdefault(image.name, image)
        if not first.path.samefile(image.path):
            summary = f"{first.path} and {image.path} would both get the name {image.name}, and so one tag"
            raise BadInput(summary, "Rename a folder, or build each by itself with its own --repository.")
    return dict(_with_current_lock(image, variant, locked, say, save=True) for image in by_name.values())


def project_change(image: ImageDefinition, say: Say) -> "Change | None":
    """Return how the project that the spec follows has changed, if it has."""
    if not image.spec.project:
        return None
    # It loads the readers of every kind of file.
    from builder.workflows.init.record import change_of

    return change_of(image, say)


def _with_current_lock(
    image: ImageDefinition, wanted: Variant | None, locked: bool, say: Say, save: bool
) -> tuple[ImageDefinition, Lock]:
    variant = wanted or image.spec.variant
    change = project_change(image, say)
    if not change and (stored := load_lock(image, variant)):
        return image, stored
    if locked:
        raise change.as_error(image) if change else stale_lock_error(image, variant)

    # These take longer to import than `builder show` takes to run.
    from builder.lock.wheels import running_no_code

    with nullcontext() if save else running_no_code():
        if change:
            from builder.workflows.init.follow import follow

            image, lock = follow(image, change, say, save)
        else:
            lock = image.current_lock() or _new_lock(image, say, save)
        return image, lock if variant == "runtime" else _new_variant_lock(image, variant, lock, say, save)


def _new_lock(image: ImageDefinition, say: Say, save: bool) -> Lock:
    say(_resolving(str(image.path), image.lock_path, save))
    for note in image.asked.notes:
        say(note)
    return renew_lock(image, _lock_to_keep(image), say, save)


def renew_lock(image: ImageDefinition, earlier: Lock | None, say: Say, save: bool) -> Lock:
    """Resolve the image's own lock, and say what its user should know."""
    lock = resolve_lock(image, earlier=earlier)
    for note in lock_notes(image, lock):
        say(note)
    if save:
        save_lock(image, lock)
    return lock


def _new_variant_lock(image: ImageDefinition, variant: Variant, own_lock: Lock, say: Say, save: bool) -> Lock:
    say(_resolving(f"the {variant} variant", lock_file(image, variant), save))
    lock = resolve_lock(image, variant, own_lock)
    if save:
        save_lock(image, lock)
    return lock


def _resolving(subject: str, path: Path, save: bool) -> str:
    return f"Resolving {subject} into {path}" if save else f"Resolving {subject}, in memory only"


def _lock_to_keep(image: ImageDefinition) -> Lock | None:
    """The pins that stayed through a project's changes outlast an edit of the spec, unless that is to move them."""
    spec = image.spec
    earlier = image.stored_lock() if spec.project else None
    if not earlier or earlier.spec.base != spec.base:
        return None
    return earlier if (earlier.spec.later, earlier.spec.constraints) == (spec.later, spec.constraints) else None


def resolve_lock(
    image: ImageDefinition, variant: Variant = "runtime", own_lock: Lock | None = None, earlier: Lock | None = None
) -> Lock:
    """Choose the versions, online, and write nothing. An `earlier` lock's stay. A variant needs the `own_lock`."""
    # These take longer to import than `builder show` takes to run.
    from builder.host.network import NetworkSettings
    from builder.lock.extend import resolve_image
    from builder.lock.variants import resolve_variant

    image.refuse_credentials()
    network = NetworkSettings.of_host().with_indexes(image.asked.indexes, image.asked.link_pages)
    try:
        if own_lock:
            return resolve_variant(image, own_lock, variant, network)
        return with_layers_of(image.stored_lock(), resolve_image(image, network, earlier))
    except SpecConflict as conflict:
        fix = conflict.reason
        if conflict.nearest:
            fix += f' Write `{conflict.key[0]}: "{conflict.nearest}"`.'
        raise image.document.error(conflict.key, conflict.summary, fix) from None
