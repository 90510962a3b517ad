"""`builder show`: one image's lock, and the GPUs that it runs on."""

from dataclasses import asdict, dataclass
from typing import Any

from builder.catalog.glance import summary
from builder.catalog.images import ImageDefinition, find_one
from builder.catalog.lock import Lock
from builder.gpus.cards import Capability
from builder.gpus.fit import Fit
from builder.gpus.support import generations
from builder.workflows import Say
from builder.workflows.locks import locks_to_read
from builder.workflows.records import fit_as_built


@dataclass(frozen=True)
class Shown:
    entry: dict[str, Any]
    lock: Lock
    fits: dict[Capability, Fit]


def show(name: str, gpu: Capability | None, driver: str | None, locked: bool, say: Say) -> Shown:
    """Judge the image on this GPU, or with none on every generation."""
    [(image, lock)] = locks_to_read([find_one(name)], locked, say).items()
    capabilities = [gpu] if gpu else list(generations())
    return Shown(
        entry(image, lock, gpu, driver), lock, {each: fit_as_built(lock, each, driver) for each in capabilities}
    )


def entry(
    image: ImageDefinition, lock: Lock, gpu: Capability | None = None, driver: str | None = None
) -> dict[str, Any]:
    """Return the image as `list`, `show` and `add` give it in JSON."""
    verdict = asdict(fit_as_built(lock, gpu, driver)) if gpu or driver else None
    return summary(image.name, lock.model_dump(mode="json")) | {"fit": verdict}
