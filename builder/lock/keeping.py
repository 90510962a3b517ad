"""Keeps the pins of an earlier lock when a project asks for something else."""

import re
from dataclasses import replace

from builder.catalog.lock import Added
from builder.lock.uv_compile import ResolveRequest

# Its group is the repository, without a branch, a commit or a subfolder.
GIT_ADDRESS = r"git\+\w+://([^/\s]+/[^@#\s]+)(?:@[^#\s]*)?"


def keeping(earlier: Added, request: ResolveRequest) -> ResolveRequest:
    """Return a request that prefers the earlier versions, and holds each unchanged repository at its commit."""
    preferred = {wheel.name: wheel for wheel in (*request.preferences, *earlier.wheels)}
    requirements = [
        _at_its_commit(line, earlier) if line in earlier.requested else line for line in request.requirements
    ]
    return replace(request, requirements=requirements, preferences=list(preferred.values()))


def _at_its_commit(line: str, earlier: Added) -> str:
    asked = re.search(GIT_ADDRESS, line)
    for source in earlier.sources:
        pinned = re.search(GIT_ADDRESS, source)
        if asked and pinned and asked[1] == pinned[1]:
            return line.replace(asked[0], pinned[0])
    return line
