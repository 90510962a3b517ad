"""Finds the image whose layers another can share."""

from builder.catalog.images import ImageDefinition, plain_locks, short_name
from builder.catalog.lock import Lock, ParentImage
from builder.catalog.spec import Spec
from builder.support.versions import series


class CatalogBases:
    """The catalog's images that have these frameworks and add nothing."""

    def __init__(self, frameworks: dict[str, str]) -> None:
        self._locks = plain_locks(lambda spec: spec.frameworks == frameworks)

    def pythons(self) -> list[str]:
        return [series(lock.python.version) for lock in self._locks.values()]

    def earlier_than(self, base: Lock) -> Lock | None:
        """Return the base with the pins of an image from which only its later date sets it apart."""
        for lock in self._locks.values():
            if _choices(lock) == _choices(base) and lock.as_of < base.as_of:
                return lock.model_copy(update={"spec": base.spec, "as_of": base.as_of})
        return None

    def label_for(self, base: Lock, image: ImageDefinition) -> ParentImage:
        """Return the label of an image with the same pins, if there is one, so that the layers need no new build."""
        candidates = [(each.name, each.stored_lock()) for each in (image.parent, image) if each]
        for name, lock in [*candidates, *self._locks.items()]:
            if lock and without_additions(lock, base.spec).model_copy(update={"as_of": base.as_of}) == base:
                return lock.base or ParentImage(name=name, lock=lock.digest)
        return ParentImage(name=short_name(base), lock=base.digest)


def without_additions(lock: Lock, spec: Spec) -> Lock:
    return lock.model_copy(update={"spec": spec, "base": None, "added": None, "left_out": ()})


def _choices(lock: Lock) -> tuple[object, ...]:
    """A date can bring a later CUDA, as it does for JAX, and so decide which GPUs run the image."""
    return (lock.needs, lock.python, lock.platform, lock.stack.cuda, lock.spec.cudnn, lock.spec.tensorrt)
