"""Lists a project's files on the host's package indexes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import requests
from pypi_simple import (
    PYPI_SIMPLE_ENDPOINT,
    DistributionPackage,
    NoSuchProjectError,
    PyPISimple,
    UnsupportedContentTypeError,
)
from requests.adapters import HTTPAdapter, Retry

from builder.errors import Lacking
from builder.settings.network import Network

TIMEOUT = 60
# By its path and not its host, so that a mirror counts too.
PYTORCH_PATH = r"/whl(/nightly|/test)?(/cpu|/cu\d+)?/?$"


class Index(requests.Session):
    """A session with the host's proxy, CA and index logins."""

    def __init__(self, network: Network, ca_bundle: Path) -> None:
        super().__init__()
        self.network, self.ca_bundle = network, ca_bundle
        retries = HTTPAdapter(max_retries=Retry(3, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504)))
        self.mount("http://", retries)
        self.mount("https://", retries)

    def request(self, method: str | bytes, url: str | bytes, *arguments: Any, **options: Any) -> requests.Response:
        target = urlsplit(str(url))
        server = target.netloc.rpartition("@")[2]
        for index in map(urlsplit, self.network.urls):
            if index.username and (index.scheme, index.netloc.rpartition("@")[2]) == (target.scheme, server):
                options["auth"] = (unquote(index.username), unquote(index.password or ""))
        unverified = {server, target.hostname} & set(self.network.options.get("PIP_TRUSTED_HOST", "").split())
        options |= {"verify": False if unverified else str(self.ca_bundle), "timeout": TIMEOUT}
        if not requests.utils.should_bypass_proxies(str(url), self.network.proxies.get("no_proxy")):
            options["proxies"] = {scheme: self.network.proxies.get(f"{scheme}_proxy") for scheme in ("http", "https")}
        return super().request(method, url, *arguments, **options)

    def linux_wheels(self, project: str) -> list[DistributionPackage]:
        return [file for file in self.files(project) if is_linux_wheel(file.filename)]

    def files(self, project: str) -> list[DistributionPackage]:
        # In uv's order, so that both take the same of two files with one name.
        return [file for url in [*further_indexes(self.network), self.main] for file in self.files_on(url, project)]

    @property
    def main(self) -> str:
        return self.network.addresses.get("PIP_INDEX_URL", PYPI_SIMPLE_ENDPOINT)

    def files_on(self, url: str, project: str) -> list[DistributionPackage]:
        try:
            files = PyPISimple(url, session=self).get_project_page(project).packages
        except NoSuchProjectError:
            return []
        except requests.HTTPError as error:
            # PyTorch's index answers so for every project that it does not have.
            if error.response.status_code == 403 and url != self.main:
                return []
            raise
        if url in pytorch_indexes(self.network):
            return [replace(file, upload_time=None) for file in files]
        return files


def further_indexes(network: Network) -> list[str]:
    return network.addresses.get("PIP_EXTRA_INDEX_URL", "").split()


def pytorch_indexes(network: Network) -> list[str]:
    """Those whose dates mean nothing: PyTorch's gives a file's last change, which can be years after its release."""
    return [url for url in further_indexes(network) if re.search(PYTORCH_PATH, url)]


def is_linux_wheel(filename: str) -> bool:
    return "linux" in filename and filename.endswith("x86_64.whl")


@contextmanager
def open_index(network: Network, what: str = "the package index") -> Iterator[Index]:
    with network.ca_bundle() as bundle, Index(network, bundle) as index:
        try:
            yield index
        except (requests.RequestException, UnsupportedContentTypeError) as error:
            remedy = "Check the network, and the proxy and index settings."
            raise Lacking(f"cannot read {what}", network.redact(str(error)), remedy) from None
