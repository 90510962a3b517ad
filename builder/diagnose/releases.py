"""Which releases of a framework load a library, going by the catalog's locks."""

from dataclasses import dataclass
from functools import cache

from builder.catalog.images import images_in
from builder.support.locations import IMAGES
from builder.support.versions import series


@dataclass(frozen=True)
class Release:
    image: str
    framework: str
    version: str
    sonames: frozenset[str]
    """Of the libraries that it loads, in lower case."""


def releases_that_load(framework: str, sonames: set[str]) -> list[Release]:
    """Return the framework's releases that load all of these libraries, the oldest first."""
    return [release for release in _releases() if release.framework == framework and sonames <= release.sonames]


@cache
def _releases() -> list[Release]:
    """Read the locks that hold one framework. That takes far longer than all else in explaining a log."""
    releases = []
    for image in images_in(IMAGES):
        lock = image.current_lock()
        if not lock or len(lock.needs) != 1:
            continue
        [(framework, needs)] = lock.needs.items()
        libraries = [*needs.libraries, *needs.late_libraries, *needs.tensorrt_libraries]
        sonames = frozenset(name.lower() for name in libraries)
        releases.append(Release(image.name, framework, series(lock.spec.frameworks[framework]), sonames))
    return releases
