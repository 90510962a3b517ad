"""Chooses a framework's release."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from builder.host.http import BadAnswer
from builder.lock.index import is_linux_wheel
from builder.lock.release import first_upload, pythons_of
from builder.needs.frameworks.framework import OtherBuild
from builder.project.dependencies import Dependencies
from builder.project.pythons import PYTHONS
from builder.support.errors import BadInput, BuilderError
from builder.support.versions import series
from builder.workflows.init.history import Files, History, is_pinned
from builder.workflows.init.wanted import MeantFor, Use

COMPANION_PATCHES = range(4)


@dataclass(frozen=True)
class GpuRelease:
    """A release that an image can be made of."""

    version: Version
    wheels: Files
    elsewhere: OtherBuild | None = None
    """What stands in for the wheels of a release that PyPI has no GPU build of."""

    @property
    def pythons(self) -> list[str]:
        built_for = self.elsewhere.pythons if self.elsewhere else pythons_of(wheel.filename for wheel in self.wheels)
        return [python for python in built_for if python in PYTHONS]

    @property
    def uploaded(self) -> date | None:
        return self.elsewhere.released if self.elsewhere else first_upload(self.wheels)

    @property
    def is_yanked(self) -> bool:
        return not self.elsewhere and all(wheel.is_yanked for wheel in self.wheels)

    @property
    def series(self) -> str:
        return series(str(self.version))

    def existed_on(self, day: date | None) -> bool:
        return day is None or self.uploaded is None or self.uploaded <= day


def choose_release(use: Use, found: Dependencies, day: date | None, history: History) -> GpuRelease:
    """Return the latest release that was allowed on the day, and note why."""
    allowed = _allowed_releases(use, found, history)
    current = [release for release in allowed if release.existed_on(day)]
    has_floor_only = bool(use.versions) and all(clause.operator in (">=", ">", "!=") for clause in use.versions)

    if day and current:
        chosen = current[-1]
        why = f"the latest that it allows on {day}"
    elif day:
        chosen = _nearest_to_floor(use, allowed)
        why = "the nearest to its lower bound"
    elif has_floor_only:
        # With no day, a floor is taken to be what the authors ran.
        chosen = _nearest_to_floor(use, allowed)
        why = "the nearest to its lower bound, which is a guess"
    else:
        chosen = allowed[-1]
        why = "the latest that it allows today, which is a guess"
    if len(allowed) == 1 and any(is_pinned(line) for line in use.lines):
        why = "what it pins"
    found.notes.append(f"{use.framework.title} {chosen.version} for {use}: {why}.")
    return chosen


def companion_fits(line: Requirement, wanted_series: str) -> bool:
    """Return whether the line allows a release of this series, whichever build it names."""
    clauses = [str(clause).partition("+")[0] for clause in line.specifier]
    versions = SpecifierSet(",".join(clauses))
    return any(versions.contains(f"{wanted_series}.{patch}") for patch in COMPANION_PATCHES)


def _allowed_releases(use: Use, found: Dependencies, history: History) -> list[GpuRelease]:
    """Return the releases in the project's range that suit it best, the oldest first."""
    releases = _gpu_releases(use, history)
    allowed = [releases[version] for version in _in_range(use, sorted(releases))]
    if not allowed and use.meant_for is MeantFor.CPU:
        allowed = _of_the_same_series(use, releases, found)
    if not allowed:
        raise _none_allowed(use, list(releases), found)
    suiting_parts = use.framework.releases_for(use.lines, [str(release.version) for release in allowed])
    allowed = _prefer(allowed, lambda release: str(release.version) in suiting_parts)
    allowed = _prefer(allowed, lambda release: not release.is_yanked)
    allowed = _prefer(allowed, lambda release: _suits_cuda(use, release))
    allowed = _prefer(allowed, lambda release: _suits_companions(use, release, found))
    allowed = _prefer(allowed, lambda release: any(found.allows(python) for python in release.pythons))
    return _prefer(allowed, lambda release: _has_the_named_build(use, release))


def _of_the_same_series(use: Use, releases: dict[Version, GpuRelease], found: Dependencies) -> list[GpuRelease]:
    """Return the GPU builds of a pin's series. Not every release for the CPU has one."""
    pinned = {series(clause.version) for clause in use.versions if clause.operator == "=="}
    alike = [releases[version] for version in sorted(releases) if releases[version].series in pinned]
    if alike:
        found.notes.append(f"{use} has no build for the GPU, so another release of its series stands in.")
    return alike


def _in_range(use: Use, versions: list[Version]) -> list[Version]:
    in_range = list(use.versions.filter(versions))
    if in_range or any(line.name == use.key for line in use.lines):
        return in_range
    # The range is that of a part which was numbered apart, as jaxlib was.
    return [Version(version) for version in use.framework.releases_for(use.lines, list(map(str, versions)))]


def _gpu_releases(use: Use, history: History) -> dict[Version, GpuRelease]:
    framework = use.framework
    releases = {}
    for project in framework.distributions:
        for version, files in history.releases(project).items():
            release = GpuRelease(version, [file for file in files if is_linux_wheel(file.filename)])
            is_gpu_build = framework.gpu_distribution(str(version), use.cuda) == project and not version.local
            if is_gpu_build and version >= Version(framework.oldest) and release.pythons:
                releases[version] = release
    for elsewhere in framework.versions_elsewhere():
        build = framework.choose_build(elsewhere, use.cuda, use.lines)
        if isinstance(build, OtherBuild):
            releases[Version(elsewhere)] = GpuRelease(Version(elsewhere), [], build)
    return releases


def _prefer(releases: list[GpuRelease], suits: Callable[[GpuRelease], bool]) -> list[GpuRelease]:
    """Return the releases that suit, or all if none does."""
    suitable = [release for release in releases if suits(release)]
    return suitable or releases


def _suits_cuda(use: Use, release: GpuRelease) -> bool:
    return not use.cuda or use.framework.is_built_for(str(release.version), str(Version(use.cuda).major))


def _has_the_named_build(use: Use, release: GpuRelease) -> bool:
    return not use.build_cuda or use.framework.is_built_for(str(release.version), use.build_cuda)


def _suits_companions(use: Use, release: GpuRelease, found: Dependencies) -> bool:
    wanted = use.framework.companion_series(str(release.version))
    companions = [line for line in found.requirements if line.name in wanted]
    return all(companion_fits(line, wanted[line.name]) for line in companions)


def _nearest_to_floor(use: Use, allowed: list[GpuRelease]) -> GpuRelease:
    """Return the last release of the oldest series, or of the series for older code if the floor is that low."""
    framework = use.framework
    candidates = [release for release in allowed if release.series == framework.for_older_code]
    if not (candidates and use.versions.contains(framework.oldest)):
        candidates = [release for release in allowed if release.series == allowed[0].series]
    return candidates[-1]


def _none_allowed(use: Use, versions: list[Version], found: Dependencies) -> BuilderError:
    framework = use.framework
    if not versions:
        summary = f"the package index lists no wheel of {framework.title} for Linux"
        return BadAnswer(summary, "Check that pip's index is PyPI, or a whole mirror of it.", code="wheel-not-found")
    final = [version for version in versions if not version.is_prerelease]
    bounds = [Version(clause.version.rstrip(".*")) for clause in use.versions]
    if final and bounds and max(bounds) >= min(final):
        nearest = " and ".join(str(version) for version in _neighbours(max(bounds), final))
        return BadInput(
            f"no release of {framework.title} for the GPU on Linux satisfies {use}",
            f"The nearest are {nearest}. Change the line.",
            where=found.source,
            code="wheel-not-found",
        )
    return BadInput(
        f"{use} is older than {framework.oldest}, the first that builder makes images of",
        f"The code may run on {framework.title} {framework.for_older_code}. To try, change that line.",
        where=found.source,
    )


def _neighbours(wanted: Version, versions: list[Version]) -> list[Version]:
    before = max((version for version in versions if version < wanted), default=None)
    after = min((version for version in versions if version > wanted), default=None)
    return [version for version in (before, after) if version]
