"""The network on which a build runs."""

import pytest

from builder.host.network import NetworkSettings
from builder.support.errors import BadInput, Unavailable
from tests.played_engine import ROOTLESS

PROXY = "127.0.0.1:9"
SETTINGS = NetworkSettings(proxies={"https_proxy": f"http://{PROXY}"})


def with_unreachable_proxy(play, version, info):
    return play(version={"Version": version}, info=info, exec_output=f"{PROXY}\n".encode())


@pytest.mark.parametrize(
    ("version", "info", "reason"),
    [("28.5.2", ROOTLESS, "rootless"), ("29.5.0", {"OperatingSystem": "Docker Desktop"}, "Docker Desktop")],
)
def test_proxy_on_localhost_stops_the_build_where_the_engine_keeps_it_out_of_reach(play, version, info, reason):
    engine, _ = with_unreachable_proxy(play, version, info)
    with pytest.raises(Unavailable) as failure:
        engine.needs_host_network("debian:12-slim", SETTINGS)
    assert PROXY in failure.value.summary
    assert reason in failure.value.details[0]


@pytest.mark.parametrize(("version", "info"), [("29.5.0", ROOTLESS), ("28.5.2", {})])
def test_proxy_that_is_down_for_both_networks_decides_nothing(play, version, info):
    engine, played = with_unreachable_proxy(play, version, info)
    assert not engine.needs_host_network("debian:12-slim", SETTINGS)
    assert len(played.queries_of("/containers/create")) == 2


@pytest.mark.parametrize("version", [{}, {"Components": [{"Name": "Podman Engine"}]}], ids=["docker", "podman"])
def test_only_a_network_that_the_engine_can_build_on_is_accepted(play, version):
    engine, _ = play(version=version)
    engine.check_network("host")
    with pytest.raises(BadInput) as failure:
        engine.check_network("nowhere")
    assert "--network" in failure.value.fix
