"""Looks up and tags the images that are on the engine."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import docker

from builder.engine.api import Api

PLATFORM = "linux/amd64"
# Anything else is no tag or id, and could change the path of the request.
REFERENCE = r"\w[\w.:/@-]{0,400}"
# Some engines say so with a server error.
MALFORMED_REFERENCE = "invalid reference|lowercase"


@dataclass(frozen=True)
class LocalImage:
    id: str
    size: int
    architecture: str
    labels: Mapping[str, str]
    entrypoint: tuple[str, ...]
    command: tuple[str, ...]
    """All that it runs by default, the entrypoint included."""
    variables: Mapping[str, str] = field(default_factory=dict)


def local_image(api: Api, reference: str) -> LocalImage | None:
    """Inspect an image. Of one that the engine holds for several platforms, this describes that for amd64."""
    if not re.fullmatch(REFERENCE, reference):
        return None
    try:
        found = api.inspect_image(reference)
    except docker.errors.APIError as error:
        if error.is_client_error() or re.search(MALFORMED_REFERENCE, str(error)):
            return None
        raise
    # The engine finds an image by this id, and not by that of one of its platforms.
    image_id = found["Id"]
    if found["Architecture"] != "amd64":
        found = api.inspect_platform(image_id, PLATFORM) or found
    config = found.get("Config") or {}
    entrypoint = tuple(config.get("Entrypoint") or ())
    arguments = tuple(config.get("Cmd") or ())
    return LocalImage(
        id=image_id,
        size=found["Size"],
        architecture=found["Architecture"],
        labels=config.get("Labels") or {},
        entrypoint=entrypoint,
        command=entrypoint + arguments,
        variables=dict(entry.split("=", 1) for entry in config.get("Env") or () if "=" in entry),
    )


def tag_image(api: Api, image_id: str, tag: str) -> None:
    repository, _, name = tag.rpartition(":")
    api.tag(image_id, repository, name)
