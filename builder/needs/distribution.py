"""The files of a release, whether in a wheel on an index or installed in an image."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TypedDict

from packaging.metadata import parse_email


class Binary(TypedDict):
    """What builder.probes.binary tells of a shared library."""

    needed: list[str]
    gpu_code: list[str]


@dataclass(frozen=True)
class Distribution:
    name: str
    version: str
    files: Sequence[str]
    read: Callable[[str], bytes]
    describe: Callable[[str], Binary]
    """Apart from `read`, since a library can be too large to hold in memory."""

    def find(self, *patterns: str) -> str | None:
        """Return the shallowest file that matches a pattern. The patterns are tried in turn."""
        for pattern in patterns:
            matching = [path for path in self.files if fnmatchcase(path, pattern)]
            if matching:
                return min(matching, key=lambda path: (path.count("/"), path))
        return None

    def text(self, pattern: str) -> str:
        """Return the text of the file that matches. A missing file reads as an empty one."""
        path = self.find(pattern)
        return self.read(path).decode("utf-8-sig", errors="replace") if path else ""

    def binary(self, pattern: str) -> Binary:
        """Describe the library that matches. A missing one needs nothing and has no GPU code."""
        path = self.find(pattern)
        return self.describe(path) if path else Binary(needed=[], gpu_code=[])

    @cached_property
    def requirements(self) -> list[str]:
        """The requirements of every extra, without their markers."""
        metadata, _ = parse_email(self.text("*.dist-info/METADATA"))
        return [_without_marker(line) for line in metadata.get("requires_dist", [])]


def _without_marker(line: str) -> str:
    """Return name>=1,<2 for `name (>=1, <2) ; extra == "gpu"`."""
    # Not through packaging's Requirement, which sorts the specifiers. Locks store these as the wheel orders them.
    requirement, _, _ = line.partition(";")
    return re.sub(r"[\s()]", "", requirement)
