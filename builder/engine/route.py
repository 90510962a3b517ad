"""Finds a network on which a build's containers reach the package servers."""

import re
from pathlib import Path

import docker

from builder.engine.container import CannotStart, start
from builder.errors import BadInput
from builder.settings.network import Network


def needs_host_network(api: docker.APIClient, debian_image: str, network: Network) -> bool:
    """True for an engine with no bridge or a firewalled one, and for a proxy or mirror on loopback."""
    return not _reaches(api, debian_image, network, "default") and _reaches(api, debian_image, network, "host")


def check_exists(api: docker.APIClient, name: str) -> None:
    names = sorted(network["Name"] for network in api.networks())
    if name not in ("default", *names):
        raise BadInput(f"the engine has no network named {name!r}", f"It has {', '.join(names)}.")


def _reaches(api: docker.APIClient, image: str, network: Network, name: str) -> bool:
    urls = [re.sub(r"://[^/]*@", "://", url) for url in network.urls]
    if "BUILDER_APT_MIRROR" not in network.addresses:
        urls.append("apt")
    script = Path(__file__).with_name("reach.sh").read_text()
    try:
        with start(api, image, network=name, environment=network.proxies) as container:
            return container.run(["bash", "-c", script, "reach.sh", *urls]).status == 0
    except (CannotStart, docker.errors.NotFound):
        return False
