"""Locks an image as a base that other images share, and what its spec adds."""

from collections.abc import Sequence
from dataclasses import replace

from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Added, Lock
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.additions import resolve_additions
from builder.lock.conflict import SpecConflict
from builder.lock.extensions import with_extensions
from builder.lock.further_libraries import resolve_libraries
from builder.lock.no_framework import resolve_cuda_base
from builder.lock.resolve import resolve
from builder.lock.shared_base import CatalogBases, without_additions
from builder.lock.slim import spare_parts
from builder.support.versions import release


def resolve_image(image: ImageDefinition, network: NetworkSettings, earlier: Lock | None = None) -> Lock:
    """Return the image's lock. It keeps the pins of an `earlier` one, wherever the spec allows that."""
    spec = image.spec_as_locked
    if not spec.frameworks:
        return _Extender(image, network, earlier).without_framework()
    # A project's image is labelled as that of the catalog even if it adds nothing, or it could share no layer.
    if spec == spec.base and not image.spec.project:
        return resolve(spec, network)

    extender = _Extender(image, network, earlier)
    parents_lock = image.parent.current_lock() if image.parent else None
    if parents_lock and parents_lock.spec == spec.base:
        return extender.on_top_of(parents_lock)
    if earlier and earlier.spec.base == spec.base:
        return extender.on_kept_base(without_additions(earlier, spec.base))
    return extender.on_new_base()


class _Extender:
    """Locks one image's additions, on one base or another."""

    def __init__(self, image: ImageDefinition, network: NetworkSettings, earlier: Lock | None) -> None:
        self._image = image
        self._network = network
        self._earlier = earlier
        self._catalog = CatalogBases(image.spec.frameworks)
        # The key of the spec that a conflict points at.
        self._blamed = "requirements" if image.spec.requirements else "pip"

    def on_kept_base(self, base: Lock) -> Lock:
        if base != self._catalog.earlier_than(base):
            return self.on_top_of(base)
        return self._on_catalogs_layers(base) or self.on_new_base()

    def on_new_base(self) -> Lock:
        own = resolve(self._image.spec.base, self._network)
        shared = self._catalog.earlier_than(own)
        # With the own base's versions preferred, sharing changes none but those of NVIDIA's libraries.
        lock = self._on_catalogs_layers(shared, own.wheels) if shared else None
        return lock or self.on_top_of(own)

    def on_top_of(self, base: Lock, preferred: Sequence[Wheel] = ()) -> Lock:
        asked = self._image.asked
        added = resolve_additions(base, asked, self._blamed, self._network, earlier=self._earlier, preferred=preferred)
        lock = self._extended(base, added)
        if self._image.spec.slim:
            return lock.model_copy(update={"left_out": spare_parts(lock, asked, self._network)})
        return lock

    def without_framework(self) -> Lock:
        spec = self._image.spec_as_locked
        asked = self._image.asked
        base = resolve_cuda_base(spec.base, asked, self._blamed, self._network)
        if spec == spec.base:
            return base.lock
        held = replace(asked, constraints=[*asked.constraints, *base.gpu_packages])
        added = resolve_additions(base.lock, held, self._blamed, self._network, earlier=self._earlier)
        return self._extended(base.lock, added.model_copy(update={"requested": asked.listing()}))

    def _on_catalogs_layers(self, base: Lock, preferred: Sequence[Wheel] = ()) -> Lock | None:
        """Return None if the image's packages do not go with the catalog's."""
        try:
            lock = self.on_top_of(base, preferred)
        except SpecConflict:
            return None
        # Extensions are compiled on the base, and do not load with another major of NumPy.
        wheels = (*base.wheels, *lock.installed_wheels)
        numpys = {release(wheel.version)[0] for wheel in wheels if wheel.name == "numpy"}
        return None if lock.compiled and len(numpys) > 1 else lock

    def _extended(self, base: Lock, added: Added) -> Lock:
        spec = self._image.spec_as_locked
        added = with_extensions(added, spec, base, self._blamed, self._network)
        added = added.model_copy(update={"libraries": resolve_libraries(spec.libraries, base, self._network)})
        label = self._catalog.label_for(base, self._image)
        return base.model_copy(update={"spec": spec, "base": label, "added": added})
