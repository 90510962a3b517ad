"""Turns a spec into a lock, or says which part of it cannot be met."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta

from packaging.version import Version

from builder.catalog.images import plain_locks
from builder.catalog.lock import Lock
from builder.catalog.spec import Spec
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.conflict import SpecConflict
from builder.lock.gpu_release import find_gpu_release
from builder.lock.index import open_index
from builder.lock.other_builds import ruling_out_other_builds
from builder.lock.python import pin_python
from builder.lock.python_choice import choose_python
from builder.lock.release import nearest_version
from builder.lock.stack_choice import base_for, choose_stack, stack_of_wheels
from builder.lock.together import companions, disagreement, supplier
from builder.lock.uv_compile import ResolveRequest, Unsatisfiable
from builder.lock.wheel_platform import Platform
from builder.lock.wheels import resolve_wheels
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.needs import Needs
from builder.support.versions import agree

# Long enough for a release's companions to be uploaded, too short for its dependencies to drift.
SETTLING_TIME = timedelta(days=3)


def resolve(spec: Spec, network: NetworkSettings) -> Lock:
    """Return the lock of a spec that adds nothing, or raise SpecConflict."""
    try:
        return _resolve(spec, network)
    except SpecConflict as conflict:
        if conflict.key == ("cuda",) and (nearest := _nearest_catalog_release(spec)):
            hint = f"The catalog's nearest release on CUDA {spec.cuda} is {nearest}."
            raise replace(conflict, reason=f"{conflict.reason} {hint}") from None
        raise


def _resolve(spec: Spec, network: NetworkSettings) -> Lock:
    with open_index(network) as index:
        releases = [find_gpu_release(spec, key, index) for key in spec.frameworks]
    needs = {release.key: release.needs for release in releases}
    if library := disagreement(needs):
        remedy = "Choose releases that were built for one CUDA and cuDNN; `builder needs` tells. Or make two images."
        raise SpecConflict(("frameworks",), f"{spec.title} disagree on {library}", remedy)
    as_of = spec.as_of or max(release.uploaded for release in releases) + SETTLING_TIME

    supplying = supplier(needs)
    if supplying:
        # The stack is whatever the framework's wheels bring, so it is known only once they are resolved.
        glibc = base_for(spec, supplying, needs[supplying].cuda).glibc
    else:
        stack = choose_stack(spec, {key: each for key, each in needs.items() if not each.own_cuda})
        glibc = stack.nvidia.glibc
    platform = Platform(choose_python(spec, releases), glibc)
    one_build = ruling_out_other_builds({release.key: str(release.version) for release in releases}, network)
    request = replace(request_for(spec, needs, platform, as_of), constraints=one_build)
    wheels = _pin_wheels(spec, request, network)
    if supplying:
        stack = stack_of_wheels(spec, supplying, needs[supplying], wheels)

    return Lock(
        format=1,
        spec=spec,
        needs=needs,
        stack=stack,
        python=pin_python(platform.python, network),
        as_of=as_of,
        platform=platform.uv_name,
        wheels=wheels,
    )


def request_for(spec: Spec, needs: Mapping[str, Needs], platform: Platform, as_of: date) -> ResolveRequest:
    """Return the request for the spec's frameworks and their companions."""
    requirements = []
    undated = []
    for key, version in spec.frameworks.items():
        framework = FRAMEWORKS[key]
        requirements += framework.requirements(version, spec.cuda)
        if "+" in version:
            # A build such as +cu118 and its companions are on their maker's index, which gives no dates of release.
            undated += [framework.gpu_distribution(version, spec.cuda), *framework.family]
    requirements += companions(needs, spec.frameworks)
    return ResolveRequest(requirements, platform, as_of, undated=undated)


def _pin_wheels(spec: Spec, request: ResolveRequest, network: NetworkSettings) -> tuple[Wheel, ...]:
    try:
        return resolve_wheels(request, network).wheels
    except Unsatisfiable as failure:
        summary = f"{spec.title} cannot be installed on Python {request.platform.python} as of {request.as_of}"
        raise SpecConflict(("as_of",), summary, f"{failure.account}\nChoose another Python or date.") from None


def _nearest_catalog_release(spec: Spec) -> Version | None:
    """Return the release of the spec's first framework that the catalog has on the spec's CUDA, if it has any."""
    if not spec.cuda:
        return None
    key, *_others = spec.frameworks
    versions = []
    for lock in plain_locks(lambda other: list(other.frameworks) == [key]).values():
        if agree(spec.cuda, lock.stack.cuda):
            versions.append(Version(lock.spec.frameworks[key]))
    return nearest_version(Version(spec.frameworks[key]), versions)
