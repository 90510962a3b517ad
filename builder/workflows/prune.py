"""Finds what builder made, and removes it. Labels cannot tell, since a user's image inherits them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import docker

from builder.catalog.choices import tag_name
from builder.engine import container, jit_cache
from builder.engine.bases import BOOTSTRAPPED_DEBIAN
from builder.engine.build_cache import own_records, remove_record
from builder.host.folders import log_folder
from builder.host.state import was_made
from builder.lock import cache
from builder.workflows import records, sweep


@dataclass(frozen=True)
class Leftover:
    kind: str
    name: str
    remove: Callable[[], object]
    """Where it is in use, this returns False or the engine refuses."""


def on_engine(api: docker.APIClient, repository: str, keep_tagged: bool) -> Iterator[Leftover]:
    """In an order in which they can be removed."""
    for name in container.abandoned(api):
        yield Leftover("container", name, partial(container.remove, api, name))
    for image in sorted(api.images(), key=lambda image: -image["Created"]):
        tags = [_short_name(tag) for tag in image.get("RepoTags") or () if tag != "<none>:<none>"]
        ours = [tag for tag in tags if _is_own_tag(tag, image, _short_name(repository), keep_tagged)]
        untagged = [image["Id"][7:19]] if not tags and was_made(image["Id"]) else []
        yield from (Leftover("image", name, partial(_remove_image, api, name)) for name in ours + untagged)
    usage: Any = api.df()
    for record in own_records(usage.get("BuildCache") or []):
        yield Leftover("cache", record["ID"], partial(remove_record, api, record["ID"]))
    if any(volume["Name"] == jit_cache.VOLUME for volume in usage.get("Volumes") or ()):
        yield Leftover("volume", jit_cache.VOLUME, partial(api.remove_volume, jit_cache.VOLUME))


def on_host() -> Iterator[Leftover]:
    files: list[Path] = [*log_folder().glob("*-*-*-*.log"), *cache.folder().glob("*.json")]
    return (Leftover("file", str(path), partial(path.unlink, missing_ok=True)) for path in sorted(files))


def engine_bytes(api: docker.APIClient) -> int:
    usage: Any = api.df()
    cached = sum(record["Size"] for record in usage.get("BuildCache") or () if not record["Shared"])
    return int((usage.get("LayersSize") or 0) + cached)


def remove(leftover: Leftover) -> bool:
    """False if it is in use."""
    try:
        return leftover.remove() is not False
    except docker.errors.APIError as error:
        if error.status_code not in (404, 409):
            raise
        return error.status_code == 404


def _short_name(reference: str) -> str:
    """Podman lists names in full, and Docker without Docker Hub's part."""
    return re.sub(r"^docker\.io/(library/)?", "", reference)


def _is_own_tag(tag: str, image: dict[str, Any], repository: str, keep_tagged: bool) -> bool:
    where, _, name = tag.rpartition(":")
    if keep_tagged and where != sweep.REPOSITORY:
        return False
    labels = image.get("Labels") or {}
    own = tag_name(*(labels.get(f"builder.{key}", "runtime") for key in ("name", "flavor", "variant")))
    is_named_by_builder = "builder.lock" in labels and where in (repository, sweep.REPOSITORY) and name == own
    return is_named_by_builder or tag == BOOTSTRAPPED_DEBIAN


def _remove_image(api: docker.APIClient, name: str) -> None:
    for change in api.remove_image(name) or ():
        if "Deleted" in change:
            records.forget(change["Deleted"])
