"""An engine on loopback that answers as moby's source does, for the engines that cannot be run here."""

import json
import re
import struct
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.servers import Handler, serve

CONTAINERD = {"DriverStatus": [["driver-type", "io.containerd.snapshotter.v1"]]}
ROOTLESS = {"SecurityOptions": ["name=seccomp,profile=builtin", "name=rootless"]}
BUILT = "sha256:" + "b" * 64


@dataclass
class PlayedEngine:
    version: dict = field(default_factory=dict)
    info: dict = field(default_factory=dict)
    images: dict = field(default_factory=lambda: {"debian:12-slim": ["amd64"], BUILT: ["amd64"]})
    """The architectures that it holds of each."""
    pull_error: str = "not found"
    start_with_gpus_error: str | None = None
    exec_output: bytes = b""
    requests: list = field(default_factory=list)

    def queries_of(self, path):
        return [query for asked, query in self.requests if re.search(path, asked)]

    def inspect(self, name, query):
        held = self.images.get(name)
        wanted = json.loads(query["platform"])["architecture"] if "platform" in query else None
        if not held or (wanted and wanted not in held):
            return 404, {"message": f"No such image: {name}"}
        # Unasked, it prefers its own platform. Asked, it gives that platform's digest, by which it finds no image.
        own = self.version.get("Arch", "amd64")
        architecture = wanted or (own if own in held else held[0])
        return 200, {"Id": "sha256:platform" if wanted else name, "Size": 1, "Architecture": architecture}


@contextmanager
def playing(**settings):
    engine, asks_for_gpus = PlayedEngine(**settings), {}

    class Answers(Handler):
        protocol_version = "HTTP/1.1"

        def answer(self):
            address = urlsplit(self.path)
            query, body = dict(parse_qsl(address.query)), self.rfile.read(int(self.headers["Content-Length"] or 0))
            engine.requests.append((address.path, query))
            match unquote(re.sub(r"^/v[\d.]+", "", address.path)).strip("/").split("/"):
                case ["version"]:
                    version = {"ApiVersion": "1.53", "MinAPIVersion": "1.44", "Version": "29.3.0", "Arch": "amd64"}
                    self.send_json(200, version | engine.version)
                case ["info"]:
                    self.send_json(200, engine.info)
                case ["networks"] | ["containers" | "images", "json"]:
                    self.send_json(200, [])
                case ["images", *name, "json"]:
                    self.send_json(*engine.inspect("/".join(name), query))
                case ["images", "create"] if "fromImage" in query:
                    self.send_json(500, {"message": engine.pull_error})
                case ["build"]:
                    self.send_event({"stream": f"Successfully built {BUILT[7:19]}\n"})
                    engine.images[BUILT[7:19]] = ["amd64"]
                case ["containers", "create"]:
                    asks_for_gpus[query["name"]] = "DeviceRequests" in json.loads(body)["HostConfig"]
                    self.send_json(201, {"Id": query["name"]})
                case ["containers", name, "start"] if asks_for_gpus[name] and engine.start_with_gpus_error:
                    self.send_json(500, {"message": engine.start_with_gpus_error})
                case ["exec", _, "start"]:
                    frame = struct.pack(">BxxxL", 1, len(engine.exec_output)) + engine.exec_output
                    self.wfile.write(b"HTTP/1.1 101 UPGRADED\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n" + frame)
                    self.close_connection = True
                case ["images", *_, "tag"]:
                    self.send_json(201, {})
                case _:
                    self.send_json(200, {"Id": "1", "ExitCode": 0})

        do_GET = do_POST = do_DELETE = answer

        def send_json(self, status, value):
            self.reply(status, json.dumps(value).encode())

        def send_event(self, event):
            data = json.dumps(event).encode()
            self.send_response(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            self.wfile.write(b"%x\r\n%s\r\n0\r\n\r\n" % (len(data), data))

    with serve(Answers) as server:
        engine.settings = {"DOCKER_HOST": f"tcp://{server.address}"}
        yield engine
