"""Turns a spec into a lock, or says which part of it cannot be met."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from builder.catalog.images import images_in
from builder.catalog.lock import Lock
from builder.catalog.spec import Spec
from builder.host.network import NetworkSettings
from builder.lock import wheels
from builder.lock.conflict import SpecConflict
from builder.lock.index import Index, open_index
from builder.lock.python import pin_python
from builder.lock.release import Listing, NoSuchRelease, Release, last_upload, listing, newest, pythons_of, read_release
from builder.lock.stack_choice import base_for, choose_stack, stack_of_wheels
from builder.lock.together import companions, disagreement, supplier
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.needs import Needs
from builder.project.dependencies import PYTHONS
from builder.support.errors import Unavailable
from builder.support.locations import IMAGES
from builder.support.versions import agree, release

# Long enough for a release's companions to be uploaded, too short for its dependencies to drift.
SETTLING_TIME = timedelta(days=3)
# The oldest that uv installs into.
OLDEST_PYTHON = (3, 7)


def resolve(spec: Spec, network: NetworkSettings) -> Lock:
    try:
        return _resolve(spec, network)
    except SpecConflict as impossible:
        if impossible.key == ("cuda",) and (other := _catalog_release_on(spec, next(iter(spec.frameworks)))):
            raise replace(impossible, reason=f"{impossible.reason} {other}") from None
        raise


def _resolve(spec: Spec, network: NetworkSettings) -> Lock:
    with open_index(network) as index:
        found = {key: _read(spec, key, index) for key in spec.frameworks}
    needs = {key: each.needs for key, each in found.items()}
    if library := disagreement(needs):
        remedy = "Choose releases that were built for one CUDA and cuDNN; `builder needs` tells. Or make two images."
        raise SpecConflict(("frameworks",), f"{spec.title} disagree on {library}", remedy)

    own = supplier(needs)
    stack = None if own else choose_stack(spec, {key: each for key, each in needs.items() if not each.own_cuda})
    base = stack.nvidia if stack else base_for(spec, str(own), needs[str(own)].cuda)
    platform = wheels.Platform(choose_python(spec, found), base.glibc)
    as_of = spec.as_of or max(each.uploaded for each in found.values()) + SETTLING_TIME
    try:
        pins = wheels.resolve(question_for(spec, needs, platform, as_of), network).wheels
    except wheels.Unsatisfiable as account:
        summary = f"{spec.title} cannot be installed on Python {platform.python} as of {as_of}"
        raise SpecConflict(("as_of",), summary, f"{account}\nChoose another Python or date.") from None
    return Lock(
        format=1,
        spec=spec,
        needs=needs,
        stack=stack or stack_of_wheels(spec, str(own), needs[str(own)], pins),
        python=pin_python(platform.python, network),
        as_of=as_of,
        platform=platform.uv_name,
        wheels=pins,
    )


def question_for(
    spec: Spec, needs: Mapping[str, Needs], platform: wheels.Platform, as_of: date
) -> wheels.ResolveRequest:
    requirements = [FRAMEWORKS[key].gpu_requirement(version, spec.cuda) for key, version in spec.frameworks.items()]
    # A build such as +cu118 and its companions are on their maker's index, which gives no dates of release.
    undated = [name for key, each in spec.frameworks.items() if "+" in each for name in (key, *FRAMEWORKS[key].family)]
    return wheels.ResolveRequest([*requirements, *companions(needs, spec.frameworks)], platform, as_of, undated=undated)


@dataclass(frozen=True)
class Found:
    release: Release
    needs: Needs
    uploaded: date
    others: Listing


def _read(spec: Spec, key: str, index: Index) -> Found:
    framework, version, where = FRAMEWORKS[key], spec.frameworks[key], ("frameworks", key)
    title, project = f"{framework.title} {version}", framework.gpu_distribution(version, spec.cuda)
    releases = listing(index, project)
    try:
        found = read_release(framework, project, releases[newest(releases, SpecifierSet(f"=={version}"))], index)
    except NoSuchRelease as missing:
        raise SpecConflict(where, f"the index has no Linux wheel of {title} for the GPU", str(missing)) from None
    if not found.needs:
        raise SpecConflict(where, f"{title} is built without CUDA", "Choose another release.")
    twins = releases.get(Version(Version(version).public), [])
    if not (uploaded := found.uploaded or last_upload(twins) or ("+" in version and spec.as_of)):
        raise Unavailable(
            "the package index gives no upload dates, so packages cannot be locked as of a date",
            "Lock on a machine whose index has them, and commit the lock. Builds can use any index.",
        )
    return Found(found, found.needs, uploaded, releases)


def choose_python(spec: Spec, found: Mapping[str, Found]) -> str:
    common = [python for python in PYTHONS if all(python in each.release.pythons for each in found.values())]
    if len(found) > 1 and not common:
        raise SpecConflict(("frameworks",), f"{spec.title} have no Python in common", "Choose releases of one time.")
    # Other packages lag behind the newest Python that a release supports.
    python = spec.python or next(iter(common[-2:]), PYTHONS[0])
    for key, each in found.items():
        _refuse_other_python(python, FRAMEWORKS[key].title, each.release, each.others)
    return python


def _refuse_other_python(python: str, title: str, found: Release, releases: Listing) -> None:
    supported = [each for each in found.pythons if release(each) >= OLDEST_PYTHON]
    if not supported:
        summary = f"{title} {found.version} has no wheel for Python 3.7 or later"
        raise SpecConflict(("frameworks",), summary, "Choose a later release.")
    if python in supported:
        return
    nearest = min(supported, key=lambda other: abs(release(other)[1] - release(python)[1]))
    # Tools that rewrite YAML turn an unquoted 3.10 into 3.1.
    nearest = "3.10" if python == "3.1" and "3.10" in supported else nearest
    if python in found.pythons:
        raise SpecConflict(("python",), f"builder makes no images with Python {python}", "Its oldest is 3.7.", nearest)
    reason = f"It has wheels for {', '.join(supported)}."
    having = [each for each in sorted(releases) if python in pythons_of(file.filename for file in releases[each])]
    if release(python) >= OLDEST_PYTHON and (having := [each for each in having if not each.is_prerelease]):
        other = next((each for each in having if each > Version(found.version)), having[-1])
        reason += f" The nearest release for Python {python} is {other}."
    raise SpecConflict(("python",), f"{title} {found.version} has no wheel for Python {python}", reason, nearest)


def _catalog_release_on(spec: Spec, key: str) -> str | None:
    locks = [
        lock for image in images_in(IMAGES) if [key] == list(image.spec.frameworks) and (lock := image.current_lock())
    ]
    versions = sorted(Version(lock.spec.frameworks[key]) for lock in locks if agree(spec.cuda or "0", lock.stack.cuda))
    if not versions:
        return None
    nearest = next((each for each in versions if each > Version(spec.frameworks[key])), versions[-1])
    return f"The catalog's nearest release on CUDA {spec.cuda} is {nearest}."
