"""`builder publish`: builds, checks, lists, pushes and removes each image."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from builder.catalog.choices import Backend, Flavor
from builder.catalog.images import find
from builder.engine.connection import connect
from builder.host.cache_address import CacheAddress
from builder.suites.targets import InImage
from builder.support.errors import StepFailed
from builder.support.files import write_text
from builder.workflows import Say
from builder.workflows.build import BuildOptions
from builder.workflows.in_turn import SWEEP_REPOSITORY, InTurn, in_layer_order
from builder.workflows.locks import locks_to_build
from builder.workflows.push import Destination, Published, publishable, push_image
from builder.workflows.sbom import sbom


@dataclass(frozen=True)
class PublishOptions:
    flavor: Flavor
    pull: bool
    backend: Backend | None
    destination: Destination
    output: Path
    """The folder for each image's SBOM and its record of the push."""
    cache_from: Sequence[CacheAddress] = ()
    cache_to: Sequence[CacheAddress] = ()


@dataclass(frozen=True)
class Withheld:
    """An image that was not published, since its build or its checks failed, now or on a GPU."""

    name: str
    reasons: list[str]


def publish(names: Sequence[str], options: PublishOptions, locked: bool, say: Say) -> Iterator[Published | Withheld]:
    flavor = options.flavor
    locks = in_layer_order(locks_to_build(find(names), locked, say), flavor)
    build_options = BuildOptions(
        SWEEP_REPOSITORY,
        flavor,
        options.pull,
        options.backend,
        cache_from=options.cache_from,
        cache_to=options.cache_to,
    )
    options.output.mkdir(parents=True, exist_ok=True)
    with connect() as engine, InTurn(engine, build_options, say) as in_turn:
        for image, lock in locks.items():
            attempt = in_turn.build(image, lock)
            if failed := [str(check) for check in attempt.checks if check.status == "failed"]:
                yield Withheld(image.name, failed)
                continue
            try:
                source = publishable(engine, image, lock, [flavor], SWEEP_REPOSITORY)
            except StepFailed as refusal:
                yield Withheld(image.name, [refusal.summary, *refusal.explanation])
                continue
            bill = sbom(image.tag(options.destination.registry, flavor, lock.variant), InImage(engine, source.image))
            write_text(options.output / f"{image.name}.cdx.json", bill)
            published = push_image(engine, source, options.destination)
            record = {"format": 1} | asdict(published)
            write_text(options.output / f"{image.name}.pushed.json", json.dumps(record, indent=2))
            yield published
