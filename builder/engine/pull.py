"""Pulls an image, and tells apart the reasons why that can fail."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import docker

from builder.diagnose.causes import causes
from builder.engine.client import PLATFORM, refusal
from builder.engine.login import how_to_log_in, login_for
from builder.support.errors import BuilderError, Unavailable

# "permission denied" is about a file or a socket.
REFUSED = (
    r"unauthorized|authentication required|(?<!permission )\bdenied\b|no basic auth|incorrect username"
    r"|token\b.*\b40[13] "
)


class ImageUnavailable(Unavailable):
    """The tag is deleted or its registry is out of reach: the only failures that allow a fallback."""


class ImageAbsent(ImageUnavailable):
    """The registry answers, and does not have it."""


def pull(api: docker.APIClient, reference: str, on_line: Callable[[str], None]) -> None:
    try:
        for event in api.pull(reference, stream=True, decode=True, platform=PLATFORM, auth_config=login_for(reference)):
            if message := error_in(event):
                raise pull_error(reference, message)
            on_line(describe(event))
    except docker.errors.APIError as error:
        raise pull_error(reference, str(error.explanation)) from None


def error_in(event: Mapping[str, Any]) -> str | None:
    message: str | None = event.get("error") or event.get("errorDetail", {}).get("message")
    return message


def describe(event: Mapping[str, Any]) -> str:
    return " ".join(filter(None, [event.get("id"), event.get("status"), event.get("progress")]))


def registry_error(reference: str, message: str) -> Unavailable | None:
    """For what no second attempt would change."""
    if re.search(REFUSED, message, re.IGNORECASE):
        return Unavailable(
            f"the registry refuses the credentials for {reference}", how_to_log_in(reference), details=[message]
        )
    return None


def pull_error(reference: str, message: str) -> BuilderError:
    def says(pattern: str) -> bool:
        return bool(re.search(pattern, message, re.IGNORECASE))

    mirror = str(causes()["base-image-deleted"].in_build)
    if says(r"toomanyrequests|too many requests|rate limit"):
        return Unavailable(
            f"the registry's rate limit stops {reference}", f"Wait, or run `docker login`.\n{mirror}", details=[message]
        )
    if refused := registry_error(reference, message):
        return refused
    if says(r"manifest unknown|manifest for .* not found|: not found$"):
        return ImageAbsent(f"{reference} is not in its registry, which deletes old tags", mirror)
    if says(
        r"dial tcp|no such host|timeout|deadline exceeded|connection re(fused|set)|proxyconnect|\bEOF\b"
        r"|unreachable|x509|forbidden|bad gateway|service unavailable"
    ):
        return ImageUnavailable(f"no registry answers for {reference}", mirror, details=[message])
    return refusal(message)
