"""Looks for every pin of some locks, asking each server each thing once."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache, partial
from http import HTTPStatus

import requests

from builder.catalog.choices import Flavor
from builder.catalog.lock import Lock
from builder.catalog.stack import DEBIAN_IMAGE, AptPackage, CondaPackage, Nvidia, Wheel
from builder.host import registry
from builder.host.http import BadAnswer
from builder.host.network import NetworkSettings
from builder.lock.index import Index, open_index
from builder.lock.verify import apt
from builder.lock.verify.outcome import Outcome, PinKind
from builder.support.secrets import without_secrets
from builder.support.threads import Submit, threads

THREADS = 8
NO_ANSWER = (requests.RequestException, BadAnswer, OSError, EOFError, zlib.error)
GZIP_MAGIC = b"\x1f\x8b"
# An address's host and port, without its login.
SERVER = r"\w+://(?:[^/]*@)?([^/]+)"

AptIndexes = tuple[Future[list[apt.Package]], ...]


@dataclass(frozen=True)
class _Lookup:
    """A pin that a server is being asked about."""

    kind: PinKind
    pin: str
    problem: Callable[[], str | None]
    """Waits for the answer, and says what is wrong with the pin, if anything."""


def verify(locks: Sequence[Lock], flavors: Sequence[Flavor], network: NetworkSettings) -> list[list[Outcome]]:
    """Return the outcome of each pin of each lock."""
    with open_index(network) as index, threads(THREADS) as submit:
        servers = _Servers(index, submit)
        # All are asked before any answer is waited for.
        lookups_by_lock = [list(servers.start_lookups(lock, flavors)) for lock in locks]
        return [list(map(_wait_for, lookups)) for lookups in lookups_by_lock]


def _wait_for(lookup: _Lookup) -> Outcome:
    try:
        problem = lookup.problem()
    except NO_ANSWER as error:
        return Outcome(lookup.kind, lookup.pin, "unknown", without_secrets(_describe_failure(error)))
    if problem:
        return Outcome(lookup.kind, lookup.pin, "missing", problem)
    return Outcome(lookup.kind, lookup.pin, "found")


def _describe_failure(error: Exception) -> str:
    if isinstance(error, BadAnswer):
        return error.summary
    server = "a server"
    if isinstance(error, requests.RequestException):
        if error.request is not None and (match := re.match(SERVER, str(error.request.url))):
            server = match.group(1)
        if error.response is not None:
            return f"{server} answers {error.response.status_code}"
    return f"{server} gives no answer ({type(error).__name__})"


class _Servers:
    def __init__(self, index: Index, submit: Submit) -> None:
        self._index = index
        self._session = index.session
        self._network = index.network
        # Starts a call in a thread, unless the same call was started before.
        self._start_once: Submit = cache(submit)

    def start_lookups(self, lock: Lock, flavors: Sequence[Flavor]) -> Iterator[_Lookup]:
        bases = [DEBIAN_IMAGE]
        packages: list[CondaPackage | Wheel] = [*lock.python.packages, *lock.wheels, *lock.installed_wheels]
        packages += lock.additions.libraries
        packages += [tool for extension in lock.compiled for tool in extension.tools]
        compiler = lock.compiler
        if "portable" in flavors:
            packages += lock.stack.portable.all_packages
            if compiler and compiler.portable:
                packages += compiler.portable.portable or ()
        if "nvidia" in flavors:
            bases.append(lock.stack.nvidia.base.image)
            if compiler and compiler.nvidia_image:
                bases.append(compiler.nvidia_image)
            yield from self._start_apt_lookups(lock.stack.nvidia)
        for base in bases:
            yield _Lookup("base", base, self._start_once(self._base_problem, base).result)
        for package in dict.fromkeys(packages):
            if isinstance(package, CondaPackage):
                yield _Lookup("conda", package.file, self._start_once(self._conda_problem, package.file).result)
            else:
                hashes = self._start_once(self._hashes, package.name)
                yield _Lookup("wheel", package.exact, partial(_wheel_problem, package, hashes))

    def _start_apt_lookups(self, nvidia: Nvidia) -> Iterator[_Lookup]:
        for step in apt.steps(nvidia):
            indexes = tuple(self._start_once(self._apt_index, url) for url in step.repositories)
            for package in step.packages:
                yield _Lookup("apt", package.pin, partial(_apt_problem, package, step, indexes))

    def _base_problem(self, image: str) -> str | None:
        if registry.has_tag(self._session, image, self._network.registry_mirror):
            return None
        return "its registry has no such tag"

    def _conda_problem(self, file: str) -> str | None:
        url = f"{_conda_channel(self._network).rstrip('/')}/{file}"
        with self._session.get(url, headers={"Range": "bytes=0-0"}, stream=True) as answer:
            if answer.status_code == HTTPStatus.NOT_FOUND:
                return "the channel has no such file"
            answer.raise_for_status()
        return None

    def _hashes(self, project: str) -> set[str]:
        """Return the hashes of the project's files. For a file that is listed with none, its version stands in."""
        return {file.digests.get("sha256") or str(file.version) for file in self._index.files(project)}

    def _apt_index(self, repository: str) -> list[apt.Package]:
        mirror = self._network.addresses.get("BUILDER_NVIDIA_MIRROR", apt.NVIDIA)
        url = repository.replace(apt.NVIDIA, mirror)
        answer = self._session.get(f"{url}/Packages.gz")
        if answer.status_code == HTTPStatus.NOT_FOUND:
            answer = self._session.get(f"{url}/Packages")
        answer.raise_for_status()
        data = answer.content
        if data.startswith(GZIP_MAGIC):
            data = gzip.decompress(data)
        packages = apt.parse_index(data.decode(errors="replace"))
        if not packages:
            # That is some other page, such as a proxy's, and says nothing of any pin.
            raise requests.exceptions.ContentDecodingError(request=answer.request)
        return packages


def _conda_channel(network: NetworkSettings) -> str:
    if "BUILDER_CONDA_FORGE" in network.addresses:
        return network.addresses["BUILDER_CONDA_FORGE"]
    # Imported late, since every other use of rattler has a process of its own.
    from rattler import Channel

    return str(Channel("conda-forge").base_url)


@cache
def _repositories(indexes: AptIndexes) -> apt.Repositories:
    packages = []
    for index in indexes:
        packages += index.result()
    return apt.Repositories(packages)


def _apt_problem(package: AptPackage, step: apt.Step, indexes: AptIndexes) -> str | None:
    return _repositories(indexes).problem(package, step)


def _wheel_problem(wheel: Wheel, hashes: Future[set[str]]) -> str | None:
    if {wheel.sha256, wheel.version} & hashes.result():
        return None
    return "the index has no file with its hash"
