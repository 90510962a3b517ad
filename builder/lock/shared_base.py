"""Finds the image whose layers another can share."""

from builder.catalog.images import ImageDefinition, catalog, short_name
from builder.catalog.lock import Lock, ParentImage
from builder.catalog.spec import Spec
from builder.support.errors import BadInput
from builder.support.versions import series


def catalog_pythons(frameworks: dict[str, str]) -> list[str]:
    """Return the Pythons with which the catalog has these releases."""
    return [series(lock.python.version) for _name, lock in _catalog_locks(frameworks)]


def earlier_in_catalog(base: Lock) -> Lock | None:
    """Return the base with the pins of a catalog image from which only its later date sets it apart."""
    for _name, lock in _catalog_locks(base.spec.frameworks):
        if _choices(lock) == _choices(base) and lock.as_of < base.as_of:
            return lock.model_copy(update={"spec": base.spec, "as_of": base.as_of})
    return None


def label_for(base: Lock, image: ImageDefinition) -> ParentImage:
    """Return the label of an image with the same pins, where there is one, so that the layers need no new build."""
    candidates = [(each.name, each.stored_lock()) for each in (image.parent, image) if each]
    for name, lock in [*candidates, *_catalog_locks(base.spec.frameworks)]:
        if lock and without_additions(lock, base.spec).model_copy(update={"as_of": base.as_of}) == base:
            return lock.base or ParentImage(name=name, lock=lock.digest)
    return ParentImage(name=short_name(base), lock=base.digest)


def without_additions(lock: Lock, spec: Spec) -> Lock:
    return lock.model_copy(update={"spec": spec, "base": None, "added": None, "left_out": ()})


def _choices(lock: Lock) -> tuple[object, ...]:
    """A date can bring a later CUDA, as it does for JAX, and so decide which GPUs run the image."""
    return (lock.needs, lock.python, lock.platform, lock.stack.cuda, lock.spec.cudnn, lock.spec.tensorrt)


def _catalog_locks(frameworks: dict[str, str]) -> list[tuple[str, Lock]]:
    """Return the name and the stored lock of each image that has these frameworks and adds nothing."""
    locks = []
    for image in catalog():
        try:
            lock = image.stored_lock() if image.is_plain and image.spec.frameworks == frameworks else None
        except BadInput:
            # Nobody asked about that image, so its faults stop nothing.
            continue
        if lock and lock.spec.frameworks == frameworks and not lock.added:
            locks.append((image.name, lock))
    return locks
