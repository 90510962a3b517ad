"""`builder push`: publishes only images that are current and have passed their checks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from builder.catalog.choices import Flavor, Variant
from builder.catalog.images import ImageDefinition, find
from builder.catalog.lock import Lock
from builder.engine.client import LocalImage
from builder.engine.connection import Engine, connect
from builder.host.logs import open_progress
from builder.support.errors import BadInput, StepFailed
from builder.workflows import Say, records
from builder.workflows.current import why_outdated
from builder.workflows.locks import locks_to_read
from builder.workflows.tags import immutable_tag, push_as


@dataclass(frozen=True)
class Destination:
    registry: str
    mark: str | None
    """With a mark, only the immutable tag is pushed, and it ends in the mark."""


@dataclass(frozen=True)
class Publishable:
    definition: ImageDefinition
    lock: Lock
    flavor: Flavor
    image: LocalImage


@dataclass(frozen=True)
class Published:
    name: str
    flavor: Flavor
    variant: str
    id: str
    repository: str
    digest: str
    tags: list[str]


def push(
    names: Sequence[str],
    flavor: Flavor | None,
    variant: Variant | None,
    repository: str,
    destination: Destination,
    locked: bool,
    say: Say,
) -> Iterator[Published]:
    """Push each image, in the first of its flavors that is built. If one is refused, none is pushed."""
    locks = locks_to_read(find(names), locked, say, variant)
    with connect() as engine:
        accepted = [
            publishable(engine, image, lock, image.flavors(flavor), repository) for image, lock in locks.items()
        ]
        for each in accepted:
            yield push_image(engine, each, destination)


def publishable(
    engine: Engine, image: ImageDefinition, lock: Lock, flavors: Sequence[Flavor], repository: str
) -> Publishable:
    """Find the built image, and raise unless it may be published."""
    tags = {flavor: image.tag(repository, flavor, lock.variant) for flavor in flavors}
    for flavor, tag in tags.items():
        if found := engine.image(tag):
            if reason := why_outdated(found, image, lock, flavor):
                raise _refusal(tag, reason, "Run `builder build` again.", code="outdated-image")
            _require_passing_report(tag, found)
            return Publishable(image, lock, flavor, found)
    summary = f"{image.name} is not built: there is no {' or '.join(tags.values())}"
    raise BadInput(summary, "Run `builder build`.", code="not-built")


def push_image(engine: Engine, source: Publishable, destination: Destination) -> Published:
    name, image_id, variant = source.definition.name, source.image.id, source.lock.variant
    moving = source.definition.tag(destination.registry, source.flavor, variant)
    immutable = immutable_tag(moving, source.lock, image_id)
    # The moving tag goes last, so that it never names an image that has not arrived.
    tags = [f"{immutable}-{destination.mark}"] if destination.mark else [immutable, moving]
    with open_progress(name) as progress:
        for tag in tags:
            digest = push_as(engine, image_id, tag, progress)
    return Published(name, source.flavor, variant, image_id, destination.registry, digest, tags)


def _require_passing_report(tag: str, image: LocalImage) -> None:
    remembered = records.last_report(image.id)
    if not remembered:
        raise _refusal(tag, "it has not been checked here", "Run `builder test` on it.", code="not-checked")
    if failed := [check.id for check in remembered.report.failed]:
        raise _refusal(tag, f"it failed {', '.join(failed)}", "`builder test` says why.", code="check-failed")
    if remembered.gpu_failures:
        reason = f"it failed {', '.join(remembered.gpu_failures)} on a GPU"
        raise _refusal(tag, reason, "Run `builder test` on a GPU until that passes.", code="check-failed")
    if not remembered.is_of_todays_checks:
        reason = "the checks have changed since it passed them"
        raise _refusal(tag, reason, "Run `builder test` on it.", code="not-checked")


def _refusal(tag: str, reason: str, fix: str, code: str) -> StepFailed:
    return StepFailed(f"{tag} is not published, since {reason}", fix, code=code)
