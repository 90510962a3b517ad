"""Asks a container registry whether a tag exists. It pulls nothing, and needs no engine."""

import re

import requests

DOCKER_HUB = "registry-1.docker.io"
MANIFESTS = (
    "application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json, "
    "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json"
)


def has_tag(session: requests.Session, image: str, mirror: str | None) -> bool:
    host, _, prefix = (mirror or DOCKER_HUB).partition("/")
    name, _, tag = image.partition(":")
    repository = "/".join(filter(None, [prefix, "" if "/" in name else "library", name]))
    path = f"{host}/v2/{repository}/manifests/{tag}"
    try:
        return _ask(session, f"https://{path}")
    except requests.exceptions.SSLError:
        # As the engine does, and only there.
        if not re.match(r"(localhost|127\.[\d.]+)(:\d+)?$", host):
            raise
        return _ask(session, f"http://{path}")


def _ask(session: requests.Session, url: str) -> bool:
    # Docker Hub does not count HEAD against its rate limit.
    answer = session.head(url, headers={"Accept": MANIFESTS}, allow_redirects=True)
    challenge = dict(re.findall(r'(\w+)="([^"]*)"', answer.headers.get("WWW-Authenticate", "")))
    if answer.status_code == 401 and challenge.get("realm", "").startswith("http"):
        ticket = session.get(challenge.pop("realm"), params=challenge)
        ticket.raise_for_status()
        token = ticket.json().get("token") or ticket.json().get("access_token")
        answer = session.head(url, headers={"Accept": MANIFESTS, "Authorization": f"Bearer {token}"})
    if answer.status_code != 404:
        answer.raise_for_status()
    return answer.ok
