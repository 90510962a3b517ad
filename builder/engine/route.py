"""Finds a network on which a build's containers reach the package servers."""

import re
from pathlib import Path

import docker

from builder.engine.capabilities import capabilities_of
from builder.engine.container import CannotStart, start
from builder.host.network import NetworkSettings
from builder.support.errors import BadInput, Unavailable
from builder.support.secrets import without_login

LOOPBACK = r"(localhost|127\.[\d.]+|\[::1\]):\d+"


def needs_host_network(api: docker.APIClient, debian_image: str, network: NetworkSettings) -> bool:
    """True for an engine with no bridge or a firewalled one, and for a proxy or mirror on loopback."""
    engine = capabilities_of(api)
    if engine.is_podman:
        return False  # It builds there anyway.
    by_default = _unreachable(api, debian_image, network, "default")
    if not by_default:
        return False
    from_host = _unreachable(api, debian_image, network, "host")
    on_loopback = [server for server in from_host if re.fullmatch(LOOPBACK, server)]
    if on_loopback and engine.why_loopback_is_closed:
        remedy = "Have that proxy or mirror listen on an address that containers reach, and name it by that address."
        raise Unavailable(f"a build cannot reach {on_loopback[0]}", remedy, details=[engine.why_loopback_is_closed])
    # Counted, so that one server that is down for both does not decide it.
    return len(from_host) < len(by_default)


def check_exists(api: docker.APIClient, name: str) -> None:
    if capabilities_of(api).is_podman and name not in ("default", "host"):
        raise BadInput(f"Podman's API builds on the host's network, not on {name!r}", "Leave out `--network`.")
    names = sorted(network["Name"] for network in api.networks())
    if name not in ("default", "host", *names):
        raise BadInput(f"the engine has no network named {name!r}", f"It has {', '.join(names)}.")


def _unreachable(api: docker.APIClient, image: str, network: NetworkSettings, name: str) -> list[str]:
    """Return the first hop of each address that a container on this network cannot connect to."""
    # Imported late, since a build in which nothing has changed would wait for it.
    from pypi_simple import PYPI_SIMPLE_ENDPOINT

    urls = list(map(without_login, network.urls))
    if "PIP_INDEX_URL" not in network.addresses:
        # Debian's archive is plain HTTP, so nothing else would try the proxy for HTTPS.
        urls.append(PYPI_SIMPLE_ENDPOINT)
    if "BUILDER_APT_MIRROR" not in network.addresses:
        urls.append("apt")
    script = Path(__file__).with_name("reach.sh").read_text()
    try:
        with start(api, image, network=name, environment=network.proxies) as container:
            return container.run(["bash", "-c", script, "reach.sh", *urls]).stdout.decode().splitlines()
    except CannotStart:
        return urls
