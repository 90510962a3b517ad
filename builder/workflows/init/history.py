"""What was on PyPI when, and the project's own time."""

import subprocess
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, datetime, timezone
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version
from pypi_simple import DistributionPackage

from builder.lock.index import Index
from builder.lock.release import by_version, first_upload

Files = list[DistributionPackage]


class History:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._known: dict[str, dict[Version, Files]] = {}

    def fetch(self, names: Iterable[str]) -> None:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(self.releases, set(names)))

    def releases(self, name: str) -> dict[Version, Files]:
        if name not in self._known:
            self._known[name] = by_version(self.index.files(name))
        return self._known[name]

    def pinned_files(self, requirement: Requirement) -> Files:
        """Those of the latest release that a pin such as ==1.2 or ==1.2.* allows."""
        releases = self.releases(requirement.name)
        allowed = list(requirement.specifier.filter(releases))
        return releases[max(allowed)] if allowed else []

    def first_day(self, requirement: Requirement) -> date | None:
        """When it could first be met."""
        releases = self.releases(requirement.name)
        return first_upload(file for version in requirement.specifier.filter(releases) for file in releases[version])


def is_pinned(requirement: Requirement) -> bool:
    return any(each.operator in ("==", "===", "~=") for each in requirement.specifier)


def last_commit(files: Sequence[Path]) -> date | None:
    # A repository's own settings could make git start a program.
    command = ["git", "-c", "log.showSignature=false", "-c", "core.fsmonitor=false", "log", "-1", "--format=%ct", "--"]
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        paths = [str(file.resolve()) for file in files]
        said = subprocess.run([*command, *paths], cwd=files[0].parent, capture_output=True, timeout=60).stdout
        return datetime.fromtimestamp(int(said), timezone.utc).date()
    return None
