"""A real Podman as a service, with a socket, a store and a home of its own."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import docker

from tests.command import ROOT, wait_until
from tests.servers import Handler, serve

GPUS = ["Tesla T4:7.5", "NVIDIA A100:8.0"]
CONTAINERS_CONF = """
[engine]
helper_binaries_dir = ["{programs}/lib/podman", "{programs}/libexec/podman", "{folder}/helpers"]
conmon_path = ["{programs}/bin/conmon"]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
lock_type = "file"
tmp_dir = "{folder}/tmp"
image_copy_tmp_dir = "{folder}"
cdi_spec_dirs = ["{folder}/cdi"]
[engine.runtimes]
runc = ["{programs}/bin/runc"]
[containers]
# A bridge would change this machine's firewall.
netns = "host"
[network]
network_config_dir = "{folder}/networks"
"""
STORAGE_CONF = '[storage]\ndriver = "overlay"\ngraphroot = "{folder}/store"\nrunroot = "{folder}/run"\n'
REGISTRIES_CONF = """
[[registry]]
prefix = "docker.io"
location = "{hub}"
insecure = true
[[registry]]
location = "{registry}"
insecure = true
"""


class EmptyHub(Handler):
    """Stands for Docker Hub, so that a test sees every request for it and none leaves this machine."""

    def do_GET(self):
        self.server.seen.append(self.path)
        if self.path == "/v2/":
            return self.reply(200)
        return self.reply(404, b'{"errors": [{"code": "MANIFEST_UNKNOWN", "message": "manifest unknown"}]}')


class Podman:
    def __init__(self, programs, folder, hub, registry_address):
        self.folder, self.hub, self.registry_address = folder, hub, registry_address
        self.socket = folder / "podman/podman.sock"
        configuration = folder / "home/.config/containers"
        for each in (configuration, self.socket.parent, folder / "cdi", folder / "helpers"):
            each.mkdir(parents=True)
        shutil.copy(programs / "etc/containers/policy.json", configuration)
        self.settings = {"DOCKER_HOST": f"unix://{self.socket}", "PATH": f"{programs}/bin:{os.environ['PATH']}"}
        self.settings["REGISTRY_AUTH_FILE"] = str(folder / "auth.json")
        self.environment = os.environ | self.settings | {"HOME": str(folder / "home"), "XDG_RUNTIME_DIR": str(folder)}
        # Without root, Podman starts a copy of itself from memory, which has lost the path to its libraries.
        self.environment["LD_LIBRARY_PATH"] = str(programs / "lib")
        files = {"containers": CONTAINERS_CONF, "storage": STORAGE_CONF, "registries": REGISTRIES_CONF}
        for name, text in files.items():
            filled = text.format(programs=programs, folder=folder, hub=hub.address, registry=registry_address)
            (configuration / f"{name}.conf").write_text(filled)
        # As root, Podman would not look for these two in its home.
        self.environment["CONTAINERS_CONF"] = str(configuration / "containers.conf")
        self.environment["CONTAINERS_STORAGE_CONF"] = str(configuration / "storage.conf")

    def run(self, *arguments, **options):
        command = ["podman", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, text=True, stdout=subprocess.PIPE, check=True, **options)

    @contextmanager
    def with_gpus(self, libraries, gpus):
        """A CDI specification, as nvidia-ctk writes one, that mounts the fakes of the driver."""

        def mount(path, target):
            return {"hostPath": str(path), "containerPath": target, "options": ["ro", "bind"]}

        def device(name, shown):
            listing = self.folder / f"gpus-{name}"
            listing.write_text(";".join(shown))
            return {"name": name, "containerEdits": {"mounts": [mount(listing, "/fake-gpus")]}}

        mounts = [mount(path, f"/usr/local/nvidia/lib64/{path.name}") for path in libraries]
        devices = [device("all", gpus), *(device(str(index), [gpu]) for index, gpu in enumerate(gpus))]
        content = {"cdiVersion": "0.5.0", "kind": "nvidia.com/gpu", "devices": devices}
        specification = self.folder / "cdi/nvidia.json"
        specification.write_text(json.dumps(content | {"containerEdits": {"mounts": mounts}}))
        try:
            yield
        finally:
            specification.unlink()


def fetch_podman(folder):
    subprocess.run([sys.executable, ROOT / ".ci/fetch-program", folder, "podman 5.8.*"], check=True)
    return folder


@contextmanager
def service(programs, registry_address):
    # Not pytest's folder, which is too long for the paths of sockets.
    with tempfile.TemporaryDirectory(prefix="podman-") as folder, serve(EmptyHub) as hub:
        podman = Podman(programs, Path(folder), hub, registry_address)
        command = ["podman", "--log-level=error", "system", "service", "--time=0", podman.settings["DOCKER_HOST"]]
        with subprocess.Popen(command, env=podman.environment) as process:
            try:
                wait_until(podman.socket.exists, process)
                podman.client = docker.DockerClient(podman.settings["DOCKER_HOST"], timeout=600)
                yield podman
            finally:
                process.terminate()
                process.wait()
                # Its store holds mounts and, without root, files of other users.
                podman.run("rm", "--all", "--force", "--time=0")
                podman.run("rmi", "--all", "--force")
