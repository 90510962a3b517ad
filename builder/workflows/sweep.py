"""Builds and checks many images on a small disk, and keeps a report beside each so that it can resume."""

from collections.abc import Callable, Iterator
from datetime import date

from builder.catalog.choices import Flavor
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.catalog.report import Check
from builder.catalog.stored_report import StoredReport, stored_report, write_report
from builder.engine.connection import Engine
from builder.render.dockerfile import dockerfile
from builder.support.errors import StepFailed
from builder.workflows.build import Built
from builder.workflows.fingerprint import is_current, recipe_digest

# Not the user's, so that removing an image never takes one of their tags.
REPOSITORY = "builder-sweep"
SWEEP_REPOSITORY = REPOSITORY

Build = Callable[[ImageDefinition, Lock], Built]


def pending(locks: dict[ImageDefinition, Lock], flavor: Flavor, again: bool) -> dict[ImageDefinition, Lock]:
    """Those with no passing report of today's recipe."""

    def is_proven(image: ImageDefinition) -> bool:
        proof = stored_report(image, flavor)
        return bool(proof and proof.passed and is_current(proof, image, locks[image]))

    return {image: lock for image, lock in in_layer_order(locks, flavor).items() if again or not is_proven(image)}


def in_layer_order(locks: dict[ImageDefinition, Lock], flavor: Flavor) -> dict[ImageDefinition, Lock]:
    """Images that begin with the same layers are neighbours."""

    def final_stage(image: ImageDefinition) -> str:
        return dockerfile(image.name, locks[image], flavor).rpartition("\nFROM ")[2]

    return {image: locks[image] for image in sorted(locks, key=final_stage)}


def sweep(engine: Engine, locks: dict[ImageDefinition, Lock], flavor: Flavor, build: Build) -> Iterator[StoredReport]:
    for image, built, checks in build_in_turn(engine, locks, flavor, build):
        proof = StoredReport(
            format=1,
            name=image.name,
            flavor=flavor,
            recipe=recipe_digest(image, locks[image], flavor),
            day=date.today(),
            size=built.size if built else None,
            store=engine.capabilities.store,
            checks=checks,
        )
        write_report(image, proof)
        yield proof


def build_in_turn(
    engine: Engine, locks: dict[ImageDefinition, Lock], flavor: Flavor, build: Build
) -> Iterator[tuple[ImageDefinition, Built | None, tuple[Check, ...]]]:
    """Each image is on the engine until the next has been built."""
    previous = None
    try:
        for image, lock in locks.items():
            built, checks = _attempt(build, image, lock)
            if built:
                # Even a failed one: removing it by its id would take a user's tag of it as well.
                tag = image.tag(REPOSITORY, flavor)
                engine.tag(built.id, tag)
                # Only now, so that the layers that the two share are never built twice.
                _remove(engine, previous)
                previous = tag
            yield image, built, checks
    finally:
        _remove(engine, previous)


def _attempt(build: Build, image: ImageDefinition, lock: Lock) -> tuple[Built | None, tuple[Check, ...]]:
    try:
        built = build(image, lock)
    except StepFailed as fault:
        # A report is committed, so it leaves out this machine's path of the log.
        return None, (Check("build", "failed", str(fault), "loads"),)
    return built, built.report.checks if built.report else ()


def _remove(engine: Engine, tag: str | None) -> None:
    # The engine refuses where a container uses it.
    if tag:
        engine.untag(tag)
        engine.storage.release_removed_images()
