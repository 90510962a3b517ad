"""Locks an image as a base that other images share, and what its spec and its variant add."""

from collections.abc import Sequence
from dataclasses import replace

from builder.catalog.choices import Variant
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Added, Lock, ParentImage
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.additions import resolve_additions
from builder.lock.conflict import SpecConflict
from builder.lock.devel import devel_stack, resolve_devel
from builder.lock.extensions import with_extensions
from builder.lock.further_libraries import resolve_libraries
from builder.lock.no_framework import resolve_cuda_base
from builder.lock.resolve import resolve
from builder.lock.shared_base import earlier_in_catalog, label_for, without_additions
from builder.lock.slim import spare_parts
from builder.project.dependencies import Dependencies
from builder.support.versions import release

JUPYTER = "jupyterlab>=3"


def resolve_image(image: ImageDefinition, network: NetworkSettings, earlier: Lock | None = None) -> Lock:
    """Return the image's lock. It keeps the pins of an `earlier` one, wherever the spec allows that."""
    spec = image.spec_as_locked
    if not spec.frameworks:
        return _resolve_without_framework(image, network, earlier)
    # A project's image is labelled as that of the catalog even if it adds nothing, or it could share no layer.
    if spec == spec.base and not image.spec.project:
        return resolve(spec, network)

    parents_lock = image.parent.current_lock() if image.parent else None
    if parents_lock and parents_lock.spec == spec.base:
        return _on_top_of(parents_lock, image, network, earlier)
    if earlier and earlier.spec.base == spec.base:
        return _on_kept_base(image, network, earlier)
    return _on_new_base(image, network, earlier)


def resolve_variant(image: ImageDefinition, lock: Lock, variant: Variant, network: NetworkSettings) -> Lock:
    parent = lock.base or ParentImage(name=image.name, lock=lock.digest)
    changes: dict[str, object] = {"variant": variant, "base": parent, "of": lock.digest}
    # A variant is for work, and so has every part.
    lock = lock.model_copy(update={"left_out": ()})
    if variant == "devel":
        changes["stack"] = devel_stack(lock.stack)
        changes["devel"] = resolve_devel(lock, network)
    else:
        changes["jupyter"] = _jupyter_wheels(lock, network)
    return lock.model_copy(update=changes)


def _on_kept_base(image: ImageDefinition, network: NetworkSettings, earlier: Lock) -> Lock:
    base = without_additions(earlier, image.spec.base)
    if base != earlier_in_catalog(base):
        return _on_top_of(base, image, network, earlier)
    return _on_catalogs_layers(base, (), image, network, earlier) or _on_new_base(image, network, earlier)


def _on_new_base(image: ImageDefinition, network: NetworkSettings, earlier: Lock | None) -> Lock:
    own = resolve(image.spec.base, network)
    shared = earlier_in_catalog(own)
    # With the own base's versions preferred, sharing changes none but those of NVIDIA's libraries.
    lock = _on_catalogs_layers(shared, own.wheels, image, network, earlier) if shared else None
    return lock or _on_top_of(own, image, network, earlier)


def _on_catalogs_layers(
    base: Lock, preferred: Sequence[Wheel], image: ImageDefinition, network: NetworkSettings, earlier: Lock | None
) -> Lock | None:
    """Return None if the image's packages do not go with the catalog's."""
    try:
        lock = _on_top_of(base, image, network, earlier, preferred)
    except SpecConflict:
        return None
    # Extensions are compiled on the base, and do not load with another major of NumPy.
    numpys = {release(wheel.version)[0] for wheel in (*base.wheels, *lock.installed_wheels) if wheel.name == "numpy"}
    return None if lock.compiled and len(numpys) > 1 else lock


def _on_top_of(
    base: Lock, image: ImageDefinition, network: NetworkSettings, earlier: Lock | None, preferred: Sequence[Wheel] = ()
) -> Lock:
    added = resolve_additions(base, image.asked, _blamed(image), network, earlier=earlier, preferred=preferred)
    lock = _extended(base, image, added, network)
    return lock.model_copy(update={"left_out": spare_parts(lock, image.asked, network)}) if image.spec.slim else lock


def _resolve_without_framework(image: ImageDefinition, network: NetworkSettings, earlier: Lock | None) -> Lock:
    spec = image.spec_as_locked
    asked = image.asked
    base = resolve_cuda_base(spec.base, asked, _blamed(image), network)
    if spec == spec.base:
        return base.lock
    held = replace(asked, constraints=[*asked.constraints, *base.gpu_packages])
    added = resolve_additions(base.lock, held, _blamed(image), network, earlier=earlier)
    return _extended(base.lock, image, added.model_copy(update={"requested": asked.listing()}), network)


def _extended(base: Lock, image: ImageDefinition, added: Added, network: NetworkSettings) -> Lock:
    spec = image.spec_as_locked
    added = with_extensions(added, spec, base, _blamed(image), network)
    added = added.model_copy(update={"libraries": resolve_libraries(spec.libraries, base, network)})
    return base.model_copy(update={"spec": spec, "base": label_for(base, image), "added": added})


def _blamed(image: ImageDefinition) -> str:
    """Return the key of the spec that a conflict points at."""
    return "requirements" if image.spec.requirements else "pip"


def _jupyter_wheels(lock: Lock, network: NetworkSettings) -> tuple[Wheel, ...]:
    with_additions = lock.model_copy(update={"wheels": lock.installed_wheels})
    asked = Dependencies()
    asked.add(JUPYTER, where="the jupyter variant")
    # A server on a port should be recent, whatever the framework's age. Nothing that is locked moves for it.
    return resolve_additions(with_additions, asked, "frameworks", network, latest=True).wheels
