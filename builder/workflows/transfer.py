"""Between the engine and a registry, only images that are what their names say."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from builder.catalog.choices import Flavor
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.engine.client import LocalImage
from builder.engine.connection import Engine
from builder.engine.pull import ImageAbsent, ImageUnavailable
from builder.host.state import note_made
from builder.support.errors import BadInput, StepFailed
from builder.support.progress import Progress
from builder.workflows.records import last_report


@dataclass(frozen=True)
class Published:
    name: str
    flavor: Flavor
    variant: str
    id: str
    repository: str
    digest: str
    tags: list[str]


def immutable_tag(moving: str, lock: Lock, image_id: str) -> str:
    """One lock can be built into other bytes, so the image's id is part of it too."""
    return "-".join([moving, *(each.partition(":")[2][:12] for each in (lock.digest, image_id))])


def checked_build(
    engine: Engine, image: ImageDefinition, lock: Lock, flavors: Sequence[Flavor], repository: str
) -> tuple[Flavor, LocalImage]:
    tags = {flavor: image.tag(repository, flavor, lock.variant) for flavor in flavors}
    built = [(flavor, found) for flavor, tag in tags.items() if (found := engine.image(tag))]
    if not built:
        raise BadInput(f"{image.name} is not built: there is no {' or '.join(tags.values())}", "Run `builder build`.")
    flavor, found = built[0]
    if difference := _difference(found, lock, flavor):
        raise StepFailed(f"{tags[flavor]} is not published, since {difference}", "Run `builder build` again.")
    if not (report := last_report(found.id)):
        raise StepFailed(
            f"{tags[flavor]} is not published, since it has not been checked here", "Run `builder test` on it."
        )
    if failures := [check.id for check in report.failed]:
        raise StepFailed(
            f"{tags[flavor]} is not published, since it failed {', '.join(failures)}", "`builder test` says why."
        )
    return flavor, found


def publish(
    engine: Engine,
    image: ImageDefinition,
    lock: Lock,
    built: tuple[Flavor, LocalImage],
    registry: str,
    mark: str | None,
    progress: Progress,
) -> Published:
    """With a mark, only the immutable tag is pushed, and ends in it. Else the moving tag goes last."""
    flavor, found = built
    moving = image.tag(registry, flavor, lock.variant)
    fixed = immutable_tag(moving, lock, found.id)
    tags = [f"{fixed}-{mark}"] if mark else [fixed, moving]
    for tag in tags:
        with progress.step(f"Push {tag}"), _for_a_while(engine, tag):
            engine.tag(found.id, tag)
            digest = engine.push(tag, progress.line)
    return Published(image.name, flavor, lock.variant, found.id, registry, digest, tags)


def fetch(
    engine: Engine,
    image: ImageDefinition,
    lock: Lock,
    flavors: Sequence[Flavor],
    registry: str,
    repository: str,
    digest: str | None,
    progress: Progress,
) -> tuple[str, LocalImage]:
    """Gives it the tag that a build would, unless its labels are not the lock's."""
    for flavor in flavors:
        reference = f"{registry}@{digest}" if digest else image.tag(registry, flavor, lock.variant)
        with _for_a_while(engine, reference):
            try:
                with progress.step(f"Pull {reference}"):
                    engine.pull(reference, progress.line)
            except ImageAbsent:
                if flavor != flavors[-1] and not digest:
                    continue
                remedy = "Check the registry's name. If nobody has published it, `builder build` makes it."
                raise ImageAbsent(f"the registry has no {reference}", remedy) from None
            except ImageUnavailable as silence:
                raise ImageUnavailable(silence.summary, "Check the registry's name, and that it is running.") from None
            found = engine.image(reference)
            assert found
            own = next((each for each in flavors if digest and each == found.labels.get("builder.flavor")), flavor)
            if difference := _difference(found, lock, own):
                remedy = "Bring your lock and the publisher's into step, or run `builder build`."
                raise StepFailed(f"{reference} is not {image.name}: {difference}", remedy)
            note_made(found.id)
            engine.tag(found.id, tag := image.tag(repository, own, lock.variant))
            return tag, found
    raise AssertionError("no flavor was named")


def _difference(found: LocalImage, lock: Lock, flavor: Flavor) -> str | None:
    for label, wanted in {"builder.lock": lock.digest, "builder.flavor": flavor}.items():
        if (has := found.labels.get(label)) != wanted:
            return f"its label {label} is {(has or 'missing')[:19]}, not {wanted[:19]}"
    return None


@contextmanager
def _for_a_while(engine: Engine, reference: str) -> Iterator[None]:
    """Takes the name off the engine afterwards, unless it was there before."""
    was_there = engine.image(reference)
    try:
        yield
    finally:
        if not was_there:
            engine.untag(reference)
