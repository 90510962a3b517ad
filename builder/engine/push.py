"""Pushes one tag. The SDK raises nothing when that fails, so every event is read."""

import re
import time
from collections.abc import Callable

import docker

from builder.engine.login import login_for
from builder.engine.pull import describe, error_in, registry_error
from builder.support.errors import Unavailable

PAUSES = (2, 8)


def push(api: docker.APIClient, reference: str, on_line: Callable[[str], None]) -> str:
    """Returns the manifest's digest."""
    for pause in (*PAUSES, None):
        digest, message = _attempt(api, reference, on_line)
        if digest:
            return digest
        if refused := registry_error(reference, message):
            raise refused
        if pause:
            on_line(f"retrying in {pause} s: {message}")
            time.sleep(pause)
    remedy = "No tag has moved. Check the registry and run this again: the layers that arrived are kept."
    raise Unavailable(f"pushing {reference} failed {len(PAUSES) + 1} times", remedy, details=[message])


def _attempt(api: docker.APIClient, reference: str, on_line: Callable[[str], None]) -> tuple[str | None, str]:
    repository, _, tag = reference.rpartition(":")
    digest = None
    try:
        for event in api.push(repository, tag, stream=True, decode=True, auth_config=login_for(reference)):
            if message := error_in(event):
                return None, message
            on_line(describe(event))
            digest = next(iter(re.findall(r"digest: (sha256:\w+)", event.get("status", ""))), digest)
    except docker.errors.APIError as error:
        # Podman says so with its status where Docker sends an event.
        return None, str(error.explanation)
    return digest, "the engine ended the push with no digest"
