"""An HTTP client with this host's proxy, certificate authorities and logins."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry

from builder.host.network import NetworkSettings
from builder.support.errors import Unavailable
from builder.support.secrets import without_secrets

TIMEOUT = 60


class Session(requests.Session):
    def __init__(self, network: NetworkSettings, ca_bundle: Path) -> None:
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


@contextmanager
def open_session(network: NetworkSettings, server: str) -> Iterator[Session]:
    """Yield a session, and turn a request that fails within the block into an error that names the `server`."""
    with network.ca_bundle() as bundle, Session(network, bundle) as session:
        try:
            yield session
        except requests.RequestException as error:
            raise cannot_read(server, error) from None


def cannot_read(server: str, error: Exception) -> Unavailable:
    fix = "Check the network, and the proxy and index settings."
    return Unavailable(f"cannot read {server}", fix, details=[without_secrets(str(error))])
