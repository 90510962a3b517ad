"""A folder to run builder in, where every server is on loopback and nothing of this account's is read."""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import trustme

from tests.command import REPOSITORY, ROOT, builder, start
from tests.contract import fakes
from tests.contract.engine import DIGEST
from tests.index import index_of
from tests.servers import Handler, closed_address, serve

HERE = Path(__file__).parent
FORMAT_1, FORMAT_1_WHEELS = ROOT / "tests/fixtures/format-1", ROOT / "tests/fixtures/format-1-wheels"
# It is never contacted: the played engine keeps what is pushed.
REGISTRY = "localhost/team/gpu"
TextFile = partial(tempfile.NamedTemporaryFile, "r", encoding="utf-8")


class Mirror(Handler):
    """It has every base tag and the manifest DIGEST, and no conda package. Its apt repositories are down."""

    def do_HEAD(self):
        self.reply(200)

    def do_GET(self):
        if self.path.endswith(DIGEST):
            self.reply(200, b"{}", Content_Type="application/vnd.oci.image.manifest.v1+json")
        else:
            self.reply(403 if self.path.startswith("/nvidia") else 404)

    def do_PUT(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.reply(201)


class Bench:
    def __init__(self, root, index, mirror, registry):
        self.root, self.mirror, self.registry = root, mirror, registry
        self.settings = index.settings | {
            "BUILDER_BACKEND": "sdk",
            "BUILDER_CA_BUNDLE": root / "ca.pem",
            "BUILDER_CONDA_FORGE": f"{mirror.url}/conda",
            "BUILDER_NVIDIA_MIRROR": f"{mirror.url}/nvidia",
            "BUILDER_REGISTRY": REGISTRY,
            "BUILDER_REGISTRY_MIRROR": registry.address,
            "BUILDER_REPOSITORY": REPOSITORY,
            "DOCKER_BUILDKIT": "",
            "DOCKER_CONFIG": root,
            "DOCKER_HOST": f"tcp://{closed_address()}",
        }

    def folder(self, **images):
        """Make a working folder with a copy of each of these in images/."""
        folder = Path(tempfile.mkdtemp(dir=self.root))
        for name, source in images.items():
            shutil.copytree(source, folder / "images" / name)
        return folder

    def settings_in(self, folder):
        return self.settings | {f"XDG_{kind.upper()}_HOME": folder / f".{kind}" for kind in ("cache", "data", "state")}

    def run_anew(self, folder, *arguments, **options):
        """Run a command in a new process, as the dynamic loader needs if it is to see a variable."""
        return builder(*arguments, cwd=folder, **self.settings_in(folder) | options).stdout

    def run(self, folder, *arguments, status=0, **variables):
        ended = self.attempt(folder, *arguments, **variables)
        assert ended.returncode == status, ended.stdout + ended.stderr
        return ended.stdout

    def attempt(self, folder, *arguments, **variables):
        """Have forks.py run a command."""
        variables = {name: str(value) for name, value in (self.settings_in(folder) | variables).items()}
        with socket.socket(socket.AF_UNIX) as forks, TextFile() as stdout, TextFile() as stderr:
            asked = {"cwd": str(folder), "arguments": list(map(str, arguments)), "variables": variables}
            forks.connect(str(self.root / "forks"))
            forks.sendall(json.dumps(asked | {"outputs": [stdout.name, stderr.name]}).encode() + b"\n")
            status = int(forks.recv(16))
            ended = subprocess.CompletedProcess(arguments, status, stdout.read(), stderr.read())
        assert "Traceback" not in ended.stderr
        return ended

    def json(self, folder, *arguments, **options):
        return json.loads(self.run(folder, *arguments, "--json", **options))

    def inside(self, question):
        return json.loads(self.run_anew(self.root, question, program=[sys.executable, HERE / "inside.py"]))


@contextmanager
def open_bench():
    authority = trustme.CA()
    with (
        tempfile.TemporaryDirectory() as root,
        index_of(*fakes.ON_THE_INDEX) as index,
        serve(Mirror) as mirror,
        serve(Mirror, authority) as registry,
        start(f"{root}/forks", program=[sys.executable, HERE / "forks.py"], cwd=root) as forks,
    ):
        try:
            authority.cert_pem.write_to_path(f"{root}/ca.pem")
            assert forks.stdout.readline(), forks.stderr.read()
            yield Bench(Path(root), index, mirror, registry)
        finally:
            forks.kill()
