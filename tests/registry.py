"""Debian's docker-registry on loopback, with or without a password."""

import base64
import json
import re
import shutil
import subprocess
from contextlib import contextmanager, suppress

import bcrypt
import requests

from builder.host.registry import MANIFESTS
from tests.command import wait_until
from tests.servers import PASSWORD, USER, closed_address


def fetch_program(folder):
    """Unpacked, since installing it would start a service on every interface."""
    if found := shutil.which("docker-registry"):
        return found
    (folder / "lists/partial").mkdir(parents=True)
    apt = [
        "apt-get",
        "-qq",
        f"-oDir::State::Lists={folder}/lists",
        f"-oDir::Cache={folder}",
        "-oAPT::Sandbox::User=root",
    ]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "download", "docker-registry"], cwd=folder, check=True)
    subprocess.run(["dpkg-deb", "--extract", *folder.glob("*.deb"), folder], check=True)
    return folder / "usr/bin/docker-registry"


class Registry:
    def __init__(self, program, folder, private, address=None):
        self.program, self.folder, self.address = program, folder, address or closed_address()
        self.repository, self.log = f"{self.address}/team/gpu", folder / "log"
        config = {"version": "0.1", "http": {"addr": self.address}}
        config["storage"] = {"filesystem": {"rootdirectory": str(folder / "data")}}
        if private:
            (folder / "users").write_text(f"{USER}:{bcrypt.hashpw(PASSWORD.encode(), bcrypt.gensalt(4)).decode()}\n")
            config["auth"] = {"htpasswd": {"realm": "tests", "path": str(folder / "users")}}
        (folder / "registry.json").write_text(json.dumps(config))
        login = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        (folder / "config.json").write_text(json.dumps({"auths": {self.address: {"auth": login}}}))
        self.settings = {"BUILDER_REGISTRY": self.repository, "DOCKER_CONFIG": folder}

    def start(self):
        with self.log.open("a") as log:
            command = [self.program, "serve", self.folder / "registry.json"]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        wait_until(self.answers, self.process)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def answers(self):
        with suppress(requests.ConnectionError):
            return self.get("tags/list") is not None

    def get(self, path):
        url = f"http://{self.address}/v2/team/gpu/{path}"
        return requests.get(url, headers={"Accept": MANIFESTS}, auth=(USER, PASSWORD), timeout=30)

    def tags(self):
        """With their digests."""
        names = self.get("tags/list").json().get("tags") or []
        return {name: self.get(f"manifests/{name}").headers["Docker-Content-Digest"] for name in names}

    def layers(self, reference):
        return self.get(f"manifests/{reference}").json()["layers"]

    def uploads(self):
        """The digests of the blobs that it was sent, as often as each was."""
        return re.findall(r'"PUT \S+/blobs/uploads/\S+digest=sha256%3A(\w+)', self.log.read_text())


@contextmanager
def running(program, folder, private=False, address=None):
    folder.mkdir()
    registry = Registry(program, folder, private, address)
    registry.start()
    try:
        yield registry
    finally:
        registry.kill()
        shutil.rmtree(folder / "data", ignore_errors=True)
