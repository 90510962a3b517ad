"""Releases that are later than any that a set of images has."""

from collections.abc import Iterator, Sequence

from packaging.version import Version

from builder.catalog.images import ImageDefinition
from builder.lock.index import Index
from builder.lock.release import listing
from builder.needs.frameworks import FRAMEWORKS
from builder.support.versions import series


def new_releases(images: Sequence[ImageDefinition], index: Index) -> Iterator[str]:
    """As requirements: the last patch of each series, from the latest that an image has on."""
    for key, framework in FRAMEWORKS.items():
        have = [Version(Version(image.spec.frameworks[key]).public) for image in images if key in image.spec.frameworks]
        if not have:
            continue
        latest, last_patches = max(have), {}
        for version, files in sorted(listing(index, framework.gpu_distribution("99")).items()):
            is_final = not (version.is_prerelease or version.local or all(file.is_yanked for file in files))
            if is_final and version > latest:
                last_patches[series(str(version))] = version
        yield from (f"{key}=={version}" for version in last_patches.values())
