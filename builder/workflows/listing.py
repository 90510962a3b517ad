"""`builder list`: the catalog at a glance. It loads the models only for an image that needs them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from builder.catalog.glance import glance
from builder.catalog.names import catalog_specs, matching, name_of, unknown
from builder.gpus.cards import Capability
from builder.support.errors import BuilderError
from builder.workflows import Say


@dataclass
class Listed:
    entries: list[dict[str, Any]] = field(default_factory=list)
    errors: list[BuilderError] = field(default_factory=list)
    """One for each image that could not be listed. A bad spec hides no other."""


def list_images(pattern: str | None, gpu: Capability | None, driver: str | None, locked: bool, say: Say) -> Listed:
    listed = Listed()
    for spec in _specs(pattern):
        try:
            listed.entries.append(_entry(spec, gpu, driver, locked, say))
        except BuilderError as error:
            listed.errors.append(error)
    return listed


def _specs(pattern: str | None) -> list[Path]:
    if not pattern:
        return list(catalog_specs().values())
    specs = matching(pattern) or matching(f"*{pattern}*")
    if not specs:
        raise unknown(pattern)
    return specs


def _entry(spec: Path, gpu: Capability | None, driver: str | None, locked: bool, say: Say) -> dict[str, Any]:
    if not gpu and not driver and (quick := glance(name_of(spec), spec)):
        return quick
    # These take longer to import than all the rest takes to run.
    from builder.catalog.images import ImageDefinition
    from builder.workflows.locks import locks_to_read
    from builder.workflows.show import entry

    [(image, lock)] = locks_to_read([ImageDefinition(spec)], locked, say).items()
    return entry(image, lock, gpu, driver)
