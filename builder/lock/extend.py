"""Locks an image as a base that other images share, and what its spec and its variant add."""

from dataclasses import replace

from builder.catalog.choices import Variant
from builder.catalog.images import ImageDefinition, catalog, short_name
from builder.catalog.lock import Added, Lock, ParentImage
from builder.catalog.spec import Spec
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.additions import resolve_additions
from builder.lock.devel import devel_stack, resolve_devel
from builder.lock.extensions import with_extensions
from builder.lock.further_libraries import resolve_libraries
from builder.lock.no_framework import resolve_cuda_base
from builder.lock.resolve import resolve
from builder.lock.slim import spare_parts
from builder.project.dependencies import Dependencies
from builder.support.errors import BadInput

JUPYTER = "jupyterlab>=3"


def resolve_image(image: ImageDefinition, network: NetworkSettings, earlier: Lock | None = None) -> Lock:
    """Return the image's lock. It keeps the pins of an `earlier` one, wherever the spec allows that."""
    spec = image.spec_as_locked
    blamed = "requirements" if spec.requirements else "pip"
    if not spec.frameworks:
        return _resolve_without_framework(image, blamed, network, earlier)
    if spec == spec.base:
        return _kept_base(earlier, spec) or resolve(spec, network)
    parent, base = _base_of(image, network, earlier)
    added = resolve_additions(base, image.asked, blamed, network, earlier=earlier)
    lock = _extended(base, parent, spec, added, blamed, network)
    return lock.model_copy(update={"left_out": spare_parts(lock, image.asked, network)}) if spec.slim else lock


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


def _resolve_without_framework(
    image: ImageDefinition, blamed: str, network: NetworkSettings, earlier: Lock | None
) -> Lock:
    spec = image.spec_as_locked
    asked = image.asked
    base = resolve_cuda_base(spec.base, asked, blamed, network)
    if spec == spec.base:
        return base.lock
    held = replace(asked, constraints=[*asked.constraints, *base.gpu_packages])
    added = resolve_additions(base.lock, held, blamed, network, earlier=earlier)
    added = added.model_copy(update={"requested": asked.listing()})
    return _extended(base.lock, _label_for(base.lock, image), spec, added, blamed, network)


def _extended(base: Lock, parent: ParentImage, spec: Spec, added: Added, blamed: str, network: NetworkSettings) -> Lock:
    added = with_extensions(added, spec, base, blamed, network)
    added = added.model_copy(update={"libraries": resolve_libraries(spec.libraries, base, network)})
    return base.model_copy(update={"spec": spec, "base": parent, "added": added})


def _jupyter_wheels(lock: Lock, network: NetworkSettings) -> tuple[Wheel, ...]:
    with_additions = lock.model_copy(update={"wheels": lock.installed_wheels})
    asked = Dependencies()
    asked.add(JUPYTER, where="the jupyter variant")
    # A server on a port should be recent, whatever the framework's age. Nothing that is locked moves for it.
    return resolve_additions(with_additions, asked, "frameworks", network, latest=True).wheels


def _base_of(image: ImageDefinition, network: NetworkSettings, earlier: Lock | None) -> tuple[ParentImage, Lock]:
    """Return the label and the lock of the layers below the image's additions."""
    wanted = image.spec.base
    if image.parent:
        lock = image.parent.current_lock()
        if lock and lock.spec == wanted:
            return ParentImage(name=image.parent.name, lock=lock.digest), lock
    base = _kept_base(earlier, wanted) or resolve(wanted, network)
    return _label_for(base, image), base


def _kept_base(earlier: Lock | None, wanted: Spec) -> Lock | None:
    return _without_additions(earlier, wanted) if earlier and earlier.spec.base == wanted else None


def _without_additions(lock: Lock, spec: Spec) -> Lock:
    return lock.model_copy(update={"spec": spec, "base": None, "added": None, "left_out": ()})


def _label_for(base: Lock, image: ImageDefinition) -> ParentImage:
    """Return the label of an image with the same pins, where there is one, so that the layers need no new build."""
    candidates = [(image.name, image.stored_lock())]
    candidates += [(other.name, _lock_if_alike(other, base.spec)) for other in catalog()]
    for name, lock in candidates:
        if lock and _has_same_base(lock, base):
            return lock.base or ParentImage(name=name, lock=lock.digest)
    return ParentImage(name=short_name(base), lock=base.digest)


def _lock_if_alike(other: ImageDefinition, spec: Spec) -> Lock | None:
    """Return the stored lock of an image that has the spec's frameworks and adds nothing."""
    try:
        if other.is_plain and other.spec.frameworks == spec.frameworks:
            return other.stored_lock()
    except BadInput:
        # Nobody asked about that image, so its faults stop nothing.
        return None
    return None


def _has_same_base(lock: Lock, base: Lock) -> bool:
    return _without_additions(lock, base.spec) == base
