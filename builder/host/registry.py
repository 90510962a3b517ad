"""Talks to a container registry about manifests. It moves no layer, and needs no engine."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import requests

DOCKER_HUB = "registry-1.docker.io"
MANIFESTS = (
    "application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json, "
    "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json"
)
# OAuth 2 refuses a token that has expired with 400.
REFUSALS = (400, 401, 403)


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
    """The full name of a Docker Hub image."""
    return f"{mirror}/{'' if '/' in image else 'library/'}{image}"


def has_tag(session: requests.Session, image: str, mirror: str | None) -> bool:
    name, _, tag = image.partition(":")
    # Docker Hub does not count HEAD against its rate limit.
    answer = ask(session, "HEAD", at(mirror or DOCKER_HUB, name), tag)
    if answer.status_code != 404:
        answer.raise_for_status()
    return answer.ok


def ask(
    session: requests.Session,
    method: str,
    repository: str,
    reference: str,
    login: Login | None = None,
    headers: Mapping[str, str] | None = None,
    data: bytes | None = None,
) -> requests.Response:
    """About the manifest with this tag or digest. `repository` begins with the registry's host."""
    host, _, path = repository.partition("/")
    address = f"{DOCKER_HUB if host == 'docker.io' else host}/v2/{path}/manifests/{reference}"
    options = {"headers": {"Accept": MANIFESTS, **(headers or {})}, "data": data}
    try:
        return _answering_challenge(session, method, f"https://{address}", login, options)
    except requests.exceptions.SSLError:
        # As the engine does, and only there.
        if not re.match(r"(localhost|127\.[\d.]+)(:\d+)?$", host):
            raise
        return _answering_challenge(session, method, f"http://{address}", login, options)


def _answering_challenge(
    session: requests.Session, method: str, url: str, login: Login | None, options: dict[str, Any]
) -> requests.Response:
    answer = session.request(method, url, **options)
    if answer.status_code != 401:
        return answer
    challenge = dict(re.findall(r'(\w+)="([^"]*)"', answer.headers.get("WWW-Authenticate", "")))
    if challenge.get("realm", "").startswith("http"):
        return session.request(method, url, auth=_Bearer(_access_token(session, challenge, login)), **options)
    if isinstance(login, Password):
        return session.request(method, url, auth=(login.user, login.password), **options)
    return answer


def _access_token(session: requests.Session, challenge: Mapping[str, str], login: Login | None) -> str:
    """Asks the server that the challenge names: https://distribution.github.io/distribution/spec/auth/oauth."""
    realm = challenge["realm"]
    wanted = {key: challenge[key] for key in ("service", "scope") if key in challenge}
    if isinstance(login, IdentityToken):
        form = wanted | {"grant_type": "refresh_token", "refresh_token": login.token, "client_id": "builder"}
        # A redirect would carry the form, and the token in it, to any other host.
        ticket = session.post(realm, data=form, allow_redirects=False)
    else:
        ticket = session.get(realm, params=wanted, auth=(login.user, login.password) if login else None)
    if ticket.status_code in REFUSALS:
        raise LoginRefused(f"The registry's token server answers with status {ticket.status_code}.", response=ticket)
    ticket.raise_for_status()
    granted = ticket.json() if ticket.status_code == 200 else None
    if isinstance(granted, dict) and (token := granted.get("token") or granted.get("access_token")):
        return str(token)
    raise requests.HTTPError(f"The registry's token server answers with status {ticket.status_code} and no token.")


class _Bearer(requests.auth.AuthBase):
    """Not a plain header, which requests would replace with a login from ~/.netrc."""

    def __init__(self, token: str) -> None:
        self.token = token

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self.token}"
        return request
