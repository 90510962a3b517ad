"""Locks what a variant adds to an image."""

from builder.catalog.choices import Variant
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock, ParentImage
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.additions import resolve_additions
from builder.lock.devel import devel_stack, resolve_devel
from builder.project.dependencies import Dependencies

JUPYTER = "jupyterlab>=3"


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


def _jupyter_wheels(lock: Lock, network: NetworkSettings) -> tuple[Wheel, ...]:
    with_additions = lock.model_copy(update={"wheels": lock.installed_wheels})
    asked = Dependencies()
    asked.add(JUPYTER, where="the jupyter variant")
    # A server on a port should be recent, whatever the framework's age. Nothing that is locked moves for it.
    return resolve_additions(with_additions, asked, "frameworks", network, latest=True).wheels
