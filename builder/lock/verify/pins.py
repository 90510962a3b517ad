"""Looks for every pin of some locks, asking each server each thing once."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from typing import Any, Literal

import pypi_simple
import requests

from builder.catalog.choices import Flavor
from builder.catalog.lock import Lock
from builder.catalog.stack import DEBIAN_IMAGE, AptPackage, CondaPackage, Wheel
from builder.host import registry
from builder.host.network import NetworkSettings
from builder.lock.index import Index, open_index
from builder.lock.verify import apt
from builder.lock.verify.outcome import Outcome
from builder.support.secrets import without_secrets

NO_ANSWER = (requests.RequestException, pypi_simple.UnsupportedContentTypeError, OSError, EOFError, zlib.error)
# Its kind, its text, and a function that says what is wrong with it, if anything.
Question = tuple[Literal["base", "apt", "conda", "wheel"], str, Callable[[], str | None]]
AptIndexes = tuple[Future[list[apt.Package]], ...]


def verify(locks: Sequence[Lock], flavors: Sequence[Flavor], network: NetworkSettings) -> list[list[Outcome]]:
    with open_index(network) as index, ThreadPoolExecutor(8) as pool:
        servers = _Servers(index, pool)
        # All are asked before any answer is waited for.
        asked = [list(servers.questions(lock, flavors)) for lock in locks]
        try:
            return [[_outcome(question, network) for question in questions] for questions in asked]
        finally:
            pool.shutdown(cancel_futures=True)


def _outcome(question: Question, network: NetworkSettings) -> Outcome:
    kind, pin, problem = question
    try:
        return Outcome(kind, pin, "missing", found) if (found := problem()) else Outcome(kind, pin, "found")
    except NO_ANSWER as error:
        url = str(getattr(getattr(error, "request", None), "url", ""))
        server = re.sub(r"^\w+://([^/]*@)?|/.*", "", url) or "a server"
        response = getattr(error, "response", None)
        why = f"answers {response.status_code}" if response is not None else f"gives no answer ({type(error).__name__})"
        return Outcome(kind, pin, "unknown", without_secrets(f"{server} {why}"))


class _Servers:
    def __init__(self, index: Index, pool: ThreadPoolExecutor) -> None:
        self.index, self.addresses = index, index.network.addresses
        self.once: Callable[..., Future[Any]] = cache(pool.submit)

    def questions(self, lock: Lock, flavors: Sequence[Flavor]) -> Iterator[Question]:
        bases = [DEBIAN_IMAGE]
        packages: list[CondaPackage | Wheel] = [*lock.python.packages, *lock.wheels, *lock.installed_wheels]
        if "portable" in flavors:
            packages += lock.stack.portable.all_packages
        if "nvidia" in flavors:
            bases.append(lock.stack.nvidia.base.image)
            for step in apt.steps(lock.stack.nvidia):
                indexes = tuple(self.once(self._apt_index, url) for url in step.repositories)
                yield from (("apt", each.pin, partial(_apt_problem, each, step, indexes)) for each in step.packages)
        yield from (("base", base, self.once(self._base_problem, base).result) for base in bases)
        for package in dict.fromkeys(packages):
            if isinstance(package, CondaPackage):
                yield "conda", package.file, self.once(self._conda_problem, package.file).result
            else:
                files = self.once(self._files, package.name)
                yield "wheel", f"{package.name}=={package.version}", partial(_wheel_problem, package, files)

    def _base_problem(self, image: str) -> str | None:
        exists = registry.has_tag(self.index.session, image, self.index.network.registry_mirror)
        return None if exists else "its registry has no such tag"

    def _conda_problem(self, file: str) -> str | None:
        from rattler import Channel

        channel = self.addresses.get("BUILDER_CONDA_FORGE") or str(Channel("conda-forge").base_url)
        with self.index.session.get(
            f"{channel.rstrip('/')}/{file}", headers={"Range": "bytes=0-0"}, stream=True
        ) as answer:
            if answer.status_code == 404:
                return "the channel has no such file"
            answer.raise_for_status()
        return None

    def _files(self, project: str) -> set[str]:
        return {file.digests.get("sha256", "") for file in self.index.files(project)}

    def _apt_index(self, repository: str) -> list[apt.Package]:
        url = repository.replace(apt.NVIDIA, self.addresses.get("BUILDER_NVIDIA_MIRROR", apt.NVIDIA))
        answer = self.index.session.get(f"{url}/Packages.gz")
        if answer.status_code == 404:
            answer = self.index.session.get(f"{url}/Packages")
        answer.raise_for_status()
        data = gzip.decompress(answer.content) if answer.content.startswith(b"\x1f\x8b") else answer.content
        if not (packages := apt.parse_index(data.decode(errors="replace"))):
            raise requests.exceptions.ContentDecodingError(request=answer.request)
        return packages


@cache
def _repositories(indexes: AptIndexes) -> apt.Repositories:
    return apt.Repositories(package for index in indexes for package in index.result())


def _apt_problem(package: AptPackage, step: apt.Step, indexes: AptIndexes) -> str | None:
    return _repositories(indexes).problem(package, step)


def _wheel_problem(wheel: Wheel, hashes: Future[set[str]]) -> str | None:
    return None if wheel.sha256 in hashes.result() else "the index has no file with its hash"
