"""Pulls an image, and tells apart the reasons why that can fail."""

import re
from collections.abc import Callable

import docker

from builder.diagnose.causes import causes
from builder.engine.api import Api
from builder.engine.client import PLATFORM
from builder.engine.events import describe, error_in
from builder.engine.failures import refusal
from builder.engine.login import login_for, refused_login, says_login_is_refused
from builder.support.errors import BuilderError, Unavailable

RATE_LIMIT = re.compile(r"toomanyrequests|too many requests|rate limit", re.IGNORECASE)
NO_SUCH_TAG = re.compile(r"manifest unknown|manifest for .{0,500} not found|: not found$", re.IGNORECASE)
NO_ANSWER = re.compile(
    r"dial tcp|no such host|timeout|deadline exceeded|connection re(fused|set)|proxyconnect|\bEOF\b"
    r"|unreachable|x509|forbidden|bad gateway|service unavailable",
    re.IGNORECASE,
)


class ImageUnavailable(Unavailable):
    """The tag is deleted or its registry is out of reach: the only failures that allow a fallback."""


class ImageAbsent(ImageUnavailable):
    """The registry answers, and does not have it."""


def pull(api: Api, reference: str, on_line: Callable[[str], None]) -> None:
    login = login_for(reference)
    try:
        for event in api.pull(reference, stream=True, decode=True, platform=PLATFORM, auth_config=login):
            if message := error_in(event):
                raise pull_error(reference, message)
            on_line(describe(event))
    except docker.errors.APIError as error:
        raise pull_error(reference, str(error.explanation)) from None


def pull_error(reference: str, message: str) -> BuilderError:
    """Return the error for a pull that the engine ended with this message."""
    use_a_mirror = causes()["base-image-deleted"].in_build
    if RATE_LIMIT.search(message):
        summary = f"the registry's rate limit stops {reference}"
        remedy = f"Wait, or run `docker login`.\n{use_a_mirror}"
        return Unavailable(summary, remedy, details=[message], code="download-refused")
    if says_login_is_refused(message):
        return refused_login(reference, message, code="download-refused")
    if NO_SUCH_TAG.search(message):
        summary = f"{reference} is not in its registry, which deletes old tags"
        return ImageAbsent(summary, use_a_mirror, code="base-image-deleted")
    if NO_ANSWER.search(message):
        summary = f"no registry answers for {reference}"
        return ImageUnavailable(summary, use_a_mirror, details=[message], code="download-failed")
    return refusal(message)
