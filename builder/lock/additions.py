"""Resolves the packages that a spec adds, on top of its base and without touching the framework or its libraries."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from packaging.requirements import Requirement

from builder.catalog.lock import Added, Lock
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.conflict import SpecConflict
from builder.lock.keeping import keeping
from builder.lock.other_builds import ruling_out_builds_unlike
from builder.lock.prebuilt import resolve_preferring_prebuilt
from builder.lock.resolve import request_for
from builder.lock.uv_compile import ResolveRequest, Unsatisfiable
from builder.lock.wheel_platform import Platform
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.names import framework_named
from builder.needs.nvidia_wheels import component, sonames_in
from builder.project.dependencies import Dependencies
from builder.project.pythons import holds
from builder.support.versions import series


def resolve_additions(
    base: Lock,
    asked: Dependencies,
    blamed: str,
    network: NetworkSettings,
    latest: bool = False,
    earlier: Lock | None = None,
    preferred: Sequence[Wheel] = (),
) -> Added:
    """Return the pins that `asked` adds to the base.

    `blamed` is the key of the spec that a conflict points at. With `latest`, today's packages are tried first.
    The pins of an `earlier` lock stay where they can. `preferred` versions take the place of the base's.
    """
    added = Added(requested=asked.listing(), local=tuple(asked.local))
    if not (asked.requirements or asked.addresses or asked.constraints or asked.overrides or preferred):
        return added

    in_base = {wheel.exact for wheel in base.wheels}
    one_build = ruling_out_builds_unlike(base, asked.requirements, network)
    for request in _attempts(base, asked, blamed, latest):
        constraints = [*request.constraints, *one_build]
        narrowed = replace(request, constraints=constraints, preferences=preferred or base.wheels)
        if earlier and earlier.added:
            narrowed = keeping(earlier.added, narrowed)
        try:
            solution = resolve_preferring_prebuilt(narrowed, base, asked.requirements, network)
        except Unsatisfiable as failure:
            account = failure.account
            continue
        wheels = tuple(wheel for wheel in solution.wheels if wheel.exact not in in_base)
        _refuse_second_copies(wheels, base, blamed)
        unbuilt = tuple(wheel.name for wheel in wheels if wheel.name in solution.unbuilt)
        pins = {"as_of": request.as_of, "wheels": wheels, "sources": solution.sources, "unbuilt": unbuilt}
        return added.model_copy(update=pins)

    summary = f"these packages cannot be installed beside {base.title} as of {request.as_of}"
    remedy = "The framework and its GPU libraries stay as they are. Change the package, `python`, `as_of` or `later`."
    raise SpecConflict((blamed,), summary, f"{account}\n{remedy}")


def request_for_additions(asked: Dependencies, platform: Platform, as_of: date) -> ResolveRequest:
    """Return the request for these packages alone, with no base."""
    return ResolveRequest(
        requirements=[*map(str, asked.requirements), *asked.addresses],
        platform=platform,
        as_of=as_of,
        constraints=[str(constraint) for constraint in asked.constraints + asked.later],
        undated=[package.name for package in asked.later],
        overrides=[str(override) for override in asked.overrides],
        excluded=[package.name for package in asked.local],
    )


def _attempts(base: Lock, asked: Dependencies, blamed: str, latest: bool) -> list[ResolveRequest]:
    """Return the requests to try, in order."""
    as_of_base = _request_on_top_of(base, asked, blamed)
    as_of_today = replace(as_of_base, as_of=date.today())
    named = {requirement.name for requirement in asked.requirements + asked.constraints}
    unnamed = [wheel.exact for wheel in base.wheels if wheel.name not in named]
    as_of_today_moving_nothing = replace(as_of_today, constraints=[*as_of_today.constraints, *unnamed])

    if latest:
        return [as_of_today_moving_nothing, as_of_base]
    if base.spec.as_of:
        return [as_of_base]
    # Later packages are a last resort, and are first tried without moving any that the framework was proved with.
    return [as_of_base, as_of_today_moving_nothing, as_of_today]


def _request_on_top_of(base: Lock, asked: Dependencies, blamed: str) -> ResolveRequest:
    of_base = request_for(base.spec, base.needs, Platform.of(base), base.as_of)
    protected = [wheel.exact for wheel in base.wheels if _is_protected(wheel, base)]
    return replace(
        of_base,
        requirements=[*of_base.requirements, *_without_frameworks(asked, base, blamed), *asked.addresses],
        constraints=[*protected, *map(str, asked.constraints + asked.later)],
        undated=[*of_base.undated, *(package.name for package in asked.later)],
        overrides=[str(override) for override in asked.overrides],
        excluded=[*sorted(_other_builds(base)), *(package.name for package in asked.local)],
    )


def _is_protected(wheel: Wheel, base: Lock) -> bool:
    """Return whether the wheel is one of NVIDIA's libraries or a framework of the image."""
    return component(wheel.name) is not None or framework_named(wheel.name) in base.needs


def _other_builds(base: Lock) -> set[str]:
    """Return the distributions that the image has under another name, as it has tensorflow-cpu as tensorflow."""
    names: set[str] = set()
    for key in base.needs:
        names.update(FRAMEWORKS[key].all_distributions)
    return names - {wheel.name for wheel in base.wheels}


def _without_frameworks(asked: Dependencies, base: Lock, blamed: str) -> list[str]:
    """Return the requirements other than the image's frameworks, which a requirements file names too."""
    python = series(base.python.version)
    others = []
    for requirement in asked.requirements:
        if not holds(requirement.marker, python):
            continue
        key = framework_named(requirement.name)
        if key is not None and key in base.needs:
            _refuse_other_framework(requirement, key, base, blamed)
        else:
            others.append(str(requirement))
    return others


def _refuse_other_framework(requirement: Requirement, key: str, base: Lock, blamed: str) -> None:
    framework = FRAMEWORKS[key]
    version = base.spec.frameworks[key]
    is_cpu_build = requirement.name in framework.cpu_distributions and requirement.name in _other_builds(base)
    if is_cpu_build or requirement.url or not requirement.specifier.contains(version, prereleases=True):
        summary = f"{requirement} would replace the image's {framework.title} {version}"
        raise SpecConflict((blamed,), summary, "Remove it. To change the framework, change `frameworks`.")


def _refuse_second_copies(added: Sequence[Wheel], base: Lock, blamed: str) -> None:
    loaded: set[str] = set()
    for needs in base.needs.values():
        loaded.update(needs.libraries, needs.late_libraries)
    for wheel in added:
        clashes = loaded.intersection(sonames_in(wheel.name, wheel.version))
        if clashes:
            summary = f"these packages bring {wheel.name}, whose {min(clashes)} would replace the image's"
            remedy = "If it comes with a second framework, list that under `frameworks`, or take its CPU build."
            raise SpecConflict((blamed,), summary, remedy)
