"""Finds the GPU build of a framework that a spec names."""

from dataclasses import dataclass
from datetime import date

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from builder.catalog.spec import Spec
from builder.lock.conflict import SpecConflict
from builder.lock.index import Index
from builder.lock.release import Listing, NoSuchRelease, Release, last_upload, listing, newest, read_release
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.needs import Needs
from builder.support.errors import Unavailable


@dataclass(frozen=True)
class GpuRelease:
    key: str
    version: Version
    pythons: list[str]
    needs: Needs
    uploaded: date
    all_releases: Listing
    """Those of the same project, for an error to suggest."""

    @property
    def title(self) -> str:
        return f"{FRAMEWORKS[self.key].title} {self.version}"


def find_gpu_release(spec: Spec, key: str, index: Index) -> GpuRelease:
    framework = FRAMEWORKS[key]
    wanted = spec.frameworks[key]
    title = f"{framework.title} {wanted}"
    project = framework.gpu_distribution(wanted, spec.cuda)
    releases = listing(index, project)
    try:
        version = newest(releases, SpecifierSet(f"=={wanted}"))
    except NoSuchRelease as missing:
        summary = f"the index has no Linux wheel of {title} for the GPU"
        raise SpecConflict(("frameworks", key), summary, missing.remedy) from None
    release = read_release(framework, project, releases[version], index)
    if not release.needs:
        raise SpecConflict(("frameworks", key), f"{title} is built without CUDA", "Choose another release.")
    uploaded = _upload_day(release, Version(wanted), releases, spec)
    return GpuRelease(key, Version(release.version), release.pythons, release.needs, uploaded, releases)


def _upload_day(release: Release, wanted: Version, releases: Listing, spec: Spec) -> date:
    if release.uploaded:
        return release.uploaded
    # A build such as +cu118 has no date. The release that it is a build of may have one, or else the spec.
    if day := last_upload(releases.get(Version(wanted.public), [])):
        return day
    if wanted.local and spec.as_of:
        return spec.as_of
    raise Unavailable(
        "the package index gives no upload dates, so packages cannot be locked as of a date",
        "Lock on a machine whose index has them, and commit the lock. Builds can use any index.",
    )
