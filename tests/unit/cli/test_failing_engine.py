import os
import socket
import sys

import pytest

from tests.command import TF28, builder
from tests.servers import PASSWORD, engine_whose_build, with_events

BUILD = ["build", TF28, "--flavor", "portable", "--no-pull", "--network", "default", "--backend", "sdk"]


@pytest.mark.parametrize("arguments", [BUILD, ["test", TF28]])
def test_no_engine(cli, arguments):
    assert cli(*arguments, "--json", status=3).code == "docker-missing"


def test_no_permission_on_the_socket(tmp_path):
    # root may use any socket, until it gives up that capability.
    setpriv = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    unprivileged = setpriv if os.geteuid() == 0 else []
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(tmp_path / "s"))
        (tmp_path / "s").chmod(0)
        program = [*unprivileged, sys.executable, "-m", "builder"]
        error = builder(*BUILD, program=program, DOCKER_HOST=f"unix://{tmp_path}/s", status=3).stderr
    assert "usermod -aG docker" in error


@pytest.mark.parametrize(
    ("ends", "status", "said"),
    [
        (
            with_events({"errorDetail": {"message": "write /var/lib/docker/x: no space left on device"}}),
            3,
            "disk is full",
        ),
        (lambda handler: handler.reply(500, b'{"message": "mkdir: no space left on device"}'), 3, "disk is full"),
        (lambda handler: handler.connection.shutdown(socket.SHUT_RDWR), 3, "lost the connection"),
        (with_events({"stream": f"me:{PASSWORD[:9]}"}, {"stream": f"{PASSWORD[9:]}\n"}), 1, "with no image"),
    ],
    ids=["error-event", "refusal", "hang-up", "no-image"],
)
def test_engine_that_fails_a_build_gives_one_message_and_no_secret(tmp_path, ends, status, said):
    with engine_whose_build(ends) as engine:
        settings = {"DOCKER_HOST": f"tcp://{engine.address}", "PIP_INDEX_URL": f"http://me:{PASSWORD}@{engine.address}"}
        error = builder(*BUILD, XDG_STATE_HOME=tmp_path, status=status, **settings).stderr
    assert said in error
    assert PASSWORD not in error + next(tmp_path.rglob("*.log")).read_text()
