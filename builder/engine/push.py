"""Pushes one tag. The SDK raises nothing when that fails, so every event is read."""

import re
import time
from collections.abc import Callable

import docker

from builder.engine.api import Api
from builder.engine.events import describe, error_in
from builder.engine.login import login_for, refused_login, says_login_is_refused
from builder.support.errors import Unavailable

# The seconds before each further attempt.
PAUSES = (2, 8)
DIGEST = r"digest: (sha256:\w+)"


class _AttemptFailed(Exception):
    """Another attempt may succeed. The message is the engine's own."""


def push(api: Api, reference: str, on_line: Callable[[str], None]) -> str:
    """Push one tag, and return its manifest's digest."""
    for pause in PAUSES:
        try:
            return _attempt(api, reference, on_line)
        except _AttemptFailed as failure:
            on_line(f"retrying in {pause} s: {failure}")
            time.sleep(pause)
    try:
        return _attempt(api, reference, on_line)
    except _AttemptFailed as failure:
        summary = f"pushing {reference} failed {len(PAUSES) + 1} times"
        remedy = "No tag has moved. Check the registry and run this again: the layers that arrived are kept."
        raise Unavailable(summary, remedy, details=[str(failure)]) from None


def _attempt(api: Api, reference: str, on_line: Callable[[str], None]) -> str:
    repository, _, tag = reference.rpartition(":")
    digest = None
    try:
        for event in api.push(repository, tag, stream=True, decode=True, auth_config=login_for(reference)):
            if message := error_in(event):
                raise _failure(reference, message)
            on_line(describe(event))
            if announced := re.search(DIGEST, event.get("status", "")):
                digest = announced[1]
    except docker.errors.APIError as error:
        # Podman says so with its status where Docker sends an event.
        raise _failure(reference, str(error.explanation)) from None
    if not digest:
        raise _AttemptFailed("the engine ended the push with no digest")
    return digest


def _failure(reference: str, message: str) -> Exception:
    if says_login_is_refused(message):
        # No second attempt would change that.
        return refused_login(reference, message)
    return _AttemptFailed(message)
