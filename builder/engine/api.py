"""The SDK's client, with what builder needs and the SDK lacks."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import IO, Any

import docker
import requests
import urllib3
from docker.context import ContextAPI
from docker.utils import kwargs_from_env, version_lt

from builder.engine.address import environment_for_the_sdk
from builder.engine.capabilities import Capabilities
from builder.engine.events import Event
from builder.engine.failures import lost_connection, no_engine, refusal

CONNECTION_TIMEOUT = 20
# Committing or removing a layer of several GB can keep the engine silent for minutes.
TIMEOUT = 900
# Later versions move the fields of /system/df by which builder finds its part of the build cache.
NEWEST_API = "1.51"
FIRST_API_THAT_INSPECTS_A_PLATFORM = "1.49"

SDK_ERRORS = (docker.errors.DockerException, requests.RequestException, urllib3.exceptions.HTTPError)


class Api(docker.APIClient):
    """One connection to an engine."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.hooks["response"].append(_raise_error_event)

    @cached_property
    def capabilities(self) -> Capabilities:
        return Capabilities.read(self.version(), self.info(), self.base_url)

    def url_of(self, path: str) -> str:
        return f"{self.base_url}/v{self.api_version}/{path}"

    def inspect_image(self, image: str) -> dict[str, Any]:
        """Inspect an image as the SDK does, whose method has no types."""
        return dict(super().inspect_image(image))  # type: ignore[no-untyped-call]

    def inspect_platform(self, image_id: str, platform: str) -> dict[str, Any] | None:
        """Inspect one platform of an image. Return None if the image lacks it, or the engine is too old to say."""
        if version_lt(self.api_version, FIRST_API_THAT_INSPECTS_A_PLATFORM):
            return None
        system, architecture = platform.split("/")
        query = {"platform": json.dumps({"os": system, "architecture": architecture})}
        answer = self.get(self.url_of(f"images/{image_id}/json"), params=query, timeout=self.timeout)
        return dict(answer.json()) if answer.ok else None

    def import_for_platform(self, archive: IO[bytes], tag: str, platform: str, changes: str) -> None:
        """Make an image of a tar. The SDK's own import names no platform, so the engine would label it with its own."""
        repository, _, name = tag.rpartition(":")
        query = {"fromSrc": "-", "repo": repository, "tag": name, "changes": changes, "platform": platform}
        headers = {"Content-Type": "application/tar"}
        answer = self.post(self.url_of("images/create"), params=query, data=archive, headers=headers)
        if not answer.ok:
            raise refusal(answer.json().get("message", answer.reason))
        # A failure after the status was sent comes as an event.
        if '"error' in answer.text:
            raise refusal(answer.text)

    def build_with_limits(self, limits: Sequence[str], **options: Any) -> Iterator[Event]:
        """Start a build whose steps have these ulimits, and return its events."""
        if limits:
            # The SDK has no argument for them, but `requests` adds these parameters to every request.
            self.params = {"ulimits": json.dumps(limits)}
        try:
            return self.build(decode=True, **options)
        finally:
            self.params = {}

    def _set_auth_headers(self, headers: dict[str, str]) -> None:
        """Send no logins with a build, whose bases are already present.

        The SDK's own method would run every credential helper, and one broken helper would stop the build.
        """


@contextmanager
def open_api() -> Iterator[Api]:
    """Connect to the engine. Whatever goes wrong with it within the block becomes one clear error."""
    try:
        api = negotiated_api()
    except (*SDK_ERRORS, OSError, ValueError) as error:
        raise no_engine(error) from None
    try:
        yield api
    except docker.errors.APIError as error:
        raise refusal(str(error.explanation)) from None
    except SDK_ERRORS:
        # Not the exception's text: a build's request carries the host's settings in its address.
        raise lost_connection() from None
    finally:
        api.close()


def negotiated_api() -> Api:
    """Connect with the newest version of the API that both know, or else with the engine's oldest."""
    api = _connect("auto")
    if version_lt(NEWEST_API, api.api_version):
        with api:
            oldest = api.version().get("MinAPIVersion", NEWEST_API)
        api = _connect(oldest if version_lt(NEWEST_API, oldest) else NEWEST_API)
    api.timeout = TIMEOUT
    return api


def _connect(version: str) -> Api:
    """Connect as `docker.from_env` does, which cannot make a subclass."""
    environment = environment_for_the_sdk()
    endpoint = kwargs_from_env(environment=environment)
    if "base_url" not in endpoint:
        endpoint = ContextAPI.kwargs_from_context(environment=environment) | endpoint
    # The host's own ssh knows the user's keys, agent and jump hosts.
    return Api(version=version, timeout=CONNECTION_TIMEOUT, use_ssh_client=True, **endpoint)


def _raise_error_event(response: requests.Response, **_: Any) -> None:
    """Raise for a refusal whose body is an event. Podman refuses a push so, and the SDK would fail with a KeyError."""
    if response.ok:
        return
    try:
        body = response.json()
    except ValueError:
        return
    if isinstance(body, dict) and "message" not in body:
        raise docker.errors.APIError(response.reason, response, body.get("error", response.text))
