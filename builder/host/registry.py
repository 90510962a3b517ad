"""Talks to a container registry about manifests. It moves no layer, and needs no engine."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import requests

from builder.host.loopback import is_loopback

DOCKER_HUB = "registry-1.docker.io"
MANIFESTS = (
    "application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json, "
    "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json"
)
# OAuth 2 refuses a token that has expired with 400.
REFUSALS = (400, 401, 403)
# In a WWW-Authenticate header.
CHALLENGE_FIELD = r'\b(\w+)="([^"]*)"'


@dataclass(frozen=True, repr=False)
class Password:
    user: str
    password: str


@dataclass(frozen=True, repr=False)
class IdentityToken:
    """An OAuth 2 refresh token, which `docker login` stores in place of a password if the registry gives one."""

    token: str


Login = Password | IdentityToken


class LoginRefused(requests.HTTPError):
    """The registry's token server gives no token."""


def at(mirror: str, image: str) -> str:
    """Return the full name of a Docker Hub image on a mirror."""
    if "/" in image:
        return f"{mirror}/{image}"
    return f"{mirror}/library/{image}"


def has_tag(session: requests.Session, image: str, mirror: str | None) -> bool:
    name, _, tag = image.partition(":")
    # Docker Hub does not count HEAD against its rate limit.
    answer = ask(session, "HEAD", at(mirror or DOCKER_HUB, name), tag)
    if answer.status_code == HTTPStatus.NOT_FOUND:
        return False
    answer.raise_for_status()
    return True


def ask(
    session: requests.Session,
    method: str,
    repository: str,
    reference: str,
    login: Login | None = None,
    headers: Mapping[str, str] | None = None,
    data: bytes | None = None,
) -> requests.Response:
    """Send a request about the manifest with this tag or digest. `repository` begins with the registry's host."""
    host, _, path = repository.partition("/")
    if host == "docker.io":
        host = DOCKER_HUB
    address = f"{host}/v2/{path}/manifests/{reference}"
    options = {"headers": {"Accept": MANIFESTS, **(headers or {})}, "data": data}
    try:
        return _answering_challenge(session, method, f"https://{address}", login, options)
    except requests.exceptions.SSLError:
        # The engine too falls back to plain HTTP on loopback, and only there.
        if not is_loopback(host):
            raise
        return _answering_challenge(session, method, f"http://{address}", login, options)


def _answering_challenge(
    session: requests.Session, method: str, url: str, login: Login | None, options: dict[str, Any]
) -> requests.Response:
    """Send a request, and send it again with a login or a token if the registry asks for one."""
    answer = session.request(method, url, **options)
    if answer.status_code != HTTPStatus.UNAUTHORIZED:
        return answer
    challenge = dict(re.findall(CHALLENGE_FIELD, answer.headers.get("WWW-Authenticate", "")))
    if challenge.get("realm", "").startswith("http"):
        token = _access_token(session, challenge, login)
        return session.request(method, url, auth=_Bearer(token), **options)
    if isinstance(login, Password):
        return session.request(method, url, auth=(login.user, login.password), **options)
    return answer


def _access_token(session: requests.Session, challenge: Mapping[str, str], login: Login | None) -> str:
    answer = _ask_token_server(session, challenge, login)
    if answer.status_code in REFUSALS:
        raise LoginRefused(f"The registry's token server answers with status {answer.status_code}.", response=answer)
    answer.raise_for_status()
    granted = answer.json() if answer.status_code == HTTPStatus.OK else None
    if isinstance(granted, dict):
        for key in ("token", "access_token"):
            if granted.get(key):
                return str(granted[key])
    raise requests.HTTPError(f"The registry's token server answers with status {answer.status_code} and no token.")


def _ask_token_server(
    session: requests.Session, challenge: Mapping[str, str], login: Login | None
) -> requests.Response:
    """Ask the server that the challenge names: https://distribution.github.io/distribution/spec/auth/oauth."""
    realm = challenge["realm"]
    wanted = {key: challenge[key] for key in ("service", "scope") if key in challenge}
    if isinstance(login, IdentityToken):
        form = wanted | {"grant_type": "refresh_token", "refresh_token": login.token, "client_id": "builder"}
        # A redirect would carry the form, and the token in it, to any other host.
        return session.post(realm, data=form, allow_redirects=False)
    if isinstance(login, Password):
        return session.get(realm, params=wanted, auth=(login.user, login.password))
    return session.get(realm, params=wanted)


class _Bearer(requests.auth.AuthBase):
    """Sends a token. It is not a plain header, which requests would replace with a login from ~/.netrc."""

    def __init__(self, token: str) -> None:
        self.token = token

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self.token}"
        return request
