"""What takes room on the engine's disk, and its removal."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import docker

from builder.engine import build_cache, container, jit_cache
from builder.engine.api import Api

UNTAGGED = "<none>:<none>"


class InUse(Exception):
    """The engine keeps it, since a container or an image needs it."""


@dataclass(frozen=True)
class ListedImage:
    id: str
    tags: list[str]
    labels: Mapping[str, str]


@dataclass(frozen=True)
class Usage:
    own_cache_records: list[str]
    """The ids of builder's steps in BuildKit's cache, in an order in which they can be removed."""
    own_volumes: list[str]
    used_bytes: int
    """Of all layers and all of the cache."""


class Storage:
    """Each `remove_` method raises InUse, and does nothing where the thing is already gone."""

    def __init__(self, api: Api) -> None:
        self._api = api

    def images(self) -> list[ListedImage]:
        """Return them newest first, so that each comes before those that it is built on."""
        found = []
        for image in sorted(self._api.images(), key=lambda image: image["Created"], reverse=True):
            tags = [tag for tag in image.get("RepoTags") or () if tag != UNTAGGED]
            found.append(ListedImage(image["Id"], tags, image.get("Labels") or {}))
        return found

    def abandoned_containers(self) -> list[str]:
        """Return the names of those whose builder, on this host, was killed outright."""
        return container.abandoned(self._api)

    def usage(self) -> Usage:
        """Ask the engine what is on its disk, which can take it a while."""
        answer: Any = self._api.df()
        records = answer.get("BuildCache") or []
        volumes = answer.get("Volumes") or []
        cached_bytes = sum(record["Size"] for record in records if not record["Shared"])
        return Usage(
            own_cache_records=[record["ID"] for record in build_cache.own_records(records)],
            own_volumes=[volume["Name"] for volume in volumes if volume["Name"] == jit_cache.VOLUME],
            used_bytes=(answer.get("LayersSize") or 0) + cached_bytes,
        )

    def remove_image(self, reference: str) -> list[str]:
        """Remove a tag or an untagged image, and return the ids of the images and layers that went with it."""
        changes = _remove_if_present(self._api.remove_image, reference) or ()
        return [change["Deleted"] for change in changes if "Deleted" in change]

    def remove_container(self, name: str) -> None:
        container.remove(self._api, name)

    def remove_volume(self, name: str) -> None:
        _remove_if_present(self._api.remove_volume, name)

    def remove_cache_record(self, record_id: str) -> None:
        if not build_cache.remove_record(self._api, record_id):
            raise InUse(record_id)

    def release_removed_images(self) -> None:
        """Free the layers of removed images, which BuildKit's cache would hold on to."""
        # It only saves room, and the engine refuses while another client asks for its disk usage.
        with suppress(docker.errors.APIError):
            build_cache.release_removed_images(self._api)


def _remove_if_present(remove: Callable[[str], Any], name: str) -> Any:
    """Return the engine's answer to the removal, or None if the thing is already gone."""
    try:
        return remove(name)
    except docker.errors.APIError as error:
        if error.status_code == HTTPStatus.CONFLICT:
            raise InUse(name) from None
        if error.status_code != HTTPStatus.NOT_FOUND:
            raise
        return None
