"""`builder pull`: fetches prebuilt images, and accepts only those whose labels match their locks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from builder.catalog.choices import Flavor, Variant
from builder.catalog.images import ImageDefinition, find
from builder.catalog.lock import Lock
from builder.engine.client import LocalImage
from builder.engine.connection import Engine, connect
from builder.engine.pull import ImageAbsent, ImageUnavailable
from builder.host.logs import open_progress
from builder.host.state import note_made
from builder.support.errors import StepFailed, Unavailable
from builder.support.progress import Progress
from builder.workflows import Say
from builder.workflows.current import why_mislabelled
from builder.workflows.locks import locks_to_read
from builder.workflows.tags import temporary_name


@dataclass(frozen=True)
class PullOptions:
    registry: str
    repository: str
    """That of the local tag, which is the one that a build would give."""
    flavor: Flavor | None
    digest: str | None = None


@dataclass(frozen=True)
class Pulled:
    name: str
    flavor: Flavor
    tag: str
    image: LocalImage


def pull(
    names: Sequence[str], variant: Variant | None, options: PullOptions, locked: bool, say: Say
) -> Iterator[Pulled]:
    locks = locks_to_read(find(names), locked, say, variant)
    with connect() as engine:
        for image, lock in locks.items():
            yield pull_image(engine, image, lock, options)


def pull_image(engine: Engine, image: ImageDefinition, lock: Lock, options: PullOptions) -> Pulled:
    """Pull the first flavor that the registry has."""
    with open_progress(image.name) as progress:
        for reference, flavors in _candidates(image, lock, options).items():
            with temporary_name(engine, reference):
                found = _pull_if_present(engine, reference, progress)
                if not found:
                    continue
                flavor = _labelled_flavor(found, flavors)
                if reason := why_mislabelled(found, lock, flavor):
                    fix = "Bring your lock and the publisher's into step, or run `builder build`."
                    raise StepFailed(f"{reference} is not {image.name}: {reason}", fix, code="outdated-image")
                note_made(found.id)
                tag = image.tag(options.repository, flavor, lock.variant)
                engine.tag(found.id, tag)
                return Pulled(image.name, flavor, tag, found)
    fix = "Check the registry's name. If nobody has published it, `builder build` makes it."
    raise ImageAbsent(f"the registry has no {reference}", fix, code="not-published")


def _candidates(image: ImageDefinition, lock: Lock, options: PullOptions) -> dict[str, Sequence[Flavor]]:
    """Return each reference to try, with the flavors that it may turn out to be."""
    flavors = image.flavors(options.flavor)
    if options.digest:
        return {f"{options.registry}@{options.digest}": flavors}
    return {image.tag(options.registry, flavor, lock.variant): [flavor] for flavor in flavors}


def _pull_if_present(engine: Engine, reference: str, progress: Progress) -> LocalImage | None:
    try:
        with progress.step(f"Pull {reference}"):
            engine.pull(reference, progress.line)
    except ImageAbsent:
        return None
    except ImageUnavailable as error:
        # Its own advice is about base images.
        fix = "Check the registry's name, and that it is running."
        raise ImageUnavailable(error.summary, fix, code=error.code) from None
    found = engine.image(reference)
    if not found:
        raise Unavailable("the image was removed as soon as it was pulled", "Pull again, with no prune running.")
    return found


def _labelled_flavor(found: LocalImage, flavors: Sequence[Flavor]) -> Flavor:
    """Return the one of these flavors that the image says it is, or else the first."""
    for flavor in flavors:
        if found.labels.get("builder.flavor") == flavor:
            return flavor
    return flavors[0]
