"""An HTTP client with this host's proxy, certificate authorities and logins."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter, Retry

from builder.host.network import NetworkSettings
from builder.support.errors import Unavailable
from builder.support.secrets import without_login, without_secrets
from builder.support.waiting import shown_if_long

TIMEOUT = 60
LONGEST_PAUSE = 20
REFUSALS = (401, 403, 407)
CHECK_THE_NETWORK = "Check the network, and the proxy and index settings."
GIVE_A_LOGIN = "Put the right login for that server in ~/.netrc, or into its address in pip's settings."


class BadAnswer(Unavailable):
    """A server is there, but refuses, fails, or sends something else than was asked for."""

    code = "download-failed"


class _BoundedRetry(Retry):
    """It gives up at once where a server asks for a long pause. urllib3 would sleep for hours."""

    def increment(self, *arguments: Any, **options: Any) -> "_BoundedRetry":
        response = options.get("response")
        if response and self.get_retry_after(response) > LONGEST_PAUSE:
            raise urllib3.exceptions.MaxRetryError(options["_pool"], "")
        return super().increment(*arguments, **options)

    def get_retry_after(self, response: urllib3.BaseHTTPResponse) -> float:
        try:
            return super().get_retry_after(response) or 0
        except urllib3.exceptions.InvalidHeader:
            return 0


# The last answer is handed on, so that an error can name it.
RETRY = _BoundedRetry(3, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False)


class Session(requests.Session):
    def __init__(self, network: NetworkSettings, ca_bundle: Path, patience: float | None = None) -> None:
        """With `patience`, a request is tried once and for that many seconds."""
        super().__init__()
        self.patience = patience
        self.network = network
        self.ca_bundle = ca_bundle
        adapter = HTTPAdapter(max_retries=0 if patience else RETRY)
        self.mount("http://", adapter)
        self.mount("https://", adapter)

    def request(self, method: str | bytes, url: str | bytes, *arguments: Any, **options: Any) -> requests.Response:
        target = urlsplit(str(url))
        options["timeout"] = self.patience or TIMEOUT
        options["verify"] = False if self._is_trusted_host(target) else str(self.ca_bundle)
        if login := self._login_for(target):
            options["auth"] = login
        proxies = self.network.proxies
        if not requests.utils.should_bypass_proxies(str(url), proxies.get("no_proxy")):
            options["proxies"] = {"http": proxies.get("http_proxy"), "https": proxies.get("https_proxy")}
        with shown_if_long(_host_and_port(target)):
            return super().request(method, url, *arguments, **options)

    def _is_trusted_host(self, target: SplitResult) -> bool:
        """Return whether pip is told not to check this server's certificate."""
        trusted = self.network.options.get("PIP_TRUSTED_HOST", "").split()
        return target.hostname in trusted or _host_and_port(target) in trusted

    def _login_for(self, target: SplitResult) -> tuple[str, str] | None:
        """Return the login in the last of the settings' addresses that is on the same server."""
        for known in map(urlsplit, reversed(self.network.urls)):
            is_same_server = known.scheme == target.scheme and _host_and_port(known) == _host_and_port(target)
            if is_same_server and known.username:
                return unquote(known.username), unquote(known.password or "")
        return None


def _host_and_port(url: SplitResult) -> str:
    _login, _, server = url.netloc.rpartition("@")
    return server


@contextmanager
def open_session(network: NetworkSettings, server: str, patience: float | None = None) -> Iterator[Session]:
    """Yield a session, and turn a request that fails within the block into an error that names the `server`."""
    with network.ca_bundle() as bundle, Session(network, bundle, patience) as session:
        try:
            yield session
        except requests.RequestException as error:
            raise cannot_read(server, error) from None


def bad_answer(server: str, answer: requests.Response) -> BadAnswer:
    """Return the error for an answer whose status is one of failure."""
    summary = f"{server} answers {answer.status_code} {answer.reason[:60]}".strip()
    if answer.status_code == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return BadAnswer(summary, "Put the right login into the proxy's address.", code="download-refused")
    if answer.status_code in REFUSALS:
        sent = "It refuses the login it got." if "Authorization" in answer.request.headers else "It got no login."
        return BadAnswer(summary, GIVE_A_LOGIN, details=[sent], code="download-refused")
    pause = answer.headers.get("Retry-After", "")[:40]
    details = [f"It asks for a pause (Retry-After: {pause})."] if pause else []
    return BadAnswer(summary, "That is no fault of your files. Try again later, or use a mirror.", details=details)


def shown(url: str) -> str:
    """Return an address as an error may name it."""
    return without_secrets(without_login(url))[:200]


def cannot_read(server: str, error: Exception) -> Unavailable:
    details = [without_secrets(str(error))]
    if isinstance(error, requests.RequestException) and error.request is not None:
        details.insert(0, f"No usable answer from {_host_and_port(urlsplit(error.request.url or ''))}.")
    return Unavailable(f"cannot read {server}", CHECK_THE_NETWORK, details=details, code=_cause_of(error))


def _cause_of(error: Exception) -> str:
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "certificate-untrusted"
    if isinstance(error, requests.HTTPError) and error.response is not None and error.response.status_code in REFUSALS:
        return "download-refused"
    return "download-failed"
