"""An engine whose images are venvs of this machine, so that builder's real checks run with no Docker."""

import hashlib
import io
import json
import re
import socket
import struct
import subprocess
import tarfile
import tempfile
import threading
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from socketserver import ThreadingUnixStreamServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.servers import Handler

DIGEST = "sha256:" + "d" * 64
VERSION = {"ApiVersion": "1.43", "MinAPIVersion": "1.12", "Version": "24.0.0", "Arch": "amd64"}


def labels_in(dockerfile):
    instructions = re.findall(r"^LABEL .*", dockerfile.replace("\\\n", ""), re.MULTILINE)
    return dict(re.findall(r'([\w.-]+)="([^"]*)"', " ".join(instructions)))


@dataclass
class Image:
    venv: Path | None = None
    labels: dict = field(default_factory=dict)
    variables: dict = field(default_factory=dict)
    id: str = field(default_factory=lambda: "sha256:" + hashlib.sha256(uuid.uuid4().bytes).hexdigest())
    tags: list = field(default_factory=list)
    is_in_use: bool = False

    def describe(self):
        described = {"Id": self.id, "Size": 1, "Architecture": "amd64", "Created": 0, "RepoTags": self.tags}
        return described | {"Labels": self.labels, "Config": {"Labels": self.labels}}


@dataclass
class Container:
    image: Image
    variables: dict
    mounts: dict
    """The folder of this machine that stands for each of its own."""

    def run(self, command):
        # The base has no venv. What runs in it tries the package servers, which no test may.
        if not self.image.venv:
            return subprocess.CompletedProcess([], 0, b"", b"")
        variables = {"PATH": f"{self.image.venv}/bin:/usr/bin:/bin"} | self.image.variables | self.variables
        variables |= dict(self.localised(each).split("=", 1) for each in command.get("Env") or [])
        words = [self.localised(word) for word in command["Cmd"]]
        return subprocess.run(words, env=variables, stdin=subprocess.DEVNULL, capture_output=True)

    def put(self, folder, tar):
        folder = Path(self.localised(folder))
        with tarfile.open(fileobj=io.BytesIO(tar)) as archive:
            archive.extractall(folder, filter="data")
        # This machine's packages are not the image's, and a bill of them would take seconds.
        for path in folder.rglob("*.py"):
            path.write_bytes(path.read_bytes().replace(b"/var/lib/dpkg/status", b"/no-dpkg"))

    def localised(self, text):
        for inside, outside in self.mounts.items():
            text = text.replace(inside, outside)
        # A search of the whole image would be one of this machine's disk.
        return text.replace('"everywhere": true', '"everywhere": false').replace(" --anywhere", "")


@dataclass
class Engine:
    folder: Path
    images: list = field(default_factory=lambda: [Image(tags=["debian:12-slim"])])
    registry: dict = field(default_factory=dict)
    """The images that have been pushed, by their references."""
    builds: Path | None = None
    """The venv of every image that it builds. With none, a build fails."""
    driver: dict | None = None
    """The variables that give a container GPUs."""
    abandoned: list = field(default_factory=list)
    usage: dict = field(default_factory=dict)
    build_arguments: dict = field(default_factory=dict)
    containers: dict = field(default_factory=dict)
    executions: dict = field(default_factory=dict)

    def find(self, reference):
        for image in self.images:
            if reference in image.tags or reference in (image.id, image.id[7:19]):
                return image
        return None

    def tag(self, image, tag):
        if earlier := self.find(tag):
            earlier.tags.remove(tag)
        image.tags.append(tag)
        if image not in self.images:
            self.images.append(image)

    def answer(self, method, path, query, body):
        """Return the status and the JSON with which moby answers."""
        match method, path:
            case _, ["version"]:
                return 200, VERSION
            case _, ["networks"]:
                return 200, []
            case _, ["containers", "json"]:
                return 200, self.abandoned
            case _, ["system", "df"]:
                return 200, self.usage
            case _, ["images", "json"]:
                return 200, [image.describe() for image in self.images]
            case _, ["images", "create"]:
                return self.pull(f"{query['fromImage']}:{query['tag']}")
            case "DELETE", ["images", *name]:
                return self.remove("/".join(name))
            case _, ["images", *name, action]:
                return self.act_on_image("/".join(name), action, query)
            case _, ["containers", "create"]:
                return self.create(query["name"], json.loads(body))
            case _, ["containers", name, "start"] if self.containers[name] is None:
                return 500, {"message": 'could not select device driver "" with capabilities: [[gpu]]'}
            case "PUT", ["containers", name, "archive"]:
                self.containers[name].put(query["path"], body)
            case _, ["containers", name, "exec"]:
                key = uuid.uuid4().hex
                self.executions[key] = self.containers[name].run(json.loads(body))
                return 201, {"Id": key}
            case _, ["exec", key, "json"]:
                return 200, {"ExitCode": self.executions[key].returncode}
        return 200, {}

    def litter(self):
        """Gain one of each thing besides images that the released builder leaves behind."""
        # No process has an id this high.
        owner = {"builder.owner": f"{socket.gethostname()} {2**22 + 1}"}
        self.abandoned = [{"Names": ["/builder-0123456789ab"], "Labels": owner}]
        step = {"ID": "a", "Size": 1, "Shared": False, "Description": "mount / from exec /opt/builder/with-settings"}
        self.usage = {"BuildCache": [step], "Volumes": [{"Name": "builder-jit-cache"}]}

    def act_on_image(self, name, action, query):
        if action == "push":
            reference = f"{name}:{query['tag']}"
            self.registry[reference] = self.find(reference)
            return 200, {"status": f"{query['tag']}: digest: {DIGEST} size: 1"}
        image = self.find(name)
        if not image:
            return 404, {"message": f"No such image: {name}"}
        if action == "tag":
            self.tag(image, f"{query['repo']}:{query['tag']}")
        return 200, image.describe()

    def pull(self, reference):
        if reference not in self.registry:
            return 404, {"message": f"manifest for {reference} not found: manifest unknown"}
        self.tag(self.registry[reference], reference)
        return 200, {"status": "Downloaded"}

    def remove(self, reference):
        image = self.find(reference)
        if not image:
            return 404, {"message": f"No such image: {reference}"}
        if image.is_in_use:
            return 409, {"message": "conflict: a container uses it"}
        if reference in image.tags:
            image.tags.remove(reference)
        return 200, [{"Untagged": reference}]

    def build(self, query, context):
        self.build_arguments = json.loads(query["buildargs"])
        if not self.builds:
            return {"error": "The command '/bin/sh -c false' returned a non-zero code: 1"}
        with tarfile.open(fileobj=io.BytesIO(context)) as archive:
            image = Image(self.builds, labels_in(archive.extractfile("Dockerfile").read().decode()))
        self.images.append(image)
        return {"stream": f"Successfully built {image.id[7:19]}\n"}

    def create(self, name, config):
        host = config["HostConfig"]
        folders = [*(config.get("Volumes") or []), *(bind.split(":")[1] for bind in host.get("Binds") or [])]
        mounts = {folder: tempfile.mkdtemp(dir=self.folder) for folder in folders}
        variables = self.driver if host.get("DeviceRequests") else {}
        self.containers[name] = None if variables is None else Container(self.find(config["Image"]), variables, mounts)
        return 201, {"Id": name}


class Answers(Handler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        engine, address = self.server.engine, urlsplit(self.path)
        path = unquote(re.sub(r"^/v[\d.]+", "", address.path)).strip("/").split("/")
        query, body = dict(parse_qsl(address.query)), self.rfile.read(int(self.headers["Content-Length"] or 0))
        if path == ["build"]:
            self.send_event(engine.build(query, body))
        elif path[0] == "exec" and path[-1] == "start":
            self.send_output(engine.executions[path[1]])
        else:
            status, value = engine.answer(self.command, path, query, body)
            if status == 200 and path[-1] in ("push", "create"):
                self.send_event(value)
            else:
                self.reply(status, json.dumps(value).encode())

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def send_event(self, event):
        data = json.dumps(event).encode()
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.wfile.write(b"%x\r\n%s\r\n0\r\n\r\n" % (len(data), data))

    def send_output(self, result):
        self.wfile.write(b"HTTP/1.1 101 UPGRADED\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n")
        for stream, data in [(1, result.stdout), (2, result.stderr)]:
            self.wfile.write(struct.pack(">BxxxL", stream, len(data)) + data)
        self.close_connection = True


@contextmanager
def running(**settings):
    """Serve an engine. It runs commands, so its socket is in a folder that no other account can open."""
    with tempfile.TemporaryDirectory() as folder, ThreadingUnixStreamServer(f"{folder}/socket", Answers) as server:
        server.daemon_threads = True
        server.engine = Engine(Path(folder), **settings)
        server.engine.settings = {"DOCKER_HOST": f"unix://{folder}/socket"}
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.engine
        finally:
            server.shutdown()
