"""What any release asks for, by requirement or from a wheel on disk."""

import zipfile
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from builder.host.network import NetworkSettings
from builder.lock.cache import cached
from builder.lock.index import Index, is_linux_wheel, open_index
from builder.lock.release import NoSuchRelease, Release, listing, newest, pythons_of, read_release
from builder.lock.requirement import Wanted, framework_of
from builder.lock.wheel_file import read_wheel
from builder.needs.frameworks import FRAMEWORKS
from builder.support.errors import BadInput
from builder.support.fields import Frozen

# A release can gain wheels, and a range a newer release.
ANSWERS_LAST_SECONDS = 3600


class ReleaseNeeds(Frozen):
    key: str
    release: Release
    gpu_build: str | None
    """What to install for the GPU. None if the index has none."""


def ask(text: str) -> ReleaseNeeds:
    if text.lower().endswith(".whl") and "://" not in text:
        return _ask_file(Path(text))
    wanted, network = Wanted.parse(text), NetworkSettings.of_host()
    key = f"{wanted} {[url for name, url in network.addresses.items() if name.startswith('PIP_')]}"
    return cached(key, ReleaseNeeds, lambda: _ask_index(wanted, network), ANSWERS_LAST_SECONDS)


def _ask_index(wanted: Wanted, network: NetworkSettings) -> ReleaseNeeds:
    framework, project = wanted.framework, wanted.name
    if project not in (*framework.distributions, *framework.cpu_distributions):
        # It has no binaries of its own, so its GPU build speaks for it.
        project = framework.gpu_distribution("0", wanted.cuda)
    with open_index(network) as index:
        releases = listing(index, project)
        try:
            found = read_release(framework, project, releases[newest(releases, wanted.versions)], index)
        except NoSuchRelease as missing:
            raise BadInput(f"the index has no Linux wheel of {project}{wanted.versions}", str(missing)) from None
        version = found.version if found.needs else _nearest_gpu_version(wanted, found.version, index)
    return ReleaseNeeds(
        key=wanted.key, release=found, gpu_build=version and framework.gpu_requirement(version, wanted.cuda)
    )


def _nearest_gpu_version(wanted: Wanted, version: str, index: Index) -> str | None:
    public = Version(version).public
    releases = listing(index, wanted.framework.gpu_distribution(public))
    later = sorted(each for each in releases if each >= Version(public) and not (each.is_prerelease or each.local))
    return str(later[0] if later else newest(releases, SpecifierSet())) if releases else None


def _ask_file(path: Path) -> ReleaseNeeds:
    if not path.is_file():
        raise BadInput(f"there is no file {path}", "Check the path, or give a requirement such as tensorflow==2.4.1.")
    try:
        name, version, *_ = parse_wheel_filename(path.name)
    except (InvalidWheelFilename, InvalidVersion):
        raise BadInput(f"{path} is not named as wheels are", "Give it back the name that it came with.") from None
    key = framework_of(name)
    if not is_linux_wheel(path.name):
        raise BadInput(f"{path} is not a wheel for Linux on x86-64", f"Ask about that one: {name}=={version.public}.")
    needs = read_wheel(FRAMEWORKS[key], path.name, lambda: zipfile.ZipFile(path)).needs
    found = Release(
        distribution=name, version=str(version), pythons=pythons_of([path.name]), uploaded=None, needs=needs
    )
    gpu_build = FRAMEWORKS[key].gpu_requirement(
        str(version) if needs else version.public, needs.cuda if needs else None
    )
    return ReleaseNeeds(key=key, release=found, gpu_build=gpu_build)
