"""Finds a network on which a build's containers reach the package servers."""

from pathlib import Path

from builder.engine.api import Api
from builder.engine.container import CannotStart, start
from builder.host.loopback import is_loopback
from builder.host.network import NetworkSettings
from builder.support.errors import BadInput, Unavailable
from builder.support.secrets import without_login

REACH = Path(__file__).with_name("reach.sh")
# What reach.sh takes for the base's own archive.
OWN_ARCHIVE = "apt"
BUILT_IN_NETWORKS = ("default", "host")


def needs_host_network(api: Api, debian_image: str, settings: NetworkSettings) -> bool:
    """Return whether a build reaches more servers from the host's network than from the default one.

    It does on an engine with no bridge or a firewalled one, and with a proxy or mirror on loopback.
    """
    engine = api.capabilities
    if engine.is_podman:
        # Podman's API builds on the host's network anyway. This assumes that its builds reach a proxy on this host's
        # localhost. Where they do not, as with a remote Podman, the first download fails instead of the check below.
        return False
    missed_by_default = _unreachable(api, debian_image, settings, "default")
    if not missed_by_default:
        return False
    missed_from_host = _unreachable(api, debian_image, settings, "host")
    on_loopback = [server for server in missed_from_host if is_loopback(server)]
    if on_loopback and engine.why_loopback_is_closed:
        remedy = "Have that proxy or mirror listen on an address that containers reach, and name it by that address."
        raise Unavailable(f"a build cannot reach {on_loopback[0]}", remedy, details=[engine.why_loopback_is_closed])
    # Counted, so that one server that is down for both does not decide it.
    return len(missed_from_host) < len(missed_by_default)


def check_exists(api: Api, network: str) -> None:
    """Raise unless a build can run on the engine's network of this name."""
    if network in BUILT_IN_NETWORKS:
        return
    if api.capabilities.is_podman:
        raise BadInput(f"Podman's API builds on the host's network, not on {network!r}", "Leave out `--network`.")
    names = sorted(each["Name"] for each in api.networks())
    if network not in names:
        summary = f"the engine has no network named {network!r}"
        raise BadInput(summary, "Name one of those, or leave out `--network`.", details=[f"It has {', '.join(names)}."])


def _unreachable(api: Api, image: str, settings: NetworkSettings, network: str) -> list[str]:
    """Return the first hop of each address that a container on this network cannot connect to."""
    urls = _addresses_to_try(settings)
    try:
        with start(api, image, network=network, environment=settings.proxies) as container:
            output = container.run(["bash", "-c", REACH.read_text(), REACH.name, *urls])
    except CannotStart:
        return urls
    return output.stdout.decode().splitlines()


def _addresses_to_try(settings: NetworkSettings) -> list[str]:
    # Imported late, since a build in which nothing has changed would wait for it.
    from pypi_simple import PYPI_SIMPLE_ENDPOINT

    urls = [without_login(url) for url in settings.urls]
    if "PIP_INDEX_URL" not in settings.addresses:
        # Debian's archive is plain HTTP, so nothing else would try the proxy for HTTPS.
        urls.append(PYPI_SIMPLE_ENDPOINT)
    if "BUILDER_APT_MIRROR" not in settings.addresses:
        urls.append(OWN_ARCHIVE)
    return urls
