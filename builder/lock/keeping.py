"""Keeps the pins of an earlier lock when a project asks for something else."""

import re
from dataclasses import replace

from builder.catalog.lock import Added
from builder.lock.direct_source import Source
from builder.lock.uv_compile import ResolveRequest
from builder.project.dependencies import ADDRESS


def keeping(earlier: Added, request: ResolveRequest) -> ResolveRequest:
    """Return a request that prefers the earlier versions, and holds each unchanged repository at its commit."""
    preferred = {wheel.name: wheel for wheel in (*request.preferences, *earlier.wheels)}
    requirements = [
        _at_its_commit(line, earlier) if line in earlier.requested else line for line in request.requirements
    ]
    return replace(request, requirements=requirements, preferences=list(preferred.values()))


def _at_its_commit(line: str, earlier: Added) -> str:
    address = re.search(ADDRESS, line)
    if not address:
        return line
    asked = Source.at(address[0])
    for source in earlier.sources:
        _name, _, pinned_address = source.partition(" @ ")
        pinned = Source.at(pinned_address)
        if pinned.revision and (pinned.url, pinned.subdirectory) == (asked.url, asked.subdirectory):
            return line.replace(address[0], pinned_address)
    return line
