"""An image as `list`, `show` and `add` give it in JSON."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from builder.catalog.fit import fit
from builder.catalog.glance import summary
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.cli.output import say
from builder.gpus.cards import Capability
from builder.workflows.locks import locked


def entry(
    image: ImageDefinition, lock: Lock, gpu: Capability | None = None, driver: str | None = None
) -> dict[str, Any]:
    verdict = asdict(fit(lock, gpu, driver)) if gpu or driver else None
    return summary(image.name, lock.model_dump(mode="json")) | {"fit": verdict}


def entry_of_spec(spec: Path, gpu: Capability | None, driver: str | None) -> dict[str, Any]:
    return entry(image := ImageDefinition(spec), locked(image, say), gpu, driver)
