"""`builder lock`: resolves an image's pins again, or checks that they still exist."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from builder.catalog.choices import VARIANTS, Flavor
from builder.catalog.images import named_or_own
from builder.catalog.lock import dump
from builder.host.network import NetworkSettings
from builder.lock.verify.outcome import Outcome
from builder.lock.verify.pins import verify
from builder.workflows import Say
from builder.workflows.init.follow import follow
from builder.workflows.lock_files import load_lock, lock_file, save_lock, stale_lock_error
from builder.workflows.locks import Locks, project_change, renew_lock, resolve_lock


@dataclass(frozen=True)
class Relocked:
    name: str
    path: Path
    before: str | None
    """The lock's text, or None if there was no lock."""
    after: str

    @property
    def changed(self) -> bool:
        return self.before != self.after


def relock(names: Sequence[str], say: Say) -> Iterator[Relocked]:
    """Resolve and save each image's lock, and those of the variants that have been used."""
    for image in named_or_own(names):
        earlier = image.stored_lock()
        if change := project_change(image, say):
            image, lock = follow(image, change, say, save=True)
        else:
            lock = renew_lock(image, None, say, save=True)
        for variant in VARIANTS:
            if variant != "runtime" and (variant == image.spec.variant or lock_file(image, variant).exists()):
                save_lock(image, resolve_lock(image, variant, lock))
        yield Relocked(image.name, image.lock_path, dump(earlier) if earlier else None, dump(lock))


def verify_stored(names: Sequence[str], flavors: Sequence[Flavor]) -> list[tuple[str, list[Outcome]]]:
    """Look for every pin of the stored locks. Return each image's name with what became of its pins."""
    locks = {}
    for image in named_or_own(names):
        lock = load_lock(image)
        if not lock:
            raise stale_lock_error(image)
        locks[image] = lock
    return verify_locks(locks, flavors)


def verify_locks(locks: Locks, flavors: Sequence[Flavor]) -> list[tuple[str, list[Outcome]]]:
    indexes = [index for image in locks for index in image.asked.indexes]
    pages = [page for image in locks for page in image.asked.link_pages]
    outcomes = verify(list(locks.values()), flavors, NetworkSettings.of_host().with_indexes(indexes, pages))
    return [(image.name, pins) for image, pins in zip(locks, outcomes, strict=True)]
