"""Lists a project's files on the host's package indexes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from packaging.utils import canonicalize_name
from pypi_simple import PYPI_SIMPLE_ENDPOINT, DistributionPackage

from builder.host.http import BadAnswer, Session, open_session
from builder.host.network import NetworkSettings
from builder.lock.index_page import read_project_page
from builder.lock.link_pages import files_by_project, link_pages
from builder.support.errors import Unavailable

SECONDS_FOR_A_LOOK = 5
# By its path and not its host, so that a mirror counts too.
PYTORCH_PATH = r"/whl(/nightly|/test)?(/cpu|/cu\d+)?/?$"


class Index:
    """The main package index, the further ones and the pages of links, as one."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.network = session.network
        self._pages: dict[str, dict[str, list[DistributionPackage]]] = {}

    def linux_wheels(self, project: str) -> list[DistributionPackage]:
        return [file for file in self.files(project) if is_linux_wheel(file.filename)]

    def files(self, project: str) -> list[DistributionPackage]:
        # In uv's order, so that both take the same of two files with one name.
        return self.further_files(project) + self.files_on(self.main, project)

    def further_files(self, project: str) -> list[DistributionPackage]:
        """Return those on the pages of links and on every index but the main one."""
        files = self.linked_files(project)
        for url in further_indexes(self.network):
            files += self.files_on(url, project)
        return files

    def linked_files(self, project: str) -> list[DistributionPackage]:
        files = []
        for url in link_pages(self.network):
            if url not in self._pages:
                self._pages[url] = files_by_project(url, self.session)
            files += self._pages[url].get(canonicalize_name(project), [])
        return files

    @property
    def main(self) -> str:
        return self.network.addresses.get("PIP_INDEX_URL", PYPI_SIMPLE_ENDPOINT)

    def files_on(self, url: str, project: str) -> list[DistributionPackage]:
        files = read_project_page(url, project, self.session, is_main=url == self.main)
        if url in pytorch_indexes(self.network):
            return [replace(file, upload_time=None) for file in files]
        return files


def further_indexes(network: NetworkSettings) -> list[str]:
    return network.addresses.get("PIP_EXTRA_INDEX_URL", "").split()


def pytorch_indexes(network: NetworkSettings) -> list[str]:
    """Return PyTorch's indexes. They date a file by its last change, which can be years after its release."""
    return [url for url in further_indexes(network) if re.search(PYTORCH_PATH, url)]


def bad_answer_of_an_index(network: NetworkSettings) -> BadAnswer | None:
    """Ask each index once for the installer that every build fetches, and return the error if one answers badly."""
    try:
        with open_session(network, "the package index", SECONDS_FOR_A_LOOK) as session:
            Index(session).files("uv")
    except Unavailable as error:
        return error if isinstance(error, BadAnswer) else None
    return None


def is_linux_wheel(filename: str) -> bool:
    return "linux" in filename and filename.endswith("x86_64.whl")


@contextmanager
def open_index(network: NetworkSettings) -> Iterator[Index]:
    with open_session(network, "the package index") as session:
        yield Index(session)
