"""Turns a spec into a lock, or says which part of it cannot be met."""

from dataclasses import replace
from datetime import date, timedelta

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from builder.catalog.images import images_in
from builder.catalog.lock import Lock
from builder.catalog.spec import Spec
from builder.errors import Lacking
from builder.frameworks import FRAMEWORKS
from builder.locations import IMAGES
from builder.lock import wheels
from builder.lock.impossible import Impossible
from builder.lock.index import open_index
from builder.lock.python import pin_python
from builder.lock.release import Listing, NoSuchRelease, Release, listing, newest, pythons_of, read_release
from builder.lock.stack_choice import base_for, choose_stack, stack_of_wheels
from builder.settings.network import Network
from builder.versions import agree, release

# Long enough for a release's companions to be uploaded, too short for its dependencies to drift.
SETTLING_TIME = timedelta(days=3)
# The oldest that uv installs into.
OLDEST_PYTHON = (3, 7)


def resolve(spec: Spec, network: Network) -> Lock:
    (key, version), *others = spec.frameworks.items()
    if others:
        raise Impossible(("frameworks", others[0][0]), "an image has one framework", "Make an image for each.")
    try:
        return _resolve(spec, key, version, network)
    except Impossible as impossible:
        if impossible.key == ("cuda",) and (other := _catalog_release_on(spec, key)):
            raise replace(impossible, reason=f"{impossible.reason} {other}") from None
        raise


def _resolve(spec: Spec, key: str, version: str, network: Network) -> Lock:
    framework, where = FRAMEWORKS[key], ("frameworks", key)
    title, project = f"{framework.title} {version}", framework.gpu_distribution(version, spec.cuda)
    with open_index(network) as index:
        releases = listing(index, project)
        try:
            found = read_release(framework, project, releases[newest(releases, SpecifierSet(f"=={version}"))], index)
        except NoSuchRelease as missing:
            raise Impossible(where, f"the index has no Linux wheel of {title} for the GPU", str(missing)) from None
    if not (needs := found.needs):
        raise Impossible(where, f"{title} is built without CUDA", "Choose another release.")

    stack = None if needs.own_cuda else choose_stack(spec, key, needs)
    base = stack.nvidia if stack else base_for(spec, key, needs.cuda)
    platform = wheels.Platform(choose_python(spec, framework.title, found, releases), base.glibc)
    as_of = _as_of(spec, found)
    try:
        requirements = [framework.gpu_requirement(version, spec.cuda), *needs.companions]
        pins = wheels.resolve(requirements, platform, as_of, network)
    except wheels.Unsatisfiable as account:
        summary = f"{title} cannot be installed on Python {platform.python} as of {as_of}"
        raise Impossible(("as_of",), summary, f"{account}\nChoose another Python or date.") from None
    return Lock(
        format=1,
        spec=spec,
        needs={key: needs},
        stack=stack or stack_of_wheels(spec, key, needs, pins),
        python=pin_python(platform.python, network),
        as_of=as_of,
        platform=platform.uv_name,
        wheels=pins,
    )


def choose_python(spec: Spec, title: str, found: Release, releases: Listing) -> str:
    supported = [each for each in found.pythons if release(each) >= OLDEST_PYTHON]
    if not supported:
        summary = f"{title} {found.version} has no wheel for Python 3.7 or later"
        raise Impossible(("frameworks",), summary, "Choose a later release.")
    # Other packages lag behind the newest Python that a release supports.
    python = spec.python or supported[-2:][0]
    if python in supported:
        return python
    nearest = min(supported, key=lambda other: abs(release(other)[1] - release(python)[1]))
    # Tools that rewrite YAML turn an unquoted 3.10 into 3.1.
    nearest = "3.10" if python == "3.1" and "3.10" in supported else nearest
    if python in found.pythons:
        raise Impossible(("python",), f"builder makes no images with Python {python}", "Its oldest is 3.7.", nearest)
    reason = f"It has wheels for {', '.join(supported)}."
    having = [each for each in sorted(releases) if python in pythons_of(file.filename for file in releases[each])]
    if release(python) >= OLDEST_PYTHON and (having := [each for each in having if not each.is_prerelease]):
        other = next((each for each in having if each > Version(found.version)), having[-1])
        reason += f" The nearest release for Python {python} is {other}."
    raise Impossible(("python",), f"{title} {found.version} has no wheel for Python {python}", reason, nearest)


def _catalog_release_on(spec: Spec, key: str) -> str | None:
    locks = [lock for image in images_in(IMAGES) if key in image.spec.frameworks and (lock := image.current_lock())]
    versions = sorted(Version(lock.spec.frameworks[key]) for lock in locks if agree(spec.cuda or "0", lock.stack.cuda))
    if not versions:
        return None
    nearest = next((each for each in versions if each > Version(spec.frameworks[key])), versions[-1])
    return f"The catalog's nearest release on CUDA {spec.cuda} is {nearest}."


def _as_of(spec: Spec, found: Release) -> date:
    if not found.uploaded:
        raise Lacking(
            "the package index gives no upload dates, so packages cannot be locked as of a date",
            "Lock on a machine whose index has them, and commit the lock. Builds can use any index.",
        )
    return spec.as_of or found.uploaded + SETTLING_TIME
