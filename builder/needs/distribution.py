"""The files of a release, whether in a wheel on an index or installed in an image."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TypedDict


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
        """A file that matches the earliest pattern that any does."""
        for pattern in patterns:
            if found := [path for path in self.files if fnmatchcase(path, pattern)]:
                return min(found, key=lambda path: (path.count("/"), path))
        return None

    def text(self, pattern: str) -> str:
        path = self.find(pattern)
        return self.read(path).decode(errors="replace") if path else ""

    def binary(self, pattern: str) -> Binary:
        path = self.find(pattern)
        return self.describe(path) if path else Binary(needed=[], gpu_code=[])

    @cached_property
    def requirements(self) -> list[str]:
        """Those of every extra, without their markers."""
        lines = re.findall(r"^Requires-Dist: *([^;\r\n]+)", self.text("*.dist-info/METADATA"), re.MULTILINE)
        return [re.sub(r"[\s()]", "", line) for line in lines]
