import json
import os
import socket
import sys

import pytest

from tests.command import TF28, builder
from tests.servers import PASSWORD, Handler, serve

BUILD = ["build", TF28, "--flavor", "portable", "--no-pull", "--network", "default", "--backend", "sdk"]


@pytest.mark.parametrize("arguments", [BUILD, ["test", TF28]])
def test_no_engine(arguments, tmp_path):
    assert "no Docker engine answers" in builder(*arguments, DOCKER_HOST=f"unix://{tmp_path}/none", status=3).stderr


def test_no_permission_on_the_socket(tmp_path):
    # root may use any socket, until it gives up that capability.
    unprivileged = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(tmp_path / "s"))
        (tmp_path / "s").chmod(0)
        program = [*unprivileged, sys.executable, "-m", "builder"]
        error = builder(*BUILD, program=program, DOCKER_HOST=f"unix://{tmp_path}/s", status=3).stderr
    assert "usermod -aG docker" in error


def engine_whose_build(ends):
    class Engine(Handler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            image = {"ApiVersion": "1.41", "Id": "sha256:1", "Size": 1, "Architecture": "amd64", "Config": {}}
            self.reply(200, json.dumps([] if "/networks" in self.path else image).encode())

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            if "/build" not in self.path:
                return self.reply(404)
            return ends(self)

    return serve(Engine)


def with_events(*events):
    def answer(handler):
        handler.send_response(200)
        handler.send_header("Transfer-Encoding", "chunked")
        handler.end_headers()
        for data in [*(json.dumps(event).encode() for event in events), b""]:
            handler.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    return answer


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


def test_repository_must_be_a_name():
    assert "not a repository name" in builder(*BUILD, "--repository", "Mine:latest", status=2).stderr


def test_sdk_builds_where_buildx_cannot_start(buildx):
    with engine_whose_build(with_events({"error": "the classic builder answers"})) as engine:
        error = builder(*BUILD[:-2], DOCKER_HOST=f"tcp://{engine.address}", status=1).stderr
        assert "using the SDK's builder" in error
        assert "the classic builder answers" in error
        assert (
            "--backend sdk" in builder(*BUILD[:-1], "buildkit", DOCKER_HOST=f"tcp://{engine.address}", status=3).stderr
        )
