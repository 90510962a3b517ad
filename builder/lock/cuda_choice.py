"""Chooses the CUDA major, the cuDNN major and the components for an image with no framework."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from builder.catalog.spec import Spec
from builder.catalog.stack import Wheel
from builder.lock.conflict import SpecConflict
from builder.lock.package_needs import CudaNeeds
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.nvidia_wheels import components_of, has_names_for, sonames
from builder.needs.profiles import Profile, profile_of
from builder.support.tables import table_beside


@dataclass(frozen=True)
class Library:
    """One of which an image has a single major."""

    key: str
    """That of the spec."""
    title: str
    version_in: Callable[[Spec | CudaNeeds], str | None]
    releases_in: Callable[[Profile], Mapping[str, str]]

    def major_in(self, source: Spec | CudaNeeds) -> str | None:
        version = self.version_in(source)
        return major_of_version(version) if version else None

    def advice(self, packages: Sequence[CudaNeeds], major: str) -> str:
        """Return the sentences that name a release of each package for this major, as far as one is known."""
        profiles = [profile_of(package.name) for package in packages if self.major_in(package) != major]
        releases = [self.releases_in(profile).get(major) for profile in profiles if profile]
        return "".join(f"For {self.title} {major}, take {release}. " for release in releases if release)


CUDA = Library("cuda", "CUDA", lambda source: source.cuda, lambda profile: profile.for_cuda)
CUDNN = Library("cudnn", "cuDNN", lambda source: source.cudnn, lambda profile: profile.for_cudnn)


@dataclass(frozen=True)
class CudaChoice:
    major: str
    cudnn: str | None
    """Its major."""
    components: tuple[str, ...]


def choose_cuda(spec: Spec, packages: Sequence[CudaNeeds], wheels: Sequence[Wheel], blamed: str) -> CudaChoice:
    """Return what serves all of the packages, or raise SpecConflict. `wheels` are all that the spec adds."""
    # One that holds all of its libraries runs beside any CUDA.
    loading = [package for package in packages if package.components]
    built_with = [major_of_version(package.cuda) for package in packages if package.cuda]
    major = _agreed_major(CUDA, spec, loading, blamed) or max(built_with, key=int, default=None)
    if not major:
        raise _nothing_tells(wheels)
    _refuse_cuda_without_wheels(major, loading, blamed)
    cudnn = _agreed_major(CUDNN, spec, loading, blamed)

    table = table_beside(__file__)
    components = {name for package in loading for name in package.components} or set(table["usual"])
    components.update(table["always"])
    if cudnn:
        components.update(table["with_cudnn"])
    for wheel in wheels:
        components.update(table["unread"].get(wheel.name, ()))
    return CudaChoice(major, cudnn, tuple(sorted(components)))


def major_of_version(version: str) -> str:
    return version.partition(".")[0]


def _agreed_major(library: Library, spec: Spec, loading: Sequence[CudaNeeds], blamed: str) -> str | None:
    """Return the major that the packages load and the spec asks for, or None if neither names one."""
    title = library.title
    by_major = {major: package for package in loading if (major := library.major_in(package))}
    if len(by_major) > 1:
        (one, first), (other, second), *_ = by_major.items()
        advice = library.advice(loading, one) + library.advice(loading, other)
        summary = f"{first} needs {title} {one}, but {second} needs {title} {other}"
        raise SpecConflict((blamed,), summary, f"{advice}An image has one {title}.")
    asked = library.major_in(spec)
    for major, package in by_major.items():
        if asked and asked != major:
            summary = f"{package} cannot use {title} {library.version_in(spec)}"
            reason = f"{library.advice(loading, asked)}This wheel is built for {title} {library.version_in(package)}."
            raise SpecConflict((library.key,), summary, reason, major)
        return major
    return asked


def _nothing_tells(wheels: Sequence[Wheel]) -> SpecConflict:
    remedy = 'Add a GPU package such as cupy-cuda12x, or write `cuda: "12"` to get the usual libraries of that CUDA.'
    for wheel in wheels:
        for key, framework in FRAMEWORKS.items():
            if wheel.name in framework.all_distributions and wheel.name not in framework.cpu_distributions:
                remedy = f"The packages bring {framework.title}. Write `{key}: {wheel.version}` under `frameworks`."
    return SpecConflict(("frameworks",), "there is no framework, and no package shows which CUDA it needs", remedy)


def _refuse_cuda_without_wheels(major: str, loading: Sequence[CudaNeeds], blamed: str) -> None:
    """Before 11.2, some libraries are named for their minor, and NVIDIA's wheels have none of those names."""
    oldest = table_beside(__file__)["oldest"]
    for package in loading:
        offered = sonames(package.components, major, package.cudnn or "0") if has_names_for(major) else ()
        lacking = [name for name in package.linked if components_of([name]) and name not in offered]
        if lacking:
            profile = profile_of(package.name)
            releases = " or ".join(profile.for_cuda.values()) if profile else ""
            summary = f"{package} needs {lacking[0]}, which builder knows no wheel of NVIDIA's for"
            raise SpecConflict((blamed,), summary, f"Take {releases or f'a release for CUDA {oldest} or later'}.")
    if not has_names_for(major):
        who = f", which {loading[0]} needs" if loading else ""
        summary = f"builder knows no wheels of NVIDIA's for CUDA {major}{who}"
        reason = f"{CUDA.advice(loading, major_of_version(oldest))}They begin with CUDA {oldest}."
        raise SpecConflict((blamed,) if loading else ("cuda",), summary, reason)
