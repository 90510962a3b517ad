"""Commands in a container, with the timing that a busy host or a far engine gives now and then."""

import json
import os
import struct
import sys

import pytest

from builder.engine.api import open_api
from builder.engine.container import CannotStart, Container
from builder.gpus.selection import Selection
from builder.support.errors import Unavailable
from builder.support.process import Output
from tests.played_engine import BUILT
from tests.servers import Handler, serve

LONG = bytes(range(256)) * 1000
SSH = """
import os, socket, threading
engine = socket.create_connection(("127.0.0.1", {port}))
def send():
    while data := os.read(0, 65536):
        engine.sendall(data)
threading.Thread(target=send, daemon=True).start()
# The output ends only after the input has closed.
with open(1, "wb", buffering=0) as output:
    while data := engine.recv(65536):
        output.write(data)
    os.execlp("sh", "sh", "-c", "sleep 0.2 </dev/null &")
"""


class HastyEngine(Handler):
    """Sends a command's output in one write with the headers."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.reply(200, json.dumps({"ApiVersion": "1.41", "ExitCode": 7}).encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.endswith("/exec"):
            self.reply(201, json.dumps({"Id": self.path.split("/")[-2]}).encode())
        elif "/stopped/" in self.path:
            self.reply(409, b'{"message": "it is not running"}')
        else:
            frames = [(1, b"first"), (2, b"warning"), (1, LONG)]
            output = b"".join(struct.pack(">BxxxL", stream, len(data)) + data for stream, data in frames)
            self.wfile.write(b"HTTP/1.1 101 UPGRADED\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n" + output)
            self.close_connection = True


@pytest.fixture(params=["tcp", "ssh"])
def api(request, tmp_path, monkeypatch):
    with serve(HastyEngine) as engine:
        (tmp_path / "ssh").write_text(f"#!{sys.executable}\n{SSH.format(port=engine.server_port)}")
        (tmp_path / "ssh").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        monkeypatch.setenv("DOCKER_HOST", f"{request.param}://{engine.address}")
        with open_api() as api:
            yield api


def test_output_is_whole_however_soon_it_comes_and_ends(api):
    assert Container(api, "running").run(["true"]) == Output(7, b"first" + LONG, b"warning")


def test_container_that_stops_just_before_a_command_is_reported(api):
    with pytest.raises(Unavailable) as failure:
        Container(api, "stopped").run(["true"])
    assert failure.value.code == "unavailable"
    assert "it is not running" in failure.value.details[0]


@pytest.mark.parametrize(
    ("message", "raised"), [("no such device", CannotStart), ("write /a: no space left on device", Unavailable)]
)
def test_container_that_cannot_start_is_removed(play, message, raised):
    engine, played = play(start_with_gpus_error=message)
    with pytest.raises(raised), engine.start(BUILT, gpus=Selection()):
        pass
    (created,) = played.queries_of("/containers/create")
    (removal,) = played.queries_of(f"/containers/{created['name']}$")
    assert removal["force"] == "True"
