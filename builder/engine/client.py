"""The connection to the engine, and the images on it."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import docker
import requests
import urllib3
from docker.utils import version_gte, version_lt

from builder.diagnose.causes import causes
from builder.engine.address import podman_in_dockers_place
from builder.support.errors import BuilderError, Unavailable
from builder.support.secrets import without_login

PLATFORM = "linux/amd64"
# Committing or removing a layer of several GB can keep the engine silent for minutes.
TIMEOUT = 900
# Later versions move the fields of /system/df by which builder finds its part of the build cache.
NEWEST_API = "1.51"
FIRST_API_THAT_INSPECTS_A_PLATFORM = "1.49"

FAILURES = (docker.errors.DockerException, requests.RequestException, urllib3.exceptions.HTTPError)


@dataclass(frozen=True)
class LocalImage:
    id: str
    size: int
    architecture: str
    labels: Mapping[str, str]
    entrypoint: tuple[str, ...]
    command: tuple[str, ...]
    """All that it runs by default, the entrypoint included."""


@contextmanager
def open_api() -> Iterator[docker.APIClient]:
    """Whatever goes wrong with the engine while this is open becomes one clear error."""
    try:
        api = _open()
    except (*FAILURES, OSError, ValueError) as error:
        raise unreachable(error) from None
    api.timeout = TIMEOUT
    api.hooks["response"].append(_raise_error_event)
    try:
        yield api
    except docker.errors.APIError as error:
        raise refusal(str(error.explanation)) from None
    except FAILURES:
        # Not the exception's text: a build's request carries the host's settings in its address.
        raise lost_connection() from None
    finally:
        api.close()


def _open() -> docker.APIClient:
    environment = dict(os.environ)
    if podman := podman_in_dockers_place():
        environment["DOCKER_HOST"] = podman

    def client(version: str) -> docker.APIClient:
        # The host's own ssh knows the user's keys, agent and jump hosts.
        return docker.from_env(version=version, timeout=20, use_ssh_client=True, environment=environment).api

    newest = client("auto")
    if not version_lt(NEWEST_API, newest.api_version):
        return newest
    with newest:
        oldest = newest.version().get("MinAPIVersion", NEWEST_API)
    return client(oldest if version_lt(NEWEST_API, oldest) else NEWEST_API)


def _raise_error_event(response: requests.Response, **_: Any) -> None:
    """Podman refuses a push with a progress event for a body, on which the SDK would fail with a KeyError."""
    if response.ok:
        return
    with suppress(ValueError):
        body = response.json()
        if isinstance(body, dict) and "message" not in body:
            raise docker.errors.APIError(response.reason, response, body.get("error", response.text))


def lost_connection() -> BuilderError:
    return Unavailable("lost the connection to the engine", "Check that it is running, and try again.")


def unreachable(error: Exception) -> BuilderError:
    where = f" at {without_login(host)}" if (host := os.environ.get("DOCKER_HOST")) else ""
    if "Permission denied" in str(error) or "Access is denied" in str(error):
        return Unavailable(
            f"no permission to use the Docker engine's socket{where}",
            "Run `sudo usermod -aG docker $USER` and log in again, or use rootless Docker.",
        )
    remedies = ["Install or start Docker, and check DOCKER_HOST and `docker context ls`. `docker info` should work."]
    if shutil.which("podman"):
        remedies.append("To use Podman, start its service: `systemctl --user enable --now podman.socket`.")
    return Unavailable(f"no Docker engine answers{where}", "\n".join(remedies), code="docker-missing")


def refusal(message: str) -> BuilderError:
    if "no space left on device" in message.lower():
        return Unavailable("the engine's disk is full", causes()["disk-full"].fix, code="disk-full")
    return Unavailable("the engine refused", details=[message])


def local_image(api: docker.APIClient, reference: str) -> LocalImage | None:
    """Inspect an image. Of one that the engine holds for several platforms, this describes that for amd64."""
    if not re.fullmatch(r"\w[\w.:/@-]{0,400}", reference):
        return None
    try:
        found = api.inspect_image(reference)
    except docker.errors.APIError as error:
        if error.is_client_error() or re.search("invalid reference|lowercase", str(error)):
            return None
        raise
    # The engine finds an image by this id, and not by that of one of its platforms.
    image_id = found["Id"]
    if found["Architecture"] != "amd64":
        found = _inspect_amd64(api, image_id) or found
    config = found.get("Config") or {}
    entrypoint = tuple(config.get("Entrypoint") or ())
    command = (*entrypoint, *(config.get("Cmd") or ()))
    return LocalImage(image_id, found["Size"], found["Architecture"], config.get("Labels") or {}, entrypoint, command)


def _inspect_amd64(api: docker.APIClient, image_id: str) -> Any:
    """The SDK has no way to name a platform here."""
    if not version_gte(api.api_version, FIRST_API_THAT_INSPECTS_A_PLATFORM):
        return None
    platform = json.dumps({"os": "linux", "architecture": "amd64"})
    answer = api.get(url_of(api, f"images/{image_id}/json"), params={"platform": platform}, timeout=api.timeout)
    return answer.json() if answer.ok else None


def url_of(api: docker.APIClient, path: str) -> str:
    return f"{api.base_url}/v{api.api_version}/{path}"


def tag_image(api: docker.APIClient, image_id: str, tag: str) -> None:
    repository, _, name = tag.rpartition(":")
    api.tag(image_id, repository, name)
