"""Finds a release on the package index, and asks its wheel what it needs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version
from pypi_simple import DistributionPackage

from builder.lock.cache import cached
from builder.lock.index import Index
from builder.lock.remote_wheel import open_wheel
from builder.lock.wheel_file import Reading, read_wheel
from builder.needs.frameworks.framework import Framework
from builder.needs.needs import Needs
from builder.support.fields import Frozen

OLDEST_PYTHON_MINOR = 6
# In a wheel's name. A free-threaded build, such as cp313-cp313t, does not count.
PYTHON_MINOR = r"-cp3(\d+)-(?!cp\d+t-)"
VERSION_NUMBERS = r"\d+(\.\d+)*"

Listing = dict[Version, list[DistributionPackage]]
"""A project's files, by version."""


class NoSuchRelease(Exception):
    def __init__(self, remedy: str) -> None:
        super().__init__(remedy)
        self.remedy = remedy


class Release(Frozen):
    distribution: str
    version: str
    pythons: list[str]
    uploaded: date | None
    needs: Needs | None
    """None for a release that is built without CUDA."""


def listing(index: Index, project: str) -> Listing:
    """Return the project's wheels for Linux."""
    return by_version(index.linux_wheels(project))


def by_version(files: Iterable[DistributionPackage]) -> Listing:
    """Group the files by version, leaving out those whose version pip would not take."""
    releases = defaultdict(list)
    for file in files:
        try:
            version = _version_of(file)
        except InvalidVersion:
            continue
        releases[version].append(file)
    return dict(releases)


def _version_of(file: DistributionPackage) -> Version:
    return Version(str(file.version))


def newest(releases: Listing, wanted: SpecifierSet) -> Version:
    """Return the version that pip would choose.

    A yanked release, or a local build such as +cu118, is taken only where nothing else matches.
    """

    def preference(version: Version) -> tuple[bool, bool, Version]:
        is_yanked = all(file.is_yanked for file in releases[version])
        return not is_yanked, not version.local, version

    matching = list(wanted.filter(releases))
    if not matching:
        raise NoSuchRelease(_suggest_releases(releases, wanted))
    return max(matching, key=preference)


def _suggest_releases(releases: Listing, wanted: SpecifierSet) -> str:
    finals = sorted(version for version in releases if not version.is_prerelease)
    if not finals:
        return "Check the name, and the index settings."
    named = re.search(VERSION_NUMBERS, str(wanted))
    target = Version(named.group()) if named else finals[-1]
    earlier = [version for version in finals if version < target]
    later = [version for version in finals if version >= target]
    nearest = earlier[-2:]
    if later:
        nearest.append(later[0])
    remedy = f"Nearest: {', '.join(map(str, nearest))}."
    if "+" in str(wanted):
        remedy += " A build with a + in its version needs its own index in `indexes` or PIP_EXTRA_INDEX_URL."
    return remedy


def nearest_version(version: Version, others: Iterable[Version]) -> Version | None:
    """Return the first of the others that is later than the version, or else the last of them."""
    ordered = sorted(others)
    for other in ordered:
        if other > version:
            return other
    return ordered[-1] if ordered else None


def read_release(framework: Framework, project: str, wheels: list[DistributionPackage], index: Index) -> Release:
    """Return what is known of the release that has these wheels. One of them is read, and speaks for all."""
    file = max(wheels, key=lambda wheel: wheel.filename)
    return Release(
        distribution=project,
        version=str(_version_of(file)),
        pythons=pythons_of(wheel.filename for wheel in wheels),
        uploaded=last_upload(wheels),
        needs=_needs_of(framework, file, index),
    )


def _needs_of(framework: Framework, file: DistributionPackage, index: Index) -> Needs | None:
    def read() -> Reading:
        return read_wheel(framework, file.filename, lambda: open_wheel(file.url, index.session))

    sha256 = file.digests.get("sha256")
    if not sha256:
        # Nothing would tell a changed file from the one in the cache.
        return read().needs
    return cached(f"{file.filename} {sha256}", Reading, read).needs


def first_upload(files: Iterable[DistributionPackage]) -> date | None:
    return min(_upload_days(files), default=None)


def last_upload(files: Iterable[DistributionPackage]) -> date | None:
    return max(_upload_days(files), default=None)


def _upload_days(files: Iterable[DistributionPackage]) -> list[date]:
    return [file.upload_time.date() for file in files if file.upload_time]


def pythons_of(filenames: Iterable[str]) -> list[str]:
    """Return the versions of Python that these wheels are for, the oldest first."""
    minors = set()
    for filename in filenames:
        for minor in re.findall(PYTHON_MINOR, filename):
            minors.add(int(minor))
    return [f"3.{minor}" for minor in sorted(minors) if minor >= OLDEST_PYTHON_MINOR]
