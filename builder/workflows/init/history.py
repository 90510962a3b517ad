"""What was on PyPI when."""

from collections.abc import Iterable
from concurrent.futures import as_completed
from datetime import date

from packaging.requirements import Requirement
from packaging.version import Version
from pypi_simple import DistributionPackage

from builder.lock.index import Index
from builder.lock.release import by_version, first_upload
from builder.project.dependencies import Dependencies
from builder.support.threads import threads

PARALLEL_REQUESTS = 8
SAMPLE_OF_A_LOCK = 40

Files = list[DistributionPackage]


class History:
    """The index's releases of each package, asked for once."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._known: dict[str, dict[Version, Files]] = {}

    def fetch(self, names: Iterable[str]) -> None:
        """Ask for these packages side by side, so that later questions need not wait."""
        with threads(PARALLEL_REQUESTS) as submit:
            for request in as_completed([submit(self.releases, name) for name in set(names)]):
                # This raises a request's error.
                request.result()

    def releases(self, name: str) -> dict[Version, Files]:
        if name not in self._known:
            self._known[name] = by_version(self.index.files(name))
        return self._known[name]

    def pinned_files(self, requirement: Requirement) -> Files:
        """Return the files of the latest release that a pin such as ==1.2 or ==1.2.* allows."""
        releases = self.releases(requirement.name)
        allowed = list(requirement.specifier.filter(releases))
        return releases[max(allowed)] if allowed else []

    def first_day(self, requirement: Requirement) -> date | None:
        """Return the day on which the requirement could first be met, if the index tells."""
        releases = self.releases(requirement.name)
        files = []
        for version in requirement.specifier.filter(releases):
            files += releases[version]
        return first_upload(files)


def is_pinned(requirement: Requirement) -> bool:
    return any(clause.operator in ("==", "===", "~=") for clause in requirement.specifier)


def worth_asking_about(found: Dependencies, lines: Iterable[Requirement]) -> list[Requirement]:
    """Return the lines whose history is needed. Reading hundreds takes long, and a lock's pins are all of one time."""
    if found.last_upload:
        return []
    from_the_index = [line for line in lines if not line.url]
    return from_the_index[:SAMPLE_OF_A_LOCK] if found.lock_file else from_the_index
