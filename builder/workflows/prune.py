"""Finds what builder made, and removes it. Labels cannot tell, since a user's image inherits them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from builder.catalog.choices import tag_name
from builder.engine.bases import BOOTSTRAPPED_DEBIAN
from builder.engine.connection import Engine, connect
from builder.engine.storage import InUse, ListedImage, Usage
from builder.host.folders import log_folder
from builder.host.state import short_id, was_made
from builder.lock import cache
from builder.workflows import records
from builder.workflows.in_turn import SWEEP_REPOSITORY


@dataclass(frozen=True)
class Leftover:
    kind: Literal["container", "image", "cache", "volume", "file"]
    name: str


@dataclass(frozen=True)
class Pruned:
    removed: list[Leftover]
    in_use: list[Leftover]
    freed: int
    """Bytes on the engine."""


def prune(repository: str, keep_tagged: bool, dry_run: bool, confirm: Callable[[list[Leftover]], None]) -> Pruned:
    """Remove what builder made. `confirm` sees the list first, and raises to stop it."""
    with connect() as engine:
        before = engine.storage.usage()
        found = [*_on_engine(engine, before, repository, keep_tagged), *_on_host()]
        if dry_run or not found:
            return Pruned(found, in_use=[], freed=0)
        confirm(found)

        removed, in_use = [], []
        for leftover in found:
            try:
                _remove(engine, leftover)
                removed.append(leftover)
            except InUse:
                in_use.append(leftover)
        freed = before.used_bytes - engine.storage.usage().used_bytes
    return Pruned(removed, in_use, max(freed, 0))


def _on_engine(engine: Engine, usage: Usage, repository: str, keep_tagged: bool) -> Iterator[Leftover]:
    """Yield them in an order in which they can be removed."""
    for name in engine.storage.abandoned_containers():
        yield Leftover("container", name)
    for image in engine.storage.images():
        if not image.tags and was_made(image.id):
            yield Leftover("image", short_id(image.id))
        for tag in map(_short_name, image.tags):
            if _is_own_tag(tag, image, _short_name(repository), keep_tagged):
                yield Leftover("image", tag)
    for record in usage.own_cache_records:
        yield Leftover("cache", record)
    for volume in usage.own_volumes:
        yield Leftover("volume", volume)


def _on_host() -> list[Leftover]:
    files = [*log_folder().glob("*-*-*-*.log"), *cache.folder().glob("*.json")]
    return [Leftover("file", str(path)) for path in sorted(files)]


def _remove(engine: Engine, leftover: Leftover) -> None:
    match leftover.kind:
        case "container":
            engine.storage.remove_container(leftover.name)
        case "image":
            for image_id in engine.storage.remove_image(leftover.name):
                records.forget(image_id)
        case "cache":
            engine.storage.remove_cache_record(leftover.name)
        case "volume":
            engine.storage.remove_volume(leftover.name)
        case "file":
            Path(leftover.name).unlink(missing_ok=True)


def _short_name(reference: str) -> str:
    """Leave out Docker Hub's part of a name, which Podman lists and Docker does not."""
    return re.sub(r"^docker\.io/(library/)?", "", reference)


def _is_own_tag(tag: str, image: ListedImage, repository: str, keep_tagged: bool) -> bool:
    tags_repository, _, name = tag.rpartition(":")
    if tags_repository != SWEEP_REPOSITORY and keep_tagged:
        return False
    if tag == BOOTSTRAPPED_DEBIAN:
        return True
    if "builder.lock" not in image.labels or tags_repository not in (repository, SWEEP_REPOSITORY):
        return False
    labels = image.labels
    variant = labels.get("builder.variant", "runtime")
    return name == tag_name(labels.get("builder.name", ""), labels.get("builder.flavor", ""), variant)
