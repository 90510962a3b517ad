"""The rules by which one version may stand for another."""

from collections.abc import Iterable

from packaging.version import InvalidVersion, Version


def is_version(text: str) -> bool:
    try:
        Version(text)
    except InvalidVersion:
        return False
    return True


def release(version: str) -> tuple[int, ...]:
    """Return the numbers of a version: (2, 1, 0) for 2.1.0+cu118."""
    return Version(version).release


def minor_of(version: str) -> int:
    return Version(version).minor


def series(version: str) -> str:
    """Return the major and minor parts: 11.2 for 11.2.152."""
    return ".".join(version.split(".")[:2])


def agree(one: str, other: str) -> bool:
    """Return whether two versions are the same as far as both go, as 8.1 and 8.1.0.77 are."""
    return all(a == b for a, b in zip(release(one), release(other), strict=False))


def latest_up_to(wanted: str, known: Iterable[str]) -> str | None:
    """Return the latest known version of the same major that is not later than the wanted one."""
    same_major = [version for version in known if Version(version).major == Version(wanted).major]
    earlier = [version for version in same_major if release(version) <= release(wanted)]
    return max(earlier, key=release, default=None)
