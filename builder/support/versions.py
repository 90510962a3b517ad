"""The rules by which one version may stand for another."""

from collections.abc import Iterable

from packaging.version import Version


def release(version: str) -> tuple[int, ...]:
    return Version(version).release


def series(version: str) -> str:
    """The major and minor parts: 11.2 for 11.2.152."""
    return ".".join(version.split(".")[:2])


def agree(one: str, other: str) -> bool:
    """Whether two versions are the same as far as both go, as 8.1 and 8.1.0.77 are."""
    return all(a == b for a, b in zip(release(one), release(other), strict=False))


def latest_up_to(wanted: str, known: Iterable[str]) -> str | None:
    """The latest known version of the same major that is not later than the wanted one."""
    earlier = [each for each in known if release(each)[0] == release(wanted)[0] and release(each) <= release(wanted)]
    return max(earlier, key=release, default=None)
