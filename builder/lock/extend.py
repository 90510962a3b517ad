"""Locks an image as a base that other images share, and what its spec and its variant add."""

from builder.catalog.choices import Variant
from builder.catalog.images import ImageDefinition, catalog, short_name
from builder.catalog.lock import Lock, ParentImage
from builder.host.network import NetworkSettings
from builder.lock.additions import resolve_additions
from builder.lock.devel import devel_stack, resolve_devel
from builder.lock.resolve import resolve
from builder.project.dependencies import Dependencies

JUPYTER = "jupyterlab>=3"


def resolve_image(image: ImageDefinition, network: NetworkSettings) -> Lock:
    spec = image.spec.model_copy(update={"indexes": ()})
    if spec == spec.base:
        return resolve(spec, network)
    labelled, base = _base_of(image, network)
    added = resolve_additions(base, image.asked, "requirements" if spec.requirements else "pip", network)
    return base.model_copy(update={"spec": spec, "base": labelled, "added": added})


def resolve_variant(image: ImageDefinition, lock: Lock, variant: Variant, network: NetworkSettings) -> Lock:
    shared = {
        "variant": variant,
        "base": lock.base or ParentImage(name=image.name, lock=lock.digest),
        "of": lock.digest,
    }
    if variant == "devel":
        return lock.model_copy(
            update=shared | {"stack": devel_stack(lock.stack), "devel": resolve_devel(lock, network)}
        )
    # A server on a port should be recent, whatever the framework's age. Nothing that is locked moves for it.
    whole, asked = lock.model_copy(update={"wheels": lock.installed_wheels}), Dependencies()
    asked.add(JUPYTER, "")
    server = resolve_additions(whole, asked, "frameworks", network, latest=True)
    return lock.model_copy(update=shared | {"jupyter": server.wheels})


def _base_of(image: ImageDefinition, network: NetworkSettings) -> tuple[ParentImage, Lock]:
    """It is labelled as an image with the same pins, where there is one, so that its layers need no new build."""
    wanted = image.spec.base
    if image.parent and (lock := image.parent.current_lock()) and lock.spec == wanted:
        return ParentImage(name=image.parent.name, lock=lock.digest), lock
    fresh = resolve(wanted, network)
    alike = [each for each in catalog() if each.is_plain and each.spec.frameworks == wanted.frameworks]
    for other in [image, *alike]:
        lock = other.stored_lock()
        if lock and lock.model_copy(update={"spec": wanted, "base": None, "added": None}) == fresh:
            return lock.base or ParentImage(name=other.name, lock=lock.digest), fresh
    return ParentImage(name=short_name(fresh), lock=fresh.digest), fresh
