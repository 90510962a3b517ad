"""Builds many images on a small disk, by keeping each only until the next has been built."""

from dataclasses import dataclass

from builder.catalog.choices import Flavor
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.catalog.report import Check
from builder.engine.client import LocalImage
from builder.engine.connection import Engine
from builder.render.dockerfile import dockerfile
from builder.support.errors import StepFailed
from builder.support.secrets import without_secrets
from builder.workflows import Say
from builder.workflows.build import BuildOptions, build_image
from builder.workflows.locks import Locks

# Not the user's, so that removing an image never takes one of their tags.
SWEEP_REPOSITORY = "builder-sweep"


@dataclass(frozen=True)
class Attempt:
    image: LocalImage | None
    """None if a step of the build failed. That failure is then the only check."""
    checks: tuple[Check, ...]


def in_layer_order(locks: Locks, flavor: Flavor) -> Locks:
    """Sort the images so that those which begin with the same layers are neighbours."""

    def final_stage(image: ImageDefinition) -> str:
        return dockerfile(image.name, locks[image], flavor).rpartition("\nFROM ")[2]

    return {image: locks[image] for image in sorted(locks, key=final_stage)}


class InTurn:
    """A context manager, which removes the last image at its end."""

    def __init__(self, engine: Engine, options: BuildOptions, say: Say) -> None:
        self._engine = engine
        self._options = options
        self._say = say
        self._last_tag: str | None = None

    def __enter__(self) -> "InTurn":
        return self

    def __exit__(self, *exception: object) -> None:
        self._remove_last()

    def build(self, image: ImageDefinition, lock: Lock) -> Attempt:
        try:
            built = build_image(self._engine, image, lock, self._options, self._say)
        except StepFailed as failure:
            return Attempt(None, (Check("build", "failed", without_secrets(str(failure)), "loads"),))

        # Even a failed image gets a tag: removing it by its id would take a user's tag of it as well.
        tag = image.tag(SWEEP_REPOSITORY, built.flavor, lock.variant)
        self._engine.tag(built.image.id, tag)
        # Only now, so that the layers that the two share are never built twice.
        if tag != self._last_tag:
            self._remove_last()
        self._last_tag = tag
        return Attempt(built.image, built.report.checks if built.report else ())

    def _remove_last(self) -> None:
        if self._last_tag:
            self._engine.untag(self._last_tag)
            self._engine.storage.release_removed_images()
