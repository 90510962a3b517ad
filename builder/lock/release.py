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

Listing = dict[Version, list[DistributionPackage]]
"""Linux wheels by version."""


class NoSuchRelease(Exception):
    """Its text is the remedy."""


class Release(Frozen):
    distribution: str
    version: str
    pythons: list[str]
    uploaded: date | None
    needs: Needs | None


def listing(index: Index, project: str) -> Listing:
    return by_version(index.linux_wheels(project))


def by_version(files: Iterable[DistributionPackage]) -> dict[Version, list[DistributionPackage]]:
    found = defaultdict(list)
    for file in files:
        try:
            found[Version(file.version or "")].append(file)
        except InvalidVersion:
            continue
    return dict(found)


def newest(releases: Listing, wanted: SpecifierSet) -> Version:
    """As pip chooses. A yanked release, or a local build such as +cu118, only where nothing else matches."""
    every = sorted(releases)

    def preference(version: Version) -> tuple[bool, bool, Version]:
        return not all(file.is_yanked for file in releases[version]), not version.local, version

    if matching := list(wanted.filter(every)):
        return max(matching, key=preference)
    final = [version for version in every if not version.is_prerelease]
    if not final:
        raise NoSuchRelease("Check the name, and the index settings.")
    bound = re.search(r"\d+(\.\d+)*", str(wanted))
    near = Version(bound[0]) if bound else final[-1]
    nearest = [each for each in final if each < near][-2:] + [each for each in final if each >= near][:1]
    remedy = f"Nearest: {', '.join(map(str, nearest))}."
    if "+" in str(wanted):
        remedy += " A build with a + in its version needs its own index in `indexes` or PIP_EXTRA_INDEX_URL."
    raise NoSuchRelease(remedy)


def read_release(framework: Framework, project: str, wheels: list[DistributionPackage], index: Index) -> Release:
    file = max(wheels, key=lambda each: each.filename)

    def read() -> Reading:
        return read_wheel(framework, file.filename, lambda: open_wheel(file.url, index.session))

    digest = file.digests.get("sha256")
    return Release(
        distribution=project,
        version=str(Version(file.version or "")),
        pythons=pythons_of(wheel.filename for wheel in wheels),
        uploaded=last_upload(wheels),
        needs=(cached(f"{file.filename} {digest}", Reading, read) if digest else read()).needs,
    )


def first_upload(files: Iterable[DistributionPackage]) -> date | None:
    return min((file.upload_time.date() for file in files if file.upload_time), default=None)


def last_upload(files: Iterable[DistributionPackage]) -> date | None:
    return max((file.upload_time.date() for file in files if file.upload_time), default=None)


def pythons_of(filenames: Iterable[str]) -> list[str]:
    minors = {int(minor) for name in filenames for minor in re.findall(r"-cp3(\d+)-(?!cp\d+t-)", name)}
    return [f"3.{minor}" for minor in sorted(minors) if minor >= OLDEST_PYTHON_MINOR]
